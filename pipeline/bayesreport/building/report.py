"""The way of one report: spec → results → document → HTML → PDF, with JSON and CSV beside them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from bayesreport.base.errors import InputError, Problem, ReportError, did_you_mean
from bayesreport.base.processes import Crew, Worker
from bayesreport.building.options import Options
from bayesreport.compute.collecting import collect
from bayesreport.compute.results import Results
from bayesreport.contract.blocks import Formula
from bayesreport.data.library import Library
from bayesreport.formats import csv, json, pdf
from bayesreport.spec.parsing import Draft, parse
from bayesreport.spec.registry import Registry
from bayesreport.spec.rows import Row
from bayesreport.spec.source import Source
from bayesreport_templates import template_names

if TYPE_CHECKING:
    from bayesreport.formats.html import Templates


@dataclass
class Output:
    """The bytes of a report, by the end of each file's name. `shortfall` is why there is no PDF."""

    contents: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    shortfall: ReportError | None = None


class Builder:
    """Holds what the reports of one run share: plugins, templates and data files.

    With a `crew`, PDFs are laid out in another process while this one draws the figures.
    `locate` finds the files that a spec names, if they are not relative to the spec.
    """

    def __init__(
        self, options: Options, crew: Crew | None = None, locate: Callable[[str], Path] | None = None
    ) -> None:
        self.options = options
        self.registry = Registry(options.plugin_folders)
        self.inputs: set[Path] = set()
        """Every file that a spec has named so far, found or not."""
        self._crew = crew
        self._locate = locate
        self._libraries: dict[Path, Library] = {}

    def library(self, source: Source) -> Library:
        if source.folder not in self._libraries:
            self._libraries = {source.folder: Library(self._locator(source))}
        return self._libraries[source.folder]

    def _locator(self, source: Source) -> Callable[[str], Path]:
        def locate(name: str) -> Path:
            self.inputs.add(source.folder / name)
            return source.folder / name

        return self._locate or locate

    def compute(self, draft: Draft, row: Row | None = None) -> Results:
        return collect(parse(draft, self.registry, row), self.registry, self.library(draft.source))

    def render(self, results: Results) -> Output:
        formats, output = self.options.formats, Output()
        self._check_template(results)
        as_json = json.write(results) if "json" in formats or "pdf" in formats else b""
        if "pdf" in formats and self._crew:
            with self._crew.borrow() as worker:
                self._render_pages(results, as_json, output, worker)
        elif "pdf" in formats or "html" in formats or results.has_typed_text:
            self._render_pages(results, as_json, output)
        if "json" in formats:
            output.contents[".json"] = as_json
        if "csv" in formats:
            output.contents.update(csv.write(results))
        return output

    def _check_template(self, results: Results) -> None:
        name, names = results.spec.keys.template, template_names(self.options.template_folders)
        if name not in names:
            message = f"there is no template {name!r}; {did_you_mean(name, names)}"
            raise InputError(results.spec.source.place([Problem(message, ("template",))]))

    @cached_property
    def _templates(self) -> "Templates":
        from bayesreport.formats.html import Templates

        return Templates(self.options.template_folders)

    def _render_pages(
        self, results: Results, as_json: bytes, output: Output, worker: Worker | None = None
    ) -> None:
        """The steps are in the order that keeps both processes busy, and each import waits for its step."""
        from bayesreport.graphics.maths import Typesetter

        blocks = (block for analysis in results.analyses.values() for block in analysis.blocks)
        typeset = Typesetter(worker, [block.latex for block in blocks if isinstance(block, Formula)])

        from bayesreport.document.assembly import assemble, render_typed

        formats, template = self.options.formats, results.spec.keys.template
        typed = render_typed(results, self._locator(results.spec.source), typeset)
        if "pdf" not in formats and "html" not in formats:
            return  # Faults in the author's text are bad input whatever the format.
        document = assemble(results, typed)
        if "pdf" in formats:
            page = self._templates.print(document, template)
            job = page.html, {**pdf.inputs_carried(results.provenance), pdf.RESULTS: as_json}
            figures = ((plot.anchor, plot.svg()) for plot in page.plots)
            if worker:
                typeset.wait()
                worker.start(pdf.render, *job, stream=figures)
        if "html" in formats:
            output.contents[".html"] = self._templates.screen(document, template).encode()
        if "pdf" in formats:
            try:
                made = worker.answer() if worker else pdf.render(*job, figures)
            except pdf.PangoMissing as error:
                output.shortfall = error
                return
            output.contents[".pdf"] = made.content
            output.warnings += made.warnings
