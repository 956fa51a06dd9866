"""`bayesreport new catalogue`: the messages in a package's source, as a file for a translator."""

import ast
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from bayesreport.base.errors import InputError
from bayesreport.building.files import write_all
from bayesreport.text.messages import has_words

MessageId = str | tuple[str, str]

_MARKERS = {
    "Text",
    "Finding",
    "Answer",
    "Observation",
    "Assumption",
    "Quantity",
    "say",
    "message",
    "translated",
}


def messages_in(*folders: Path) -> dict[MessageId, str]:
    """Each message of the Python files and templates there, with the first file that has it."""
    found: dict[MessageId, str] = {}
    for folder in folders:
        for file in sorted([*folder.rglob("*.py"), *folder.rglob("*.j2")]):
            for each in (_in_python if file.suffix == ".py" else _in_template)(file.read_text("utf-8")):
                if has_words(each if isinstance(each, str) else each[1]):
                    found.setdefault(each, file.relative_to(folder).as_posix())
    return found


def _in_python(source: str) -> Iterator[MessageId]:
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call) and node.args)
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        if name == "Plural" and len(call.args) > 1:
            yield from zip(_literals(call.args[0]), _literals(call.args[1]), strict=False)
        elif name in _MARKERS:
            yield from _literals(call.args[0])


def _literals(node: ast.expr) -> Iterator[str]:
    if isinstance(node, ast.IfExp):
        yield from (*_literals(node.body), *_literals(node.orelse))
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value


def _in_template(source: str) -> Iterator[MessageId]:
    for call in Environment().parse(source).find_all(nodes.Call):
        if getattr(call.node, "name", "") == "say" and call.args and isinstance(call.args[0], nodes.Const):
            yield call.args[0].value


def update(file: Path, sources: list[Path]) -> str:
    """Write `LANGUAGE.po` for the messages in the sources. Translations that it has already are kept."""
    try:
        catalogue = Catalog(Locale.parse(file.stem), header_comment="")
    except (ValueError, UnknownLocaleError):
        raise InputError(f"{file}: name it after a language, as in de.po or pt_BR.po") from None
    earlier = read_po(BytesIO(file.read_bytes())) if file.exists() else Catalog(catalogue.locale)
    catalogue.mime_headers = [("Plural-Forms", earlier.plural_forms)]
    for message_id, place in messages_in(*sources).items():
        kept = earlier.get(message_id)
        catalogue.add(message_id, kept.string if kept and kept.id == message_id else None, [(place, 0)])
    for each in catalogue:
        each.flags.clear()
    written = BytesIO()
    write_po(written, catalogue, width=0, omit_header=True, include_lineno=False)
    fields = f"Content-Type: text/plain; charset=utf-8\\nPlural-Forms: {catalogue.plural_forms}\\n"
    header = f'msgid ""\nmsgstr "{fields}"\n\n'
    write_all({file: header.encode() + written.getvalue()})
    empty = sum(
        not (all(each.string) if each.pluralizable and each.string else each.string)
        for each in catalogue
        if each.id
    )
    return f"Wrote {file}: {len(catalogue):,} messages, of which {empty:,} have no translation."
