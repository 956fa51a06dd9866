"""Numbers as a report prints them: digits follow the uncertainty, and nothing rounds to certainty."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple

from bayesreport.text.language import current, translated

Kind = Literal["text", "count", "number", "rate", "percent", "probability", "chance", "log10"]

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
_SPACE = "\u00a0"
_TIMES_TEN = f"{_SPACE}×{_SPACE}10"
_UNITS = re.compile(r"[<>−\u00a0-]*\d+")


class Bound(str):
    """A number printed as beyond a `limit`, such as > 99.99%. A sentence spells out its `side`."""

    side: str
    limit: str

    @classmethod
    def of(cls, side: str, limit: str) -> "Bound":
        bound = cls(f"{side}{_SPACE}{limit}")
        bound.side, bound.limit = side, limit
        return bound


class Per(NamedTuple):
    """A rate's unit in print. With `Per(10_000, "10,000 hours")`, 0.00025 is "2.5 per 10,000 hours"."""

    factor: float
    amount: str

    def times(self, raw: Any) -> Any:
        if isinstance(raw, list | tuple):
            return [self.times(each) for each in raw]
        return float(f"{raw * self.factor:.15g}") if isinstance(raw, int | float) else raw

    def after(self, scaled: object) -> str:
        return translated("{rate} per {unit}").format(rate=scaled, unit=self.amount)


@dataclass(frozen=True)
class Value:
    """A raw value and the way to print it. A pair is an interval; a list of pairs, one in pieces.

    - `number`: three significant digits or, given an `uncertainty` (an sd), to its second digit.
    - `rate`: a number in [0, 1] that gains digits rather than round to 0 or 1. `percent`: the same × 100.
    - `probability`: prints as 0 or 1 only if it is that `int`, since a float may have been rounded
      there. `chance`: the same as a percentage.
    - `log10`: a logarithm, printed as the number it stands for, however large.

    `digits` fixes the significant digits, whatever the kind would choose. `per` is the unit of a rate.
    """

    raw: Any
    kind: Kind = "number"
    uncertainty: float | None = None
    digits: int | None = None
    per: Per | None = None

    @property
    def bare(self) -> "Value":
        """The number in its unit, for where a heading names the unit."""
        if not self.per:
            return self
        return Value(self.per.times(self.raw), self.kind, self.per.times(self.uncertainty), self.digits)

    def __str__(self) -> str:
        if self.per and self.raw is not None:
            return self.per.after(self.bare)
        if self.digits and self.raw:
            scale, sign = _scale(self.kind)
            return _rounded(self.raw * scale, self.digits - 1 - _exponent(self.raw * scale)) + sign
        return show(self.raw, self.kind, self.uncertainty)


def _scale(kind: Kind) -> tuple[int, str]:
    return (100, current().percent_sign) if kind in ("percent", "chance") else (1, "")


def exact(number: float, kind: Kind = "number") -> str:
    """A number that someone typed, with all its digits. One that has no end, such as 1/3, gets three."""
    digits = next(
        (n for n in range(1, 13) if math.isclose(float(f"{number:.{n}g}"), number, rel_tol=1e-14)), 3
    )
    return str(Value(number, kind if kind == "percent" else "number", digits=digits))


def telling(value: Value, others: Iterable[float]) -> Value:
    """The value, with more digits if its own would put it on, or past, one of the others."""
    raw = value.raw
    apart = [other for other in others if not math.isclose(raw, other, rel_tol=1e-14)]
    if value.kind == "log10" or not raw or math.isinf(raw):
        return value

    def tells(digits: int) -> bool:
        rounded = round(raw, digits - 1 - _exponent(raw))
        return all((rounded - other) / (raw - other) > 1e-6 for other in apart)

    # No kind prints fewer digits than this, so a value that they tell apart needs no help.
    usual = 1 + _exponent(raw) + _fewest_decimals(value)
    if value.kind in ("probability", "chance") and (raw > 0.9999 or raw < 1e-4):
        if not any(other > 0.9999 if raw > 0.5 else other < 1e-4 for other in apart if 0 < other < 1):
            return value  # Printed as a bound, such as > 99.99%.
    elif all(map(tells, range(usual, usual + 6))):
        return value
    if raw == 1:
        return value
    digits = next((n for n in range(max(usual, 1), 16) if tells(n) and float(f"{raw:.{n}g}") != 1), 16)
    return replace(value, digits=digits)


def _fewest_decimals(value: Value) -> int:
    if value.kind in ("probability", "chance"):
        return 3 if value.raw >= 0.01 else 1 - _exponent(value.raw)
    return 0 if value.kind == "count" else _decimals(value.raw, value.uncertainty)


def show(raw: Any, kind: Kind = "number", uncertainty: float | None = None) -> str:
    """`raw` as text; see `Value`."""
    if raw is None:
        return translated("undefined")
    if isinstance(raw, bool) or type(raw).__name__ == "bool":
        return translated("yes" if raw else "no")
    if not isinstance(raw, Real):
        is_several = isinstance(raw, Iterable) and not isinstance(raw, str)
        return _several(raw, kind, uncertainty) if is_several else str(raw)
    number = float(raw)
    if kind == "log10":
        return _from_log10(number)
    if math.isinf(number):
        return "∞" if number > 0 else "−∞"
    if kind in ("probability", "chance"):
        return _probability(number, isinstance(raw, Integral), as_percent=kind == "chance")
    # A number of no stated kind may be a probability too.
    if kind == "rate" or (0.999 < number < 1 and not uncertainty):
        return _short_of(1, number, uncertainty)
    if kind == "percent":
        return _short_of(100, number * 100, uncertainty and uncertainty * 100, current().percent_sign)
    if number.is_integer() and abs(number) < 1e15 and (kind == "count" or not uncertainty):
        return fixed(number, 0)
    return _rounded(number, _decimals(number, uncertainty))


def pasteable(printed: str) -> str:
    """Printed numbers as a spreadsheet reads them: with a hyphen for minus, and 1.2e-5 for 1.2 × 10⁻⁵."""
    return printed if printed.isascii() else printed.replace(_TIMES_TEN, "e").translate(_PLAIN)


def after_units(printed: str) -> str | None:
    """What follows the units of one printed number, such as ".25%". None for anything else."""
    language = current()
    bare = printed.replace(language.group_mark, "")
    units = _UNITS.match(bare)
    tail = bare[units.end() :] if units else None
    decimals = (tail or "").removeprefix(language.decimal_mark).removesuffix(language.percent_sign)
    return tail if decimals.isdecimal() or not decimals else None


def _several(raw: Iterable[Any], kind: Kind, uncertainty: float | None) -> str:
    items = list(raw)
    if len(items) == 2 and all(isinstance(item, Real) for item in items):
        width = abs(items[1] - items[0])
        spread = uncertainty or (width / 4 if math.isfinite(width) and kind != "count" else None)
        return span(*(show(item, kind, spread) for item in items))
    printed = [show(item, kind, uncertainty) for item in items]
    if len(printed) == 2:
        return translated("{first} and {second}").format(first=printed[0], second=printed[1])
    return series(printed)


def span(low: str, high: str) -> str:
    return translated("{low} to {high}").format(low=low, high=high)


def series(printed: Iterable[str]) -> str:
    return ("; " if current().decimal_mark == "," else ", ").join(printed)


def localised(formatted: str) -> str:
    """A number as Python formats it, with the marks of the report's language and a true minus sign."""
    language = current()
    if language.code != "en":
        marks = {".": language.decimal_mark, ",": language.group_mark, "%": language.percent_sign}
        formatted = formatted.translate(str.maketrans(marks))
    return "−" + formatted[1:] if formatted[0] == "-" else formatted


def _exponent(number: float) -> int:
    return math.floor(math.log10(abs(number)))


def _decimals(number: float, uncertainty: float | None) -> int:
    if uncertainty and math.isfinite(uncertainty):
        return 1 - _exponent(float(f"{uncertainty:.1e}"))
    if number == 0:
        return 0
    decimals = 2 - _exponent(float(f"{number:.2e}"))
    # A number that is exact in fewer digits, such as 0.5, is printed as it is.
    while decimals > 0 and round(number, decimals - 1) == number:
        decimals -= 1
    return max(decimals, 0) if abs(number) < 1e9 else decimals


def fixed(number: float, decimals: int) -> str:
    return localised(f"{round(number, decimals):z,.{max(decimals, 0)}f}")


def _power(mantissa: str, exponent: int) -> str:
    return f"{localised(mantissa)}{_TIMES_TEN}{str(exponent).translate(_SUPERSCRIPTS)}"


def _rounded(number: float, decimals: int) -> str:
    rounded = round(number, decimals)
    if rounded == 0:
        return fixed(0, decimals if decimals <= 6 else 0)
    if 1e-4 <= abs(rounded) < 1e9:
        return fixed(number, decimals)
    mantissa, exponent = f"{rounded:.{min(max(_exponent(rounded) + decimals, 0), 15)}e}".split("e")
    return _power(mantissa, int(exponent))


def _short_of(whole: int, number: float, uncertainty: float | None, sign: str = "") -> str:
    if number in (0, whole):
        return fixed(number, 0) + sign
    decimals = max(_decimals(number, uncertainty), 0)
    if round(number, decimals) == 0:
        decimals = 1 - _exponent(number)
    for places in range(decimals, decimals + 5):
        if round(number, places) != whole:
            return _rounded(number, places) + sign
    return Bound.of(">", fixed(whole - 10.0**-places, places) + sign)


def _probability(number: float, certain: bool, as_percent: bool) -> str:
    whole, sign, places = (100, current().percent_sign, 1) if as_percent else (1, "", 3)
    if certain:
        return fixed(number * whole, 0) + sign
    if number > 0.9999:
        return Bound.of(">", fixed(0.9999 * whole, places + 1) + sign)
    if as_percent and number < 1e-4:
        return Bound.of("<", fixed(0.01, 2) + sign)
    if number < 1e-300:
        return Bound.of("<", "10⁻³⁰⁰")
    if number > 0.999:
        places += 1
    elif number < 0.01:
        places = 1 - _exponent(number * whole)
    return _rounded(number * whole, places) + sign


def _from_log10(logarithm: float) -> str:
    if math.isinf(logarithm):
        return "∞" if logarithm > 0 else "0"
    if -4 <= logarithm < 6:
        return show(float(f"{10**logarithm:.2e}"))
    exponent = math.floor(logarithm)
    mantissa, carry = f"{10 ** (logarithm - exponent):.1e}".split("e")
    return _power(mantissa, exponent + int(carry))
