"""What the values and keys are called in a report."""

from typing import Any

from bayesreport import Quantity, message
from bayesreport.kit.wording import percent, quoted
from bayesreport_conjugate_beta.design import labels as design
from bayesreport_conjugate_beta.study import Study
from bayesreport_conjugate_beta.words import points


def terms(study: Study) -> dict[str, Any]:
    """What fills the slots of the labels."""
    keys, words = study.keys, study.words
    found = words.terms
    league = study.league
    has_baseline = league and league.baseline is not None
    found["baseline"] = (
        quoted(league.names[league.baseline or 0]) if league and has_baseline else words.control
    )
    if keys.test:
        found["value"] = percent(keys.test.value)
    if keys.rope:
        found["rope_low"], found["rope_high"] = map(percent, keys.rope)
    if keys.predict:
        found["future"] = str(words.trial.counted(keys.predict.trials))
        found["at_least"] = str(words.success.counted(keys.predict.at_least or 0))
    if keys.margin is not None:
        found["margin"] = points(keys.margin)
    return {**found, **study.design.phrases.terms} if study.design else found


_SD, _PRIOR_SD, _CONTROL_SD = "posterior.sd", "prior.sd", "control.posterior.sd"
_GROUP_SD, _GAP_SD, _GROUP_GAP_SD = "groups.{0}.posterior.sd", "difference.sd", "groups.{0}.difference.sd"

_ONE_RATE = {
    "posterior.mean": Quantity("estimated {own_rate}", "percent", _SD),
    "posterior.sd": Quantity("standard deviation of the {own_rate}", "percent", _SD),
    "posterior.median": Quantity("median of the {own_rate}", "percent", _SD),
    "posterior.mode": Quantity("most probable {own_rate}", "percent", _SD),
    "posterior.eti.0": Quantity("lower bound for the {own_rate}", "percent", _SD),
    "posterior.eti.1": Quantity("upper bound for the {own_rate}", "percent", _SD),
    "posterior.eti": Quantity("interval for the {own_rate}", "percent", _SD),
    "posterior.hdi.*.0": Quantity("lower end of the shortest interval for the {own_rate}", "percent", _SD),
    "posterior.hdi.*.1": Quantity("upper end of the shortest interval for the {own_rate}", "percent", _SD),
    "posterior.hdi": Quantity("shortest interval for the {own_rate}", "percent", _SD),
    "posterior.components.*.weight": Quantity("weight of a component of the posterior", "percent"),
    "posterior.ess": Quantity("worth of prior and data together, in {trials}"),
    "prior.mean": Quantity("{own_rate} expected beforehand", "percent", _PRIOR_SD),
    "prior.sd": Quantity("standard deviation of the prior", "percent", _PRIOR_SD),
    "prior.eti": Quantity("interval of the prior", "percent", _PRIOR_SD),
    "prior.ess": Quantity("worth of the prior, in {trials}"),
    "prior.ess_elir": Quantity("worth of the prior by local information, in {trials}"),
    "prior_weight": Quantity("share of the prior in the estimate", "percent"),
    "estimate": Quantity("estimated {own_rate}", "percent", _SD),
    "data.successes": Quantity("number of {successes}", "count"),
    "data.failures": Quantity("number of {failures}", "count"),
    "data.trials": Quantity("number of {trials}", "count"),
    "mle": Quantity("observed {own_rate}", "percent", _SD),
    "confidence_interval.0": Quantity("lower confidence limit", "percent", _SD),
    "confidence_interval.1": Quantity("upper confidence limit", "percent", _SD),
    "confidence_interval": Quantity("confidence interval", "percent", _SD),
    "conflict_p": Quantity("prior chance of data as surprising as these", "chance"),
    "prior_predictive.mean": Quantity("number of {successes} expected beforehand"),
    "prior_predictive.eti": Quantity("range of {successes} expected beforehand", "count"),
    "test.prob_above": Quantity("chance that the {own_rate} is above {value}", "chance"),
    "test.prob_below": Quantity("chance that the {own_rate} is below {value}", "chance"),
    "test.log10_bf10": Quantity("log₁₀ Bayes factor against {value}"),
    "test.log10_bf_above": Quantity("log₁₀ Bayes factor for more than {value}"),
    "test.log10_bf_below": Quantity("log₁₀ Bayes factor for less than {value}"),
    "test.p_value.binomial": Quantity("p-value with the number of {trials} fixed", "probability"),
    "test.p_value.negative_binomial": Quantity("p-value with the number of {failures} fixed", "probability"),
    "rope.probability": Quantity(
        "chance that the {own_rate} is between {rope_low} and {rope_high}", "chance"
    ),
    "predictive.mean": Quantity("number of {successes} expected in another {future}"),
    "predictive.eti.0": Quantity("lower bound for the {successes} in another {future}", "count"),
    "predictive.eti.1": Quantity("upper bound for the {successes} in another {future}", "count"),
    "predictive.eti": Quantity("range of {successes} in another {future}", "count"),
    "predictive.variance": Quantity("variance of the prediction"),
    "predictive.pmf.*": Quantity("chance of exactly {0} in another {future}", "chance"),
    "predictive.prob_at_least": Quantity("chance of at least {at_least} in another {future}", "chance"),
    "proxy.worth": Quantity("worth of the cheap labels, in costly ones"),
    "proxy.labels_needed": Quantity("number of costly labels still needed", "count"),
    "path.mean.*": Quantity("estimate at step {0} of the sequence", "percent"),
}

_TWO_ARMS = {
    "control.posterior.mean": Quantity("estimated {control_rate}", "percent", _CONTROL_SD),
    "control.posterior.sd": Quantity("standard deviation of the {control_rate}", "percent", _CONTROL_SD),
    "control.posterior.median": Quantity("median of the {control_rate}", "percent", _CONTROL_SD),
    "control.posterior.eti.0": Quantity("lower bound for the {control_rate}", "percent", _CONTROL_SD),
    "control.posterior.eti.1": Quantity("upper bound for the {control_rate}", "percent", _CONTROL_SD),
    "control.posterior.eti": Quantity("interval for the {control_rate}", "percent", _CONTROL_SD),
    "control.prior.mean": Quantity("{control_rate} expected beforehand", "percent", "control.prior.sd"),
    "control.prior.ess": Quantity("worth of the prior for {control_name}, in {trials}"),
    "control.mle": Quantity("observed {control_rate}", "percent", _CONTROL_SD),
    "control.conflict_p": Quantity(
        "prior chance of data as surprising as those for {control_name}", "chance"
    ),
    "difference.mean": Quantity("estimated difference", "percent", _GAP_SD),
    "difference.sd": Quantity("standard deviation of the difference", "percent", _GAP_SD),
    "difference.median": Quantity("median difference", "percent", _GAP_SD),
    "difference.eti.0": Quantity("lower bound for the difference", "percent", _GAP_SD),
    "difference.eti.1": Quantity("upper bound for the difference", "percent", _GAP_SD),
    "difference.eti": Quantity("interval for the difference", "percent", _GAP_SD),
    "difference.prob_positive": Quantity("chance that {name} has the higher {rate}", "chance"),
    "difference.prob_negative": Quantity("chance that {name} has the lower {rate}", "chance"),
    "difference.prob_above_margin": Quantity("chance that the difference is above {margin}", "chance"),
    "difference.prob_below_margin": Quantity("chance that the difference is below {margin}", "chance"),
    "ratio.median": Quantity("median ratio of {name} to {control_name}"),
    "ratio.eti.0": Quantity("lower bound for the ratio of {name} to {control_name}"),
    "ratio.eti.1": Quantity("upper bound for the ratio of {name} to {control_name}"),
    "ratio.eti": Quantity("interval for the ratio of {name} to {control_name}"),
    "odds_ratio.median": Quantity("median odds ratio"),
    "odds_ratio.eti.0": Quantity("lower bound for the odds ratio"),
    "odds_ratio.eti.1": Quantity("upper bound for the odds ratio"),
    "odds_ratio.eti": Quantity("interval for the odds ratio"),
}

_GROUPS = {
    "best": Quantity("group most likely to be the best", "text"),
    "groups.*.posterior.mean": Quantity("estimated {rate} for “{0}”", "percent", _GROUP_SD),
    "groups.*.posterior.sd": Quantity("standard deviation of the {rate} for “{0}”", "percent", _GROUP_SD),
    "groups.*.posterior.median": Quantity("median of the {rate} for “{0}”", "percent", _GROUP_SD),
    "groups.*.posterior.eti.0": Quantity("lower bound for the {rate} for “{0}”", "percent", _GROUP_SD),
    "groups.*.posterior.eti.1": Quantity("upper bound for the {rate} for “{0}”", "percent", _GROUP_SD),
    "groups.*.posterior.eti": Quantity("interval for the {rate} for “{0}”", "percent", _GROUP_SD),
    "groups.*.test.prob_above": Quantity("chance that the {rate} for “{0}” is above {value}", "chance"),
    "groups.*.test.prob_below": Quantity("chance that the {rate} for “{0}” is below {value}", "chance"),
    "groups.*.mle": Quantity("observed {rate} for “{0}”", "percent", _GROUP_SD),
    "groups.*.prob_best": Quantity("chance that “{0}” is the best", "chance"),
    "groups.*.expected_loss": Quantity("expected loss from choosing “{0}”", "percent"),
    "groups.*.difference.mean": Quantity(
        "estimated difference for “{0}” against {baseline}", "percent", _GROUP_GAP_SD
    ),
    "groups.*.difference.median": Quantity(
        "median difference for “{0}” against {baseline}", "percent", _GROUP_GAP_SD
    ),
    "groups.*.difference.eti.0": Quantity(
        "lower bound for the difference for “{0}” against {baseline}", "percent", _GROUP_GAP_SD
    ),
    "groups.*.difference.eti.1": Quantity(
        "upper bound for the difference for “{0}” against {baseline}", "percent", _GROUP_GAP_SD
    ),
    "groups.*.difference.prob_positive": Quantity(
        "chance that the difference for “{0}” against {baseline} is positive", "chance"
    ),
    "groups.*.difference.prob_negative": Quantity(
        "chance that the difference for “{0}” against {baseline} is negative", "chance"
    ),
    "groups.*.difference.prob_above_margin": Quantity(
        "chance that the difference for “{0}” against {baseline} is above {margin}", "chance"
    ),
    "groups.*.difference.prob_below_margin": Quantity(
        "chance that the difference for “{0}” against {baseline} is below {margin}", "chance"
    ),
}

QUANTITIES = _ONE_RATE | _TWO_ARMS | design.QUANTITIES | _GROUPS

KEY_LABELS = {
    "prior.alpha": message("prior's α"),
    "prior.beta": message("prior's β"),
    "prior.mean": message("prior mean"),
    "prior.sd": message("standard deviation of the prior"),
    "prior.strength": message("worth of the prior, in {trials}"),
    "prior": message("prior"),
    "history.weight": message("weight of the earlier {trials}"),
    "history.successes": message("number of earlier {successes}"),
    "history.trials": message("number of earlier {trials}"),
    "robust": message("allowance for a wrong prior"),
    "data.successes": message("number of {successes}"),
    "data.failures": message("number of {failures}"),
    "data.trials": message("number of {trials}"),
    "control.prior.alpha": message("prior's α for {control_name}"),
    "control.prior.beta": message("prior's β for {control_name}"),
    "control.prior.mean": message("prior mean for {control_name}"),
    "control.prior.strength": message("worth of the prior for {control_name}, in {trials}"),
    "control.prior": message("prior for {control_name}"),
    "control.history.weight": message("weight of the earlier {trials} for {control_name}"),
    "control.robust": message("allowance for a wrong prior for {control_name}"),
    "control.data.successes": message("number of {successes} for {control_name}"),
    "control.data.trials": message("number of {trials} for {control_name}"),
    "level": message("chance held by an interval"),
    "margin": message("margin"),
    "test.value": message("{rate} to compare with"),
    "predict.trials": message("number of future {trials}"),
    "predict.at_least": message("number of future {successes}"),
    **design.KEY_LABELS,
}
