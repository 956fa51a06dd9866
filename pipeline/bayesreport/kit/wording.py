"""Names, nouns and numbers as sentences give them."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from bayesreport.contract.params import Word
from bayesreport.text.lists import joined as joined
from bayesreport.text.messages import Plural, Text, Verbatim, say
from bayesreport.text.messages import capitalised as capitalised
from bayesreport.text.numbers import Kind, Value, exact, telling
from bayesreport.text.numbers import localised as localised
from bayesreport.text.plurals import also_singular, plural


@dataclass(frozen=True)
class Noun:
    """A countable thing, such as a seal."""

    one: str
    many: str

    @classmethod
    def of(cls, word: Word | None, default: Plural) -> "Noun":
        """The user's word or, with none, a message such as `Plural("trial", "trials", 1)`."""
        if word is None:
            return cls(say(default._replace(number=1)), say(default._replace(number=2)))
        return cls(word, plural(word)) if isinstance(word, str) else cls(*word)

    def form(self, count: float) -> str:
        return self.one if str(Value(count)) == "1" or also_singular(count) else self.many

    def counted(self, count: float) -> Text:
        """Such as "360 seals"."""
        return Verbatim("{count} {noun}", count=count, noun=self.form(count))


def quoted(name: str) -> str:
    return say("“{name}”", name=name)


def listed(names: Iterable[str], most: int = 5) -> str:
    """Such as "“A”, “B” and “C”". `joined` leaves out the quotation marks."""
    return joined(map(quoted, names), most)


def as_typed(number: float) -> str:
    """A number of the spec with all the digits that it was given. A third stays 1/3."""
    simple = Fraction(number).limit_denominator(999)
    recurs = float(f"{number:.12g}") != number == float(simple)
    return str(simple).replace("-", "−") if recurs else exact(number)


def percent(share: float) -> str:
    """A share of the spec as a percentage: 99.95% is not rounded, and a third is 33.3%."""
    return exact(share, "percent")


def apart(number: float, *others: float, kind: Kind = "number", uncertainty: float | None = None) -> Value:
    """A number with as many more digits as it takes to show on which side of each of the others it lies."""
    return telling(Value(number, kind, uncertainty), others)


def shortened(name: str, most: int = 18) -> str:
    """A name cut in the middle, since names tend to differ at an end. Figures shorten their own labels."""
    tail = most // 3
    return name if len(name) <= most else f"{name[: most - tail - 1]}…{name[-tail:]}"
