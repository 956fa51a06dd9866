"""The named styles, which follow the PDF's style sheet, and the numbering of headings and lists."""

from collections.abc import Iterator, Sequence

from bayesreport.formats.docx.markup import numbered, twips

SECTIONS, APPENDIX, FIRST_LIST = 1, 2, 3
"""The IDs of numberings."""
LIST_INDENT = 22
COLOURS = {"holds": "0B6B43", "fails": "A8330C", "undecided": "855A00"}

# Every word processor has these fonts, or ones of the same widths.
_SERIF, _MONO = "Times New Roman", "Courier New"
_GREY, _SHADE = "555555", "F3F5F7"
_KEEP = "<w:keepNext/><w:keepLines/>"
_BOLD, _ITALIC = "<w:b/><w:bCs/>", "<w:i/><w:iCs/>"
_OURS = (
    *(
        "Byline",
        "Logo",
        "Finding",
        "Answer",
        "Subject",
        "Warning",
        "Figure",
        "Equation",
        "Definition",
        "Code",
    ),
    *("Table", "Verdict", "Colophon", "Rule", "Report", "Digest", "Appendix"),
)
"""How the names begin that Word does not have built in."""


def _font(name: str) -> str:
    return f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}" w:cs="{name}"/>'


def _type(size: float = 0, colour: str = "") -> str:
    sizes = "".join(f'<w:{name} w:val="{round(2 * size)}"/>' for name in ("sz", "szCs") if size)
    return (f'<w:color w:val="{colour}"/>' if colour else "") + sizes


def _space(before: float, after: float, is_single: bool = False) -> str:
    line = ' w:line="240" w:lineRule="auto"' if is_single else ""
    return f'<w:spacing w:before="{twips(before)}" w:after="{twips(after)}"{line}/>'


def _indent(left: float, hanging: float = 0, right: float = 0) -> str:
    return f'<w:ind w:left="{twips(left)}" w:right="{twips(right)}" w:hanging="{twips(hanging)}"/>'


def _line(side: str, width: float, colour: str = "000000", space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{round(8 * width)}" w:space="{space}" w:color="{colour}"/>'


def _ruled(side: str, width: float, colour: str, space: int) -> str:
    return f"<w:pBdr>{_line(side, width, colour, space)}</w:pBdr>"


def _style(kind: str, name: str, parent: str, properties: str) -> str:
    """Its ID is its name without spaces, each word with a capital."""
    identifier = "".join(word[0].upper() + word[1:] for word in name.split())
    flags = ' w:customStyle="1"' * name.startswith(_OURS) + ' w:default="1"' * (not parent)
    links = f'<w:basedOn w:val="{parent}"/>' if parent else ""
    links += '<w:next w:val="BodyText"/>' * name.startswith("heading")
    return (
        f'<w:style w:type="{kind}"{flags} w:styleId="{identifier}"><w:name w:val="{name}"/>'
        f"{links}<w:qFormat/>{properties}</w:style>"
    )


def _paragraphs(accent: str) -> Iterator[tuple[str, str, str, str]]:
    """The name and parent of each, and the properties of its paragraphs and its type."""
    centre, head_rule = '<w:jc w:val="center"/>', _ruled("bottom", 1, accent, 6)
    yield "Normal", "", "", ""
    yield "Body Text", "Normal", _space(0, 5.5), ""
    yield "Logo", "Normal", _KEEP + _space(0, 10, True), ""
    yield "Title", "Normal", _KEEP + head_rule + _space(0, 4, True), _BOLD + _type(21, accent)
    yield "Subtitle", "Normal", head_rule + _space(0, 4), _type(13, "444444")
    yield "Byline", "Normal", head_rule + _space(0, 4), _type(colour=_GREY)
    for level, (size, before) in enumerate([(14, 13), (11.5, 11), (11, 8)]):
        placed = (numbered(SECTIONS, level) if level < 2 else "") + _space(before, 4, True)
        look = _BOLD + _ITALIC * (level == 2) + _type(size, "" if level else accent)
        yield f"heading {level + 1}", "Normal", f'{_KEEP}{placed}<w:outlineLvl w:val="{level}"/>', look
    yield "Findings Heading", "Heading1", numbered(0) + _space(10, 6), _type(9)
    yield "TOC Heading", "Heading1", numbered(0) + '<w:outlineLvl w:val="9"/>', ""
    yield "toc 1", "Normal", _space(0, 1), ""
    yield "Subject", "Normal", _KEEP + _space(6, 3), _BOLD
    for verdict, colour in {"": accent, **COLOURS}.items():
        sides = [_line("top", 0.5, _SHADE, 5), _line("left", 3, colour, 9)]
        sides += [_line("bottom", 0.5, _SHADE, 5), _line("right", 0.5, _SHADE, 9)]
        box = f'<w:pBdr>{"".join(sides)}</w:pBdr><w:shd w:val="clear" w:color="auto" w:fill="{_SHADE}"/>'
        name = f"Finding {verdict.title()}".strip()
        yield name, "Normal", f"<w:keepLines/>{box}{_space(0, 6)}{_indent(12, right=10)}", ""
        look = _BOLD + _type(16, colour if verdict else "")
        yield f"Answer {verdict.title()}".strip(), name.replace(" ", ""), "<w:keepNext/>", look
    yield "Warning", "BodyText", _KEEP + _ruled("left", 3, COLOURS["undecided"], 7) + _indent(10), _ITALIC
    yield "Quote", "BodyText", _ruled("left", 1, "BBBBBB", 9) + _indent(11), ""
    yield "List Paragraph", "Normal", _space(0, 3), ""
    yield "Code Block", "Normal", _space(0, 5.5, True), _font(_MONO) + _type(9)
    yield "Rule", "Normal", _ruled("bottom", 0.5, "999999", 1) + _space(0, 6), _type(4)
    yield "Figure", "Normal", _KEEP + _space(8, 3, True) + centre, ""
    yield "caption", "Normal", "<w:keepLines/>" + _space(6, 6, True), _type(10)
    yield "Equation", "Normal", _space(3, 6, True) + centre, ""
    yield "Equation Number", "Equation", '<w:jc w:val="right"/>', ""
    for name, size in (("Table Text", 9.5), ("Table Small", 8.5)):
        yield name, "Normal", _space(1.5, 1.5, True), _type(size)
    yield "Table End", "Normal", '<w:spacing w:line="160" w:lineRule="exact"/>', _type(4)
    yield "Bibliography", "Normal", _space(0, 3) + _indent(15, 15), _type(10)
    yield "Appendix Text", "Normal", _space(0, 2), _type(10)
    yield "Definition", "AppendixText", _indent(62, 62), ""
    yield "Definition Continued", "AppendixText", _indent(62), ""
    yield "Colophon", "Normal", _ruled("top", 0.5, "999999", 5) + _space(14, 0), _type(8.5, _GREY)
    yield "Report Index Link", "Normal", '<w:jc w:val="right"/>', _type(10)
    yield "footnote text", "Normal", _space(0, 2, True), _type(9)
    yield "header", "Normal", "", _ITALIC + _type(9, _GREY)
    yield "footer", "Normal", centre, _type(9, _GREY)


def _characters(accent: str) -> dict[str, str]:
    return {
        "Strong": _BOLD,
        "Emphasis": _ITALIC,
        "Hyperlink": _type(colour=accent),
        "Code": _font(_MONO) + _type(9),
        "Digest": _font(_MONO) + _type(7),
        "footnote reference": '<w:vertAlign w:val="superscript"/>',
        **{f"Verdict {verdict.title()}": _type(colour=colour) for verdict, colour in COLOURS.items()},
    }


def _tables() -> str:
    def margins(points: float) -> str:
        sides = "".join(f'<w:{side} w:w="{twips(points)}" w:type="dxa"/>' for side in ("left", "right"))
        return f"<w:tblCellMar>{sides}</w:tblCellMar>"

    rules = f"<w:tblBorders>{_line('top', 1)}{_line('bottom', 1)}</w:tblBorders>"
    head = (
        f'<w:tblStylePr w:type="firstRow"><w:rPr>{_BOLD}</w:rPr><w:tcPr>'
        f'<w:tcBorders>{_line("bottom", 0.5)}</w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr></w:tblStylePr>'
    )
    return (
        _style("table", "Normal Table", "", f"<w:tblPr>{margins(5.4)}</w:tblPr>")
        + _style("table", "Report Table", "NormalTable", f"<w:tblPr>{rules}{margins(4)}</w:tblPr>{head}")
        + _style("table", "Equation Table", "NormalTable", f"<w:tblPr>{margins(0)}</w:tblPr>")
    )


def styles(accent: str, language: str) -> str:
    digits = accent.removeprefix("#").upper()
    accent = digits if len(digits) == 6 else "".join(2 * digit for digit in digits)
    made = [
        f'<w:docDefaults><w:rPrDefault><w:rPr>{_font(_SERIF)}{_type(11)}<w:lang w:val="{language}"/></w:rPr>'
        '</w:rPrDefault><w:pPrDefault><w:pPr><w:widowControl/><w:spacing w:line="254" w:lineRule="auto"/>'
        "</w:pPr></w:pPrDefault></w:docDefaults>"
    ]
    for name, parent, placed, look in _paragraphs(accent):
        made.append(_style("paragraph", name, parent, f"<w:pPr>{placed}</w:pPr><w:rPr>{look}</w:rPr>"))
    made.append(_style("character", "Default Paragraph Font", "", ""))
    for name, look in _characters(accent).items():
        made.append(_style("character", name, "DefaultParagraphFont", f"<w:rPr>{look}</w:rPr>"))
    return "".join(made) + _tables()


def _level(level: int, start: int, kind: str, text: str, indent: str, style: str = "") -> str:
    linked = f'<w:pStyle w:val="{style}"/>' if style else ""
    return (
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>{linked}'
        f'<w:lvlText w:val="{text}"/><w:lvlJc w:val="left"/><w:pPr>{indent}</w:pPr></w:lvl>'
    )


def _list(start: int | None) -> str:
    levels = []
    for level in range(9):
        kind, text = ("bullet", "•◦"[level % 2]) if start is None else ("decimal", f"%{level + 1}.")
        levels.append(_level(level, start or 0, kind, text, _indent(LIST_INDENT * (level + 1), 18)))
    return "".join(levels)


def numbering(lists: Sequence[int | None], sections: int) -> str:
    """`lists` has the first number of each list, or None for one with bullets."""
    room = 9 + 7 * len(str(sections))
    kinds = [
        _level(0, 1, "decimal", "%1", _indent(room, room), "Heading1")
        + _level(1, 1, "decimal", "%1.%2", _indent(room + 7, room + 7), "Heading2"),
        _level(0, 1, "upperLetter", "%1", _indent(room + 2, room + 2)),
        *map(_list, lists),
    ]
    made = [f'<w:abstractNum w:abstractNumId="{n}">{kind}</w:abstractNum>' for n, kind in enumerate(kinds, 1)]
    made += [f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n in range(1, len(kinds) + 1)]
    return "".join(made)
