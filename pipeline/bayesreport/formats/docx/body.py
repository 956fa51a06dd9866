"""A document from its title to its appendix, in the order of the PDF."""

from collections.abc import Iterator

from bayesreport.document import columns, model
from bayesreport.formats.docx import markup, pictures, styles, tables
from bayesreport.formats.docx.markup import field, numbered, paragraph, run, styled, twips
from bayesreport.formats.docx.package import Package
from bayesreport.formats.docx.writer import Writer, maths
from bayesreport.kit.wording import shortened
from bayesreport.text import language
from bayesreport.text.messages import say

_PAPERS = {"A4": (595.3, 841.9), "letter": (612, 792)}
_LOGO = 140, 36
_SEPARATORS = {-1: "separator", 0: "continuationSeparator"}
_LINK, _STRONG = styled("Hyperlink"), styled("Strong")


class Body:
    def __init__(self, document: model.Document, is_brief: bool) -> None:
        self._document, self._is_brief = document, is_brief
        self._sections = [] if is_brief else document.sections
        self._references = [work for work in document.references if work.cited_on_page_one or not is_brief]
        items = [*document.leading, *(item for section in self._sections for item in section.items)]
        items += [each for methods in document.appendix.methods for each in methods.equations if not is_brief]
        anchors = {getattr(part, "anchor", "") for part in (*items, *self._sections, *self._references)}
        self._package = Package()
        self._writer = Writer(self._package, anchors)

    def packed(self) -> bytes:
        document, package = self._document, self._package
        ending = self._colophon() if self._is_brief else self._appendix()
        parts = (self._head(), self._findings(), self._contents(), self._analyses(), self._works(), ending)
        body = "".join(piece for part in parts for piece in part)
        package.add("document", f"<w:body>{body}{self._pages()}</w:body>")
        package.add("styles", styles.styles(document.accent, _with_region(language.current().locale)))
        package.add("numbering", styles.numbering(self._writer.lists, len(self._sections)))
        separators = (
            f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:r><w:{kind}/></w:r></w:p></w:footnote>'
            for number, kind in _SEPARATORS.items()
        )
        package.add("footnotes", "".join([*separators, *self._writer.footnotes]))
        package.add("settings", _settings(hyphenates=document.language != "en"))
        return package.packed(
            {"title": document.title, "creator": document.author, "language": document.language}
        )

    def _pages(self) -> str:
        """The paper and its margins. Page one has a number, but no running head."""
        title, (width, height) = shortened(self._document.title, 110), _PAPERS[self._document.paper]
        header = self._package.add("header1", paragraph("Header", run(title)))
        number = paragraph("Footer", field("PAGE", "1"))
        footer, first = self._package.add("footer1", number), self._package.add("footer2", number)
        side = twips((width - markup.TEXT_WIDTH) / 2)
        return (
            f'<w:sectPr><w:headerReference w:type="default" r:id="{header}"/>'
            f'<w:footerReference w:type="default" r:id="{footer}"/>'
            f'<w:footerReference w:type="first" r:id="{first}"/>'
            f'<w:pgSz w:w="{twips(width)}" w:h="{twips(height)}"/>'
            f'<w:pgMar w:top="1320" w:right="{side}" w:bottom="1240" w:left="{side}" w:header="760" '
            'w:footer="560" w:gutter="0"/><w:titlePg/></w:sectPr>'
        )

    def _head(self) -> Iterator[str]:
        document, writer = self._document, self._writer
        if document.index_address:
            back = writer.link(f"{document.index_address}.docx", run(say("Index of reports"), _LINK))
            yield paragraph("ReportIndexLink", back)
        if document.logo:
            yield paragraph("Logo", writer.picture(pictures.raster(document.logo, *_LOGO), say("Logo")))
        byline = " · ".join(filter(None, [document.author, document.date]))
        lines = {"Title": document.title, "Subtitle": document.subtitle, "Byline": byline}
        yield from (paragraph(style, run(text)) for style, text in lines.items() if text)

    def _findings(self) -> Iterator[str]:
        document, writer = self._document, self._writer
        yield paragraph("FindingsHeading", run(say("Findings")))
        for conclusion in document.conclusions:
            verdict = (conclusion.verdict or ("undecided" if conclusion.doubted else "")).title()
            if len(document.conclusions) > 1 and (conclusion.answer or conclusion.paragraphs):
                title, anchor = conclusion.section.title, conclusion.section.anchor
                yield paragraph(
                    "Subject", run(title) if self._is_brief else writer.link(f"#{anchor}", run(title, _LINK))
                )
            if conclusion.answer:
                yield paragraph(f"Answer{verdict}", writer.line(conclusion.answer))
            yield from (paragraph(f"Finding{verdict}", writer.line(prose)) for prose in conclusion.paragraphs)
        yield from (paragraph("BodyText", writer.line(notice)) for notice in document.notices)
        if document.index:
            yield self._index()
        if document.summary:
            yield writer.blocks(document.summary)
        for item in document.leading:
            yield from self._item(item)

    def _index(self) -> str:
        rows, headings = self._document.index, self._document.index_headings

        def words(cell: columns.Cell, row: int, column: int) -> str:
            if row >= 0 and column == 0 and (address := rows[row].links.get("docx")):
                return self._writer.link(address, run(str(cell), _LINK))
            verdict = row >= 0 and column == 1 and (rows[row].verdict if rows[row].built else "fails")
            return run(str(cell), styled(f"Verdict{verdict.title()}") if verdict else "")

        alignments = ["left", "left", *["right"] * (len(headings) - 3), "left"]
        cells = zip(*([row.name, *row.cells] for row in rows), strict=True)
        listed = [columns.Column(*each) for each in zip(headings, cells, alignments, strict=True)]
        return tables.table(columns.whole(listed), words, say("Index of reports"))

    def _contents(self) -> Iterator[str]:
        """Without page numbers, which only Word can know."""
        if self._sections and self._document.is_long:
            yield paragraph("TOCHeading", run(say("Contents")))
            titles = {section.anchor: f"{section.number} {section.title}" for section in self._sections}
            titles |= {"references": say("References")} if self._references else {}
            titles["appendix"] = f"A {self._document.appendix.title}"
            entries = [self._writer.link(f"#{anchor}", run(title, _LINK)) for anchor, title in titles.items()]
            start, end = markup.field_ends('TOC \\o "1-1" \\h \\n')
            entries[0], entries[-1] = start + entries[0], entries[-1] + end
            yield from (paragraph("Toc1", entry) for entry in entries)

    def _analyses(self) -> Iterator[str]:
        # Figures that a check has discredited must not share page one with the verdict.
        placed = "<w:pageBreakBefore/>" * any(each.doubted for each in self._document.conclusions)
        for section in self._sections:
            yield paragraph("Heading1", self._writer.bookmark(section.anchor, run(section.title)), placed)
            placed = ""
            for item in self._document.rest_of(section):
                yield from self._item(item)

    def _item(self, item: model.Item) -> Iterator[str]:
        writer = self._writer
        if isinstance(item, model.Paragraphs):
            yield writer.blocks(item.prose, "Warning" if item.warning else "BodyText")
        elif isinstance(item, model.Subheading):
            yield paragraph("Heading2", writer.bookmark(item.anchor, run(item.text)))
        elif isinstance(item, model.Equation):
            number = writer.bookmark(item.anchor, field("SEQ Equation \\* ARABIC", item.number))
            yield tables.beside_number(item.guarded(maths, item.latex, True), run("(") + number + run(")"))
        elif isinstance(item, model.Plot):
            drawn = pictures.Raster(
                item.guarded(item.picture.png), "png", item.picture.width, item.picture.height
            )
            yield paragraph("Figure", writer.picture(drawn, item.alt))
            yield paragraph("Caption", self._label(item, "Figure") + writer.line(item.caption))
        else:
            yield from self._table(item)

    def _label(self, item: model.Plot | model.Tabulation, sequence: str | None) -> str:
        """Such as "Table 2. ", counted in a `sequence` or else repeating the number."""
        before, number, after = item.label.rpartition(item.number)
        if sequence:
            counted = self._writer.bookmark(item.anchor, field(f"SEQ {sequence} \\* ARABIC", number, _STRONG))
        else:
            counted = field(f"REF {markup.bookmark_name(item.anchor)} \\h", number, _STRONG)
        return run(before, _STRONG) + counted + run(f"{after}.", _STRONG) + run(" ")

    def _table(self, item: model.Tabulation) -> Iterator[str]:
        for position, part in enumerate(columns.of_plugin(item.table, whole=False)):
            if position:
                caption = self._label(item, None) + run(say("Further columns."))
            else:
                caption = self._label(item, "Table") + self._writer.line(item.caption)
            if part.gaps and not position:
                rest = say(
                    "The HTML, JSON and CSV files have all {count:count} rows.", count=len(item.table.rows)
                )
                caption += run(f" {rest}")
            yield paragraph("Caption", caption, "<w:keepNext/>")
            yield tables.table(part, lambda cell, *_: run(str(cell)), str(item.caption))

    def _works(self) -> Iterator[str]:
        writer = self._writer
        if self._references:
            yield paragraph("Heading1", writer.bookmark("references", run(say("References"))), numbered(0))
        for work in self._references:
            yield paragraph("Bibliography", writer.bookmark(work.anchor, writer.line(work.entry)))

    def _appendix(self) -> Iterator[str]:
        appendix, writer = self._document.appendix, self._writer
        yield paragraph(
            "Heading1", writer.bookmark("appendix", run(appendix.title)), numbered(styles.APPENDIX)
        )
        parts = [(methods.title, methods.notes, methods.equations) for methods in appendix.methods]
        for title, notes, items in [*parts, (appendix.record_title, appendix.record, appendix.closing)]:
            yield paragraph("Heading2", run(title), numbered(0))
            yield from (writer.defined(term, note) for term, note in notes)
            yield from (piece for item in items for piece in self._item(item))

    def _colophon(self) -> Iterator[str]:
        record = self._document.appendix.record
        notes = (
            run(say("{term}:", term=term), _STRONG) + run(" ") + self._writer.line(note)
            for term, note in record
        )
        yield paragraph("Colophon", run(". ").join(notes) + run("."))


def _with_region(locale: str) -> str:
    """Word chooses a dictionary by language and region."""
    if "_" not in locale:
        from babel.core import get_global

        likely = get_global("likely_subtags").get(locale)
        locale = f"{locale}_{likely.rpartition('_')[2]}" if likely else locale
    return markup.escaped(locale.replace("_", "-"))


def _settings(hyphenates: bool) -> str:
    separators = "".join(f'<w:footnote w:id="{number}"/>' for number in _SEPARATORS)
    return (
        f"{'<w:autoHyphenation/>' * hyphenates}<w:footnotePr>{separators}</w:footnotePr><w:compat>"
        '<w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
        'w:val="15"/></w:compat><m:mathPr><m:mathFont m:val="Cambria Math"/><m:dispDef/></m:mathPr>'
    )
