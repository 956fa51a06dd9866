"""Matplotlib's SVG, made fit to stand inside a page, light or dark, and quick for WeasyPrint to draw."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from bayesreport.graphics.measuring import TYPE_SIZE, Label
from bayesreport.graphics.shaping import WHOLE_LINES

FIXED_COLOURS = "fixed-colours"
"""The ID of an artist whose colours stay as they are on a dark page."""

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONG_NUMBER = re.compile(r"(\.\d\d)\d+")
_DARK_GREY = re.compile(r"#([0-5][0-9a-f])\1\1")
_FONT = re.compile(r"font: (italic )?(\d00 )?([\d.]+px)[^;]*")
_HREF = "{http://www.w3.org/1999/xlink}href"


def slim(svg: str, labels: Iterable[Label], prefix: str) -> str:
    """The same picture with no style sheet, no bare groups, attributes for styles, and IDs of its own."""
    root = ElementTree.fromstring(_NOT_XML.sub(" ", svg))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    markers = {f"#{path.get('id')}": path for holder in root.iter("defs") for path in holder.findall("path")}
    targets = [*root.iter("clipPath"), *root.iter("pattern")]
    ids = {target.attrib["id"]: f"{prefix}-{index}" for index, target in enumerate(targets)}
    root[:] = _children(root, markers)
    for element in root:
        _restyle(element, ids, follows_page=True)
    root.attrib = {
        "xmlns": "http://www.w3.org/2000/svg",
        **{name: root.attrib[name] for name in ("width", "height", "viewBox")},
        "stroke-linejoin": "round",
        "font-family": "Report Serif, serif",
        "font-size": f"{TYPE_SIZE}",
        "fill": "currentColor",
        WHOLE_LINES: "true",
    }
    root.extend(_text(label) for label in labels if label.text)
    return _NOT_XML.sub(" ", ElementTree.tostring(root, encoding="unicode"))


def _text(label: Label) -> Element:
    x, y = f"{label.x:.2f}", f"{label.y:.2f}"
    element = Element("text", {"x": x, "y": y, "text-anchor": label.anchor})
    if label.angle:
        element.set("transform", f"rotate({label.angle} {x} {y})")
    element.text = label.text
    return element


def _children(parent: Element, markers: dict[str, Element]) -> Iterator[Element]:
    run: Element | None = None
    for element in parent:
        element.tail = None
        if element.tag in ("style", "metadata") or (parent.tag == "defs" and element.tag == "path"):
            continue
        if element.tag == "use":
            mark = _copy_of_marker(element, markers[element.attrib[_HREF]])
            if run is not None and _can_join(run, mark):
                run.attrib["d"] += mark.attrib["d"]
            else:
                yield (run := mark)
            continue
        run = None
        element[:] = list(_children(element, markers))
        if element.get("id") == FIXED_COLOURS:
            yield element
        elif element.tag == "g" and element.attrib.keys() <= {"id"}:
            yield from element
        elif element.get("style") == "fill: none":
            continue  # The background of the axes.
        elif len(element) or element.tag not in ("g", "defs"):
            yield element


def _copy_of_marker(use: Element, marker: Element) -> Element:
    x, y = float(use.get("x", 0)), float(use.get("y", 0))
    style = f"{use.get('style', '')};{marker.get('style', '')}"
    if use.get("transform") or marker.get("transform"):
        transform = f"{use.get('transform', '')} translate({x} {y}) {marker.get('transform', '')}"
        return Element("path", d=marker.get("d", ""), transform=transform.strip(), style=style)
    return Element("path", d=f"M{x:.2f} {y:.2f}{_relative(marker.get('d', ''))}", style=style)


@lru_cache(maxsize=64)
def _relative(path: str) -> str:
    """The path in steps from its origin, so that it can be drawn from any point."""
    steps, here, start = [], (0.0, 0.0), (0.0, 0.0)
    for command, numbers in re.findall(r"([MLQCz])([^MLQCz]*)", path):
        # Rounding the points, and not the steps, keeps the errors from adding up.
        values = [round(float(number), 2) for number in numbers.split()]
        offsets = (f"{value - here[index % 2]:.2f}" for index, value in enumerate(values))
        steps.append(command.lower() + " ".join(offsets))
        here = (values[-2], values[-1]) if values else start
        start = here if command == "M" else start
    return "".join(steps)


def _can_join(run: Element, mark: Element) -> bool:
    """Whether two markers look the same as one path, even where they overlap."""
    style = mark.attrib["style"]
    if style != run.get("style") or "transform" in run.attrib or "transform" in mark.attrib:
        return False
    hollow = "fill-opacity: 0;" in style
    return "opacity" not in style.replace("fill-opacity: 0;", "") and (
        hollow or len(set(re.findall(r"#\w+", style))) == 1
    )


def _restyle(element: Element, ids: dict[str, str], follows_page: bool) -> None:
    attributes = element.attrib
    if (name := attributes.pop("id", "")) in ids:
        attributes["id"] = ids[name]
    elif name == FIXED_COLOURS:
        attributes["fill"], follows_page = "#000", False
    # Older releases of matplotlib write the font in one declaration.
    style = _FONT.sub(r"font-style:\1;font-weight:\2;font-size:\3", attributes.pop("style", ""))
    for declaration in style.split(";"):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        if value and name not in ("font-family", "white-space"):
            attributes[name] = value
    for name in ("fill", "stroke", "clip-path"):
        value = attributes.get(name, "")
        if value.startswith("url(#"):
            attributes[name] = f"url(#{ids[value[5:-1]]})"
        elif follows_page and (grey := _DARK_GREY.fullmatch(value)):
            attributes[name] = "currentColor"
            if (lightness := int(grey[1], 16) / 255) > 0.15:
                opacity = float(attributes.get(f"{name}-opacity", 1)) * (1 - lightness)
                attributes[f"{name}-opacity"] = f"{opacity:.2f}"
    if "d" in attributes:
        attributes["d"] = " ".join(_LONG_NUMBER.sub(r"\1", attributes["d"]).split())
    if attributes.get("transform", "").startswith("rotate(-0 "):
        del attributes["transform"]
    if _HREF in attributes:
        attributes["href"] = "".join(attributes.pop(_HREF).split())
    if len(element):
        element.text = None
    for child in element:
        _restyle(child, ids, follows_page)
