"""The values of a result, each computed only if it is wanted, and their Monte Carlo errors."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.maths.marginals import Mixture
from bayesreport_normal_missing_data.plans import AllocationPlan, RecoveryPlan, Scatter, Work, whole
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import Place, Subject

Values = dict[str, Any]


def all_values(work: Work) -> Values:
    study, patterns = work.study, work.study.patterns
    values = estimates(study) | {
        "as_prior": lambda: _as_prior(study),
        "complete_case": lambda: _complete_case(study),
        "rows": patterns.rows if patterns else 0,
        "complete_rows": patterns.complete if patterns else 0,
        "empty_rows": patterns.empty if patterns else 0,
        "patterns": len(patterns.kinds[1]) if patterns else 0,
        "checks": lambda: _checks(study),
    }
    if study.known is None:
        values |= {"mle": lambda: _mle(study), "diagnostics": lambda: _diagnostics(study)}
    if work.recovery:
        values["recovery"] = partial(_recovery, work.recovery)
    if work.allocation:
        values["allocation"] = partial(_allocation, work.allocation)
    return values


def estimates(study: Study) -> Values:
    def value(place: Place) -> Any:
        found = getattr(study.belief(place.subject), place.summary)
        return exponential(found) if place.natural else found

    values = study.subjects.tree(value)
    if not (study.patterns or study.prior):
        return dict.fromkeys(values) | {"contrasts": {}}
    values["posterior"]["covariance"] = lambda: _covariance(study)
    return values


def exponential(logs: Any) -> Any:
    """The limit of an interval with very heavy tails must stay finite."""
    return np.exp(np.minimum(logs, 700)).tolist()


def _as_prior(study: Study) -> Values | None:
    """The normal distribution with the posterior's moments, if they exist and there is one group."""
    if not study.posterior or study.subjects.groups or (study.unknown and study.unknown.tails.min() <= 2):
        return None
    means = [study.belief(subject).mean for subject in study.subjects.means]
    return {"variables": study.names, "mean": means, "covariance": study.covariance_of_means}


def _by_variable(study: Study, value: Callable[[Subject], Any]) -> Values:
    return {subject.name: partial(value, subject) for subject in study.subjects.means}


def _named(study: Study, values: Iterable[Any]) -> Values:
    return dict(zip(study.names, values, strict=True))


def _covariance(study: Study) -> Any:
    if not study.unknown:
        return study.covariance_of_means
    exists = study.unknown.tails > 2
    return np.where(exists[:, None] & exists, study.covariance_of_means, np.array(None))


def _complete_case(study: Study) -> Values | None:
    if not study.complete_case:
        return None

    def summary(key: str) -> Values:
        return _by_variable(study, lambda subject: getattr(study.complete_case_belief(subject), key))

    summaries = {key: partial(summary, key) for key in ("mean", "sd", "median", "eti")}
    return {**summaries, "precision_gain": _by_variable(study, study.precision_gain)}


def _checks(study: Study) -> Values:
    gaps, conflict = study.gaps_test, study.conflict
    return {"little_p": gaps and gaps.p, "conflict_p": conflict and conflict.p}


def _mle(study: Study) -> Values | None:
    if not (study.model and (mle := study.model.mle)):
        return None
    return {"mean": _named(study, study.subjects.overall @ mle.means), "covariance": mle.covariance}


def _diagnostics(study: Study) -> Values | None:
    if not (posterior := study.unknown):
        return None
    sampling, draws, size = posterior.draws.sampling, len(posterior.draws.roots), len(study.names)
    return {
        "method": "data augmentation" if sampling else "exact",
        "draws": draws,
        "chains": sampling and posterior.draws.chains,
        "warm_up": sampling and sampling.warm_up,
        "thinning": sampling and sampling.thinning,
        "em_steps": posterior.model.estimate.steps,
        "rhat": _named(study, sampling.means.rhat.reshape(-1, size).max(0) if sampling else [None] * size),
        "effective_draws": _named(
            study, sampling.means.effective.reshape(-1, size).min(0) if sampling else [draws] * size
        ),
        "monte_carlo_error": _by_variable(study, lambda subject: error_of(study.belief(subject), "mean")),
        "missing_information": lambda: _named(study, study.missing_information),
    }


def _recovery(plan: RecoveryPlan) -> Values:
    answer = plan.answer
    values: Values = {
        "planned": plan.planned,
        "complete": plan.complete,
        "feasible": bool(answer.feasible),
        "a0": lambda: float(answer.a0) if answer.feasible else None,
        "required": lambda: plan.required,
        "extra": lambda: plan.required and plan.required - plan.planned,
        "complete_needed": lambda: answer.complete_needed,
        "share_recoverable": lambda: answer.share_recoverable,
        "canonical_correlation": lambda: plan.design.canonical_correlations[0],
        "extra_each": lambda: {
            name: rows and rows - plan.planned for name, rows in plan.required_each.items()
        },
    }
    if plan.study.known is None:
        values |= {
            "prob_feasible": lambda: plan.uncertain_required.share_below(math.inf),
            "required_median": lambda: whole(plan.uncertain_required.quantile(0.5)),
            "required_eti": lambda: [
                whole(end) for end in plan.uncertain_required.interval(plan.study.keys.level)
            ],
        }
    return values


def _allocation(plan: AllocationPlan) -> Values:
    best, wanted = plan.best, plan.keys.sd
    values: Values = {
        "held": {"complete": plan.held[0], "auxiliary": plan.held[1]},
        "complete": best.complete,
        "auxiliary": best.auxiliary,
        "variance": best.variances.sum(),
        "cost": best.cost,
        "sd": dict(zip(plan.keys.targets, np.sqrt(best.variances), strict=True)),
        "complete_only": lambda: {
            "complete": plan.complete_only.complete,
            "variance": plan.complete_only.variances.sum(),
            "cost": plan.complete_only.cost,
        },
    }
    if plan.study.known is None:
        values["sd_eti"] = lambda: plan.uncertain_sd.interval(plan.study.keys.level)
        if wanted:
            values["prob_reached"] = lambda: plan.uncertain_sd.share_below(wanted)
    return values


def error_of(belief: Belief | None, summary: str) -> float:
    """The Monte Carlo error of a summary: `mean`, `sd`, `median`, `eti.0`, `eti.1` or a probability."""
    if not (belief and isinstance(mixture := belief.marginal, Mixture)):
        return 0.0
    match summary:
        case "mean":
            return mixture.mean_error
        case "sd":
            return mixture.sd_error
        case "prob_positive" | "prob_negative":
            return mixture.prob_error(-belief.shift)
        case "median":
            return mixture.quantile_error(mixture.median)
        case _:
            return mixture.quantile_error(mixture.interval(belief.level)[summary == "eti.1"])


def monte_carlo_error(work: Work, path: str) -> float:
    """0 for a value that does not rest on draws."""
    study, recovery, allocation = work.study, work.recovery, work.allocation
    group, _, rest = path.partition(".")
    summary, _, name = rest.partition(".")
    if group == "posterior" and summary == "covariance" and name.count(".") == 1 and study.unknown:
        return study.unknown.covariance_error(study.subjects.overall, *map(int, name.split(".")))
    if group == "diagnostics" and summary == "rhat" and study.draws and study.draws.sampling:
        return 1 / float(study.draws.sampling.means.effective.min())  # About the size of R-hat − 1.
    if group == "complete_case":
        gain = summary == "precision_gain"
        if place := study.subjects.locate(f"posterior.sd.{name}" if gain else f"posterior.{rest}"):
            alone = study.complete_case_belief(place.subject)
            return _gain_error(study, place.subject) if gain else error_of(alone, place.summary)
    elif (place := study.subjects.locate(path)) and study.unknown:
        belief = study.belief(place.subject)
        error = error_of(belief, place.summary)
        if place.natural:
            error *= exponential(
                belief.median if place.summary == "median" else belief.eti[place.summary == "eti.1"]
            )
        return error
    elif group == "recovery" and recovery:
        if rest == "prob_feasible":
            return recovery.uncertain_required.share_error(math.inf)
        if summary in ("required_median", "required_eti"):
            return _quantile_error(recovery.uncertain_required, study.keys.level, name)
    elif group == "allocation" and allocation:
        if rest == "prob_reached":
            return allocation.uncertain_sd.share_error(allocation.keys.sd or 0)
        if summary == "sd_eti":
            return _quantile_error(allocation.uncertain_sd, study.keys.level, name)
    return 0.0


def _gain_error(study: Study, subject: Subject) -> float:
    if not study.has_partial_rows or (gain := study.precision_gain(subject)) is None:
        return 0.0
    beliefs = study.belief(subject), study.complete_case_belief(subject)
    return (
        2 * (1 + gain) * math.hypot(*(error_of(belief, "sd") / belief.scale for belief in beliefs if belief))
    )


def _quantile_error(scatter: Scatter, level: float, end: str) -> float:
    return scatter.quantile_error({"0": (1 - level) / 2, "1": (1 + level) / 2}.get(end, 0.5))
