"""Whole messages with named slots. They are translated, and their slots filled, when they are printed."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, cast, get_args

from bayesreport.base.errors import did_you_mean
from bayesreport.text import language
from bayesreport.text.language import translated as translated
from bayesreport.text.numbers import Bound, Kind, show
from bayesreport.text.plurals import also_singular

_SLOT = re.compile(r"\{(\w+)(?::(\w+))?\}")
# In formulas and code, braces need not be slots.
_VERBATIM = re.compile(r"\$\$.*?\$\$|(?<!\\)\$(?=\S).*?(?<=\S)\$(?!\d)|`[^`]*`", re.DOTALL)
_KINDS = get_args(Kind)


class Plural(NamedTuple):
    """A template in two forms, of which `number` chooses one: `Plural("{n} row", "{n} rows", 3)`."""

    one: str
    many: str
    number: float


def message(template: str) -> str:
    """Marks a template that is kept for later, as in a table of them, so that translators find it."""
    return template


class Text:
    """A paragraph: Markdown with named slots, such as `Text("It is {p:chance}; see @fig-belief.", p=0.9)`.

    A slot takes text, a number, a `Value` or another `Text`, and `{name:kind}` gives a number its kind.
    Text in a slot is never read as markup. `@fig-NAME`, `@tbl-NAME` and `@eq-NAME` refer to the blocks
    of the same analysis. A slot with no value, or of an unknown kind, is a ValueError.
    """

    def __init__(self, template: "str | Plural | Text", /, **slots: Any) -> None:
        if isinstance(template, Text):
            template, slots = "{text}", {"text": template}
        self.template: str | Plural = template
        self.slots: dict[str, Any] = slots
        self._check()

    def _check(self) -> None:
        for form in self.template[:2] if isinstance(self.template, Plural) else [self.template]:
            for name in slot_names(form) - self.slots.keys():
                raise ValueError(f"the slot {{{name}}} has no value in {form!r}")

    def _translated(self) -> str:
        if isinstance(self.template, str):
            return translated(self.template)
        one, many, number = self.template
        # gettext knows whole numbers alone, and in most languages 1.5 takes the form of many.
        whole = abs(int(number)) if float(number).is_integer() or also_singular(number) else 2
        return language.current().translations.ngettext(one, many, whole)

    def _is_capitalised(self) -> bool:
        return (self.template if isinstance(self.template, str) else self.template.one)[:1].isupper()

    def fill(self, protect: Callable[[str], str] = str) -> str:
        """The template with each slot's text, passed through `protect`, in its place."""

        def slot_text(slot: re.Match[str]) -> str:
            name, kind = slot.groups()
            if name not in self.slots:
                return slot[0]
            value = self.slots[name]
            # A translation may open with a slot where the English opens with "The".
            cased = capitalised if slot.start() == 0 and self._is_capitalised() else str
            if isinstance(value, Text):
                return cased(value.fill(protect))
            printed = show(value, cast(Kind, kind or "number"))
            if isinstance(printed, Bound):
                printed = say("over {limit}" if printed.side == ">" else "under {limit}", limit=printed.limit)
            return protect(cased(printed))

        return _SLOT.sub(slot_text, self._translated())

    def __str__(self) -> str:
        return self.fill()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.fill()!r})"


class Verbatim(Text):
    """Markdown that is no message of ours, such as an author's own: never translated, and braces stay."""

    def _check(self) -> None:
        pass

    def _translated(self) -> str:
        return str(self.template)


@lru_cache(maxsize=4096)
def slot_names(template: str) -> frozenset[str]:
    """The slots that a template needs."""
    slots = _SLOT.findall(_VERBATIM.sub("", template))
    for name, kind in slots:
        if kind and kind not in _KINDS:
            raise ValueError(f"{{{name}:{kind}}} has an unknown kind; {did_you_mean(kind, _KINDS)}")
    return frozenset(name for name, _ in slots)


def has_words(template: str) -> bool:
    """Whether there is anything to translate, beside slots."""
    return bool(_SLOT.sub("", template).strip())


def capitalised(text: object) -> str:
    """For the start of a sentence or a heading. A word with capitals of its own, such as pH, stays."""
    plain = str(text)
    return plain[:1].upper() + plain[1:] if plain[:1].islower() and plain.split()[0].islower() else plain


def say(template: str | Plural, /, **slots: Any) -> str:
    """A message as plain text, for where a `Text` will not do, such as the label of an axis."""
    return str(Text(template, **slots))


def sentences(*texts: Text | None) -> Text:
    """Whole sentences as one paragraph. None, and empty ones, are left out."""
    slots = {f"s{index}": text for index, text in enumerate(texts) if text and text.template}
    return Verbatim(" ".join(f"{{{name}}}" for name in slots), **slots)
