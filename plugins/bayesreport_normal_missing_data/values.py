"""The values of a result, each computed only if it is wanted, and their Monte Carlo errors."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np

from .maths.marginals import Mixture
from .plans import AllocationPlan, RecoveryPlan, Scatter, whole
from .study import Belief, Estimand, Study

Values = dict[str, Any]

_SUMMARIES = ("mean", "sd", "median", "eti")


def all_values(study: Study, recovery: RecoveryPlan | None, allocation: AllocationPlan | None) -> Values:
    patterns = study.patterns
    values = estimates(study) | {
        "complete_case": lambda: _complete_case(study),
        "rows": patterns.rows if patterns else 0,
        "complete_rows": patterns.complete if patterns else 0,
        "empty_rows": patterns.empty if patterns else 0,
        "patterns": len(patterns.counts) if patterns else 0,
        "checks": lambda: _checks(study),
    }
    if study.known is None:
        values |= {"mle": lambda: _mle(study), "diagnostics": lambda: _diagnostics(study)}
    if recovery:
        values["recovery"] = lambda: _recovery(recovery)
    if allocation:
        values["allocation"] = lambda: _allocation(allocation)
    return values


def estimates(study: Study) -> Values:
    def contrast(name: str) -> Values:
        belief = study.belief(study.contrast(name))
        return {key: partial(getattr, belief, key) for key in (*_SUMMARIES, "prob_positive")}

    def posterior() -> Values | None:
        if not study.posterior:
            return None
        return _summaries(study, study.belief) | {"covariance": lambda: _covariance(study)}

    return {
        "posterior": posterior,
        "as_prior": lambda: _as_prior(study),
        "contrasts": {name: partial(contrast, name) for name in study.keys.contrasts},
    }


def _as_prior(study: Study) -> Values | None:
    """The normal distribution with the posterior's mean and covariance, if those exist."""
    if not study.posterior or (study.draws and study.draws.tails.min() <= 2):
        return None
    means = [study.belief(study.variable(name)).mean for name in study.names]
    return {"variables": study.names, "mean": means, "covariance": study.posterior.covariance}


def _by_variable(study: Study, value: Callable[[Estimand], Any]) -> Values:
    return {name: partial(lambda own: value(study.variable(own)), name) for name in study.names}


def _named(study: Study, values: Iterable[Any]) -> Values:
    return dict(zip(study.names, values, strict=True))


def _summaries(study: Study, belief: Callable[[Estimand], Belief | None]) -> Values:
    def summary(key: str) -> Values:
        return _by_variable(study, lambda variable: getattr(belief(variable), key))

    return {key: partial(summary, key) for key in _SUMMARIES}


def _covariance(study: Study) -> Any:
    assert study.posterior
    if not study.draws:
        return study.posterior.covariance
    exists = study.draws.tails > 2
    return np.where(exists[:, None] & exists, study.draws.covariance, np.array(None))


def _complete_case(study: Study) -> Values | None:
    if not study.complete_case:
        return None
    gains = {"precision_gain": _by_variable(study, study.precision_gain)}
    return _summaries(study, study.complete_case_belief) | gains


def _checks(study: Study) -> Values:
    gaps, conflict = study.gaps_test, study.conflict
    return {"little_p": gaps and gaps.p, "conflict_p": conflict and conflict.p}


def _mle(study: Study) -> Values | None:
    if not (mle := study.model and study.model.mle):
        return None
    return {"mean": _named(study, mle.mean), "covariance": mle.covariance}


def _diagnostics(study: Study) -> Values | None:
    if not (study.model and study.draws):
        return None
    sampling, draws = study.draws.sampling, len(study.draws.centres)
    return {
        "method": "data augmentation" if sampling else "exact",
        "draws": draws,
        "chains": sampling and sampling.chains,
        "warm_up": sampling and sampling.warm_up,
        "thinning": sampling and sampling.thinning,
        "em_steps": study.model.estimate.steps,
        "rhat": _named(study, sampling.means.rhat if sampling else [None] * len(study.names)),
        "effective_draws": _named(
            study, sampling.means.effective if sampling else [draws] * len(study.names)
        ),
        "monte_carlo_error": _by_variable(study, lambda variable: error_of(study.belief(variable), "mean")),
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
    """The Monte Carlo error of a summary: `mean`, `sd`, `median`, `eti.0`, `eti.1` or `prob_positive`."""
    if not (belief and isinstance(mixture := belief.marginal, Mixture)):
        return 0.0
    match summary:
        case "mean":
            return mixture.mean_error
        case "sd":
            return mixture.sd_error
        case "prob_positive":
            return mixture.prob_error(-belief.shift)
        case "median":
            return mixture.quantile_error(mixture.median)
        case _:
            return mixture.quantile_error(mixture.interval(belief.level)[summary == "eti.1"])


def monte_carlo_error(
    study: Study, recovery: RecoveryPlan | None, allocation: AllocationPlan | None, path: str
) -> float:
    """0 for a value that does not rest on draws."""
    group, _, rest = path.partition(".")
    summary, _, name = rest.partition(".")
    if group in ("posterior", "contrasts", "complete_case") and study.draws:
        if found := study.locate(path):
            return _estimate_error(study, group, *found)
        if group == "posterior" and summary == "covariance" and name.count(".") == 1:
            return study.draws.covariance_error(*map(int, name.split(".")))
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


def _estimate_error(study: Study, group: str, estimand: Estimand, summary: str) -> float:
    if group != "complete_case":
        return error_of(study.belief(estimand), summary)
    if summary != "precision_gain":
        return error_of(study.complete_case_belief(estimand), summary)
    if not study.has_partial_rows or (gain := study.precision_gain(estimand)) is None:
        return 0.0
    beliefs = study.belief(estimand), study.complete_case_belief(estimand)
    return (
        2 * (1 + gain) * math.hypot(*(error_of(belief, "sd") / belief.scale for belief in beliefs if belief))
    )


def _quantile_error(scatter: Scatter, level: float, end: str) -> float:
    return scatter.quantile_error({"0": (1 - level) / 2, "1": (1 + level) / 2}.get(end, 0.5))
