"""The numbers that a sensitivity analysis varies in search of a tipping point."""

from collections.abc import Iterator

import numpy as np

from bayesreport import Overrides, Search, Text, Value, say
from bayesreport_normal_missing_data import limits
from bayesreport_normal_missing_data.maths.design import Design
from bayesreport_normal_missing_data.maths.linear import Floats, Mask, correlation, sds
from bayesreport_normal_missing_data.plans import RecoveryPlan
from bayesreport_normal_missing_data.report.wording import Wording, measured, of_change
from bayesreport_normal_missing_data.study import Study

_SHIFTS = 6
_REFIT_NUMBERS = 20_000_000
"""Patterns times variables cubed, above which a search of the correlation would take minutes."""


def normal_prior(mean: Floats, covariance: Floats) -> Overrides:
    means = np.where(np.abs(mean) < 1 / limits.MAGNITUDE, 0, mean).tolist()
    return {"prior": {"mean": means, "covariance": covariance.tolist()}}


def shifts(study: Study) -> Iterator[Search]:
    """A subject that sets groups apart is moved by a shift in one of them alone."""
    if not (patterns := study.patterns):
        return
    keys, subjects, groups = study.keys, study.claimed or [study.main], study.subjects.groups
    fixed = {*keys.adjust, *keys.predictors, keys.regression and keys.regression.outcome}
    concerned = np.any([subject.estimand.weights for subject in subjects], axis=0)
    apart = {int(g) for subject in subjects if subject.group for g in np.flatnonzero(subject.estimand.groups)}
    searches = [
        _shift(study, index, groups[group] if group is not None else None)
        for index in patterns.seen.argsort(kind="stable").tolist()
        if concerned[index] and keys.names[index] not in fixed
        for group in list[int | None](sorted(apart)) or [None]
        if patterns.share_missing[slice(None) if group is None else group, index].any()
    ]
    yield from searches[:_SHIFTS]


def _shift(study: Study, index: int, group: str | None) -> Search:
    words, keys, groups, name = Wording(study), study.keys, study.subjects.groups, study.names[index]
    by_group, sd = study.gap_shifts[:, index].tolist(), float(sds(study.covariance)[index])
    stated = by_group[groups.index(group) if group else 0]
    reach = float(f"{max(3 * sd, 2 * abs(stated)):.2g}")
    where = words.within(name, group)

    def overrides(value: float) -> Overrides:
        own = {**dict(zip(groups, by_group, strict=False)), group: value} if group else value
        return {"shift": {**keys.shift, name: own}}

    def sentence(value: float, upward: bool, holds: bool) -> Text:
        unit = None if name in keys.logged else of_change(keys.units.get(name))
        return Text(
            "The verdict would change if the missing values of {name} were on average {size} "
            "higher than predicted."
            if value > 0
            else "The verdict would change if the missing values of {name} were on average {size} "
            "lower than predicted.",
            name=where,
            size=measured(Value(abs(value), digits=2), unit),
        )

    return Search(
        name=f"shift.{name}.{group}" if group else f"shift.{name}",
        label=say("shift of the missing values of {name}", name=where),
        overrides=overrides,
        start=-reach,
        stop=reach,
        stated=stated,
        sentence=sentence,
        distance=lambda value: 2 * abs(value - stated) / sd,
        subject="data",
    )


class Link:
    """The correlations between some variables and all the others, scaled together.

    The covariance stays positive definite while their greatest canonical correlation stays below 1.
    """

    def __init__(self, study: Study, inside: Mask) -> None:
        self.names = [name for name, within in zip(study.names, inside, strict=True) if within]
        self._covariance, self._across = study.covariance, inside[:, None] != inside
        design = Design(study.covariance, None, np.flatnonzero(inside).tolist())
        self.strength = float(design.canonical_correlations[-1])

    @classmethod
    def of(cls, study: Study, parts: set[str]) -> "Link | None":
        keys, inside = study.keys, study.main.estimand.weights != 0
        if plan := ("recovery" in parts and keys.recovery) or ("allocation" in parts and keys.allocation):
            inside = np.isin(study.names, plan.targets)
        elif inside.sum() > 1:
            inside = np.arange(len(inside)) == np.flatnonzero(inside)[-1]
        link = cls(study, inside)
        return link if link.strength > 1e-6 else None

    @property
    def most(self) -> float:
        return max(0.99 / self.strength, 1.0)

    def times(self, factor: float) -> Overrides:
        return {"covariance": (self._covariance * np.where(self._across, factor, 1)).tolist()}


def links(study: Study, parts: set[str]) -> Iterator[Search]:
    work = len(study.patterns.counts) * len(study.names) ** 3 if study.patterns else 0
    if study.known is None or work > _REFIT_NUMBERS or not (link := Link.of(study, parts)):
        return
    is_pair = len(study.names) == 2
    names = Wording(study).names(study.names if is_pair else link.names)
    stated = float(correlation(study.known)[0, 1]) if is_pair else 1.0

    def sentence(value: float, upward: bool, holds: bool) -> Text:
        shown = Value(value, uncertainty=min(0.02, abs(1 - abs(value))))
        if is_pair:
            return Text(
                "A correlation above {value} between {names} would change the verdict."
                if upward
                else "A correlation below {value} between {names} would change the verdict.",
                names=names,
                value=shown,
            )
        return Text(
            "The verdict would change if the correlations of {names} with the rest were over "
            "{value} times those stated."
            if upward
            else "The verdict would change if the correlations of {names} with the rest were under "
            "{value} times those stated.",
            names=names,
            value=shown,
        )

    start, stop = sorted([0.0, stated * link.most])
    yield Search(
        name="correlation",
        label=say(
            "correlation between {names}"
            if is_pair
            else "factor on the correlations of {names} with the rest",
            names=names,
        ),
        overrides=lambda value: link.times(value / stated),
        start=start,
        stop=stop,
        stated=stated,
        sentence=sentence,
    )


def prior_weight(study: Study) -> Iterator[Search]:
    # With an unknown covariance, each point would need chains of its own.
    if not (prior := study.prior) or study.known is None:
        return

    def sentence(value: float, upward: bool, holds: bool) -> Text:
        return Text(
            "A prior with more than {value} times its stated weight would change the verdict."
            if upward
            else "A prior with less than {value} times its stated weight would change the verdict.",
            value=Value(value, digits=2),
        )

    yield Search(
        name="prior_weight",
        label=say("factor on the weight of the prior"),
        overrides=lambda value: normal_prior(prior.mean, prior.covariance / value),
        start=0.01,
        stop=100,
        scale="log",
        stated=1,
        sentence=sentence,
    )


def losses(plan: RecoveryPlan | None) -> Iterator[Search]:
    if not plan:
        return

    words = Wording(plan.study)

    def sentence(value: float, upward: bool, holds: bool) -> Text:
        return Text(
            "Measuring a further {rows} in full would change the verdict."
            if upward
            else "Losing a further {rows} would change the verdict.",
            rows=words.rows(round(abs(value - plan.complete))),
        )

    yield Search(
        name="complete_rows",
        label=say("number of complete rows kept"),
        overrides=lambda value: {"recovery.planned": plan.planned, "recovery.complete": int(value)},
        start=0,
        stop=plan.planned,
        whole=True,
        stated=plan.complete,
        sentence=sentence,
    )
