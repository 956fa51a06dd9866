"""Puts results together as a document."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

from markupsafe import Markup

from bayesreport.base.errors import InputError, KeyPath, PluginError, Problem
from bayesreport.base.processes import WorkerDied
from bayesreport.compute.results import AnalysisResult, Results
from bayesreport.contract.blocks import Figure, Finding, Formula, Heading, Table
from bayesreport.document import appendix, model, tables
from bayesreport.document.images import Images
from bayesreport.document.numbering import Label, Numbering
from bayesreport.document.prose import Prose
from bayesreport.graphics.figures import Picture
from bayesreport.graphics.maths import Typesetter
from bayesreport.spec.parsing import gathering
from bayesreport.text.messages import Text

T = TypeVar("T")


@dataclass(frozen=True)
class Typed:
    """What the spec's author wrote, rendered. Its faults are bad input whatever the output format."""

    numbering: Numbering
    prose: Prose
    logo: str | None
    texts: dict[KeyPath, Markup]


def render_typed(results: Results, locate: Callable[[str], Path], typeset: Typesetter) -> Typed:
    source = results.spec.source
    numbering, images = Numbering(results), Images(locate)
    prose = Prose(numbering, images, typeset)
    wanted: list[tuple[KeyPath, str, Text | None, str | None]] = [((), "summary", results.summary, None)]
    for analysis in results.analyses.values():
        wanted += [(analysis.at, key, getattr(analysis, key), analysis.id) for key in ("text", "rationale")]
    problems: list[Problem] = []
    texts, logo = {}, None
    for at, key, text, within in wanted:
        with gathering(problems, source, at, key):
            if text:
                texts[*at, key] = prose.paragraphs(text, within)
    with gathering(problems, source, (), "logo"):
        logo = results.spec.keys.logo and images.embed(results.spec.keys.logo)
    if problems:
        raise InputError(problems)
    return Typed(numbering, prose, logo, texts)


def assemble(results: Results, typed: Typed) -> model.Document:
    keys, prose = results.spec.keys, typed.prose
    sections, methods = [], []
    conclusions: dict[str, model.Conclusion] = {}
    for name, analysis in results.analyses.items():
        label = typed.numbering.sections[name]
        try:
            section = model.Section(label.number, label.anchor, analysis.title, list(_items(analysis, typed)))
            sentences = [prose.line(text, name) for text in analysis.conclusion.sentences]
            notes = appendix.method_notes(analysis, typed.texts.get((*analysis.at, "rationale")), prose)
        except Exception as error:
            raise PluginError.within(analysis.plugin, name, error) from error
        sections.append(section)
        conclusions[name] = model.Conclusion(section, sentences, analysis.verdicts, analysis.claim_holds)
        if notes:
            methods.append(model.MethodNotes(section, notes))
    for name, analysis in results.analyses.items():
        if analysis.about:
            conclusions[analysis.about].caveats.append(conclusions[name])
    return model.Document(
        title=results.title,
        subtitle=results.subtitle,
        author=", ".join(keys.author) if isinstance(keys.author, list) else keys.author,
        date=keys.date,
        paper=keys.paper,
        accent=keys.accent,
        logo=typed.logo,
        summary=typed.texts.get(("summary",)),
        conclusions=[conclusions[name] for name, analysis in results.analyses.items() if not analysis.about],
        sections=sections,
        appendix=model.Appendix(methods, list(appendix.record(results)), appendix.guidelines(results)),
        index=list(_index(results)),
    )


def _items(analysis: AnalysisResult, typed: Typed) -> Iterator[model.Item]:
    name, prose = analysis.id, typed.prose
    if opening := typed.texts.get((*analysis.at, "text")):
        yield model.Paragraphs(opening)
    for index, block in enumerate(analysis.blocks):
        label = typed.numbering.blocks.get((name, index))
        if label is None:
            if isinstance(block, Text) and not isinstance(block, Finding):
                yield model.Paragraphs(prose.paragraphs(block, name))
        elif isinstance(block, Heading):
            yield model.Subheading(label.number, label.anchor, str(block.text))
        elif isinstance(block, Formula):
            yield model.Equation(
                label.number,
                label.anchor,
                _deferred(analysis, partial(prose.typeset, block.latex, inline=False)),
            )
        elif isinstance(block, Table):
            caption = prose.line(block.caption, name)
            yield model.Tabulation(label.number, label.anchor, caption, tables.grids(block), len(block.rows))
        elif isinstance(block, Figure):
            yield _plot(block, label, prose.line(block.caption, name), analysis)


def _plot(figure: Figure, label: Label, caption: Markup, analysis: AnalysisResult) -> model.Plot:
    picture = Picture(figure, label.anchor)
    svg = _deferred(analysis, picture.svg)
    return model.Plot(
        label.number, label.anchor, caption, str(figure.alt), picture.width, picture.height, svg
    )


def _deferred(analysis: AnalysisResult, work: Callable[[], T]) -> Callable[[], T]:
    """Work on a plugin's block, done once and when it is first needed."""

    @cache
    def do() -> T:
        try:
            return work()
        except WorkerDied:
            raise
        except Exception as error:
            raise PluginError.within(analysis.plugin, analysis.id, error) from error

    return do


def _index(results: Results) -> Iterator[model.IndexRow]:
    for name, outcome in results.reports.items():
        links = {file.suffix[1:]: quote(f"{file.parent.name}/{file.name}") for file in outcome.files}
        links.pop("csv", None)
        yield model.IndexRow(
            name, outcome.built, outcome.findings or [outcome.reason], outcome.claim_holds, links
        )
