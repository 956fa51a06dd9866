"""Matplotlib's SVG, made fit to stand inside a page and quick for WeasyPrint to draw."""

import re
from collections.abc import Iterable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONG_NUMBER = re.compile(r"(\.\d\d)\d+")


def slim(svg: str, additions: Iterable[Element], prefix: str) -> str:
    """The same picture with no style sheet, no bare groups, attributes for styles, and IDs of its own."""
    root = ElementTree.fromstring(_NOT_XML.sub(" ", svg))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    markers = {f"#{path.get('id')}": path for holder in root.iter("defs") for path in holder.findall("path")}
    clips = {clip.attrib["id"]: f"{prefix}-{index}" for index, clip in enumerate(root.iter("clipPath"))}
    root[:] = _children(root, markers)
    for element in root.iter():
        _restyle(element, clips)
    root.attrib = {
        "xmlns": "http://www.w3.org/2000/svg",
        **{name: root.attrib[name] for name in ("width", "height", "viewBox")},
        "stroke-linejoin": "round",
        "font-family": "Report Serif, serif",
        "font-size": "8.5",
        "fill": "#1a1a1a",
    }
    root.extend(additions)
    return _NOT_XML.sub(" ", ElementTree.tostring(root, encoding="unicode"))


def _children(parent: Element, markers: dict[str, Element]) -> Iterator[Element]:
    for element in parent:
        element.tail = None
        if element.tag in ("style", "metadata") or (parent.tag == "defs" and element.tag == "path"):
            continue
        if element.tag == "use":
            yield _copy_of_marker(element, markers)
            continue
        element[:] = list(_children(element, markers))
        if element.tag == "g" and element.attrib.keys() <= {"id"}:
            yield from element
        elif element.get("style") == "fill: none":
            continue  # The background of the axes.
        elif len(element) or element.tag not in ("g", "defs"):
            yield element


def _copy_of_marker(use: Element, markers: dict[str, Element]) -> Element:
    marker = markers[use.attrib["{http://www.w3.org/1999/xlink}href"]]
    shift = f"translate({use.get('x', 0)} {use.get('y', 0)})"
    transform = f"{use.get('transform', '')} {shift} {marker.get('transform', '')}"
    style = f"{use.get('style', '')};{marker.get('style', '')}"
    return Element("path", d=marker.get("d", ""), transform=transform.strip(), style=style)


def _restyle(element: Element, clips: dict[str, str]) -> None:
    attributes = element.attrib
    for declaration in attributes.pop("style", "").split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        if value and name not in ("font-family", "white-space"):
            attributes[name] = value
    if element.tag == "clipPath":
        attributes["id"] = clips[attributes["id"]]
    elif element.tag != "pattern":
        attributes.pop("id", None)
    if "clip-path" in attributes:
        attributes["clip-path"] = f"url(#{clips[attributes['clip-path'][5:-1]]})"
    if "d" in attributes:
        attributes["d"] = " ".join(_LONG_NUMBER.sub(r"\1", attributes["d"]).split())
    if attributes.get("transform", "").startswith("rotate(-0 "):
        del attributes["transform"]
    for name in [name for name in attributes if name.endswith("}href")]:
        attributes["href"] = attributes.pop(name)
    if len(element):
        element.text = None
