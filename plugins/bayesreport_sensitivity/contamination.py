"""Bounds on a posterior probability over every prior (1 − ε)π + εq, whatever q is.

With w = (1 − ε) times the marginal likelihood, the worst q is a point where the likelihood peaks:
outside the event for the lower bound, and inside it for the upper.
"""

import math
from dataclasses import dataclass

from bayesreport import Event, Unavailable, say
from bayesreport_sensitivity.trials import Target, is_number


@dataclass(frozen=True)
class Contamination:
    share: float
    bounds: dict[str, list[float]]
    reason: str | None = None


def contaminate(target: Target, share: float) -> Contamination:
    try:
        events = {
            path: target.run.event(path) for path in target.paths if is_number(target.base.values[path])
        }
    except Unavailable as reason:
        return Contamination(share, {}, str(reason))
    found = {path: bounds(target.base.values[path], event, share) for path, event in events.items() if event}
    none = say("Bounds under a partly wrong prior need the chance of an event, and no tracked value is one.")
    return Contamination(share, found, None if found else none)


def bounds(probability: float, event: Event, share: float) -> list[float]:
    log_odds = math.log(share) - math.log1p(-share) - event.log_marginal
    kept, taken = (_logistic(sign * (log_odds + event.log_peak_inside)) for sign in (-1, 1))
    low = probability * _logistic(-(log_odds + event.log_peak_outside))
    return [low, min(probability * kept + taken, 1.0)]


def _logistic(x: float) -> float:
    return 1 / (1 + math.exp(-x)) if x >= 0 else math.exp(x) / (1 + math.exp(x))
