"""The works that a report cites, by author and year: in its text, and in its list of references."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import quote

from markdown_it.token import Token

from bayesreport.base.errors import InputError, Problem, did_you_mean
from bayesreport.document import inline
from bayesreport.kit.wording import shortened
from bayesreport.text.lists import joined
from bayesreport.text.messages import Plural, say

if TYPE_CHECKING:
    from bayesreport.document.bibtex import Work

_NAMES_LISTED = 20


class References:
    """`works` is None if the spec has no bibliography."""

    def __init__(self, works: "Mapping[str, Work] | None") -> None:
        self._works = works
        self.has_bibliography = works is not None
        self._cited: dict[str, tuple[str, list[Token]]] = {}

    def cite(self, citation: Token) -> list[Token]:
        """The link that stands for a `citation` token. `listed` gives it its words."""
        key = citation.content
        if citation.info == "running" and key not in (self._works or ()):
            return [inline.text(f"@{key}")]  # Outside brackets, it may well be someone's handle.
        if self._works is None:
            hint = "add `bibliography: FILE.bib` to the spec, or write \\[@ to print it as it is"
            raise InputError([Problem(f"[@{key}] is a citation; {hint}", quote=f"@{key}")])
        if key not in self._works:
            message = f"the bibliography has no key {key!r}; {did_you_mean(key, self._works)}"
            raise InputError([Problem(message, quote=f"@{key}")])
        anchor, labels = self._cited.setdefault(key, (f"ref-{len(self._cited) + 1}", []))
        labels.append(citation.copy(type="text"))
        return inline.link(f"#{anchor}", labels[-1])

    def listed(self) -> Iterator[tuple[str, Token]]:
        """The anchor and entry of each, in order. Call it last: works with one label then get letters."""
        works = [self._works[key] for key in self._cited] if self._works else []
        labels = {work.key: (_short_name(work), _year(work)) for work in works}
        works.sort(key=lambda work: [*map(_folded, labels[work.key]), _folded(work.get("title")), work.key])
        for (name, year), group in groupby(works, lambda work: labels[work.key]):
            alike = list(group)
            for index, work in enumerate(alike):
                dated = year + (chr(ord("a") + index % 26) * (1 + index // 26) if len(alike) > 1 else "")
                forms = {"running": f"{name} ({dated})", "bracketed": f"{name}, {dated}", "year": dated}
                anchor, citations = self._cited[work.key]
                for citation in citations:
                    citation.content = forms[citation.info]
                yield anchor, inline.line(*_entry(work, dated))


def _folded(text: str) -> str:
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()


def _year(work: "Work") -> str:
    return work.get("year") or work.get("date")[:4] or say("n.d.")


def _names(names: Sequence[str], most: int, shown: int) -> str:
    known = [name for name in names if name != "others"]
    if len(known) < len(names) or len(known) > most:
        return say("{names} et al.", names=", ".join(known[:shown]))
    return joined(known, most)


def _short_name(work: "Work") -> str:
    if people := work.people("author") or work.people("editor"):
        return _names([family for family, _ in people], 2, 1)
    if name := work.get("organization", "institution") or shortened(work.get("title"), 40):
        return name
    raise work.fault("there is neither an author nor a title")


def _people(work: "Work", role: str) -> str:
    people = [", ".join(filter(None, person)) for person in work.people(role)]
    names = _names(people, _NAMES_LISTED, _NAMES_LISTED) if people else ""
    if names and role == "editor":
        return say(Plural("{names} (ed.)", "{names} (eds.)", len(people)), names=names)
    return names


def _entry(work: "Work", year: str) -> Iterator[Token]:
    """Who (year). Title. Where it appeared. Its address. The largest whole is in italics."""
    title = ": ".join(filter(None, [work.get("title"), work.get("subtitle")]))
    if (whole := work.get("journal", "journaltitle", "booktitle")) == title:
        whole = ""
    who = _people(work, "author") or _people(work, "editor") or work.get("organization", "institution")
    yield inline.text(f"{who or title} ({year}).")
    edition = work.get("edition")
    volume, number = work.get("volume"), work.get("number", "issue")
    place = [
        f"{volume}({number})" if volume and number else volume or number,
        _people(work, "editor") if "author" in work.fields else "",
        say("Edition {number}", number=edition) if edition.isdecimal() else edition and _edition(edition),
        re.sub(r"(?<=\d)\s*[-–]+\s*(?=\w)", "–", work.get("pages")),
    ]
    thesis = {"phdthesis": say("Doctoral thesis"), "mastersthesis": say("Master's thesis")}.get(work.kind, "")
    issuer = work.get("publisher", "school", "institution", "organization")
    source = [thesis, "" if issuer == who else issuer, work.get("address", "location")]
    if who and title and whole:
        yield inline.text(f" {_ended(title)}")
    rest = ", ".join(filter(None, place))
    if italic := whole or (who and title):
        yield from (inline.text(" "), *inline.emphasised(inline.text(italic)))
        yield inline.text(f", {_ended(rest)}" if rest else _ended(italic).removeprefix(italic))
    remarks = [
        "" if italic else rest,
        "" if work.kind == "article" else ", ".join(filter(None, source)),
        work.get("howpublished"),
        work.get("note"),
    ]
    yield inline.text("".join(f" {_ended(remark)}" for remark in remarks if remark))
    if address := _address(work):
        yield inline.text(" ")
        is_web = address.lower().startswith(("https://", "http://"))
        shown = inline.text(address)
        yield from inline.link(quote(address, safe="%/:?#&=+;,@~()"), shown) if is_web else [shown]


def _edition(typed: str) -> str:
    return typed if re.search(r"\b[eé]d", typed, re.IGNORECASE) else say("{ordinal} edition", ordinal=typed)


def _ended(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _address(work: "Work") -> str:
    def typed(name: str) -> str:
        return re.sub(r"\\url|[\\{}]", "", work.fields.get(name, ""))

    if doi := re.search(r"10\..+", typed("doi")):
        return f"https://doi.org/{doi[0]}"
    if not typed("url") and typed("eprint") and work.get("archiveprefix", "eprinttype").lower() == "arxiv":
        return f"https://arxiv.org/abs/{typed('eprint')}"
    return typed("url")
