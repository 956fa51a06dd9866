"""The Python API: `run` computes a spec, and `build` writes its report too."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any

from bayesreport.base.processes import Crew
from bayesreport.building.options import DEFAULT_FORMATS, Options, split_formats
from bayesreport.building.rounds import Workshop
from bayesreport.compute.results import Results, error_for
from bayesreport.formats.pdf import warm_up
from bayesreport.spec.overrides import TEXT_KEYS
from bayesreport.spec.source import SpecInput, as_yaml

Folder = str | PathLike[str]


def run(
    spec: SpecInput,
    *,
    overrides: Mapping[str, Any] | None = None,
    plugins_dir: Folder | None = None,
    templates: Folder | None = None,
) -> Results:
    """Compute a spec, given as a path or a mapping, and write nothing.

    `overrides` are as with `--set`: `{"coin.data.successes": 8}`. Bad input raises InputError, and any
    other failure ReportError.
    """
    options = Options(
        overrides=_as_settings(overrides),
        plugin_folders=_folders(plugins_dir),
        template_folders=_folders(templates),
    )
    return _results(Workshop(options), spec)


def build(
    spec: SpecInput,
    out_dir: Folder = "reports",
    *,
    formats: str | Iterable[str] = DEFAULT_FORMATS,
    overrides: Mapping[str, Any] | None = None,
    plugins_dir: Folder | None = None,
    templates: Folder | None = None,
    jobs: int | None = None,
) -> Results:
    """As `run`, and write the report. `files` of the results lists what was written."""
    chosen = split_formats(formats) if isinstance(formats, str) else tuple(formats)
    options = Options(
        Path(out_dir), chosen, _as_settings(overrides), _folders(plugins_dir), _folders(templates), jobs
    )
    with closing(Crew(warm_up if "pdf" in chosen else None)) as crew:
        return _results(Workshop(options, crew), spec)


def _results(workshop: Workshop, spec: SpecInput) -> Results:
    results, outcomes = workshop.build_one(spec)
    for warning in dict.fromkeys(warning for outcome in outcomes for warning in outcome.warnings):
        warnings.warn(warning, stacklevel=3)
    if failures := [outcome for outcome in outcomes if outcome.exit_status]:
        raise error_for(failures, dict.fromkeys(failure.message for failure in failures))
    return results


def _folders(folder: Folder | None) -> tuple[Path, ...]:
    return () if folder is None else (Path(folder),)


def _as_settings(overrides: Mapping[str, Any] | None) -> tuple[str, ...]:
    return tuple(
        f"{path}={value if path.rpartition('.')[2] in TEXT_KEYS else as_yaml(value)}"
        for path, value in (overrides or {}).items()
    )
