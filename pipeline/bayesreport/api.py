"""The Python API: `run` computes a spec, and `build` writes its report too."""

import html
import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bayesreport.base.errors import InputError
from bayesreport.base.processes import WorkerPool
from bayesreport.building.builder import Builder
from bayesreport.building.options import Options, split_formats
from bayesreport.building.rounds import Round
from bayesreport.compute.outcomes import error_for
from bayesreport.compute.results import Results
from bayesreport.formats import DEFAULT_FORMATS
from bayesreport.spec.overrides import TEXT_KEYS
from bayesreport.spec.source import SpecInput, as_yaml

if TYPE_CHECKING:
    from bayesreport.data.frames import GivenFrame

Folder = str | PathLike[str]


def run(
    spec: SpecInput,
    *,
    data: Mapping[str, Any] | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins_dir: Folder | None = None,
    templates: Folder | None = None,
) -> Results:
    """Compute a spec, given as a path or a mapping, and write nothing.

    `data` holds DataFrames by the names that the spec gives as `file`. The report carries their hashes alone.
    `overrides` are as with `--set`: `{"coin.data.successes": 8}`. Bad input raises InputError, and any
    other failure ReportError.
    """
    options = Options(
        overrides=_as_settings(overrides),
        plugin_folders=_folders(plugins_dir),
        template_folders=_folders(templates),
        frames=_frames(data),
    )
    return _results(Round(options), spec)


def build(
    spec: SpecInput,
    out_dir: Folder = "reports",
    *,
    formats: str | Iterable[str] = DEFAULT_FORMATS,
    data: Mapping[str, Any] | None = None,
    overrides: Mapping[str, Any] | None = None,
    plugins_dir: Folder | None = None,
    templates: Folder | None = None,
    jobs: int | None = None,
) -> Results:
    """As `run`, and write the report. `files` of the results lists what was written."""
    chosen = split_formats(formats) if isinstance(formats, str) else tuple(formats)
    options = Options(
        Path(out_dir),
        chosen,
        _as_settings(overrides),
        _folders(plugins_dir),
        _folders(templates),
        jobs,
        _frames(data),
    )
    with closing(WorkerPool(options.warm_ups())) as pool:
        return _results(Round(options, pool), spec)


def _results(this_round: Round, spec: SpecInput) -> Results:
    results, outcomes = this_round.build_one(spec)
    for warning in dict.fromkeys(warning for outcome in outcomes for warning in outcome.warnings):
        warnings.warn(warning, stacklevel=3)
    if failures := [outcome for outcome in outcomes if outcome.exit_status]:
        raise error_for(failures, dict.fromkeys(failure.message for failure in failures))
    return replace(results, as_html=partial(_notebook_frame, this_round.builder))


def _notebook_frame(builder: Builder, results: Results) -> str:
    """The report in a frame, so that its styles and the notebook's leave each other alone."""
    from bayesreport.formats.pages.templates import screen_page

    with builder.report(results) as report:
        title, page = html.escape(results.title), html.escape(screen_page(report))
    return f'<iframe title="{title}" srcdoc="{page}" style="width:100%;height:48em;border:0"></iframe>'


def _frames(data: Mapping[str, Any] | None) -> tuple["GivenFrame", ...]:
    if data is None:
        return ()
    if not isinstance(data, Mapping):
        raise InputError('data must name each DataFrame, as in data={"evals": frame} for `file: evals`')
    from bayesreport.data.frames import GivenFrame

    return tuple(GivenFrame.of(str(name), frame) for name, frame in data.items())


def _folders(folder: Folder | None) -> tuple[Path, ...]:
    return () if folder is None else (Path(folder),)


def _as_settings(overrides: Mapping[str, Any] | None) -> tuple[str, ...]:
    return tuple(
        f"{path}={value if path.rpartition('.')[2] in TEXT_KEYS else as_yaml(value)}"
        for path, value in (overrides or {}).items()
    )
