"""Puts results together as a document."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from bayesreport.base.errors import InputError, KeyPath, Problem
from bayesreport.compute.results import AnalysisResult, Results
from bayesreport.contract.blocks import Figure, Formula, Heading, Table
from bayesreport.document import appendix, index, model, outline
from bayesreport.document.images import Images
from bayesreport.document.numbering import Numbering
from bayesreport.document.prose import Prose, ProseReader
from bayesreport.document.references import References
from bayesreport.graphics.figures import Picture
from bayesreport.spec.parsing import gathering
from bayesreport.text import language
from bayesreport.text.lists import joined
from bayesreport.text.messages import Text, Verbatim, sentences

if TYPE_CHECKING:
    from bayesreport.document.bibtex import Work


def _works(results: Results) -> "dict[str, Work] | None":
    if results.bibliography is None:
        return None
    from bayesreport.document import bibtex

    return bibtex.read(
        results.bibliography, str(results.spec.source.folder / str(results.spec.keys.bibliography))
    )


class Assembly:
    """Making one reads the author's text, whose faults are bad input. `check_formula` raises for LaTeX."""

    def __init__(
        self, results: Results, locate: Callable[[str], Path], check_formula: Callable[[str, bool], object]
    ) -> None:
        self._results = results
        self._bodies = {name: outline.body(analysis) for name, analysis in results.analyses.items()}
        self._numbering = Numbering(self._bodies, appendix.formulas(results), outline.leading(results))
        images, source = Images(locate), results.spec.source
        references = References(_works(results))
        self._reader = ProseReader(self._numbering, images, references)
        wanted: list[tuple[KeyPath, str, Text | None, str | None]] = [((), "summary", results.summary, None)]
        for key in ("text", "rationale"):  # In the order of reading, which numbers the footnotes.
            wanted += [(each.at, key, getattr(each, key), name) for name, each in results.analyses.items()]
        problems: list[Problem] = []
        self._typed: dict[tuple[str | None, str], Prose] = {}
        for at, key, text, within in wanted:
            tokens = []
            with gathering(problems, source, at, key):
                if text:
                    self._typed[within, key] = prose = self._reader.typed(text, within)
                    tokens = [token for token in prose.walk() if token.type.startswith("math_")]
            for token in tokens:
                with gathering(problems, source, at, key):
                    check_formula(token.content, token.type == "math_inline")
        with gathering(problems, source, (), "logo"):
            self._logo = images.read(results.spec.keys.logo) if results.spec.keys.logo else None
        with gathering(problems, source):
            self._cited = list(references.listed())
        if problems:
            raise InputError(problems)

    def document(self) -> model.Document:
        results, spec = self._results, self._results.spec
        analyses = results.analyses
        sections = {name: analysis.guarded(self._section, analysis) for name, analysis in analyses.items()}
        rationales = {name: self._typed.get((name, "rationale")) for name in analyses}
        items = (item for section in sections.values() for item in section.items)
        exhibits = {item.anchor: item for item in items if isinstance(item, model.Plot | model.Tabulation)}
        rule, headings, rows = index.of(results)
        return model.Document(
            title=results.title,
            subtitle=results.subtitle,
            author=joined(spec.keys.author, 99) if isinstance(spec.keys.author, list) else spec.keys.author,
            date=spec.keys.date,
            language=language.current().code.replace("_", "-"),
            paper=spec.keys.paper,
            accent=spec.keys.accent,
            logo=self._logo,
            conclusions=[self._summary(each, sections) for each in analyses.values() if not each.about],
            notices=[self._reader.line(text) for text in (*rule, *results.notices)],
            summary=self._typed.get((None, "summary")),
            leading=[exhibits[anchor] for anchor in self._numbering.leading],
            sections=list(sections.values()),
            references=self._references(),
            appendix=appendix.of(results, sections, rationales, self._numbering, self._reader),
            index=rows,
            index_headings=headings,
            index_address=f"../{quote(spec.source.stem)}" if spec.row else None,
        )

    def _references(self) -> list[model.Reference]:
        summary = self._typed.get((None, "summary"), Prose(()))
        linked = {token.attrs.get("href") for token in summary.walk()}
        return [
            model.Reference(anchor, Prose([entry]), f"#{anchor}" in linked) for anchor, entry in self._cited
        ]

    def _summary(self, analysis: AnalysisResult, sections: dict[str, model.Section]) -> model.Summary:
        conclusion, line = analysis.conclusion, partial(analysis.guarded, self._reader.line)
        studies = [each for each in self._results.analyses.values() if each.about == analysis.id]
        studied = [text for study in self._studies(analysis) for text in study.conclusion.sentences]
        paragraphs = [conclusion.grounds, [*studied, *conclusion.provisos]]
        return model.Summary(
            sections[analysis.id],
            line(conclusion.answer, analysis.id) if conclusion.answer else None,
            [line(sentences(*texts), analysis.id) for texts in paragraphs if texts],
            analysis.verdict,
            analysis.judgement.discredits,
            [line(text, analysis.id) for text in conclusion.sentences],
            analysis.verdicts,
            analysis.claim_holds,
            [self._summary(study, sections) for study in studies],
        )

    def _studies(self, analysis: AnalysisResult) -> Iterator[AnalysisResult]:
        """Those that study it, and those that study them."""
        for study in self._results.analyses.values():
            if study.about == analysis.id:
                yield study
                yield from self._studies(study)

    def _section(self, analysis: AnalysisResult) -> model.Section:
        label = self._numbering.sections[analysis.id]
        return model.Section(label.number, label.anchor, analysis.title, list(self._items(analysis)))

    def _items(self, analysis: AnalysisResult) -> Iterator[model.Item]:
        name, reader = analysis.id, self._reader
        if self._results.analyses[analysis.about or name].judgement.discredits:
            warning = Text("The figures in this section take the model as stated, and it has failed a check.")
            yield model.Paragraphs(reader.paragraphs(warning), warning=True)
        if opening := self._typed.get((name, "text")):
            yield model.Paragraphs(opening, typed=True)
        for position, block in enumerate(self._bodies[name]):
            if isinstance(block, Text):
                yield model.Paragraphs(reader.paragraphs(block, name))
                continue
            label = self._numbering.blocks[name, position]
            number, anchor = label.number, label.anchor
            if isinstance(block, Heading):
                yield model.Subheading(number, anchor, str(block.text))
            elif isinstance(block, Formula):
                yield model.Equation(number, anchor, block.latex, analysis.guarded)
            elif isinstance(block, Table):
                yield model.Tabulation(
                    number, anchor, str(label), self._caption(block, anchor, analysis), block
                )
            elif isinstance(block, Figure):
                caption, picture = self._caption(block, anchor, analysis), Picture(block, anchor)
                yield model.Plot(
                    number, anchor, str(label), caption, str(block.alt), picture, analysis.guarded
                )

    def _caption(self, block: Table | Figure, anchor: str, analysis: AnalysisResult) -> Prose:
        """On a page one with several analyses, it says to which it belongs."""
        caption = block.caption
        if (
            anchor in self._numbering.leading
            and sum(not a.about for a in self._results.analyses.values()) > 1
        ):
            caption = Verbatim("{caption} ({title})", caption=caption, title=analysis.title)
        return self._reader.line(caption, analysis.id)
