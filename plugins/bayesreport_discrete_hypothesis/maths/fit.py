"""Whether the evidence is what one hypothesis predicts, by deviance."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from operator import mul
from typing import Literal, NamedTuple

Aspect = Literal["count", "mean", "spread"]


class Part(NamedTuple):
    """One thing that was seen, beside what was expected, and its deviance on so many degrees of freedom."""

    aspect: Aspect
    seen: float
    expected: float
    deviance: float
    freedom: float


class Counts(NamedTuple):
    """Poisson counts or, where `has_total`, the cells of a fixed number of trials."""

    seen: tuple[float, ...]
    expected: tuple[float, ...]
    has_total: bool

    @classmethod
    def added(cls, tallies: Sequence["Counts"], times: Sequence[int]) -> "Counts":
        seen, expected, has_total = zip(*tallies, strict=True)
        return cls(_totals(seen, times), _totals(expected, times), has_total[0])

    def part(self) -> Part:
        deviance, freedom, cells, worst, named = 0.0, 0.0, 0, -1.0, (self.seen[0], self.expected[0])
        for seen, mean in zip(self.seen, self.expected, strict=True):
            if seen or mean:
                deviance, cells = deviance + (own := _deviance(seen, mean)), cells + 1
                # Small expected counts raise the mean of a deviance above that of χ², by less than this.
                freedom += 1 + 0.5 / (1 + mean)
                if own > worst and len(self.seen) > 2:
                    worst, named = own, (seen, mean)
        return Part("count", *named, deviance, freedom - self.has_total if cells > self.has_total else 0)


class Mean(NamedTuple):
    """Totals over `size` measurements: of their values, their expected values and their standard scores."""

    size: float
    seen: float
    expected: float
    score: float

    @classmethod
    def added(cls, tallies: Sequence["Mean"], times: Sequence[int]) -> "Mean":
        return cls(*_totals(tallies, times))

    def part(self) -> Part:
        size = self.size
        return Part("mean", self.seen / size, self.expected / size, self.score * self.score / size, 1)


def _totals(rows: Sequence[Sequence[float]], times: Sequence[int]) -> tuple[float, ...]:
    return tuple(sum(map(mul, column, times)) for column in zip(*rows, strict=True))


def _deviance(seen: float, expected: float) -> float:
    if not expected:
        return math.inf
    return max(2 * ((seen and seen * (math.log(seen) - math.log(expected))) - seen + expected), 0)


def uncertain_rate(successes: int, trials: int, alpha: float, beta: float) -> Part:
    """Counts under a Beta rate: the least deviance of the counts and the density together, at one rate."""
    prior, data = (max(alpha - 1, 0), max(beta - 1, 0)), (successes, trials - successes)
    deviance = freedom = 0.0
    if sum(prior) and trials:
        shares = [(a + b) / (sum(prior) + trials) for a, b in zip(prior, data, strict=True)]
        rows = (Counts(row, tuple(sum(row) * share for share in shares), True) for row in (prior, data))
        deviance = sum(row.part().deviance for row in rows)
        freedom = 1 + sum(1 / (1 + min(count, trials * count / sum(prior))) for count in prior)
    return Part("count", successes, trials * alpha / (alpha + beta), deviance, freedom)


def spread(values: Sequence[float], sd: float) -> Part:
    count, centre = len(values), math.fsum(values) / len(values)
    length = math.hypot(*(value - centre for value in values))
    return Part("spread", length / math.sqrt(max(count - 1, 1)), sd, length / sd * (length / sd), count - 1)


def upper_tail(deviance: float, freedom: float) -> float:
    """The chance that χ² is as large, by Wilson and Hilferty's cube root, which spares importing SciPy."""
    return math.erfc(_score(deviance, freedom) / math.sqrt(2)) / 2 if freedom > 0 else 1


def lower_tail(deviance: float, freedom: float) -> float:
    return math.erfc(-_score(deviance, freedom) / math.sqrt(2)) / 2 if freedom > 0 else 1


def _score(deviance: float, freedom: float) -> float:
    variance = 2 / (9 * freedom)
    return (math.cbrt(deviance / freedom) - 1 + variance) / math.sqrt(variance)


class Observed(NamedTuple):
    """One step. Tallies with the same `model` add up; so do those of the same `kind`.

    `parts` are what does not add up. `rounding` is the most spread that rounded measurements can hide.
    """

    tally: Counts | Mean | None = None
    kind: Hashable = None
    model: Hashable = None
    parts: tuple[Part, ...] = ()
    rounding: float = 0


class Fit(NamedTuple):
    """The least p-value of the tests, and the part of the evidence that is furthest from its expectation."""

    p: float
    worst: Part


def fit(steps: Mapping[Observed, int]) -> Fit | None:
    """Steps are tested one by one, and added up, since a small excess in each may be a large one in all.

    `steps` has each different step once, with the number of times that it was seen.
    """
    apart = [(part, times) for step, times in steps.items() for part in step.parts]
    single = [(step.tally.part(), times) for step, times in steps.items() if step.tally]
    by_model, by_kind = (list(_pooled(steps, key)) for key in ("model", "kind"))
    levels = [
        [(part, times) for part, times in level if part.freedom]
        for level in (by_model + apart, single + apart, by_kind)
    ]
    if not levels[0]:
        return None
    fits = [each for level in levels if level for each in _tests(level)]
    tight = _too_tight(steps)
    # A mean over steps of different models would tell a reader nothing.
    telling = min([*fits[:4], *tight], key=lambda each: each.p)
    return Fit(min(each.p for each in fits + tight), telling.worst)


def _pooled(steps: Mapping[Observed, int], key: str) -> Iterator[tuple[Part, int]]:
    pools = defaultdict(list)
    for step, times in steps.items():
        if step.tally:
            pools[step.kind, getattr(step, key)].append((step.tally, times))
    return ((pool[0][0].added(*zip(*pool, strict=True)).part(), 1) for pool in pools.values())


def _tests(level: Sequence[tuple[Part, int]]) -> tuple[Fit, Fit]:
    """The sum of the deviances, and the worst of them allowing for how many there are."""
    least, worst = min((upper_tail(part.deviance, part.freedom), part) for part, _ in level)
    deviance = sum(part.deviance * times for part, times in level)
    freedom = sum(part.freedom * times for part, times in level)
    return Fit(upper_tail(deviance, freedom), worst), Fit(least * sum(times for _, times in level), worst)


def _too_tight(steps: Iterable[Observed]) -> list[Fit]:
    """Measurements that agree far better than their sd allows are not independent, or the sd is wrong."""
    spreads = [(part, step.rounding) for step in steps for part in step.parts if part.aspect == "spread"]
    widest = [math.sqrt(part.deviance) + rounding / part.expected for part, rounding in spreads]
    p = lower_tail(sum(length * length for length in widest), sum(part.freedom for part, _ in spreads))
    parts = [part for part, _ in spreads if part.freedom]
    return [Fit(p, min(parts, key=lambda part: part.seen / part.expected))] if parts else []
