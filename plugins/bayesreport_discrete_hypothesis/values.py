"""The values that an analysis returns, and what each is called."""

import math
import sys
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any

from bayesreport import Quantity, message
from bayesreport_discrete_hypothesis.maths.belief import probabilities, probability_of
from bayesreport_discrete_hypothesis.study import Outcome, Study

QUANTITIES = {
    "prior.*": Quantity("prior probability of “{0}”", "probability"),
    "posterior.*": Quantity("probability of “{0}”", "probability"),
    "as_prior.*": Quantity("probability of “{0}”", "probability"),
    "log10_posterior.*": Quantity("base-10 logarithm of the probability of “{0}”"),
    "exact.*": Quantity("exact probability of “{0}”", "text"),
    "steps.*.posterior.*": Quantity("probability of “{1}” after step {0}, counting from 0", "probability"),
    "steps.*.exact.*": Quantity("exact probability of “{1}” after step {0}, counting from 0", "text"),
    "most_probable": Quantity("most probable hypothesis", "text"),
    "log10_bayes_factor.*": Quantity("base-10 logarithm of the Bayes factor for “{0}”"),
    "groups.*": Quantity("probability of “{0}”", "probability"),
    "decision.action": Quantity("best action", "text"),
    "decision.expected_loss.*": Quantity("expected loss of “{0}”"),
    "decision.evpi": Quantity("value of perfect information"),
    "next.predictive.*": Quantity("probability that the next observation is “{0}”", "probability"),
    "next.posterior.*.*": Quantity("probability of “{1}” if the next observation is “{0}”", "probability"),
    "next.action.*": Quantity("best action if the next observation is “{0}”", "text"),
    "next.evsi": Quantity("value of one more observation"),
}

KEY_LABELS = {
    "prior.*": message("prior probability of “{0}”"),
    "prior_odds.*": message("prior weight of “{0}”"),
    "evidence.*.likelihood.*": message("likelihood under “{1}”"),
    "evidence.*.binomial.successes": message("number of successes"),
    "evidence.*.binomial.trials": message("number of trials"),
    "evidence.*.binomial.rate.*": message("rate of success under “{1}”"),
    "evidence.*.categorical.counts.*": message("count of “{1}”"),
    "evidence.*.poisson.count": message("number of events"),
    "evidence.*.poisson.exposure": message("exposure"),
    "evidence.*.poisson.rate.*": message("rate of events under “{1}”"),
    "evidence.*.normal.mean.*": message("mean under “{1}”"),
    "evidence.*.normal.sd.*": message("standard deviation under “{1}”"),
    "evidence.*.normal.sd": message("standard deviation of a measurement"),
    "evidence.*.times": message("number of times that the evidence was seen"),
    "loss.*.*": message("loss of “{0}” under “{1}”"),
}


def belief_values(study: Study) -> dict[str, Any]:
    """The values that follow from the prior and the whole likelihood."""
    belief, keys = study.belief, study.keys
    values: dict[str, Any] = {
        "prior": lambda: _named(study, study.prior),
        "posterior": lambda: _named(study, study.posterior),
        "as_prior": lambda: _named(study, _as_prior(study)),
        "log10_posterior": lambda: _named(study, (belief.log_posterior / math.log(10)).tolist()),
        "most_probable": lambda: study.names[belief.leaders[0]] if len(belief.leaders) == 1 else None,
        "log10_bayes_factor": lambda: _named(study, study.log10_bayes_factors),
    }
    if keys.groups:
        values["groups"] = {name: partial(_group, study, members) for name, members in keys.groups.items()}
    if keys.loss:
        values["decision"] = {
            "action": lambda: study.actions[study.decision.best[0]],
            "expected_loss": lambda: dict(
                zip(study.actions, study.decision.expected_loss.tolist(), strict=True)
            ),
            "evpi": lambda: study.decision.value_of_perfect_information(),
        }
    if keys.next:
        values["next"] = {
            "predictive": lambda: {outcome.name: outcome.probability for outcome in study.outcomes},
            "posterior": lambda: {outcome.name: _after(study, outcome) for outcome in study.outcomes},
            "action": lambda: {outcome.name: action_after(study, outcome) for outcome in study.outcomes},
            "evsi": lambda: study.value_of_next,
        }
    return values


def path_values(study: Study) -> dict[str, Any]:
    """The values that follow the evidence step by step."""

    def exact(index: int) -> dict[str, Any]:
        return _named(study, map(_written, study.exact_path[index]))

    def step(index: int) -> dict[str, Any]:
        return {"posterior": lambda: _named(study, study.path[index]), "exact": lambda: exact(index)}

    return {"exact": lambda: exact(-1), "steps": lambda: [step(n + 1) for n in range(len(study.scores))]}


def action_after(study: Study, outcome: Outcome) -> str | None:
    if outcome.log_posterior is None or not study.keys.loss:
        return None
    return study.action_under(outcome.log_posterior)


def _named(study: Study, values: Iterable[Any]) -> dict[str, Any]:
    return dict(zip(study.names, values, strict=True))


def _as_prior(study: Study) -> Iterable[float]:
    """A probability that has underflowed to 0 would rule its hypothesis out for good."""
    pairs = zip(study.posterior, study.belief.log_posterior, strict=True)
    return (max(p, sys.float_info.min) if log > -math.inf else 0 for p, log in pairs)


def _written(fraction: Fraction | None) -> str | None:
    return None if fraction is None else str(fraction)


def _group(study: Study, members: list[str]) -> float:
    return probability_of(study.members(members), study.belief.log_posterior)


def _after(study: Study, outcome: Outcome) -> dict[str, Any] | None:
    return None if outcome.log_posterior is None else _named(study, probabilities(outcome.log_posterior))
