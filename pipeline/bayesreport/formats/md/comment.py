"""What goes into the Markdown, and what gives way when it would be too long."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from bayesreport.document import cells, model
from bayesreport.formats.md import markup
from bayesreport.formats.md.markup import line, paragraph, plain
from bayesreport.kit.wording import shortened
from bayesreport.text.messages import say

_ROOM = 60_000
"""In bytes. GitHub takes 65,536 characters, and whatever posts the comment may add some."""
_MARKS = {"holds": "✅ ", "fails": "❌ ", "undecided": "⚠️ ", None: ""}


class _Rank(IntEnum):
    FRAME, OBJECTION, VERDICT, SUMMARY, FIRST_TABLE, DETAIL = range(6)


class _Part(NamedTuple):
    """`text` starts with the line breaks that part it from the last. Its `heading` is printed only once."""

    rank: _Rank
    text: str
    heading: str = ""


def comment(document: model.Document, is_brief: bool) -> str:
    parts = [*_page_one(document), *(() if is_brief else _sections(document))]
    heading = f"\n\n### {plain(say('References'))}\n"
    parts += [
        _Part(_Rank.SUMMARY, f"\n- {paragraph(line(work.entry))}", heading)
        for work in document.references
        if work.cited_on_page_one or not is_brief
    ]
    chosen = _fitting(parts)
    text, heading = "", ""
    for part in (parts[index] for index in chosen):
        text += (part.heading if part.heading != heading else "") + part.text
        heading = part.heading
    if len(chosen) < len(parts):
        cut = say("This is cut short to fit a comment. The full report has the rest.")
        text += f"\n\n*{plain(cut)}*"
    return text.lstrip() + "\n"


def _fitting(parts: Sequence[_Part]) -> list[int]:
    """The positions of as many as there is room for, taken by rank."""
    chosen, room, headings = [], _ROOM, set()
    for index in sorted(range(len(parts)), key=lambda index: parts[index].rank):
        part = parts[index]
        size = len((part.text + ("" if part.heading in headings else part.heading)).encode())
        if size <= room:
            chosen.append(index)
            headings.add(part.heading)
            room -= size
    return sorted(chosen)


def _page_one(document: model.Document) -> Iterator[_Part]:
    yield _Part(_Rank.FRAME, f"## {plain(shortened(document.title, 1000))}")
    if byline := " · ".join(filter(None, [document.subtitle, document.author, document.date])):
        yield _Part(_Rank.SUMMARY, f"\n\n{paragraph(plain(byline))}")
    for conclusion in document.conclusions:
        if conclusion.answer or conclusion.paragraphs:
            verdict = conclusion.verdict or ("undecided" if conclusion.doubted else None)
            said = [f"**{plain(conclusion.section.title).strip()}**"] if len(document.conclusions) > 1 else []
            said += [f"### {_MARKS[verdict]}{line(conclusion.answer)}"] if conclusion.answer else []
            said += [paragraph(line(prose)) for prose in conclusion.paragraphs]
            rank = _Rank.OBJECTION if verdict in ("fails", "undecided") else _Rank.VERDICT
            yield _Part(rank, "\n\n" + markup.quoted("\n\n".join(said)))
    for notice in document.notices:
        yield _Part(_Rank.FRAME, f"\n\n{paragraph(line(notice))}")
    headings = document.index_headings
    alignments = ["left", "left", *["right"] * (len(headings) - 3), "left"]
    head = "\n\n" + markup.head(map(plain, headings), alignments)
    for row in document.index:
        address, verdict = row.links.get("md"), row.verdict if row.built else "fails"
        name = markup.link(plain(row.name, in_link=True), address) if address else plain(row.name)
        printed = [name, _MARKS[verdict] + plain(row.cells[0]), *map(plain, row.cells[1:])]
        yield _Part(_Rank.VERDICT, f"\n{markup.row(printed)}", head)
    if document.summary:
        yield _Part(_Rank.SUMMARY, f"\n\n{markup.blocks(document.summary)}")


def _sections(document: model.Document) -> Iterator[_Part]:
    """The author's text, and the tables of each analysis that is no study of another and is not in doubt."""
    sound = {conclusion.section.anchor for conclusion in document.conclusions if not conclusion.doubted}
    for section in document.sections:
        heading, rank = f"\n\n### {section.number} {plain(section.title)}", _Rank.FIRST_TABLE
        warning = ""
        for item in section.items:
            if isinstance(item, model.Paragraphs) and item.warning:
                warning = f"\n\n{markup.blocks(item.prose)}"
            elif isinstance(item, model.Paragraphs) and item.typed:
                yield _Part(_Rank.DETAIL, f"{warning}\n\n{markup.blocks(item.prose)}", heading)
            elif isinstance(item, model.Tabulation) and section.anchor in sound:
                yield _Part(rank, f"\n\n{_table(item)}", heading)
                rank = _Rank.DETAIL


def _table(item: model.Tabulation) -> str:
    table, positions = item.table, cells.kept(item.table)
    alignments = ["left" if column.kind == "text" else "right" for column in table.columns]
    lines = [markup.head((plain(str(column.heading)) for column in table.columns), alignments)]
    gaps = cells.gaps(positions)
    for index, row in enumerate(cells.printed(table, positions)):
        lines.append(markup.row(map(plain, row)))
        if index in gaps:
            lines.append(markup.row([f"*{plain(gaps[index])}*"]))
    return f"**{plain(item.label)}.** {line(item.caption)}\n\n" + "\n".join(lines)
