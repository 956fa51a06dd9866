"""The parts of a Word file, what links them, and the archive that holds them."""

import io
import string
import zipfile
from collections.abc import Mapping

from bayesreport.formats.docx.markup import escaped

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_OF_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_NAMESPACES = (
    f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}" '
    f'xmlns:m="{_SCHEMAS}/officeDocument/2006/math" xmlns:a="{_SCHEMAS}/drawingml/2006/main" '
    f'xmlns:wp="{_SCHEMAS}/drawingml/2006/wordprocessingDrawing" '
    f'xmlns:pic="{_SCHEMAS}/drawingml/2006/picture"'
)
_OF_PROPERTIES = (
    f'xmlns:cp="{_SCHEMAS}/package/2006/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"'
)
_ROOTS = {"header": "hdr", "footer": "ftr"}


class Package:
    """A part is named by its kind, such as "document" or "footnotes", and a digit if there are several."""

    def __init__(self) -> None:
        self._parts: dict[str, str] = {}
        self._images: dict[bytes, str] = {}
        self._relations: dict[str, dict[tuple[str, str], str]] = {"document": {}}

    def relation(self, part: str, kind: str, target: str) -> str:
        """The ID by which a part refers to another, or to an address."""
        known = self._relations.setdefault(part, {})
        return known.setdefault((kind, target), f"rId{len(known) + 1}")

    def image(self, part: str, content: bytes, suffix: str) -> str:
        name = self._images.setdefault(content, f"media/image{len(self._images) + 1}.{suffix}")
        return self.relation(part, "image", name)

    def add(self, part: str, content: str) -> str:
        """Returns the ID by which the document refers to it."""
        kind = _kind(part)
        root = _ROOTS.get(kind, kind)
        self._parts[part] = f"<w:{root} {_NAMESPACES}>{content}</w:{root}>"
        return "" if part == "document" else self.relation("document", kind, f"{part}.xml")

    def packed(self, properties: Mapping[str, str | None]) -> bytes:
        """`properties` are those of Dublin Core. Nothing tells when, where or by whom the file was made."""
        core = "".join(f"<dc:{key}>{escaped(text)}</dc:{key}>" for key, text in properties.items() if text)
        top = {
            (f"{_RELATIONS}/officeDocument", "word/document.xml"): "rId1",
            (f"{_SCHEMAS}/package/2006/relationships/metadata/core-properties", "docProps/core.xml"): "rId2",
        }
        files = {
            "[Content_Types].xml": self._content_types(),
            "_rels/.rels": _listed(top),
            "docProps/core.xml": f"<cp:coreProperties {_OF_PROPERTIES}>{core}</cp:coreProperties>",
            **{f"word/{part}.xml": content for part, content in self._parts.items()},
            **{
                f"word/_rels/{part}.xml.rels": _listed(
                    {(f"{_RELATIONS}/{kind}", target): name for (kind, target), name in relations.items()}
                )
                for part, relations in self._relations.items()
            },
        }
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in files.items():
                declared = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{content}'
                archive.writestr(_entry(name), declared, zipfile.ZIP_DEFLATED)
            for image, name in self._images.items():
                archive.writestr(_entry(f"word/{name}"), image)
        return packed.getvalue()

    def _content_types(self) -> str:
        defaults = {
            "rels": "application/vnd.openxmlformats-package.relationships+xml",
            "xml": "application/xml",
            "png": "image/png",
            "jpeg": "image/jpeg",
        }
        overrides = {
            "/docProps/core.xml": "application/vnd.openxmlformats-package.core-properties+xml",
            **{f"/word/{part}.xml": f"{_OF_WORD}.{_kind(part)}+xml" for part in self._parts},
            "/word/document.xml": f"{_OF_WORD}.document.main+xml",
        }
        types = [f'<Default Extension="{end}" ContentType="{kind}"/>' for end, kind in defaults.items()]
        types += [f'<Override PartName="{name}" ContentType="{kind}"/>' for name, kind in overrides.items()]
        return f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">{"".join(types)}</Types>'


def _kind(part: str) -> str:
    return part.rstrip(string.digits)


def _entry(name: str) -> zipfile.ZipInfo:
    """With the date of 1980, and the same on every system."""
    entry = zipfile.ZipInfo(name)
    entry.create_system = 0
    return entry


def _listed(relations: Mapping[tuple[str, str], str]) -> str:
    outside = ' TargetMode="External"'
    entries = "".join(
        f'<Relationship Id="{name}" Type="{kind}" Target="{escaped(target)}"'
        f"{outside * kind.endswith('hyperlink')}/>"
        for (kind, target), name in relations.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'
