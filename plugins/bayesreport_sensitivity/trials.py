"""One re-run of the target, and how its outcome compares with the stated one."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeGuard

from bayesreport import InputError, Overrides, Problem, Run, Unavailable

NOISE_WIDTH = 2
"""A difference counts only if it is more than this many Monte Carlo standard errors."""


def is_number(value: Any) -> TypeGuard[float]:
    return type(value) is float or type(value) is int


class Trial(NamedTuple):
    """The values asked for, by path; the outcome of each claim; and the errors of the values, if random."""

    values: dict[str, Any]
    outcomes: tuple[bool, ...]
    errors: dict[str, float]

    @property
    def holds(self) -> bool | None:
        return all(self.outcomes) if self.outcomes else None


def _overlap(one: str, other: str) -> bool:
    """Whether one path is, or lies under, the other."""
    return f"{one}.".startswith(f"{other}.") or f"{other}.".startswith(f"{one}.")


def _held(run: Run, paths: Sequence[str]) -> Overrides:
    with suppress(Unavailable):
        checks = run.standard_checks()
        if not any(_overlap(path, found) for path in paths for found in checks.found):
            return checks.held
    return {}


class Target:
    """The analysis under study, and the paths that each re-run computes."""

    def __init__(self, run: Run, track: Sequence[str], is_standard: bool) -> None:
        self.run = run
        self.track = list(track)
        self.has_verdict = bool(run.claims) and not (is_standard and any(map(run.awaits, run.claims)))
        """The standard checks cannot supply the data that a claim awaits."""
        self.paths = list(dict.fromkeys([*track, *(claim.path for claim in run.claims)]))
        self.base = self.measure(run)
        self._held = _held(run, self.paths)
        self._same = run.vary(self._held) if self._held else run
        self.stated = {path: run.shown(path) for path in self.paths}

    @property
    def is_random(self) -> bool:
        return self.run.result.monte_carlo_error is not None

    def measure(self, run: Run) -> Trial:
        values = {path: run.value(path) for path in self.paths}
        outcomes = tuple([claim.holds(values[claim.path]) for claim in run.claims])
        if not run.result.monte_carlo_error:
            return Trial(values, outcomes, {})
        errors = {path: run.monte_carlo_error(path) for path in values if is_number(values[path])}
        return Trial(values, outcomes, errors)

    def vary(self, overrides: Overrides, within: str | None = None) -> Run:
        """A re-run, with what the plugin holds fixed unless the overrides are about that."""
        is_released = (
            self._held and not within and any(_overlap(path, key) for path in overrides for key in self._held)
        )
        return (self.run if is_released else self._same).vary(overrides, within)

    def is_changed(self, run: Run) -> bool:
        return run.keys != self._same.keys

    def trial(self, overrides: Overrides, within: str | None = None) -> Trial:
        return self.measure(self.vary(overrides, within))

    @property
    def main_path(self) -> str | None:
        """The value to speak of: that of a claim if it is a number, else the first tracked number."""
        candidates = [*(claim.path for claim in self.run.claims), *self.track]
        return next((path for path in candidates if is_number(self.base.values[path])), None)

    def thresholds(self, path: str) -> list[float]:
        claims = self.run.claims if is_number(self.base.values[path]) else ()
        return [claim.threshold for claim in claims if claim.path == path and claim.constant != "null"]

    def differs(self, trial: Trial, path: str) -> bool:
        """Whether a value differs from the stated one by more than Monte Carlo error."""
        value, stated = trial.values[path], self.base.values[path]
        noise = math.hypot(trial.errors.get(path, 0), self.base.errors.get(path, 0))
        if noise and is_number(value) and is_number(stated):
            return abs(value - stated) > NOISE_WIDTH * noise
        return bool(value != stated)

    def overturns(self, trial: Trial) -> bool:
        """Whether the claim's outcome is not the stated one, and noise is not the reason."""
        if trial.holds == self.base.holds:
            return False
        changed = zip(self.run.claims, trial.outcomes, self.base.outcomes, strict=True)
        return any(now != stated and self.differs(trial, claim.path) for claim, now, stated in changed)

    def agrees(self, trials: Iterable[Trial]) -> bool:
        """Whether all have the stated outcome, and none is within Monte Carlo error of the other."""
        return all(t.holds == self.base.holds and (not t.errors or self.is_clear(t)) for t in trials)

    def margins(self, trial: Trial) -> list[float]:
        """How far each claim's value is from its threshold; infinite if that has no meaning."""
        return [
            abs(value - claim.threshold) if is_number(value) and claim.constant != "null" else math.inf
            for claim in self.run.claims
            for value in [trial.values[claim.path]]
        ]

    def is_clear(self, trial: Trial) -> bool:
        """Whether Monte Carlo error leaves no doubt about the claim's outcome."""
        clear = [
            margin >= NOISE_WIDTH * trial.errors.get(claim.path, 0)
            for claim, margin in zip(self.run.claims, self.margins(trial), strict=True)
        ]
        return all(clear) or any(
            sure and not holds for sure, holds in zip(clear, trial.outcomes, strict=True)
        )


@contextmanager
def blamed_on(*at: str | int, situation: str = "") -> Iterator[None]:
    """Point the target's complaints about varied keys at the key of ours that varied them."""
    try:
        yield
    except InputError as error:
        raise blame(error, at, situation) from None


def blame(error: InputError, at: tuple[str | int, ...], situation: str) -> InputError:
    return InputError(Problem(f"{situation}{problem}", at) for problem in error.problems)
