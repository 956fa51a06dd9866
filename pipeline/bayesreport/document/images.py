"""The images that a spec names: local, checked to be images, and embedded."""

import base64
import io
import re
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from bayesreport.base import limits
from bayesreport.base.errors import InputError

_RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_OUTSIDE_REFERENCE = re.compile(r"""url\(\s*+['"]?+(?!#|data:)|@import""")


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


class Images:
    def __init__(self, locate: Callable[[str], Path]) -> None:
        self._locate = locate

    def embed(self, name: str) -> str:
        """The image as a data URI."""
        if re.match(r"\w{2,}:|//|\\\\", name):
            raise InputError(f"the image {name[:60]!r} must be a local file; nothing is fetched")
        file = self._locate(name)
        try:
            if not file.is_file():
                raise InputError(f"there is no image file {name!r}; paths are relative to the spec")
            if file.stat().st_size > limits.IMAGE_BYTES:
                raise InputError(f"the image {name!r} is past the limit of {limits.IMAGE_BYTES:,} bytes")
            content = file.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read the image {name!r}: {error.strerror}") from None
        check = _svg_type if file.suffix.lower() == ".svg" else _raster_type
        return data_uri(check(content, name), content)


def _svg_type(content: bytes, name: str) -> str:
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise InputError(f"{name!r} is not an SVG image: {error}") from None
    if root.tag != "{http://www.w3.org/2000/svg}svg":
        raise InputError(f"{name!r} is not an SVG image")
    for element in root.iter():
        links = (
            value for key, value in element.items() if key.endswith("href") and not element.tag.endswith("}a")
        )
        styles = " ".join([element.text or "", *element.attrib.values()])
        if any(not link.startswith(("#", "data:")) for link in links) or _OUTSIDE_REFERENCE.search(styles):
            raise InputError(f"the image {name!r} refers to another file; embed that file in it")
    return "image/svg+xml"


def _raster_type(content: bytes, name: str) -> str:
    from PIL import Image

    try:
        with Image.open(io.BytesIO(content), formats=_RASTER_FORMATS) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            return "image/jpeg" if image.format == "MPO" else f"image/{str(image.format).lower()}"
    except Image.DecompressionBombError:
        raise InputError(f"the image {name!r} is past the limit of {limits.IMAGE_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(f"{name!r} is not a whole PNG, JPEG, GIF, WebP or SVG image") from None
