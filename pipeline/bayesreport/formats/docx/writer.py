"""Prose as Word's paragraphs and runs, with the footnotes, lists, links and pictures that it needs."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from markdown_it.tree import SyntaxTreeNode as Node

from bayesreport.document import columns
from bayesreport.document.prose import Prose
from bayesreport.formats.docx import markup, pictures, styles, tables
from bayesreport.formats.docx.markup import bookmark_name, field, numbered, paragraph, run, styled
from bayesreport.formats.docx.package import Package

_TALLEST_IMAGE = 540
_DEEPEST_LIST = 8
_DIGEST_LENGTH = 64
_CHARACTER_STYLES = {"code_inline": "Code", "digest": "Digest", "link": "Hyperlink"}
_STRESSES = {"strong": ("Strong", "<w:b/>"), "em": ("Emphasis", "<w:i/>")}


def maths(latex: str, is_displayed: bool) -> str:
    from bayesreport.formats.docx.equations import equation  # Slow to import, and not every report has one.

    return equation(latex, is_displayed)


def _look(marks: Collection[str]) -> str:
    """The properties of a run within these kinds of node. It can have one style; the rest is direct."""
    named = [name for kind, name in _CHARACTER_STYLES.items() if kind in marks]
    stresses = [stress for kind, stress in _STRESSES.items() if kind in marks]
    if stresses and not named:
        named = [stresses.pop(0)[0]]
    return "".join(
        [*map(styled, named[:1]), *(direct for _, direct in stresses), "<w:strike/>" * ("s" in marks)]
    )


class Writer:
    """`anchors` are those that the file will have. A link to any other is left as its words."""

    def __init__(self, package: Package, anchors: Collection[str]) -> None:
        self.footnotes: list[str] = []
        self.lists: list[int | None] = []
        self._package, self._anchors = package, anchors
        self._part = "document"
        self._identifiers = count(1)
        self._noted: set[str] = set()  # The first column of a wide table is repeated, notes and all.

    def bookmark(self, anchor: str, content: str) -> str:
        own = f'w:id="{next(self._identifiers)}"'
        return f'<w:bookmarkStart {own} w:name="{bookmark_name(anchor)}"/>{content}<w:bookmarkEnd {own}/>'

    def link(self, address: str, content: str) -> str:
        if address.startswith("#"):
            return f'<w:hyperlink w:anchor="{bookmark_name(address[1:])}">{content}</w:hyperlink>'
        relation = self._package.relation(self._part, "hyperlink", address)
        return f'<w:hyperlink r:id="{relation}">{content}</w:hyperlink>'

    def picture(self, picture: pictures.Raster, alt: str) -> str:
        relation = self._package.image(self._part, picture.content, picture.suffix)
        return pictures.drawing(picture, relation, next(self._identifiers), alt)

    def line(self, words: columns.Cell) -> str:
        return self._runs(Node(words.tokens), ()) if isinstance(words, Prose) else run(words)

    def blocks(self, prose: Prose, style: str = "BodyText") -> str:
        return "".join(self._blocks(Node(prose.tokens).children, style, -1))

    def defined(self, term: str, prose: Prose) -> str:
        """A term in the margin, and beside it the text."""
        nodes, lead = Node(prose.tokens).children, run(f"{term} ", styled("Emphasis")) + markup.TAB
        if nodes and nodes[0].type in ("paragraph", "inline"):
            lead, nodes = lead + self._runs(nodes[0], ()), nodes[1:]
        return paragraph("Definition", lead) + "".join(self._blocks(nodes, "DefinitionContinued", -1))

    def _blocks(self, nodes: Sequence[Node], style: str, depth: int) -> Iterator[str]:
        """`depth` is that of the list which they are in, from 0."""
        inset = f'<w:ind w:left="{markup.twips(styles.LIST_INDENT * (depth + 1))}"/>' if depth >= 0 else ""
        for node in nodes:
            match node.type:
                case "heading":
                    yield paragraph(f"Heading{int(node.tag[1]) - 1}", self._runs(node, ()), numbered(0))
                case "bullet_list" | "ordered_list":
                    yield from self._list(node, min(depth + 1, _DEEPEST_LIST))
                case "blockquote":
                    yield from self._blocks(node.children, "Quote", depth)
                case "fence" | "code_block":
                    lines = map(run, node.content.rstrip("\n").expandtabs(4).split("\n"))
                    yield paragraph("CodeBlock", markup.BREAK.join(lines), inset)
                case "math_block":
                    yield paragraph("Equation", maths(node.content, True))
                case "hr":
                    yield paragraph("Rule")
                case "table":
                    for part in columns.of_author(node):
                        yield tables.table(part, lambda cell, *_: self.line(cell))
                case _:
                    yield paragraph(style, self._runs(node, ()), inset)

    def _list(self, node: Node, depth: int) -> Iterator[str]:
        mark = numbered(styles.FIRST_LIST + len(self.lists), depth)
        self.lists.append(int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None)
        for item in node.children:
            opening = [child for child in item.children[:1] if child.type == "paragraph"]
            yield paragraph("ListParagraph", "".join(self._runs(child, ()) for child in opening), mark)
            yield from self._blocks(item.children[len(opening) :], "ListParagraph", depth)

    def _runs(self, parent: Node, marks: tuple[str, ...]) -> str:
        return "".join(self._inline(node, marks) for node in parent.children)

    def _inline(self, node: Node, marks: tuple[str, ...]) -> str:
        match node.type:
            case "text" | "softbreak":
                return run(node.content if node.type == "text" else " ", _look(marks))
            case "code_inline":
                is_digest = len(node.content) == _DIGEST_LENGTH and node.content.isalnum()
                return run(node.content, _look((*marks, "digest" if is_digest else node.type)))
            case "hardbreak":
                return markup.BREAK
            case "math_inline" | "math_inline_double":
                return maths(node.content, node.type != "math_inline")
            case "image":
                picture = pictures.raster(node.meta["image"], markup.TEXT_WIDTH, _TALLEST_IMAGE)
                return self.picture(picture, str(Prose(node.to_tokens())))
            case "footnote_ref":
                return self._footnote(node)
            case "link":
                return self._link(node, marks)
        return self._runs(node, (*marks, node.type))

    def _link(self, node: Node, marks: tuple[str, ...]) -> str:
        address = str(node.attrs["href"])
        if not address or (address.startswith("#") and address[1:] not in self._anchors):
            return self._runs(node, marks)
        marks, (kind, _, number) = (*marks, "link"), address.partition("-")
        name, space, shown = str(Prose(node.to_tokens())).rpartition("\u00a0")
        if kind not in ("#sec", "#fig", "#tbl", "#eq") or not space or shown != number:
            return self.link(address, self._runs(node, marks))
        # The number of a cross reference is a field, so that it follows when sections and figures move.
        switches = "\\r \\h" if kind == "#sec" else "\\h \\* MERGEFORMAT"
        counted = field(f"REF {bookmark_name(address[1:])} {switches}", number, _look(marks))
        return self.link(address, run(name + space, _look(marks))) + counted

    def _footnote(self, call: Node) -> str:
        anchor, look = f"note-{call.content}", styled("FootnoteReference")
        if not call.children or anchor in self._noted:
            return field(f"NOTEREF {bookmark_name(anchor)} \\f \\h", call.content, look)
        self._noted.add(anchor)
        self._part = "footnotes"
        note = f"<w:r><w:rPr>{look}</w:rPr><w:footnoteRef/></w:r>{run(' ')}{self._runs(call, ())}"
        self._part = "document"
        own = f'w:id="{len(self.footnotes) + 1}"'
        self.footnotes.append(f"<w:footnote {own}>{paragraph('FootnoteText', note)}</w:footnote>")
        return self.bookmark(anchor, f"<w:r><w:rPr>{look}</w:rPr><w:footnoteReference {own}/></w:r>")
