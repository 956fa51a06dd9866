"""LaTeX as Office Math, from the same tree that the PDF's formulas are drawn from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element

from bayesreport.base.errors import InputError, excerpt
from bayesreport.formats.docx.markup import escaped
from bayesreport.graphics.latex.reading import Reader
from bayesreport.graphics.latex.tokens import Fault

_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
_STYLES = {"italic": "", "upright": '<m:rPr><m:sty m:val="p"/></m:rPr>', "words": "<m:rPr><m:nor/></m:rPr>"}
_ITALIC = re.compile("MATHEMATICAL ITALIC|PLANCK CONSTANT$")
_WORD_OR_NUMBER = re.compile(r"(?P<word>[a-zA-Z])|(?P<number>[\d.])")
# What is set as mathematics. LibreOffice would read a lone bar or bracket as its own syntax.
_SIGN = re.compile(r"[\d.]+|[-+=<>,;:!/]|(?!\w)[^\x00-\x7f]")
_CLOSING = tuple(")]}|‖⟩⌋⌉⟧")
_STRIKES = {"updiagonalstrike": "strikeBLTR", "downdiagonalstrike": "strikeTLBR"}
_SIDES = ("hideTop", "hideBot", "hideLeft", "hideRight")


def equation(latex: str, is_displayed: bool = False) -> str:
    try:
        tree = Reader(latex).formula()
    except Fault as fault:
        raise InputError(f"the formula {excerpt(latex)} {fault}") from None
    maths = f"<m:oMath>{_row([tree])}</m:oMath>"
    return f"<m:oMathPara>{maths}</m:oMathPara>" if is_displayed else maths


def _object(name: str, properties: Mapping[str, object], **arguments: str) -> str:
    values = "".join(f'<m:{key} m:val="{escaped(str(value))}"/>' for key, value in properties.items())
    inner = "".join(f"<m:{key}>{content}</m:{key}>" for key, content in arguments.items())
    return f"<m:{name}><m:{name}Pr>{values}</m:{name}Pr>{inner}</m:{name}>"


def _run(text: str, style: str) -> str:
    return f'<m:r>{_STYLES[style]}{_FONT}<m:t xml:space="preserve">{escaped(text)}</m:t></m:r>'


_BLANK = _run("\u200b", "words")
"""For an empty place, where Word would show a dotted box."""


def _flat(nodes: Iterable[Element]) -> Iterator[Element]:
    """Without the rows that only group."""
    for node in nodes:
        if node.tag == "row" and not {"kind", "phantom"} & node.attrib.keys():
            yield from _flat(node)
        else:
            yield node


def _base(node: Element) -> Element:
    return node[0] if node.tag == "scripts" else node


def _joined(nodes: Iterable[Element]) -> Iterator[Element]:
    """With the letters of a word, and the digits of a number, as one. They come one by one."""

    def sort(node: Element) -> str | None:
        found = _WORD_OR_NUMBER.fullmatch(_base(node).text or "")
        return found.lastgroup if found and node.get("kind", "ord") == "ord" else None

    start = ""
    for node, following in pairwise([*nodes, Element("row")]):
        if sort(node) and node.tag == "symbols" and sort(following) == sort(node):
            start += node.text or ""
            continue
        if start:
            _base(node).text, start = start + (_base(node).text or ""), ""
        yield node


def _paired(nodes: Iterable[Element]) -> list[Element]:
    """With each pair of brackets as one node. A script on the closing one belongs to the pair."""
    done, openings = list[Element](), list[int]()
    for node in nodes:
        if node.tag == "symbols" and node.get("kind") == "open":
            openings.append(len(done))
        elif openings and node.get("kind") == "close" and _base(node).text in _CLOSING:
            start, pair = openings.pop(), Element("row", kind="inner")
            pair.extend([*done[start:], _base(node)])
            pair[0].set("fence", "yes")
            del done[start:]
            if node.tag == "scripts":
                node[0], node.attrib["kind"] = pair, "inner"
            else:
                node = pair
        done.append(node)
    return done


def _row(children: Iterable[Element]) -> str:
    nodes, made = _paired(_joined(_flat(children))), ""
    # LibreOffice shows a sign that lacks an operand as an error.
    if nodes and nodes[0].get("kind") in ("rel", "bin") and nodes[0].text not in ("+", "−", "±"):
        made = _BLANK
    for index, node in enumerate(nodes):
        if _base(node).get("large"):
            end = index + 1 + _operand(nodes[index + 1 :])
            return made + _operator(node, _row(nodes[index + 1 : end])) + _row(nodes[end:])
        made += _node(node)
        # Word spaces operators and relations by itself, but not the name of a function.
        if node.get("kind") == "op" and nodes[index + 1 :] and nodes[index + 1].get("kind", "ord") == "ord":
            made += _run("\u2009", "words")
    return made + _BLANK * bool(nodes and nodes[-1].get("kind") in ("rel", "bin"))


def _operand(nodes: list[Element]) -> int:
    """How many of the nodes after a sum or an integral it applies to."""
    for count, node in enumerate(nodes):
        if count and (node.get("kind") in ("rel", "bin", "punct") or float(node.get("ems", 0)) >= 1):
            return count
    return len(nodes)


def _scripts(node: Element) -> dict[str, str]:
    return {script.attrib["place"]: _row(script) for script in node[1:]} if node.tag == "scripts" else {}


def _operator(node: Element, operand: str) -> str:
    scripts, base = _scripts(node), _base(node)
    properties = {
        "chr": base.text,
        "limLoc": "undOvr" if base.get("limits") else "subSup",
        "subHide": int("below" not in scripts),
        "supHide": int("above" not in scripts),
    }
    below, above = scripts.get("below", ""), scripts.get("above", "")
    return _object("nary", properties, sub=below, sup=above, e=operand or _BLANK)


def _symbols(text: str) -> str:
    def is_italic(character: str) -> bool:
        return bool(_ITALIC.match(unicodedata.name(character, "")))

    runs = []
    for italic, group in groupby(text, is_italic):
        if italic:  # As the plain letters that one would type.
            runs.append(
                _run("".join(chr(int(unicodedata.decomposition(c)[7:], 16)) for c in group), "italic")
            )
        else:
            upright = "".join(group)
            runs.append(_run(upright, "upright" if _SIGN.fullmatch(upright) else "words"))
    return "".join(runs)


def _node(node: Element) -> str:
    match node.tag:
        case "symbols":
            return _symbols(node.text or "")
        case "space":
            ems = float(node.attrib["ems"])
            spaces = "\u2003" * min(round(ems), 40) or ("\u2005" if ems > 0.2 else "\u2009")
            return _run(spaces, "words") if ems > 0.1 else ""
        case "row" if node.get("kind") == "inner" and len(node) > 1 and node[0].get("fence"):
            brackets = {"begChr": node[0].text or "", "endChr": node[-1].text or ""}
            return _object("d", brackets, e=_row(node[1:-1]))
        case "row" if node.get("phantom"):
            size = {"h": {"zeroAsc": 1, "zeroDesc": 1}, "v": {"zeroWid": 1}}.get(node.attrib["phantom"], {})
            return _object("phant", {"show": 0, **size}, e=_row(node))
        case "mfrac":
            kind = "noBar" if node.get("linethickness") == "0" else "bar"
            return _object("f", {"type": kind}, num=_row(node[:1]), den=_row(node[1:]))
        case "msqrt" | "mroot":
            return _object("rad", {"degHide": int(len(node) == 1)}, deg=_row(node[1:]), e=_row(node[:1]))
        case "scripts":
            return _scripted(node)
        case "marked":
            return _marked(node)
        case "menclose":
            strike = _STRIKES.get(node.attrib["notation"])
            return _object("borderBox", dict.fromkeys((*_SIDES, strike), 1) if strike else {}, e=_row(node))
        case "mtable":
            return _matrix(node)
    return _row(node)


def _scripted(node: Element) -> str:
    base, scripts = _row(node[:1]) or _BLANK, _scripts(node)
    if node[0].get("limits"):
        for place, script in scripts.items():
            base = _object("limLow" if place == "below" else "limUpp", {}, e=base, lim=script)
        return base
    arguments = {
        key: scripts[place] for key, place in (("sub", "below"), ("sup", "above")) if place in scripts
    }
    return _object("s" + "".join(map(str.capitalize, arguments)), {}, e=base, **arguments)


def _marked(node: Element) -> str:
    mark, place, base = node.attrib["mark"], "bot" if node.get("place") == "below" else "top", _row(node)
    if node.get("place") == "across":
        return _object("borderBox", dict.fromkeys((*_SIDES, "strikeBLTR"), 1), e=base)
    if not mark:
        return _object("bar", {"pos": place}, e=base)
    if mark in "⏞⏟":
        return _object(
            "groupChr", {"chr": mark, "pos": place, "vertJc": "top" if mark == "⏟" else "bot"}, e=base
        )
    return _object("acc", {"chr": mark.replace("\u0304", "\u0305")}, e=base)  # Word's own bar is the longer.


def _matrix(table: Element) -> str:
    widest = max(table, key=len)
    columns = "".join(
        f'<m:mc><m:mcPr><m:count m:val="1"/><m:mcJc m:val="{cell.get("columnalign")}"/></m:mcPr></m:mc>'
        for cell in widest
    )
    rows = ([_row([cell]) or _BLANK for cell in row] + [_BLANK] * (len(widest) - len(row)) for row in table)
    cells = "".join(f"<m:mr>{''.join(f'<m:e>{cell}</m:e>' for cell in row)}</m:mr>" for row in rows)
    return f"<m:m><m:mPr><m:mcs>{columns}</m:mcs></m:mPr>{cells}</m:m>"
