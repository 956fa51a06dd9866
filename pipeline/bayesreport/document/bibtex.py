"""A BibTeX file as works. Their LaTeX is read only if they are cited."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from pybtex.bibtex.utils import split_name_list
from pybtex.database import Person
from pybtex.database.input.bibtex import LowLevelParser, month_names
from pybtex.exceptions import PybtexError
from pybtex.utils import CaseInsensitiveDict
from pylatexenc import latex2text, latexwalker

from bayesreport.base import limits
from bayesreport.base.decoding import decode
from bayesreport.base.errors import InputError, Problem, excerpt

_COMMENT = re.compile(r"^[ \t]*%.*", re.MULTILINE)
# Outside braces, BibTeX would overlook such a capital, and take a first name for a particle.
_BARE_ACCENT = re.compile(r"(?<!\{)\\.\{\w\}")


@dataclass(frozen=True)
class Work:
    """An entry of the file. `fields` are as typed, under names in lower case."""

    key: str
    kind: str
    fields: Mapping[str, str]
    position: str

    def get(self, *names: str) -> str:
        """The first of these fields that it has, as plain text."""
        return self._plain(next(filter(None, map(self.fields.get, names)), ""))

    def people(self, role: str) -> list[tuple[str, str]]:
        """The family name and the initials of each. A body's name, in braces, has no initials."""
        people = []
        for name in filter(None, split_name_list(self.fields.get(role, ""))):
            try:
                person = Person(_BARE_ACCENT.sub(r"{\g<0>}", name))
            except PybtexError:
                raise self.fault(
                    f"the name {excerpt(name)} has too many commas; part names by 'and'"
                ) from None
            given = self._plain(" ".join(person.first_names + person.middle_names))
            initials = re.sub(r"(\w)[^\s.-]*\.?\s*", r"\1. ", given).replace(" -", "-").strip()
            family = self._plain(" ".join(person.prelast_names + person.last_names))
            people.append(
                (family, ", ".join(filter(None, [initials, *map(self._plain, person.lineage_names)])))
            )
        return people

    def fault(self, message: str) -> InputError:
        return InputError([Problem(f"in the entry {self.key!r}, {message}", (), self.position)])

    def _plain(self, latex: str) -> str:
        # Reference managers often leave these signs bare, and mean them as text.
        escaped = re.sub(
            r"(?<!\\)[%&#]" if latex.count("$") % 2 == 0 else r"(?<!\\)[%&#$]", r"\\\g<0>", latex
        )
        try:
            return " ".join(_converter().latex_to_text(escaped, latex_context=_GRAMMAR).split())
        except Exception:
            raise self.fault(f"{excerpt(latex)} is not valid LaTeX") from None


_GRAMMAR = latexwalker.get_default_latex_context_db()
_GRAMMAR.add_context_category("ours", macros=[latexwalker.macrospec.std_macro("href", "{{")], prepend=True)


@cache
def _converter() -> latex2text.LatexNodes2Text:
    meanings = latex2text.get_default_latex_context_db()
    ours = {"TeX": "TeX", "LaTeX": "LaTeX", "url": "%s", "href": "%(2)s"}
    macros = [latex2text.MacroTextSpec(name, text) for name, text in ours.items()]
    macros += [latex2text.MacroTextSpec(name, discard=False) for name in ("texttt", "textsf", "mbox")]
    meanings.add_context_category("ours", macros=macros, prepend=True)
    return latex2text.LatexNodes2Text(meanings)


@lru_cache(maxsize=1)  # The reports of a batch share one file.
def read(content: bytes, file: str) -> dict[str, Work]:
    """The works by their keys."""

    def fault(message: str, line: int = 1) -> InputError:
        return InputError([Problem(message, (), f"{file}:{line}:1")])

    if len(content) > limits.BIBLIOGRAPHY_BYTES:
        raise fault(f"the bibliography is past the limit of {limits.BIBLIOGRAPHY_BYTES:,} bytes")
    if (text := decode(content)) is None:
        raise fault("the bibliography is not text in UTF-8, UTF-16 or Windows-1252")
    text = _COMMENT.sub("", re.sub(r"\r\n?", "\n", text))
    months = {**month_names, **{name: name for name in month_names.values()}}
    parser, works = LowLevelParser(text, macros=CaseInsensitiveDict(months)), dict[str, Work]()

    def first_line() -> int:
        return int(parser.lineno - text.count("\n", parser.command_start, parser.pos))

    try:
        for kind, body in parser:
            if kind.lower() in ("string", "preamble"):
                continue
            key, fields = body[0], {name.lower(): " ".join("".join(parts).split()) for name, parts in body[1]}
            work = Work(key, kind.lower(), fields, f"{file}:{first_line()}:1")
            if works.setdefault(key, work).fields != fields:
                raise fault(
                    f"the key {key!r} is that of another entry, at {works[key].position}", first_line()
                )
    except PybtexError as error:
        why = re.sub(r"^syntax error| in line \d+", "", str(error)).strip(": ")
        line = first_line() if "end of file" in why else parser.lineno
        raise fault(f"this is not valid BibTeX: {why}, in the entry from line {first_line()}", line) from None
    if not works:
        raise fault("there is no BibTeX entry, such as @article{key, …}, in this file")
    return {key: _inherited(work, works) for key, work in works.items()}


def _inherited(work: Work, works: Mapping[str, Work]) -> Work:
    """With the fields of the volume that its `crossref` names."""
    if (volume := works.get(work.fields.get("crossref", ""))) is None:
        return work
    shared = {name: text for name, text in volume.fields.items() if name not in ("doi", "url")}
    fields = {"booktitle": shared.get("title", ""), **shared, **work.fields}
    return Work(work.key, work.kind, fields, work.position)
