"""Every example, and a spec of many analyses: by the command line, and by the API in a warm process."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import BAYESREPORT, PROJECT, Bench, Line, seconds

import bayesreport


def _line(work: str, spec: Path, bench: Bench) -> Line:
    bayesreport.run(spec)
    built, run = (
        seconds([*BAYESREPORT, "build", spec], bench.scratch),
        seconds(partial(bayesreport.run, spec)),
    )
    return Line(work, f"build {built:.2f} s; `run` {run:.3f} s")


def examples(bench: Bench) -> Iterator[Line]:
    for spec in sorted(PROJECT.glob("specs/*.yaml")):
        yield _line(spec.name, spec, bench)


MEASURES = [examples]
