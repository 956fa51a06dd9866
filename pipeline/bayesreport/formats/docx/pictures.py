"""Images as pictures in the line of text. Sizes are in points."""

import io
import re
from typing import NamedTuple
from xml.etree import ElementTree

from bayesreport.base.errors import InputError
from bayesreport.document.images import Image
from bayesreport.formats.docx.markup import escaped

_POINTS_IN = {"": 0.75, "px": 0.75, "pt": 1, "pc": 12, "mm": 72 / 25.4, "cm": 72 / 2.54, "in": 72}
_DRAWN_PIXELS = 2000
_UNITS_IN_A_POINT = 12_700


class Raster(NamedTuple):
    content: bytes
    suffix: str
    width: float
    height: float


def raster(image: Image, widest: float, tallest: float) -> Raster:
    """The image at its own size, or as large as fits. Word has no SVG without pixels to fall back on."""
    import PIL.Image

    is_drawing = image.media_type == "image/svg+xml"
    content = _pixels(image.content) if is_drawing else image.content
    with PIL.Image.open(io.BytesIO(content)) as opened:
        (across, down), suffix = opened.size, str(opened.format).lower()
    own = _width(image.content) if is_drawing else across * _POINTS_IN["px"]
    width = min(own or widest, widest, tallest * across / down)
    return Raster(content, suffix, width, width * down / across)


def _pixels(svg: bytes) -> bytes:
    import resvg_py

    from bayesreport_templates import FONTS

    try:
        return resvg_py.svg_to_bytes(
            svg.decode(),
            width=_DRAWN_PIXELS,
            height=_DRAWN_PIXELS,
            dpi=96,
            font_dirs=[str(FONTS)],
            font_family="Report Serif",
            serif_family="Report Serif",  # Also what stands in for a font that the system lacks.
        )
    except ValueError as error:
        raise InputError(f"an SVG image cannot be drawn for Word: {error}") from None


def _width(svg: bytes) -> float | None:
    found = re.fullmatch(r"(\d*\.?\d+)\s*([a-z]*)", ElementTree.fromstring(svg).get("width", "").strip())
    return float(found[1]) * _POINTS_IN.get(found[2], 0) if found else None


def drawing(picture: Raster, relation: str, number: int, alt: str) -> str:
    width, height = (max(1, round(side * _UNITS_IN_A_POINT)) for side in (picture.width, picture.height))
    size, named = (
        f'cx="{width}" cy="{height}"',
        f'id="{number}" name="picture-{number}" descr="{escaped(alt)}"',
    )
    return (
        f'<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {size}/>'
        f'<wp:docPr {named}/><wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/>'
        "</wp:cNvGraphicFramePr><a:graphic>"
        '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>'
        f"<pic:nvPicPr><pic:cNvPr {named}/><pic:cNvPicPr/></pic:nvPicPr>"
        f'<pic:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
        f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>'
        '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>'
        "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>"
    )
