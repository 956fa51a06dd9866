"""Where along one number the target's claim changes: a scan, closer looks at near misses, then bisection."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from bayesreport import Context, Search
from bayesreport_sensitivity.spacing import spaced
from bayesreport_sensitivity.trials import Target, Trial

_POINTS = 201
_POINTS_IF_RANDOM = 21
_EVERY_WHOLE_NUMBER_UP_TO = 2_000
_HALVINGS = 60
_CLOSE_ENOUGH = 1e-11
_HALVINGS_IF_RANDOM = 7
_CLOSER_LOOKS = 12
_SLIVER = 0.05

Attempt = Callable[[float], Trial | None]


@dataclass(frozen=True)
class Span:
    """A stretch of the range, ends included, over which the claim has one outcome."""

    low: float
    high: float
    holds: bool


@dataclass(frozen=True)
class Sweep:
    """A finished search. `trials` is every point tried; `scanned` is the first pass.

    `proviso` lists other keys that were replaced meanwhile. `within` is the analysis whose key was varied,
    if that is one that the target draws on.
    """

    search: Search
    trials: dict[float, Trial]
    scanned: list[float]
    spans: list[Span]
    is_clear: bool = True
    close_up: list[float] | None = None
    proviso: str | None = None
    within: str | None = None

    @property
    def name(self) -> str:
        return f"{self.within}.{self.search.name}" if self.within else self.search.name

    @property
    def low(self) -> float:
        return self.spans[0].low

    @property
    def high(self) -> float:
        return self.spans[-1].high

    @property
    def changes(self) -> list[float]:
        """The first value past each change, going from the start of the search to its stop."""
        if self.search.start < self.search.stop:
            return [span.low for span in self.spans[1:]]
        return [span.high for span in reversed(self.spans[:-1])]


def sweep(
    target: Target, search: Search, attempt: Attempt, context: Context, steps: int | None = None
) -> Sweep | None:
    search = replace(search, label=search.label.removeprefix("the "))
    points = _first_pass(search, steps or (_POINTS_IF_RANDOM if target.is_random else None))
    probe = _Probe(target, search, attempt)
    scanned = [point for point in context.progress(points, search.name) if probe.tries(point)]
    if len(scanned) < 2:
        return None
    if target.is_random:
        marks = probe.narrow_beyond_noise()
        spans = _spans(marks or {scanned[0]: target.base}, scanned, search.whole)
        return Sweep(search, probe.trials, scanned, spans, is_clear=bool(marks))
    probe.narrow()
    close_up = list(filter(probe.tries, _close_up(search, _spans(probe.trials, scanned, search.whole))))
    if close_up:
        probe.narrow()
    spans = _spans(probe.trials, scanned, search.whole)
    return Sweep(search, probe.trials, scanned, spans, close_up=close_up)


class _Probe:
    """The points tried along one search."""

    def __init__(self, target: Target, search: Search, attempt: Attempt) -> None:
        self._target, self._whole, self._attempt = target, search.whole, attempt
        self.trials: dict[float, Trial] = {}

    def tries(self, point: float) -> bool:
        """Run the target there. False if the point is not valid."""
        if point not in self.trials and (trial := self._attempt(point)):
            self.trials[point] = trial
        return point in self.trials

    def _between(self, low: float, high: float) -> float | None:
        middle = (low + high) // 2 if self._whole else (low + high) / 2
        return middle if low < middle < high and self.tries(middle) else None

    def narrow(self) -> None:
        for _ in range(_CLOSER_LOOKS):
            near = list(_near_misses(self._target, self.trials))
            if all([self._between(low, high) is None for low, high in near]):  # noqa: C419 - tries them all
                break
        for low, high in itertools.pairwise(sorted(self.trials)):
            self._bisect(low, high)

    def _bisect(self, low: float, high: float, halvings: int = _HALVINGS) -> None:
        # Each claim is followed by itself, since two of them may leave a window narrower than a step.
        if self.trials[low].outcomes == self.trials[high].outcomes or not halvings:
            return
        close = not self._whole and math.isclose(low, high, rel_tol=_CLOSE_ENOUGH)
        if not close and (middle := self._between(low, high)) is not None:
            self._bisect(low, middle, halvings - 1)
            self._bisect(middle, high, halvings - 1)

    def narrow_beyond_noise(self) -> dict[float, Trial]:
        """Noise can cross a threshold many times, so only changes between points beyond it count."""
        trials = self.trials
        marks = {point: trial for point, trial in trials.items() if self._target.is_clear(trial)}
        for low, high in itertools.pairwise(sorted(marks)):
            for _ in range(_HALVINGS_IF_RANDOM if trials[low].holds != trials[high].holds else 0):
                if (middle := self._between(low, high)) is not None:
                    low, high = (middle, high) if trials[middle].holds == trials[low].holds else (low, middle)
            marks |= {low: trials[low], high: trials[high]}
        return marks


def _close_up(search: Search, spans: list[Span]) -> list[float]:
    """A finer scan, if the stated value and all the changes lie in a sliver of the range."""
    low, high = spans[0].low, spans[-1].high
    if search.stated is None or len(spans) == 1 or search.scale == "log":
        return []
    first, last = min(search.stated, spans[0].high), max(search.stated, spans[-1].low)
    if not 0 < last - first < _SLIVER * (high - low):
        return []
    margin = max(last - first, 5 if search.whole else 0)
    return spaced(max(first - margin, low), min(last + margin, high), 41, "linear", search.whole)


def _first_pass(search: Search, steps: int | None) -> list[float]:
    low, high = sorted((search.start, search.stop))
    if search.whole and high - low < (steps or _EVERY_WHOLE_NUMBER_UP_TO):
        return list(range(math.ceil(low), math.floor(high) + 1))
    points = spaced(low, high, steps or _POINTS, search.scale, search.whole)
    if search.stated is not None and low < search.stated < high:
        points.append(round(search.stated) if search.whole else search.stated)
    return sorted(set(points))


def _near_misses(target: Target, trials: dict[float, Trial]) -> Iterator[tuple[float, float]]:
    """The steps on each side of a point where a value turns back so near its threshold that it may cross."""
    margins = [(point, target.margins(trials[point])) for point in sorted(trials)]
    for (low, before), (middle, here), (high, after) in zip(margins, margins[1:], margins[2:], strict=False):
        alike = trials[low].outcomes == trials[middle].outcomes == trials[high].outcomes
        if alike and any(
            m <= min(b, a) and m < max(b, a) - m for b, m, a in zip(before, here, after, strict=True)
        ):
            yield from ((low, middle), (middle, high))


def _spans(marks: dict[float, Trial], scanned: list[float], whole: bool) -> list[Span]:
    spans, low, points = [], scanned[0], sorted(marks)
    for before, after in itertools.pairwise(points):
        if marks[before].holds != marks[after].holds:
            end, start = (before, after) if whole else [(before + after) / 2] * 2
            spans.append(Span(low, end, bool(marks[before].holds)))
            low = start
    return [*spans, Span(low, scanned[-1], bool(marks[points[-1]].holds))]
