"""The ticks of an axis: numbers as the report writes them, and labels that do not run into each other."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from bayesreport.graphics.measuring import LINE, TYPE_SIZE, ems, fitted
from bayesreport.text.numbers import Value, exact, fixed, show

LONGEST_SLANTED = 8
"""In ems."""

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_NUMERIC = (ticker.ScalarFormatter, ticker.LogFormatter, ticker.LogitFormatter)


class _Numbers(ticker.Formatter):
    """No offset in a corner, and no formula to parse. `whole` is the value that is 100%, if any."""

    def __init__(self, whole: float | None = None) -> None:
        self._whole = whole

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: Any) -> list[str]:
        numbers = np.asarray(values, dtype=float)
        axis: Any = self.axis
        if axis.get_scale() == "log" and not self._whole and min(axis.get_view_interval()) < 1e-4:
            exponents = np.log10(numbers)
            if np.allclose(exponents, exponents.round()):
                # Small ones must be powers, and so that the axis reads evenly, all are.
                return ["10" + f"{exponent:z.0f}".translate(_RAISED) for exponent in exponents]
        return _percentages((numbers / self._whole).tolist()) if self._whole else _numbers(numbers.tolist())


def use_our_numbers(axes: Axes) -> None:
    """In place of matplotlib's own ways to print a number. A plugin's formatter stays."""
    for axis in (axes.xaxis, axes.yaxis, *([axes.zaxis] if hasattr(axes, "zaxis") else [])):
        formatter = axis.get_major_formatter()
        if isinstance(formatter, _NUMERIC):
            axis.set_major_formatter(_Numbers())
        elif isinstance(formatter, ticker.PercentFormatter):
            axis.set_major_formatter(_Numbers(formatter.xmax))
        if isinstance(axis.get_minor_formatter(), _NUMERIC[1:]):
            axis.set_minor_formatter(ticker.NullFormatter())
        if axis.get_scale() == "log" and type(axis.get_major_locator()) is ticker.LogLocator:
            low, high = sorted(axis.get_view_interval())
            # Powers of ten alone would be too few.
            if high < 6 * low:
                axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10]))
            elif high < 200 * low:
                axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))


def _decimals(values: Sequence[float]) -> int | None:
    """How many decimals evenly spaced values need. None for any others."""
    steps = np.abs(np.diff(values))
    if not (steps.size and steps.min() > 0.99 * steps.max() > 0):
        return None
    least = -math.floor(math.log10(steps[0]) + 1e-6)
    enough = (
        decimals
        for decimals in range(least, least + 2)
        if all(abs(round(value, decimals) - value) <= steps[0] / 1000 for value in values)
    )
    return next(enough, least + 2)


def _numbers(values: Sequence[float]) -> list[str]:
    if all(1800 <= value <= 2200 and value.is_integer() for value in values):
        return [f"{value:.0f}" for value in values]  # Perhaps years, which take no separator.
    decimals = _decimals(values)
    if decimals is None:
        return [exact(value).removeprefix("1\u00a0×\u00a0") for value in values]
    if 1e-4 <= max(map(abs, values)) < 1e9:
        return [fixed(value, decimals) for value in values]
    # `show` prints down to the second digit of an uncertainty.
    return [
        show(value, "number", 10.0 ** (1 - decimals)) if round(value, decimals) else "0" for value in values
    ]


def _percentages(values: Sequence[float]) -> list[str]:
    decimals = _decimals(values)
    if decimals is None:
        return [exact(value, "percent") for value in values]
    decimals = max(decimals, 2)
    rounded = [round(value, decimals) for value in values]
    digits = [value and decimals + 1 + math.floor(math.log10(abs(value))) for value in rounded]
    return [
        str(Value(value, "percent", digits=int(each))) for value, each in zip(rounded, digits, strict=True)
    ]


def shares(axis: Any, values: Sequence[float]) -> list[float]:
    """How far along the axis each value lies."""
    start, stop, *places = (
        axis.get_transform().transform([*axis.get_view_interval(), *values]).ravel().tolist()
    )
    return [(place - start) / (stop - start) for place in places]


def visible(axis: Any) -> tuple[list[float], list[str]]:
    """The value and the label of each tick in view."""
    values = np.asarray(axis.get_majorticklocs(), dtype=float).tolist()
    labels = axis.get_major_formatter().format_ticks(values)
    seen = [-1e-6 <= share <= 1 + 1e-6 for share in shares(axis, values)]
    return list(itertools.compress(values, seen)), [str(label) for label in itertools.compress(labels, seen)]


def are_words(axis: Any, labels: Sequence[str]) -> bool:
    """Whether labels name things, so that a reader could not guess one that was left out."""
    formatter = axis.get_major_formatter()
    is_named = isinstance(formatter, ticker.FixedFormatter | ticker.FuncFormatter) or axis.have_units()
    return bool(is_named) and any(character.isalpha() for label in labels for character in label)


def _thinned(labels: Sequence[str], step: int) -> list[str]:
    """Every so many labels, starting where the numbers are roundest: 0.6 and 0.7, not 0.55 and 0.65."""
    lengths = [len("".join(filter(str.isdecimal, label)).strip("0")) for label in labels]
    first = min(
        range(min(step, len(labels))), default=0, key=lambda start: float(np.mean(lengths[start::step]))
    )
    return [label if index % step == first else "" for index, label in enumerate(labels)]


def _closest(places: Sequence[float]) -> float:
    return min((b - a for a, b in itertools.pairwise(sorted(places))), default=math.inf)


def spaced_across(places: Sequence[float], labels: list[str], are_words: bool) -> tuple[list[str], bool]:
    """Labels that do not meet, and whether they must slant. Words are wrapped; numbers are thinned out."""
    widths = [ems(label) * TYPE_SIZE for label in labels]

    def meet(step: int) -> bool:
        boxes = sorted(zip(places, widths, strict=True))
        pairs = zip(boxes, boxes[step:], strict=False)
        return any((first + second) / 2 + 6 > b - a for (a, first), (b, second) in pairs)

    if not are_words or not meet(1):
        return _thinned(labels, next(step for step in itertools.count(1) if not meet(step))), False
    one_line = [label.replace("\n", " ") for label in labels]
    broken = fitted(one_line, (_closest(places) - 6) / TYPE_SIZE, lines=3)
    if [label.split() for label in broken] == [label.split() for label in labels]:
        return broken, False
    return spaced_up([0.75 * place for place in places], fitted(one_line, LONGEST_SLANTED)), True


def spaced_up(places: Sequence[float], labels: list[str]) -> list[str]:
    """Labels that stand one above another, without those that would overlap the one before."""
    spaced, last = [], math.inf
    for place, label in zip(places, labels, strict=True):
        has_room = bool(label) and abs(place - last) >= 0.75 * LINE
        spaced.append(label if has_room else "")
        last = place if has_room else last
    return spaced


def lines_between(places: Sequence[float]) -> int:
    """How many lines each of the labels that stand one above another may take."""
    return int(min(max(_closest(places) / LINE, 1), 3))
