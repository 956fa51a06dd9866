"""`build --watch`: a new round of builds whenever an input changes."""

import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from bayesreport.base.processes import WorkerPool
from bayesreport.building.options import Options
from bayesreport.building.rounds import Round
from bayesreport.compute.outcomes import Outcome

_POLL_SECONDS = 0.03

Stamps = dict[Path, tuple[int, int] | None]


def rebuild_on_change(specs: Sequence[Path], options: Options, pool: WorkerPool) -> Iterator[list[Outcome]]:
    inputs = set(specs)
    for round_number in itertools.count():
        # Taken before the build, so that a change during it brings another.
        before, started = _stamps(inputs, options), time.time_ns()
        this_round = Round(options, pool, round_number)
        outcomes = this_round.build_all(specs)
        inputs = this_round.inputs
        found = _stamps(inputs, options)
        built_from = {file: before.get(file, _if_older(stamp, started)) for file, stamp in found.items()}
        yield outcomes
        while (found := _stamps(inputs, options)) == built_from:
            time.sleep(_POLL_SECONDS)
        # Let an editor finish saving.
        earlier = None
        while earlier != found:
            time.sleep(_POLL_SECONDS)
            earlier, found = found, _stamps(inputs, options)


def _if_older(stamp: tuple[int, int] | None, started: int) -> tuple[int, int] | None:
    return stamp if stamp is None or stamp[0] < started else None


def _stamps(inputs: Iterable[Path], options: Options) -> Stamps:
    plugins = (file for folder in options.plugin_folders for file in folder.glob("*.py"))
    templates = (
        file
        for folder in options.template_folders
        for end in ("j2", "css")
        for file in folder.rglob(f"*.{end}")
    )
    return {file: _stamp(file) for file in (*inputs, *plugins, *templates)}


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
