"""What a plugin may offer to analyses that study it, such as a sensitivity analysis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from bayesreport.text.messages import Text
from bayesreport.text.numbers import Kind

Overrides = Mapping[str, Any]
"""Paths into the keys of an analysis, each with the value that replaces what stands there."""


class Unavailable(Exception):
    """An ability does not apply to these keys. The message is a sentence that the report prints."""


Subject = Literal["prior", "data", "model"]
"""What a search or a scenario changes. By default it is the prior if a path has `prior` in it."""


@dataclass(frozen=True)
class Search:
    """One number to vary, from `start` to `stop`, in search of the points where a claim changes.

    `name` is its key among the values. `label` names the number for a table or an axis, with no article, as
    in `say("number of failures")`. `overrides` turns a value of it into keys. `stated` is the value that
    the spec itself amounts to, if it has one in the range. With `kind="percent"`, shares are printed as such.

    `sentence(value, upward, holds)` is a whole sentence for page one, such as "Three more failures would
    have overturned this." The verdict changes from `value` on, upward or downward, and `holds` tells
    whether the claim holds as stated. For a `whole` number, `value` is the first one past the change.
    Speak of "this" or "the verdict": the claim may be that of an analysis further down a chain.
    With no `sentence`, one is made from `label`, or from `condition(value, upward)`, which ends "The verdict
    would change if …" and cannot be translated.

    Page one gives only the nearest change, of all searches and scenarios. `distance(value)` is how far a
    value is from the stated analysis, where 1 would surprise nobody: one standard error of a count, or a
    prior four times as strong. By default, 1 is a factor of 4 on a log scale, and otherwise a tenth of the
    range, measured from `stated` or else from `start`.

    An analysis that looks this one up tries the search too, unless `downstream` is false.
    `points` is the most that the first scan may try, where re-runs are costly and the result is smooth.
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
    sentence: Callable[[float, bool, bool], Text] | None = None
    distance: Callable[[float], float] | None = None
    subject: Subject | None = None
    downstream: bool = True
    kind: Kind = "number"
    points: int | None = None


@dataclass(frozen=True)
class Scenario:
    """One other set of assumptions. `label` is its row in a table, as in "A prior worth 10 trials, not 40".

    `sentence(changes)` is a whole sentence for page one, given whether the scenario changes the verdict:
    "Ignoring the earlier trials would overturn this." or "Ignoring the earlier trials would not change the
    verdict." Give it to the one or two that a reader would ask about, and list those first: page one takes
    at most one that changes nothing. `distance`, `subject` and `downstream` are as for a `Search`.
    """

    overrides: Overrides
    label: str | Text
    sentence: Callable[[bool], Text] | None = None
    distance: float = 2
    subject: Subject | None = None
    downstream: bool = True


@dataclass(frozen=True)
class Checks:
    """A plugin's standard sensitivity analysis: the values to follow, scenarios, and searches.

    A scenario's name is its key among the values, so it is never translated. Bare overrides are printed
    under that name. Give searches even where there is no claim: an analysis downstream may have one.

    `held` states as keys what the analysis found for itself, such as a study's size, so that every re-run,
    also one that a spec asks for, is of the same study. It lapses for a re-run that varies one of those keys,
    and wherever a value under one of the paths in `found` is tracked or claimed.
    """

    track: Sequence[str]
    scenarios: Mapping[str, Scenario | Overrides] = field(default_factory=dict)
    searches: Sequence[Search] = ()
    held: Overrides = field(default_factory=dict)
    found: Sequence[str] = ()

    @property
    def described(self) -> dict[str, Scenario]:
        """The scenarios, each as a `Scenario`."""
        return {
            name: each if isinstance(each, Scenario) else Scenario(each, name)
            for name, each in self.scenarios.items()
        }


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
    percent: bool = False
    """Whether the parameter is a share, whose axis is in percent."""


@dataclass(frozen=True)
class Event:
    """What bounds the probability of an event in the parameter when the prior is contaminated.

    All are natural logarithms, of one likelihood with one constant factor: its average under the prior,
    and its greatest values inside and outside the event (-inf over an empty set).
    """

    log_marginal: float
    log_peak_inside: float
    log_peak_outside: float
