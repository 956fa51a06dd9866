"""What a PDF needs beyond WeasyPrint's PDF/A-3a to conform to that and to PDF/UA-1 at once."""

import re
from typing import Any

VARIANT = "pdf/a-3a"

# WeasyPrint declares one standard. PDF/A allows the second only with a description of its schema.
_ACCESSIBLE = b"""
<rdf:Description rdf:about="" xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/" pdfuaid:part="1"/>
<rdf:Description rdf:about="" xmlns:pdfaExtension="http://www.aiim.org/pdfa/ns/extension/"
  xmlns:pdfaSchema="http://www.aiim.org/pdfa/ns/schema#"
  xmlns:pdfaProperty="http://www.aiim.org/pdfa/ns/property#">
<pdfaExtension:schemas><rdf:Bag><rdf:li rdf:parseType="Resource">
<pdfaSchema:schema>PDF/UA identification</pdfaSchema:schema>
<pdfaSchema:namespaceURI>http://www.aiim.org/pdfua/ns/id/</pdfaSchema:namespaceURI>
<pdfaSchema:prefix>pdfuaid</pdfaSchema:prefix>
<pdfaSchema:property><rdf:Seq><rdf:li rdf:parseType="Resource">
<pdfaProperty:name>part</pdfaProperty:name>
<pdfaProperty:valueType>Integer</pdfaProperty:valueType>
<pdfaProperty:category>internal</pdfaProperty:category>
<pdfaProperty:description>The part of ISO 14289 that the file conforms to</pdfaProperty:description>
</rdf:li></rdf:Seq></pdfaSchema:property>
</rdf:li></rdf:Bag></pdfaExtension:schemas>
</rdf:Description>
"""


def keep_outer_links(document: Any) -> None:
    """An element inside a link gets a second link of its own, which no tag would account for."""
    for page in document.pages:
        page.links = [link for link in page.links if link[-1].element_tag.partition(":")[0] == "a"]


def finish(pdf: Any, conforms: bool) -> None:
    """Mend the objects of a PDF before it is written. One that cannot conform declares no standard."""
    level = 0
    for part in list(pdf.objects):
        if "Interpolate" in getattr(part, "extra", ()):
            part.extra["Interpolate"] = "false"
        elif isinstance(part, dict) and re.fullmatch(r"/H\d", str(part.get("S"))):
            level = min(int(part["S"][2]), level + 1)  # No level of heading may be skipped.
            part["S"] = f"/H{level}"
        elif isinstance(part, dict) and part.get("S") == "/LI":
            _give_body(pdf, part)
    if "AF" in pdf.catalog:
        pdf.catalog["AF"][:] = dict.fromkeys(pdf.catalog["AF"])  # It lists each attachment twice.
    packet = _at(pdf, pdf.catalog["Metadata"]).stream
    if conforms:
        packet[0] = packet[0].replace(b"</rdf:RDF>", _ACCESSIBLE + b"</rdf:RDF>")
    else:
        packet[0] = re.sub(rb' pdfaid:\w+="\w+"', b"", packet[0])


def _at(pdf: Any, reference: bytes) -> Any:
    return pdf.objects[int(reference.split()[0])]


def _give_body(pdf: Any, item: Any) -> None:
    """An item of a list may hold only a label and a body, so its paragraphs go into one."""
    inner = [child for child in item["K"] if _at(pdf, child).get("S") != "/Lbl"]
    if all(_at(pdf, child).get("S") == "/LBody" for child in inner):
        return
    body = type(item)({**item, "S": "/LBody", "P": item.reference, "K": type(item["K"])(inner)})
    pdf.add_object(body)
    item["K"][:] = [*(child for child in item["K"] if child not in inner), body.reference]
    for child in (_at(pdf, reference) for reference in inner):
        child["P"] = body.reference
        if child["S"] == "/LBody":
            child["S"] = "/Div"
