"""The small pieces of WordprocessingML. Word refuses a file whose properties are out of order."""

import html
import re

TEXT_WIDTH = 460
"""In points, as in the PDF."""

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HEBREW_OR_ARABIC = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT = re.compile(f"({_HEBREW_OR_ARABIC}+(?: +{_HEBREW_OR_ARABIC}+)*)")

TAB, BREAK = "<w:r><w:tab/></w:r>", "<w:r><w:br/></w:r>"


def escaped(text: str) -> str:
    return html.escape(_NOT_XML.sub("\ufffd", text))


def twips(points: float) -> int:
    return round(20 * points)


def styled(name: str) -> str:
    """The property of a run that has this character style."""
    return f'<w:rStyle w:val="{name}"/>'


def _run(content: str, properties: str) -> str:
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>" if properties else f"<w:r>{content}</w:r>"


def run(text: str, properties: str = "") -> str:
    # Word orders words from right to left only in a run that says so.
    return "".join(
        _run(f'<w:t xml:space="preserve">{escaped(piece)}</w:t>', properties + "<w:rtl/>" * (index % 2))
        for index, piece in enumerate(_RIGHT_TO_LEFT.split(text.replace("\n", " ")))
        if piece
    )


def paragraph(style: str, content: str = "", properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{content}</w:p>'


def numbered(numbering: int, level: int = 0) -> str:
    """The property of a paragraph in a list. Numbering 0 is none."""
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{numbering}"/></w:numPr>'


def field_ends(instruction: str, properties: str = "") -> tuple[str, str]:
    """What stands before and after the text that a field shows until Word updates it."""
    begin, separate, end = (f'<w:fldChar w:fldCharType="{kind}"/>' for kind in ("begin", "separate", "end"))
    code = f'<w:instrText xml:space="preserve"> {escaped(instruction)} </w:instrText>'
    return "".join(_run(part, properties) for part in (begin, code, separate)), _run(end, properties)


def field(instruction: str, shown: str, properties: str = "") -> str:
    return run(shown, properties).join(field_ends(instruction, properties))


def bookmark_name(anchor: str) -> str:
    """Word allows no hyphen, and hides the names that start with an underscore."""
    return "_Ref_" + re.sub(r"\W", "_", anchor)
