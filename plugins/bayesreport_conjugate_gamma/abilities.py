"""What a sensitivity analysis may ask of a rate of events."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from scipy.special import gammaln, xlogy

from bayesreport import (
    Checks,
    Context,
    Curve,
    Densities,
    Event,
    Result,
    Scenario,
    Search,
    Text,
    Unavailable,
    say,
)
from bayesreport.kit import standard
from bayesreport.kit.gamma import Gamma
from bayesreport_conjugate_gamma.keys import GammaKeys
from bayesreport_conjugate_gamma.study import JEFFREYS, Arm, Study
from bayesreport_conjugate_gamma.words import Wording


def standard_checks(keys: GammaKeys, context: Context) -> Checks:
    words = Wording(study := Study.of(keys, context), context)
    track = [
        "ratio.median" if keys.control else "posterior.mean" if study.arm.totals[0] else "posterior.eti.1"
    ]
    if not context.claims:
        track += ["test.prob_above"] * bool(keys.test) + ["ratio.prob_below_margin"] * bool(keys.margin)
    arms = list(zip(study.arms, ("", "control."), words.names if study.control else [None], strict=False))
    # Plain counts in place of a table have no groups to make a claim about.
    is_overall = not any(claim.path.startswith("groups.") for claim in context.claims)
    searches = [_events(words, *each) for each in arms if each[0].totals[1] and is_overall]
    return Checks(track, dict(_scenarios(words)), [*searches, _sceptic(words)])


def _scenarios(words: Wording) -> Iterator[tuple[str, Scenario]]:
    arms = dict(zip(("prior", "control.prior"), words.study.arms, strict=False))
    if informed := [key for key, arm in arms.items() if arm.prior != JEFFREYS and arm.totals[1]]:
        sentence = partial(standard.ignoring_prior, None)
        yield "jeffreys", Scenario(dict.fromkeys(informed, "jeffreys"), say("Jeffreys's prior"), sentence)
    else:
        flat = {key: {"shape": 1, "rate": 0} for key, arm in arms.items() if arm.totals[1]}
        yield from [("flat", Scenario(flat, say("Flat prior"), distance=1))] if flat else []
    for name, factor, label in (
        ("weaker", 0.25, say("Prior a quarter as strong")),
        ("stronger", 4, say("Prior four times as strong")),
    ):
        scaled = {
            key: _keys(*(factor * each for each in arm.prior)) for key, arm in arms.items() if arm.prior.rate
        }
        yield from [(name, Scenario(scaled, label, distance=1))] if scaled else []


def _keys(shape: float, rate: float) -> dict[str, float]:
    return {"shape": min(max(shape, 1e-6), 1e13), "rate": min(max(rate, 1e-30), 1e30)}


def _events(words: Wording, arm: Arm, prefix: str, name: str | None) -> Search:
    events, exposure = arm.totals
    label = say("number of {events}", events=words.event.many)
    return Search(
        f"{prefix}events",
        say("{rate} for {name}", rate=label, name=name) if name else label,
        lambda value: {f"{prefix}data": {"events": value, "exposure": exposure}},
        0,
        min(4 * max(each.totals[0] for each in words.study.arms) + 50, 1e12),
        whole=True,
        stated=events,
        sentence=lambda value, upward, holds: standard.other_count(name, words.event, value - events),
        distance=lambda value: abs(value - events) / math.sqrt(events + 1),
        subject="data",
    )


def _sceptic(words: Wording) -> Search:
    """A prior of growing weight, centred on the rate that the analysis compares with."""
    keys, arm, control = words.study.keys, words.study.arm, words.study.control
    side = next(filter(None, map(words.side, words.context.claims)), None)
    ratio = keys.margin or 1
    if side and side.subject in ("ratio", "efficacy"):
        ratio, side = side.value if side.subject == "ratio" else 1 - side.value, None
    centre = float(f"{control.posterior.mean * ratio if control and ratio > 0 else arm.posterior.mean:.2g}")
    centre = side.value if side and side.value > 0 else words.threshold or centre

    def sentence(value: float, upward: bool, holds: bool) -> Text:
        size, typed = float(f"{value:.2g}"), words.scale.typed(centre)
        return standard.sceptical_prior(upward, words.own_rate, typed, size, words.event.form(size))

    return Search(
        "prior_weight",
        say(
            "worth of a prior at {centre}, in {trials}",
            trials=words.event.many,
            centre=words.scale.typed(centre),
        ),
        lambda shape: {"prior": _keys(shape, shape / centre)},
        0.1,
        min(100 * max(arm.posterior.shape, centre * arm.posterior.rate, 10), 1e13),
        "log",
        sentence=sentence,
        distance=lambda shape: 2 + abs(math.log(shape / max(arm.prior.shape, 1), 4)),
    )


def densities(keys: GammaKeys, context: Context) -> Densities:
    words = Wording(Study.of(keys, context), context)
    arm = words.study.arm
    beliefs = arm.posterior, arm.prior, Gamma(1, 0).updated(*arm.totals)
    posterior, prior, likelihood = (
        Curve(*belief.curve(words.scale.factor)) if belief.rate else None for belief in beliefs
    )
    assert posterior
    return Densities(words.axis, posterior, prior, likelihood)


def _raised(prior_power: float, likelihood_power: float, arm: Arm) -> Arm:
    prior = Gamma(prior_power * (arm.prior.shape - 1) + 1, prior_power * arm.prior.rate)
    if prior.shape <= 0:
        raise Unavailable(say("The prior's shape is so near 0 that a higher power leaves no distribution."))
    return replace(arm.scaled(likelihood_power), prior=prior)


def power_scaling(keys: GammaKeys, context: Context, prior_power: float, likelihood_power: float) -> Result:
    study = Study.of(keys, context)
    if prior_power != 1 and all(arm.prior == (1, 0) for arm in study.arms):
        raise Unavailable(say("A flat prior is the same at every power, so this is no sign of robustness."))
    if likelihood_power != 1 and not any(arm.totals[1] for arm in study.arms):
        raise Unavailable(say("There are no data, so there is no likelihood to scale."))
    return Result(study.changed(partial(_raised, prior_power, likelihood_power)).values)


def contamination(keys: GammaKeys, context: Context, path: str) -> Event | None:
    arm = Study.of(keys, context).arm
    if not keys.test or path not in ("test.prob_above", "test.prob_below"):
        return None
    if not arm.prior.rate:
        raise Unavailable(say("A prior whose rate is 0 is improper, so it cannot be mixed with another."))
    (events, exposure), value = arm.totals, keys.test.value
    best = events / exposure if exposure else value
    peaks = [float(xlogy(events, rate) - rate * exposure) for rate in (max(best, value), min(best, value))]
    before, after = (
        gammaln(each.shape) - xlogy(each.shape, each.rate) for each in (arm.prior, arm.posterior)
    )
    return Event(float(after - before), *(peaks if path.endswith("above") else peaks[::-1]))
