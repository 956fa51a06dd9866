"""What an analysis estimates, where each stands among its values, and what a claim says of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from bayesreport import Claim, InputError, look_up
from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.maths.estimands import Estimand
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.sample import Sample

Kind = Literal["mean", "contrast", "group", "adjusted", "difference", "intercept", "slope"]
ROOTS = ("posterior", "contrasts", "geometric_mean", "groups", "regression")
"""The values that hold estimates."""

_SUMMARIES = ("mean", "sd", "median", "eti")


@dataclass(frozen=True, eq=False)
class Subject:
    """`name` is that of a variable or contrast. If it is `logged`, its exponential is in the user's units."""

    kind: Kind
    name: str
    estimand: Estimand
    group: str = ""
    logged: bool = False


@dataclass(frozen=True)
class Place:
    """One value: a `summary` of a subject, such as `sd` or `eti.0`, or if `natural` its exponential."""

    subject: Subject
    summary: str
    natural: bool = False


@dataclass(frozen=True)
class Aim:
    """A claim that a subject is `above` a `threshold`, or below it. With `level` 0 it is about the estimate,
    and otherwise about an interval of that level."""

    claim: Claim
    place: Place
    threshold: float
    above: bool
    level: float


class Subjects:
    def __init__(self, keys: Keys, sample: Sample | None) -> None:
        self._keys, self._sample = keys, sample
        self.groups = sample.groups if sample else ()
        rows = sample.patterns.group_rows if sample else np.ones(1)
        self.overall: Floats = rows / rows.sum()
        """Each group's weight in the overall means."""
        self.baseline = ""
        if sample and keys.compare:
            self.baseline = self.groups[sample.group(keys.compare.baseline, ("compare", "baseline"))]
            if len(self.groups) < 2:
                raise InputError(f"needs a second group; the data hold only {self.baseline!r}", ("compare",))
        self.compared = [name for name in self.groups if self.baseline and name != self.baseline]
        self.outcomes = [name for name in keys.names if name not in keys.adjust]

    def _variable(self, kind: Kind, name: str, groups: Floats, group: str = "") -> Subject:
        weights = np.zeros(len(self._keys.names))
        weights[self._keys.names.index(name)] = 1
        return Subject(kind, name, Estimand(groups, weights), group, name in self._keys.logged)

    def _given(self, subject: Subject, names: tuple[str, ...], at: Floats) -> Subject:
        estimand = replace(subject.estimand, given=self._keys.positions(names), at=tuple(at.tolist()))
        return replace(subject, estimand=estimand)

    def _only(self, group: str) -> Floats:
        return np.eye(1, len(self.overall), self.groups.index(group) if group else 0).ravel()

    @cached_property
    def means(self) -> list[Subject]:
        return [self._variable("mean", name, self.overall) for name in self._keys.names]

    def mean(self, name: str) -> Subject:
        return self.means[self._keys.names.index(name)]

    def contrast(self, name: str) -> Subject:
        entries = {variable: weight for variable, weight in self._keys.contrasts[name].items() if weight}
        weights = np.array([entries.get(variable, 0.0) for variable in self._keys.names])
        is_ratio = set(entries) <= set(self._keys.logged) and abs(weights.sum()) < 1e-9
        return Subject("contrast", name, Estimand(self.overall, weights), logged=is_ratio)

    def of_group(self, group: str, name: str) -> Subject:
        return self._variable("group", name, self._only(group), group)

    def adjusted(self, group: str, name: str) -> Subject:
        """A group's mean with the variables of `adjust` at their averages over all rows."""
        if not (self._sample and (adjust := self._keys.adjust)):
            return self.of_group(group, name)
        patterns = self._sample.patterns
        averages = (patterns.origin * patterns.group_seen).sum(axis=0) / np.maximum(patterns.seen, 1)
        subject = self._variable("adjusted", name, self._only(group), group)
        return self._given(subject, adjust, averages[list(self._keys.positions(adjust))])

    def difference(self, group: str, name: str) -> Subject:
        subject = self._variable("difference", name, self._only(group) - self._only(self.baseline), group)
        return self._given(subject, self._keys.adjust, np.zeros(len(self._keys.adjust)))

    def intercept(self, group: str = "") -> Subject:
        """By default, that of the baseline or else of the first group."""
        assert self._keys.regression
        group, predictors = group or self.baseline or next(iter(self.groups), ""), self._keys.predictors
        subject = self._variable("intercept", self._keys.regression.outcome, self._only(group), group)
        return self._given(replace(subject, logged=False), predictors, np.zeros(len(predictors)))

    def slope(self, name: str) -> Subject:
        estimand, predictors = (
            replace(self.intercept().estimand, groups=0 * self.overall),
            self._keys.predictors,
        )
        return self._given(Subject("slope", name, estimand), predictors, 1.0 * (np.array(predictors) == name))

    def asked(self, two_valued: list[int]) -> list[Subject]:
        """What the keys ask for, the chief thing first."""
        keys = self._keys
        fit_names = [name for name in self.outcomes if keys.names.index(name) not in two_valued]
        # An outcome is usually listed after what predicts it, and a last visit after the others.
        names = (fit_names or self.outcomes)[::-1]
        asked = [
            *(self.difference(group, name) for name in names for group in self.compared),
            *map(self.slope, keys.predictors),
            *map(self.contrast, keys.contrasts),
        ]
        if plan := keys.recovery or keys.allocation:
            first = plan.targets[0]
        else:
            seen = self._sample.patterns.seen if self._sample else np.zeros(len(keys.names))
            first = min(names, key=lambda name: seen[keys.names.index(name)])
        names = [first, *(name for name in names[::-1] if name != first)]
        by_group = [self.of_group(group, name) for name in names for group in self.groups]
        return asked or by_group or [self.mean(name) for name in names]

    def tree(self, value: Callable[[Place], Any]) -> dict[str, Any]:
        """The estimates as they stand among the values. Nothing is computed until it is wanted."""
        keys = self._keys

        def natural(subject: Subject) -> dict[str, Any]:
            return {key: partial(value, Place(subject, key, True)) for key in ("median", "eti")}

        def whole(make: Callable[..., Subject], *names: str) -> dict[str, Any]:
            subject, summaries = make(*names), (*_SUMMARIES, "prob_positive", "prob_negative")
            own = {key: partial(value, Place(subject, key)) for key in summaries}
            return {
                **own,
                **({"ratio": natural(subject)} if subject.logged and subject.kind == "contrast" else {}),
            }

        def by_summary(subjects: list[Subject]) -> dict[str, Any]:
            def each(key: str) -> dict[str, Any]:
                return {subject.name: partial(value, Place(subject, key)) for subject in subjects}

            return {key: partial(each, key) for key in _SUMMARIES}

        def group(name: str) -> dict[str, Any]:
            own = by_summary([self.of_group(name, variable) for variable in keys.names])
            if keys.logged:
                own["geometric_mean"] = {each: natural(self.of_group(name, each)) for each in keys.logged}
            if keys.adjust:
                own["adjusted"] = {each: partial(whole, self.adjusted, name, each) for each in self.outcomes}
            if name in self.compared:
                own["difference"] = {
                    each: partial(whole, self.difference, name, each) for each in self.outcomes
                }
                if logged := [each for each in self.outcomes if each in keys.logged]:
                    own["ratio"] = {each: natural(self.difference(name, each)) for each in logged}
            if keys.regression:
                own["intercept"] = partial(whole, self.intercept, name)
            return own

        tree: dict[str, Any] = {
            "posterior": by_summary(self.means),
            "contrasts": {name: partial(whole, self.contrast, name) for name in keys.contrasts},
        }
        if keys.logged:
            tree["geometric_mean"] = {name: natural(self.mean(name)) for name in keys.logged}
        if self.groups:
            tree["groups"] = {name: partial(group, name) for name in self.groups}
        if keys.regression:
            slopes = {name: partial(whole, self.slope, name) for name in keys.predictors}
            tree["regression"] = {"intercept": partial(whole, self.intercept), "coefficients": slopes}
        return tree

    @cached_property
    def _places(self) -> dict[str, Any]:
        def own(place: Place) -> Place | list[Place]:
            return [replace(place, summary=f"eti.{end}") for end in "01"] if place.summary == "eti" else place

        return self.tree(own)

    def locate(self, path: str) -> Place | None:
        """What the single value at `path` summarises, if it is an estimate."""
        try:
            found = look_up(self._places, path) if path.partition(".")[0] in ROOTS else None
        except InputError:
            return None
        return found if isinstance(found, Place) else None

    def aim(self, claim: Claim) -> Aim | None:
        if claim.operator in ("==", "!=") or not (place := self.locate(claim.path)):
            return None
        more, threshold = claim.operator.startswith(">"), claim.threshold
        if place.summary.startswith("prob_"):
            level = 2 * (threshold if more else 1 - threshold) - 1
            return (
                Aim(claim, place, 0, more == (place.summary == "prob_positive"), level)
                if 0 <= level < 1
                else None
            )
        if place.summary not in ("mean", "median", "eti.0" if more else "eti.1") or (
            place.natural and threshold <= 0
        ):
            return None
        level = self._keys.level if place.summary.startswith("eti") else 0
        return Aim(claim, place, math.log(threshold) if place.natural else threshold, more, level)
