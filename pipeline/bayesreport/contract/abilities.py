"""What a plugin may offer to analyses that study it, such as a sensitivity analysis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from bayesreport.text.messages import Text

Overrides = Mapping[str, Any]
"""Paths into the keys of an analysis, each with the value that replaces what stands there."""


class Unavailable(Exception):
    """An ability does not apply to these keys. The message is a sentence that the report prints."""


@dataclass(frozen=True)
class Search:
    """One number to vary, from `start` to `stop`, in search of the points where a claim changes.

    `label` names the number, as in "the weight of the prior, in trials". `overrides` turns a value of it
    into keys. `stated` is the value that the spec itself amounts to, if it has one in the range.
    `condition(value, upward)` ends "The claim would fail if …" for the stretch from `value` upward or
    downward; for a `whole` number, `value` is the first one past the change.
    """

    name: str
    label: str
    overrides: Callable[[float], Overrides]
    start: float
    stop: float
    scale: Literal["linear", "log"] = "linear"
    whole: bool = False
    stated: float | None = None
    condition: Callable[[float, bool], Text] | None = None


@dataclass(frozen=True)
class Checks:
    """A plugin's standard sensitivity analysis: the values to follow, named scenarios, and searches."""

    track: Sequence[str]
    scenarios: Mapping[str, Overrides] = field(default_factory=dict)
    searches: Sequence[Search] = ()


@dataclass(frozen=True)
class Curve:
    """A density at enough points to draw it where its mass is. If `x` holds names, `y` is probabilities."""

    x: Any
    y: Any


@dataclass(frozen=True)
class Densities:
    """Belief about the main parameter, which `label` names. The likelihood is scaled to a total of 1."""

    label: str
    posterior: Curve
    prior: Curve | None = None
    likelihood: Curve | None = None


@dataclass(frozen=True)
class Event:
    """What bounds the probability of an event in the parameter when the prior is contaminated.

    All are natural logarithms, of one likelihood with one constant factor: its average under the prior,
    and its greatest values inside and outside the event (-inf over an empty set).
    """

    log_marginal: float
    log_peak_inside: float
    log_peak_outside: float
