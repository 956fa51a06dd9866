"""The images that a spec names: local, checked to be images, and rid of what they say of their maker."""

import base64
import io
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from bayesreport.base import limits
from bayesreport.base.errors import InputError

if TYPE_CHECKING:
    import PIL.Image

_SVG = "http://www.w3.org/2000/svg"
_OF_COLOUR = ("transparency", "icc_profile")
_RASTER_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_OUTSIDE_REFERENCE = re.compile(r"""url\(\s*+['"]?+(?!#|data:)|@import""")


@dataclass(frozen=True)
class Image:
    media_type: str
    content: bytes

    def __str__(self) -> str:
        """A data URI."""
        return f"data:{self.media_type};base64,{base64.b64encode(self.content).decode()}"


class Images:
    def __init__(self, locate: Callable[[str], Path]) -> None:
        self._locate = locate

    def read(self, name: str) -> Image:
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
        return (_svg if file.suffix.lower() == ".svg" else _raster)(content, name)


def _svg(content: bytes, name: str) -> Image:
    try:
        root = ElementTree.fromstring(content)
    except ElementTree.ParseError as error:
        raise InputError(f"{name!r} is not an SVG image: {error}") from None
    if root.tag != f"{{{_SVG}}}svg":
        raise InputError(f"{name!r} is not an SVG image")
    for element in root.iter():
        links = (
            value for key, value in element.items() if key.endswith("href") and not element.tag.endswith("}a")
        )
        styles = " ".join([element.text or "", *element.attrib.values()])
        if any(not link.startswith(("#", "data:")) for link in links) or _OUTSIDE_REFERENCE.search(styles):
            raise InputError(f"the image {name!r} refers to another file; embed that file in it")
    for element in root.iter():
        # Editors keep the author and the file's folder in metadata, and in namespaces of their own.
        element[:] = [part for part in element if _is_drawn(part.tag) and not part.tag.endswith("}metadata")]
        element.attrib = {key: _embedded(value, name) for key, value in element.items() if _is_drawn(key)}
    ElementTree.register_namespace("", _SVG)
    return Image("image/svg+xml", ElementTree.tostring(root))


def _is_drawn(name: str) -> bool:
    return not name.startswith("{") or (name.startswith("{http://www.w3.org/") and "rdf" not in name)


def _embedded(value: str, name: str) -> str:
    if found := re.match(r"data:image/(?:png|jpe?g|gif|webp);base64,", value):
        return str(_raster(base64.b64decode(value[found.end() :].encode() + b"=="), name))
    return value


def _raster(content: bytes, name: str) -> Image:
    """The pixels, upright and saved anew: a photograph's metadata tells where and by whom it was taken."""
    import PIL.Image
    from PIL import ImageOps

    try:
        with PIL.Image.open(io.BytesIO(content), formats=_RASTER_FORMATS) as image:
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise PIL.Image.DecompressionBombError
            kind = "jpeg" if image.format in ("JPEG", "MPO") else "png"
            upright, saved = ImageOps.exif_transpose(image), io.BytesIO()
            if upright.mode == "CMYK":
                upright = _in_rgb(upright)
            elif upright.mode.startswith("I"):  # Grey in 16 bits, which a PDF would take for 8.
                upright = upright.point(lambda grey: grey / 257).convert("L")
            colour = {key: upright.info[key] for key in _OF_COLOUR if key in upright.info}
            upright.info = {}
            upright.save(saved, kind, quality=92, **colour)
            return Image(f"image/{kind}", saved.getvalue())
    except PIL.Image.DecompressionBombError:
        raise InputError(f"the image {name!r} is past the limit of {limits.IMAGE_PIXELS:,} pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(f"{name!r} is not a whole PNG, JPEG, GIF, WebP or SVG image") from None


def _in_rgb(image: "PIL.Image.Image") -> "PIL.Image.Image":
    """An archival PDF has one colour space. The image's own profile, if sound, says what its inks show."""
    from PIL import ImageCms

    converted = None
    if profile := image.info.pop("icc_profile", None):
        with suppress(ImageCms.PyCMSError):
            screen = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(image, io.BytesIO(profile), screen, outputMode="RGB")
    converted = converted or image.convert("RGB")
    converted.info = {}  # The new profile holds the time of day.
    return converted
