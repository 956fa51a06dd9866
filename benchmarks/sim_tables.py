"""How often clean tables lose a row or are refused by coincidence, and how often real summaries are missed.

python benchmarks/sim_tables.py [TABLES OF EACH KIND]
"""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bayesreport import InputError, TableSource
from bayesreport.data.files import DataFiles
from bayesreport.spec.plugins import Plugins

# Names with no pattern and no meaning, so that the numbers alone must decide.
NAMES = [
    first + second for first in ("Al", "Bo", "Cy", "Di", "Ed") for second in ("ton", "by", "ham", "wick")
]
READERS = Plugins().readers()
Draw = Callable[[np.random.Generator, int], np.ndarray]


class Source(TableSource):
    columns: list[str]


def counts(sizes: Callable[[np.random.Generator, int], np.ndarray]) -> Draw:
    def draw(random: np.random.Generator, rows: int) -> np.ndarray:
        trials = sizes(random, rows)
        return np.column_stack([random.binomial(trials, random.uniform(0.05, 1)), trials])

    return draw


def sums(table: np.ndarray) -> np.ndarray:
    return table.sum(0, keepdims=True)


def mean_and_sd(table: np.ndarray) -> np.ndarray:
    return np.array([table.mean(0), table.std(0, ddof=1)]).round(2)


KINDS: dict[str, tuple[Draw, Callable[[np.ndarray], np.ndarray]]] = {
    "counts of 5 to 30": (counts(lambda random, rows: random.integers(5, 31, rows)), sums),
    "counts of 10, 20, 50 or 100": (
        counts(lambda random, rows: random.choice([10, 20, 50, 100], rows)),
        sums,
    ),
    "counts of 50 to 2,000": (counts(lambda random, rows: random.integers(50, 2001, rows)), sums),
    "measurements to one decimal": (
        lambda random, rows: random.normal(10, 1, (rows, 1)).round(1),
        mean_and_sd,
    ),
    "scores of 1 to 9": (lambda random, rows: random.integers(1, 10, (rows, 1)), mean_and_sd),
}


def read_whole(folder: Path, table: np.ndarray) -> bool:
    """Whether every row is read as data."""
    columns = ["a", "b"][: table.shape[1]]
    lines = [["name", *columns], *([name, *row] for name, row in zip(NAMES, table.tolist(), strict=False))]
    (folder / "table.csv").write_text("\n".join(",".join(map(str, line)) for line in lines))
    try:
        rows = DataFiles(folder.joinpath, READERS).rows(Source(file="table.csv", columns=columns), ())
    except InputError:
        return False
    return len(rows) == len(table)


def main(tables: int) -> None:
    random = np.random.default_rng(1)
    print(
        f"Of {tables} clean tables, those refused or cut; of {tables // 5} with a summary, those read as data"
    )
    with TemporaryDirectory() as name:
        for kind, (draw, summary) in KINDS.items():
            for rows in (3, 4, 6, 12):
                alarms = sum(not read_whole(Path(name), draw(random, rows)) for _ in range(tables))
                parts = (draw(random, rows - 1) for _ in range(tables // 5))
                missed = sum(read_whole(Path(name), np.vstack([part, summary(part)])) for part in parts)
                print(f"{kind:30}{rows:3} rows{alarms:6}{missed:6}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
