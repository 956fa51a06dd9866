"""The standard sensitivity analysis of a rate: what to follow, and other priors for each arm."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from scipy import special

from bayesreport import Checks, Context, Scenario, say
from bayesreport.kit.standard import ignoring_prior
from bayesreport.kit.wording import percent
from bayesreport_conjugate_beta.design.sensitivity import suited, tracked
from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.prior_keys import LARGEST_PARAMETER, SMALLEST_PARAMETER
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.searches import FACTOR, FAR, centre_of, instead, is_spike, rounded, searches
from bayesreport_conjugate_beta.study import Study

_OPPOSING_TRIALS = 10


def standard_checks(keys: BetaKeys, context: Context) -> Checks:
    facts = Facts(study := Study.of(keys, context), {})
    checks = Checks(_tracked(facts), dict(_scenarios(facts)), list(searches(facts)))
    return suited(study.design, checks) if study.design else checks


def _tracked(facts: Facts) -> list[str]:
    study, keys, design = facts.study, facts.keys, facts.study.design
    if design and not design.has_data:
        return tracked(design)
    chance = "prob_above_margin" if keys.margin else "prob_positive"
    if league := study.league:
        group = f"groups.{league.names[facts.rivals[0]]}"
        paths = (
            [f"{group}.prob_best", f"{group}.expected_loss"]
            if league.keys.best
            else [f"{group}.difference.mean"]
        )
        return paths + [f"{group}.difference.{chance}"] * (league.baseline is not None)
    wanted = {
        "difference.mean" if study.strata else "posterior.mean": True,
        f"difference.{chance}": keys.control,
        "test.prob_below" if keys.test and keys.test.alternative == "less" else "test.prob_above": keys.test,
        "rope.probability": keys.rope,
        **dict.fromkeys(tracked(design) if design else [], True),
        "predictive.prob_at_least": keys.predict and keys.predict.at_least is not None,
    }
    return [path for path, applies in wanted.items() if applies][:3]


def _reweighed(prior: Mixture, factor: float) -> dict[str, Any]:
    """The keys of a prior with the same means, worth `factor` times as many trials."""

    def shapes(a: float, b: float) -> dict[str, float]:
        allowed = min(
            max(factor, 1.01 * SMALLEST_PARAMETER / min(a, b)), 0.99 * LARGEST_PARAMETER / max(a, b)
        )
        return {"alpha": allowed * a, "beta": allowed * b}

    if prior.is_one_beta:
        return shapes(*prior.components[0][1:])
    # A uniform component is a safeguard, and stays as it is.
    parts = [
        (weight, shapes(a, b) if (a, b) != (1, 1) else {"alpha": a, "beta": b})
        for weight, a, b in prior.parts
    ]
    return {"mixture": [{"weight": float(weight), **part} for weight, part in parts]}


def _scenarios(facts: Facts) -> Iterator[tuple[str, Scenario]]:
    """The arm whose prior weighs more comes first, since page one takes the first with a sentence."""
    study, words = facts.study, facts.words
    arms = list(zip(study.arms, ("", "control."), (words.name, words.control), strict=False))
    for arm, prefix, name in sorted(arms, key=lambda each: -each[0].prior.ess() / each[0].posterior.ess()):
        # A pair's prior has the strength of the weaker arm's, so changing one alone would show nothing.
        is_joint = study.pairs is not None
        if prefix and (is_joint or arm.prior.is_vague):
            if not (is_joint or arm.prior.is_uniform):
                yield "Uniform prior for the control", _ignored(facts, prefix, name, False)
            continue
        shown, suffix = name if study.control and not is_joint else None, " for the control" if prefix else ""
        if not all(each.prior.is_uniform for each in (study.arms if is_joint else [arm])):
            yield f"Uniform prior{suffix}", _ignored(facts, prefix, shown, not arm.prior.is_vague)
        for key, factor in (("Weaker", 1 / FACTOR), ("Stronger", FACTOR)):
            overrides = instead(_reweighed(arm.prior, factor), prefix)
            if is_joint:
                overrides |= instead(_reweighed(study.arms[1].prior, factor), "control.")
            yield f"{key} prior{suffix}", _rescaled(overrides, factor > 1, shown, arm.prior.is_vague)
    yield "Opposing prior", _opposing(facts)


def _rescaled(overrides: dict[str, Any], is_stronger: bool, name: str | None, is_vague: bool) -> Scenario:
    label = say("Prior four times as strong" if is_stronger else "Prior a quarter as strong")
    # A vague prior states no belief, so more or less of it is far from what anyone holds.
    return _described(overrides, label, name, 10 if is_vague else 1)


def _described(overrides: dict[str, Any], label: str, name: str | None, distance: float) -> Scenario:
    return Scenario(
        overrides, say("{label}, for {name}", label=label, name=name) if name else label, None, distance
    )


def _ignored(facts: Facts, prefix: str, name: str | None, is_asked_about: bool) -> Scenario:
    overrides = instead("uniform", prefix) | (
        instead("uniform", "control.") if facts.study.pairs is not None else {}
    )

    scenario = _described(overrides, say("Uniform prior"), name, 1)
    return replace(scenario, sentence=partial(ignoring_prior, name)) if is_asked_about else scenario


def _opposing(facts: Facts) -> Scenario:
    """It leans as far to one side of the centre as the result does to the other, by odds of 2 or more."""
    study, arm, centre = facts.study, facts.arm, centre_of(facts.study)
    lean = special.logit(rounded(arm.posterior.mean())) - special.logit(centre)
    upward = study.design.upper if study.design and not arm.data.trials else lean >= 0
    mean = rounded(special.expit(special.logit(centre) + min(max(abs(lean), 0.7), 3) * (-1 if upward else 1)))
    strength = float(f"{max(_OPPOSING_TRIALS, min(arm.prior.ess(), LARGEST_PARAMETER)):.3g}")
    label = say("Prior at {mean}, worth {size}", mean=percent(round(mean, 15)), size=facts.worth(strength))
    overrides = instead({"mean": mean, "strength": strength})
    distance = FAR + 1 if is_spike(mean, strength) else 3
    return _described(overrides, label, facts.words.name if study.control else None, distance)
