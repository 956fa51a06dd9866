"""What a sensitivity analysis may ask of pooled groups."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bayesreport import (
    Checks,
    Context,
    Curve,
    Densities,
    Overrides,
    Result,
    Scenario,
    Search,
    Text,
    Value,
    say,
)
from bayesreport.kit.wording import quoted
from bayesreport_hierarchical_pooling.checks import residuals
from bayesreport_hierarchical_pooling.figures import axis_label
from bayesreport_hierarchical_pooling.keys import LARGEST, RATE_PRIOR_LIMITS, SMALLEST, PoolingKeys
from bayesreport_hierarchical_pooling.maths.slices import Prior
from bayesreport_hierarchical_pooling.study import Study
from bayesreport_hierarchical_pooling.values import values_of
from bayesreport_hierarchical_pooling.words import Wording

_EACH_UP_TO, _MOST_INFLUENTIAL = 100, 20
_HALF_NORMAL_MEDIAN = 0.6745


def standard_checks(keys: PoolingKeys, context: Context) -> Checks:
    words = Wording(Study.of(keys, context))
    track = ["typical.median", "new_group.eti.0", "new_group.eti.1"]
    if words.study.kind.bend and not words.study.kind.observed.any():
        track = ["typical.eti.1", "new_group.eti.1"]
    return Checks(
        track[:1] if context.claims else track,
        dict([*_leaving_out(words), *_other_priors(words)]),
        [_spread(words)],
    )


def _allowed(study: Study, size: float, key: str) -> float:
    low, high = (1e-6, RATE_PRIOR_LIMITS[key]) if study.kind.bend else (SMALLEST, LARGEST)
    return min(max(size, low), high)


def _prior(study: Study, sd: float, scale: float) -> Overrides:
    centre = {"mean": study.prior.mean, "sd": _allowed(study, sd, "sd")}
    return {"prior": {"centre": centre, "spread": {"half_normal": _allowed(study, scale, "half_normal")}}}


def _other_priors(words: Wording) -> Iterator[tuple[str, Scenario]]:
    study, (_, sd, scale) = words.study, words.study.prior
    for name, overrides, label in (
        ("less_spread", _prior(study, sd, scale / 2), say("Half the prior spread")),
        ("more_spread", _prior(study, sd, scale * 2), say("Twice the prior spread")),
        ("wider_centre", _prior(study, sd * 2, scale), say("A prior for the centre twice as wide")),
    ):
        yield name, Scenario(overrides, label, distance=1)


def _leaving_out(words: Wording) -> Iterator[tuple[str, Scenario]]:
    """From the most influential group down. A group that a claim is about stays in."""
    study = words.study
    used = np.flatnonzero(study.groups.used)
    influence = np.abs(residuals(study)) / np.sqrt(
        study.rough[1] + study.posterior.spread_quantiles(0.5) ** 2
    )
    order = used[np.argsort(-influence, kind="stable")][
        : len(used) if len(used) <= _EACH_UP_TO else _MOST_INFLUENTIAL
    ]
    for name in (study.groups.names[at] for at in order if len(used) > 2):
        if not any(claim.path.startswith(f"groups.{name}.") for claim in study.context.claims):
            overrides = {"leave_out": [*sorted(study.groups.left_out), name]}
            label = say("Without {name}", name=quoted(name))
            yield f"without {name}", Scenario(overrides, label, partial(_without, name), 1, "data")


def _without(name: str, changes: bool) -> Text:
    return Text(
        "Leaving out {name} would change the verdict."
        if changes
        else "Leaving out {name} would not change the verdict.",
        name=quoted(name),
    )


def _spread(words: Wording) -> Search:
    study, (_, sd, stated) = words.study, words.study.prior

    def sentence(scale: float, upward: bool, holds: bool) -> Text:
        """The scale as the distance from the typical group that the prior expects."""
        spread = _HALF_NORMAL_MEDIAN * scale
        amount: object = Value(spread, digits=2)
        if words.is_share:
            low, high = study.kind.natural(study.posterior.centre.moments()[0] + np.array([-spread, spread]))
            amount = say("{points} percentage points", points=Value(50 * (high - low), digits=2))
        elif words.is_count:
            amount = say("a factor of {factor}", factor=Value(np.exp(spread), "number", np.expm1(spread)))
        return Text(
            "The verdict would change if the {groups} were believed to differ by more than {amount}."
            if upward
            else "The verdict would change if the {groups} were believed to differ by less than {amount}.",
            groups=words.group.many,
            amount=amount,
        )

    return Search(
        "spread",
        say("prior scale of the spread between {groups}", groups=words.group.many),
        partial(_prior, study, sd),
        _allowed(study, stated / 32, "half_normal"),
        _allowed(study, stated * 8, "half_normal"),
        scale="log",
        stated=stated,
        sentence=sentence,
        distance=lambda scale: abs(float(np.log2(scale / stated))),
        points=17,
    )


def densities(keys: PoolingKeys, context: Context) -> Densities:
    """Of a new group, which is what another analysis borrows."""
    words = Wording(study := Study.of(keys, context))
    eta = np.unique(study.new_group.quantiles(1 / (1 + np.exp(np.linspace(-6.5, 6.5, 200)))))
    x = study.kind.natural(eta) * words.scale.factor
    stretch = x * (1 - x) if words.is_share else x if words.is_count else 1.0
    curve = Curve(x, study.new_group.pdf(eta[:, None])[:, 0] / np.maximum(stretch, 1e-300))
    return Densities(
        say("{rate}, for a new {group}", rate=axis_label(words), group=words.group.one),
        curve,
        percent=words.is_share,
    )


def power_scaling(keys: PoolingKeys, context: Context, prior_power: float, likelihood_power: float) -> Result:
    """The prior is that of the centre and the spread; the groups' own distribution is part of the model."""
    study = Study.of(keys, context)
    mean, sd, scale = study.prior
    groups = replace(study.groups, data=study.kind.raised(likelihood_power))
    prior = Prior(mean, sd / prior_power**0.5, scale / prior_power**0.5)
    return Result(values_of(replace(study, groups=groups, prior=prior)))
