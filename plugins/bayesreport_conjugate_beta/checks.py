"""The standard sensitivity analysis of a rate: other priors, and searches for what would change a claim."""

from collections.abc import Iterator
from typing import Any

from scipy import special

from bayesreport import Checks, Context, Overrides, Search, Text, Value
from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.prior_keys import LARGEST_PARAMETER, SMALLEST_PARAMETER
from bayesreport_conjugate_beta.report.facts import stated
from bayesreport_conjugate_beta.study import Arm, Study

_FACTOR = 4
"""The weaker and stronger priors are worth this many times fewer or more trials."""
_OPPOSING_TRIALS = 10


def standard_checks(keys: BetaKeys, context: Context) -> Checks:
    study = Study.of(keys, context)
    checks = Checks(_tracked(study), dict(_scenarios(study)), list(_searches(study, context)))
    return study.design.sensitivity(checks) if study.design else checks


def _tracked(study: Study) -> list[str]:
    keys, design = study.keys, study.design
    if design and not design.has_data:
        return design.tracked()
    wanted = {
        "posterior.mean": True,
        "difference.prob_positive": keys.control,
        "test.prob_below" if keys.test and keys.test.alternative == "less" else "test.prob_above": keys.test,
        "rope.probability": keys.rope,
        **dict.fromkeys(design.tracked() if design else [], True),
        "predictive.prob_at_least": keys.predict and keys.predict.at_least is not None,
    }
    return [path for path, applies in wanted.items() if applies][:3]


def _rounded(rate: float) -> float:
    """A rate to three digits of its distance from the nearer end."""
    near = float(f"{max(min(rate, 1 - rate), 1e-12):.3g}")
    return near if rate <= 0.5 else 1 - near


def _centre(study: Study) -> float:
    """The rate that a sceptic expects: the one that the analysis compares with, or else the prior mean."""
    keys = study.keys
    if keys.test and 0 < keys.test.value < 1:
        return keys.test.value
    if study.design and study.design.threshold:
        return study.design.threshold
    return _rounded((study.control.posterior if study.control else study.arm.prior).mean())


def _instead(prior: Any, prefix: str = "") -> Overrides:
    """This prior in place of the whole stated one."""
    return {f"{prefix}prior": prior, f"{prefix}history": None, f"{prefix}robust": None}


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


def _scenarios(study: Study) -> Iterator[tuple[str, Overrides]]:
    arm, design, centre = study.arm, study.design, _centre(study)
    yield "Weaker prior", _instead(_reweighed(arm.prior, 1 / _FACTOR))
    yield "Stronger prior", _instead(_reweighed(arm.prior, _FACTOR))
    # It leans as far to one side of the centre as the result does to the other, and at least by odds of 2.
    lean = special.logit(_rounded(arm.posterior.mean())) - special.logit(centre)
    upward = design.upper if design and not arm.data.trials else lean >= 0
    opposite = special.expit(special.logit(centre) + min(max(abs(lean), 0.7), 3) * (-1 if upward else 1))
    strength = float(f"{max(_OPPOSING_TRIALS, min(arm.prior.ess(), LARGEST_PARAMETER)):.3g}")
    yield "Opposing prior", _instead({"mean": _rounded(opposite), "strength": strength})
    if not arm.prior.is_uniform:
        yield "Uniform prior", _instead("uniform")
    if study.control and not study.control.prior.is_uniform:
        yield "Uniform prior for the control", _instead("uniform", "control.")


def _searches(study: Study, context: Context) -> Iterator[Search]:
    arm, control = study.arm, study.control
    # Plain counts in place of a table or sequence have no groups and no path to make a claim about.
    if arm.data.trials and not any(claim.path.startswith(("groups.", "path.")) for claim in context.claims):
        yield _outcomes(arm, is_control=False)
    if control and control.data.trials:
        yield _outcomes(control, is_control=True)
    yield _strength(study)
    for prefix, each in (("", arm), ("control.", control)):
        if each and each.keys.history:
            yield _borrowing(each.keys.history.weight, prefix)


def _strength(study: Study) -> Search:
    prior, centre = study.arm.prior, _centre(study)
    largest = 100 * max(10, study.arm.data.trials, float(f"{prior.ess():.1g}"))
    is_stated = prior.is_one_beta and abs(prior.mean() - centre) < 1e-9 * centre and prior.ess() >= 0.1

    def condition(strength: float, upward: bool) -> Text:
        return Text(
            "the prior were centred on {centre} and worth more than {strength} trials"
            if upward
            else "the prior were centred on {centre} and worth fewer than {strength} trials",
            centre=stated(centre),
            strength=_apart(strength, prior.ess()),
        )

    return Search(
        "prior_strength",
        f"the number of trials behind a prior centred on {stated(centre)}",
        lambda strength: _instead({"mean": centre, "strength": strength}),
        0.1,
        min(largest, 0.99 * LARGEST_PARAMETER),
        "log",
        stated=prior.ess() if is_stated else None,
        condition=condition,
    )


def _apart(number: float, other: float) -> Value:
    """A number to two digits, or to as many as tell it from the stated one."""
    gap = abs(number - other)
    return Value(number, "number", min(number, 5 * gap) if gap > 1e-6 * number else number)


def _borrowing(weight: float, prefix: str) -> Search:
    templates = {
        ("", True): "each earlier trial counted for more than {weight}% of a new one",
        ("", False): "each earlier trial counted for less than {weight}% of a new one",
        ("control.", True): "each earlier control trial counted for more than {weight}% of a new one",
        ("control.", False): "each earlier control trial counted for less than {weight}% of a new one",
    }
    return Search(
        "control_borrowing" if prefix else "borrowing",
        "the weight of an earlier control trial" if prefix else "the weight of an earlier trial",
        lambda value: {f"{prefix}history.weight": value},
        0,
        1,
        stated=weight,
        condition=lambda value, upward: Text(
            templates[prefix, upward], weight=_apart(100 * value, 100 * weight)
        ),
    )


_CHANGES = {
    ("only", False): "{whose} only success had been a failure",
    ("one", False): "one of {whose} {total:count} successes had been a failure",
    ("all", False): "every one of {whose} {total:count} successes had been a failure",
    ("some", False): "{changed:count} of {whose} {total:count} successes had been failures",
    ("only", True): "{whose} only failure had been a success",
    ("one", True): "one of {whose} {total:count} failures had been a success",
    ("all", True): "every one of {whose} {total:count} failures had been a success",
    ("some", True): "{changed:count} of {whose} {total:count} failures had been successes",
}


def _outcomes(arm: Arm, is_control: bool) -> Search:
    data = arm.data

    def overrides(successes: float) -> Overrides:
        return {"control.data" if is_control else "data": {"successes": successes, "trials": data.trials}}

    def condition(successes: float, upward: bool) -> Text:
        changed, total = round(abs(successes - data.successes)), data.failures if upward else data.successes
        form = "only" if total == 1 else "one" if changed == 1 else "all" if changed == total else "some"
        whose = "the control's" if is_control else "the"
        return Text(_CHANGES[form, upward], whose=whose, changed=changed, total=total)

    return Search(
        "control_successes" if is_control else "successes",
        "the control's number of successes" if is_control else "the number of successes",
        overrides,
        0,
        data.trials,
        whole=True,
        stated=data.successes,
        condition=condition,
    )
