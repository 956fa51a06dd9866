"""Whether a claim rests on too little: the prior, a chosen group, an uncertain plan, or too few draws."""

import math
from dataclasses import replace

import numpy as np

from bayesreport import Check, Claim, InputError, Repair, Text, look_up
from bayesreport.kit import common_checks
from bayesreport.kit.sides import Side
from bayesreport.kit.wording import percent
from bayesreport_normal_missing_data import limits
from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.checks.examination import PLANS, holds
from bayesreport_normal_missing_data.maths.assumptions import pooled
from bayesreport_normal_missing_data.maths.marginals import Student
from bayesreport_normal_missing_data.plans import Work
from bayesreport_normal_missing_data.report.page_one import findings
from bayesreport_normal_missing_data.report.wording import Wording, share_of_draws
from bayesreport_normal_missing_data.subjects import Subject
from bayesreport_normal_missing_data.values import all_values, estimates, monte_carlo_error

_MANY_GROUPS = 5
_CHANCE_FIT = 0.05
_PLANS_DRAWN = 300
_NOISE_WIDTH = 2
_MORE_DRAWS, _MORE_NUMBERS, _MORE_STEPS, _MORE_WORK = (4, 16, 64), 16_000_000, 64_000, 200_000_000


def data_support(work: Work) -> Check | None:
    study, words = work.study, Wording(work.study)
    held = {aim.claim.path: aim for aim in study.aims if study.prior and holds(aim.claim, estimates(study))}

    def observed(path: str) -> float | None:
        subject = held[path].place.subject
        return alone.mean + study.belief(subject).shift if (alone := study.data_alone(subject)) else None

    sides = {path: Side(path, aim.above, aim.threshold, (1 + aim.level) / 2) for path, aim in held.items()}
    check = common_checks.data_support(sides, observed)
    if not check or check.passed or (value := observed(path := check.bears_on[0])) is None:
        return check
    subject = held[path].place.subject
    slots = {"label": words.label(subject), "value": words.amount(subject, value)}
    return replace(check, detail=Text("By themselves the data put the {label} at {value}.", **slots))


def many_groups(work: Work) -> Check | None:
    study, subjects = work.study, work.study.subjects
    rivals = subjects.compared or subjects.groups
    aims = [
        aim
        for aim in study.aims
        if aim.place.subject.group in rivals and aim.place.subject.kind != "intercept"
    ]
    aims = [aim for aim in aims if len(rivals) >= _MANY_GROUPS and holds(aim.claim, estimates(study))]
    if not aims:
        return None

    def drawn_together(subject: Subject, belief: Belief) -> Belief:
        if subject.group not in rivals or subject.kind == "intercept":
            return belief
        make = subjects.of_group if subject.kind == "group" else subjects.adjusted
        beliefs = [study.belief(make(group, subject.name)) for group in rivals]
        centres, errors = np.array([[each.median, each.scale] for each in beliefs]).T
        own = rivals.index(subject.group)
        centre, sd = (each[own] for each in pooled(centres, errors))
        scale = math.sqrt(max(belief.scale**2 - errors[own] ** 2, 0) + sd**2)
        return replace(belief, marginal=Student(belief.marginal.median + centre - centres[own], scale, 1e6))

    other, name = study.changed(allowance=drawn_together), Text("Allowing for the number of groups")
    doubted = [aim.claim.path for aim in aims if not holds(aim.claim, estimates(other))]
    if not doubted:
        return Check(
            "many_groups", True, Text("The claim also holds when the groups are drawn towards one another.")
        )
    sentence = Text("Among {count:count} groups, one can stand out this much by chance.", count=len(rivals))
    repair = Repair(name, estimates(other), lambda: findings(Work(other), name))
    return Check(
        "many_groups", False, sentence, doubted, [repair], cure=Text("Test that group again on new data.")
    )


def single_peak(work: Work) -> Check | None:
    study = work.study
    if not study.model or study.model.nested:
        return None
    if not study.model.estimate.saddle:
        return Check(
            "single_peak", True, Text("The estimate of the correlations is a peak of the likelihood.")
        )
    keys = study.keys
    matters = study.context.claims or keys.recovery or keys.allocation or keys.regression
    return Check(
        "single_peak",
        False,
        Text("Quite different correlations fit these data equally well."),
        (*PLANS, "regression") if matters else (),
        cure=Text("More rows with every measurement would tell them apart."),
        evidence=Text("EM stopped at a saddle; the estimate given is one of the peaks beside it."),
    )


def _is_small_pilot(work: Work) -> bool:
    """Fitting q slopes to r rows explains about q/r of the residual variance by chance."""
    model, plan = work.study.model, work.recovery or work.allocation
    return bool(
        plan and model and len(plan.auxiliaries) > _CHANCE_FIT * model.patterns.seen[plan.targets].min()
    )


def _chance(work: Work, claim: Claim) -> float | None:
    """That of a claim on a plan, over the draws of the covariance. None for any other claim."""
    part, name, *_ = (*claim.path.split("."), "")
    if part == "recovery" and work.recovery and name in ("feasible", "a0", "required", "extra"):
        rows, counts = np.unique(work.recovery.uncertain_required.values, return_counts=True)
        spent = work.recovery.planned * (name == "extra")
        drawn = [
            each < math.inf if name == "feasible" else each - spent if each < math.inf else None
            for each in rows.tolist()
        ]
        return float(counts @ [claim.holds(each) for each in drawn] / counts.sum())
    if (part == "recovery" and name in ("extra_each", "share_recoverable", "complete_needed")) or (
        part == "allocation" and name in ("sd", "variance", "cost") and _is_small_pilot(work)
    ):
        return float(np.mean([holds(claim, all_values(other)) for other in work.under_draws(_PLANS_DRAWN)]))
    return None


def recovery_chance(work: Work) -> Check | None:
    """A claim that holds at the estimated covariance must also hold in enough of its draws."""
    study = work.study
    if not (work.recovery or work.allocation) or study.known is not None:
        return None
    held = [claim for claim in study.context.claims if holds(claim, all_values(work))]
    chances = {claim.path: chance for claim in held if (chance := _chance(work, claim)) is not None}
    if not chances:
        return None
    doubted = [path for path, chance in chances.items() if chance < study.keys.level]
    detail = Text(
        "The chance that the claim holds for the true correlations is {chance}; it should "
        "be at least {level}.",
        chance=share_of_draws(min(chances.values()), min(study.keys.draws, _PLANS_DRAWN), study.keys.level),
        level=percent(study.keys.level),
    )
    if not doubted:
        return Check("recovery_chance", True, detail)
    sentence = Text("The correlations are too uncertain to plan on.")
    return Check(
        "recovery_chance",
        False,
        sentence,
        doubted,
        detail=detail,
        cure=Text("A larger pilot would settle it."),
    )


def pilot_size(work: Work) -> Check | None:
    if not _is_small_pilot(work):
        return None
    sentence = Text("The plan may be optimistic: so small a sample tends to overstate the correlations.")
    return Check("pilot_size", False, sentence, ())


def _is_close(work: Work, claim: Claim) -> bool:
    value = look_up(all_values(work), claim.path)
    if isinstance(value, bool) or not isinstance(value, int | float) or claim.constant == "null":
        return False
    return abs(value - claim.threshold) < _NOISE_WIDTH * monte_carlo_error(work, claim.path)


def simulation_error(work: Work) -> Check | None:
    """Draw more while that is cheap. Where it does not help, the core's own check speaks."""
    study, keys = work.study, work.study.keys
    if study.known is not None or not (
        close := [claim for claim in study.context.claims if _is_close(work, claim)]
    ):
        return None
    most = min(limits.DRAWS, _MORE_NUMBERS // len(keys.names) ** 2)
    if study.model and study.draws and (chains := study.draws.sampling):
        most = min(most, min(_MORE_STEPS, _MORE_WORK // (study.model.work + 1)) // chains.thinning)
    for draws in (keys.draws * factor for factor in _MORE_DRAWS if keys.draws * factor <= most):
        other = Work(study.changed(draws=draws))
        try:
            if any(_is_close(other, claim) for claim in close):
                continue
        except InputError:
            return None
        turned = [
            claim.path for claim in close if holds(claim, all_values(work)) != holds(claim, all_values(other))
        ]
        if not turned:
            sentence = Text(
                "The result is close to the rule, and {draws:count} draws give the same verdict.", draws=draws
            )
            return Check("simulation_error", True, sentence)
        return Check(
            "simulation_error",
            False,
            Text("The result is so close to the rule that simulation error decides it."),
            turned,
            [Repair(Text("With {draws:count} draws", draws=draws), all_values(other))],
            cure=Text("Asking for that many draws settles it."),
        )
    return None


CHECKS = data_support, many_groups, single_peak, recovery_chance, pilot_size, simulation_error
