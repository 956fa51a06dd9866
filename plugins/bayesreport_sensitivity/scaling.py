"""Power scaling: how fast each value moves when the prior, or the likelihood, is raised to a power."""

import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from bayesreport import InputError, Run, Unavailable
from bayesreport_sensitivity import standard
from bayesreport_sensitivity.trials import NOISE_WIDTH, Target, is_number

_STEP = 2e-4
_MOST_BESIDE = 3
NOTABLE = 0.25
"""A slope is notable from this many posterior sd for each unit of ln γ, and so is this share of precision."""

Reading = Literal["conflict", "prior leads", "prior counts", "data lead", "neither"]


@dataclass(frozen=True)
class Slopes:
    """d(value)/d(ln γ) at γ = 1, by path. `reason` says why there are none."""

    by_path: dict[str, float | None]
    reason: str | None = None


@dataclass(frozen=True)
class Scaling:
    prior: Slopes
    likelihood: Slopes
    prior_shares: dict[str, float | None]
    """For each path, the share of the posterior's precision that the prior gives."""
    readings: dict[str, Reading | None]


def scale(target: Target) -> Scaling:
    run, up, down = target.run, math.exp(_STEP), math.exp(-_STEP)
    judged = [*target.track, *_estimates_beside(target)]
    sds = {path: sd for path in judged if (sd := run.quantity(path).sd)}
    paths = [*judged, *sds.values()]
    prior, likelihood = _slopes(run, paths, (up, 1), (down, 1)), _slopes(run, paths, (1, up), (1, down))
    shares = {path: _share(prior, likelihood, sds[path]) if path in sds else None for path in judged}
    readings = {
        path: _reading(prior.by_path[path], likelihood.by_path[path], _yardstick(target, path), shares[path])
        for path in judged
    }
    return Scaling(prior, likelihood, shares, readings)


def _estimates_beside(target: Target) -> list[str]:
    """Other values with an sd. The prior may rule a control arm, or all but a chance that is near 1."""
    run = target.run
    found = {run.quantity(path).sd: path for path in target.track}
    for path in (*standard.checks(run).track, *run.analysis.quantities):
        with suppress(InputError):
            if (sd := run.quantity(path).sd) and "prior" not in path and is_number(run.value(path)):
                found.setdefault(sd, path)
    return [path for path in found.values() if path not in target.track][:_MOST_BESIDE]


def _slopes(run: Run, paths: Iterable[str], up: tuple[float, float], down: tuple[float, float]) -> Slopes:
    try:
        above, below = run.power_scaled(*up), run.power_scaled(*down)
        return Slopes({path: _slope(above, below, path) for path in paths})
    except Unavailable as reason:
        return Slopes(dict.fromkeys(paths), str(reason))


def _slope(above: Run, below: Run, path: str) -> float | None:
    with suppress(InputError):  # A plugin need not scale every value.
        high, low = above.value(path), below.value(path)
        if is_number(high) and is_number(low) and math.isfinite(high - low):
            return (high - low) / (2 * _STEP)
    return None


def _share(prior: Slopes, likelihood: Slopes, sd: str) -> float | None:
    """For a normal prior and likelihood, the slopes of the sd stand exactly as their precisions do."""
    by_prior, by_data = prior.by_path[sd], likelihood.by_path[sd]
    if by_prior is None or by_data is None or not (by_prior or by_data):
        return None
    return abs(by_prior) / (abs(by_prior) + abs(by_data))


def _yardstick(target: Target, path: str) -> float | None:
    shown = target.run.shown(path)
    spread = shown.uncertainty
    if shown.kind in ("probability", "chance") and is_number(shown.raw):
        spread = math.sqrt(max(shown.raw * (1 - shown.raw), 0))  # That of the event's indicator.
    if not spread or not math.isfinite(spread):
        return None
    return max(NOTABLE * spread, NOISE_WIDTH * target.base.errors.get(path, 0))


def _reading(
    prior: float | None, likelihood: float | None, yardstick: float | None, share: float | None
) -> Reading | None:
    if prior is None or likelihood is None or yardstick is None:
        return None
    by_prior, by_data = abs(prior) > yardstick, abs(likelihood) > yardstick
    if by_prior and by_data:
        return "conflict"
    if share is None:
        return "prior leads" if by_prior else "data lead" if by_data else "neither"
    return "prior leads" if share > 0.5 else "prior counts" if by_prior or share > NOTABLE else "data lead"
