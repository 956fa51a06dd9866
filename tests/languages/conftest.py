import random
from pathlib import Path

import pytest

from bayesreport.cli.catalogues import messages_in
from bayesreport.text.language import CATALOGUES

PROJECT = Path(__file__).parents[2]


def pytest_generate_tests(metafunc):
    """`language` is each that the core has a catalogue for, `example` each in specs/, `trouble` each here."""
    if "language" in metafunc.fixturenames:
        metafunc.parametrize("language", sorted(file.stem for file in CATALOGUES.glob("*.po")))
    for name, folder in (("example", PROJECT / "specs"), ("trouble", Path(__file__).parent / "troubles")):
        if name in metafunc.fixturenames:
            metafunc.parametrize(name, sorted(folder.glob("*.yaml")), ids=lambda spec: spec.stem)


@pytest.fixture(scope="session")
def messages():
    """The messages in the source, by the folder of their catalogues."""
    core = PROJECT / "pipeline", PROJECT / "report_templates"
    found = {CATALOGUES: messages_in(*core)}
    for plugin in sorted(PROJECT.glob("plugins/*/__init__.py")):
        found[plugin.parent / "catalogues"] = messages_in(plugin.parent)
    return found


@pytest.fixture(scope="session")
def troubled_data(tmp_path_factory):
    """A folder of the synthetic files that the specs in troubles/ read."""
    normal, rows = random.Random(1).gauss, range(60)
    tables = {
        "counts": [
            ("site", "arm", "good", "tried"),
            *[("north", "alfa", 81, 87), ("south", "alfa", 192, 263), ("west", "alfa", 3, 40)],
            *[("north", "bravo", 234, 270), ("south", "bravo", 55, 80)],
        ],
        "outcomes": [
            ("item", "grade", "guess"),
            *((n, "" if n % 4 == 0 else "pass" if n < 45 else "fail", "xy"[n % 4 > 0]) for n in rows),
        ],
        "readings": [
            ("arm", "even", "wild", "skewed", "drifting", "gappy", "curved", "binary", "scattered"),
            *(
                (
                    *(("alfa", "bravo")[n % 2], even, 90 if n == 7 else normal(0, 1), 4 ** normal(0, 1)),
                    *(n // 15 + normal(0, 0.2), "" if even > 0 else even + normal(0, 0.5)),
                    *(even**2 + normal(0, 0.2), n % 3 // 2, "" if n % 7 == 0 else normal(0, 1 + 6 * (n % 2))),
                )
                for n, even in ((n, normal(0, 1)) for n in rows)
            ),
        ],
        "logs": [("pump", "leaks", "hours"), *((f"p{n}", 40 * (n % 3 == 0) + n, 900.5) for n in range(8))],
    }
    folder = tmp_path_factory.mktemp("troubles")
    for name, table in tables.items():
        (folder / f"{name}.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in table))
    return folder
