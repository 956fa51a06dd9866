"""The way of one report: spec → results → the bytes of each format."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bayesreport.base.errors import InputError, Problem, ReportError, did_you_mean
from bayesreport.base.processes import WorkerPool
from bayesreport.building import reopening
from bayesreport.building.options import Options
from bayesreport.compute.collecting import collect
from bayesreport.compute.results import Results
from bayesreport.data.files import DataFiles
from bayesreport.formats.base import Format, FormatUnavailable
from bayesreport.formats.report import Report
from bayesreport.spec.parsing import Draft, Spec, gathering, parse
from bayesreport.spec.registry import Registry
from bayesreport.spec.rows import Row
from bayesreport.spec.source import Source
from bayesreport.text.language import Language, speaking
from bayesreport_templates import template_names


@dataclass
class Output:
    """The bytes of a report, by the end of each file's name, and why any format could not be made."""

    contents: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    unavailable: dict[str, ReportError] = field(default_factory=dict)


class Builder:
    """Holds what the reports of one build share: plugins, templates and data files.

    With a `pool`, a format may work in another process while this one writes the rest.
    `locate` finds the files that a spec names, if they are not relative to the spec.
    """

    def __init__(
        self, options: Options, pool: WorkerPool | None = None, locate: Callable[[str], Path] | None = None
    ) -> None:
        self.options = options
        self.registry = Registry(options.plugin_folders)
        self.formats = {name: self.registry.provided("format", name, Format) for name in options.formats}
        self.inputs: set[Path] = set()
        """Every file that a spec has named so far, found or not."""
        self._pool = pool
        self._locate = locate
        self._data_files: dict[Path, DataFiles] = {}
        self._languages: dict[Hashable, Language] = {}
        self._memory: dict[str, Any] = {}

    def data_files(self, source: Source) -> DataFiles:
        if source.folder not in self._data_files:
            self._data_files = {
                source.folder: DataFiles(self._locator(source), self.registry.readers(), self.options.frames)
            }
        return self._data_files[source.folder]

    def _locator(self, source: Source) -> Callable[[str], Path]:
        def locate(name: str) -> Path:
            self.inputs.add(source.folder / name)
            return source.folder / name

        return self._locate or locate

    def compute(self, draft: Draft, row: Row | None = None) -> Results:
        spec, data_files = parse(draft, self.registry, row), self.data_files(draft.source)
        data_files.hashes.clear()
        plan, problems = None, list[Problem]()
        if spec.keys.plan:
            with gathering(problems, spec.source, (), "plan"):
                content = data_files.content(spec.keys.plan, ())
                plan = reopening.as_plan(spec.keys.plan, content, row, self.registry)
        bibliography = None
        if spec.keys.bibliography:
            with gathering(problems, spec.source, (), "bibliography"):
                bibliography = data_files.content(spec.keys.bibliography, ())
        if problems:
            raise InputError([*spec.problems, *problems])
        with speaking(self.language(spec)):
            return replace(collect(spec, self.registry, data_files, plan), bibliography=bibliography)

    def language(self, spec: Spec) -> Language:
        key = spec.keys.language, tuple(self.registry.resources("bayesreport_catalogues"))
        if key not in self._languages:
            problems = list(spec.problems)
            with gathering(problems, spec.source, (), "language"):
                self._languages[key] = Language.load(*key)
            if key not in self._languages:
                raise InputError(problems)
        return self._languages[key]

    def render(self, results: Results) -> Output:
        output = Output()
        is_wanted = any(each.warm_up for each in self.formats.values())
        with self.report(results, self._pool if is_wanted else None) as report:
            report.check_text()
            # Those that leave work in the second process start first, and finish last.
            order = sorted(self.formats, key=lambda name: not self.formats[name].warm_up)
            begun = {name: self.formats[name].write(report) for name in order}
            for name in self.formats:
                try:
                    written = made() if callable(made := begun[name]) else made
                except FormatUnavailable as error:
                    output.unavailable[name] = error
                else:
                    output.contents |= {f".{name}": written} if isinstance(written, bytes) else written
            output.warnings = report.warnings
        for analysis in results.analyses.values() if self.formats else ():
            output.contents |= {f".{analysis.id}.{end}": file for end, file in analysis.extra_files().items()}
        return output

    @contextmanager
    def report(self, results: Results, pool: WorkerPool | None = None) -> Iterator[Report]:
        folders = [*self.options.template_folders, *self.registry.resources("bayesreport_templates")]
        name, names = results.spec.keys.template, template_names(folders)
        if name not in names:
            message = f"there is no template {name!r}; {did_you_mean(name, names)}"
            raise InputError(results.spec.source.place([Problem(message, ("template",))]))
        with speaking(results.language), pool.borrow() if pool else nullcontext() as worker:
            yield Report(results, self._locator(results.spec.source), folders, worker, self._memory)
