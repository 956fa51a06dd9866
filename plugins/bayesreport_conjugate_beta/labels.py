"""What the values and keys are called in a report."""

from bayesreport import Quantity
from bayesreport_conjugate_beta.design import labels as design


def _belief(path: str, name: str, of: str) -> dict[str, Quantity]:
    sd = f"{path.replace('*', '{0}')}.sd"
    rates = {
        "mean": f"{name} mean of {of}",
        "sd": f"{name} standard deviation of {of}",
        "median": f"{name} median of {of}",
        "mode": f"{name} mode of {of}",
        "eti.0": f"lower end of the {name} interval for {of}",
        "eti.1": f"upper end of the {name} interval for {of}",
        "eti": f"equal-tailed {name} interval for {of}",
        "hdi.*.0": f"lower end of the highest-density {name} region for {of}",
        "hdi.*.1": f"upper end of the highest-density {name} region for {of}",
        "hdi": f"highest-density {name} region for {of}",
    }
    return {
        **{f"{path}.{key}": Quantity(label, "rate", sd) for key, label in rates.items()},
        f"{path}.components.*.weight": Quantity(f"weight of a component of the {name} for {of}", "rate"),
        f"{path}.components": Quantity(f"weight, alpha and beta of each component of the {name} for {of}"),
        f"{path}.ess": Quantity(f"effective sample size of the {name} for {of}"),
        f"{path}.ess_elir": Quantity(f"effective sample size, by local information, of the {name} for {of}"),
    }


def _effect(path: str, name: str, sd: str | None = None) -> dict[str, Quantity]:
    return {
        f"{path}.median": Quantity(f"median {name}", sd=sd),
        f"{path}.eti.0": Quantity(f"lower end of the interval for the {name}", sd=sd),
        f"{path}.eti.1": Quantity(f"upper end of the interval for the {name}", sd=sd),
        f"{path}.eti": Quantity(f"interval for the {name}", sd=sd),
    }


QUANTITIES = {
    **_belief("posterior", "posterior", "the rate"),
    **_belief("prior", "prior", "the rate"),
    "data.successes": Quantity("number of successes", "count"),
    "data.failures": Quantity("number of failures", "count"),
    "data.trials": Quantity("number of trials", "count"),
    "mle": Quantity("observed share of successes", "rate", "posterior.sd"),
    "confidence_interval.0": Quantity("lower confidence limit", "rate", "posterior.sd"),
    "confidence_interval.1": Quantity("upper confidence limit", "rate", "posterior.sd"),
    "confidence_interval": Quantity("Clopper–Pearson confidence interval", "rate", "posterior.sd"),
    "prior_weight": Quantity("share of the prior in the posterior mean", "rate"),
    "estimate": Quantity("estimate of the rate", "rate", "posterior.sd"),
    "conflict_p": Quantity("prior probability of data as surprising as these", "probability"),
    "prior_predictive.mean": Quantity("number of successes that the prior expected"),
    "prior_predictive.eti": Quantity("range of successes that the prior expected", "count"),
    "test.prob_above": Quantity("probability that the rate is above {test.value}", "probability"),
    "test.prob_below": Quantity("probability that the rate is below {test.value}", "probability"),
    "test.log10_bf10": Quantity("log₁₀ Bayes factor against a rate of {test.value}"),
    "test.log10_bf_above": Quantity("log₁₀ Bayes factor for a rate above {test.value}"),
    "test.log10_bf_below": Quantity("log₁₀ Bayes factor for a rate below {test.value}"),
    "test.p_value.binomial": Quantity("p-value with the trials fixed", "probability"),
    "test.p_value.negative_binomial": Quantity("p-value with the failures fixed", "probability"),
    "rope.probability": Quantity("probability that the rate is between {rope.0} and {rope.1}", "probability"),
    "predictive.mean": Quantity("expected number of successes in {predict.trials} more"),
    "predictive.eti": Quantity("range of successes in {predict.trials} more", "count"),
    "predictive.variance": Quantity("variance of the predicted successes"),
    "predictive.variance_sampling": Quantity("predictive variance from sampling"),
    "predictive.variance_parameter": Quantity("predictive variance from the uncertain rate"),
    "predictive.pmf.*": Quantity("probability that {0} of {predict.trials} more succeed", "probability"),
    "predictive.plug_in_pmf.*": Quantity(
        "plug-in probability that {0} of {predict.trials} more succeed", "probability"
    ),
    "predictive.prob_at_least": Quantity(
        "probability that at least {predict.at_least} of {predict.trials} more succeed", "probability"
    ),
    **_belief("control.posterior", "posterior", "the control's rate"),
    **_belief("control.prior", "prior", "the control's rate"),
    "control.conflict_p": Quantity("prior probability of control data as surprising as these", "probability"),
    "difference.mean": Quantity("mean difference from the control's rate", sd="difference.sd"),
    "difference.sd": Quantity("standard deviation of the difference from the control's rate"),
    "difference.prob_positive": Quantity("probability that the rate is above the control's", "probability"),
    "difference.prob_negative": Quantity("probability that the rate is below the control's", "probability"),
    "difference.prob_above_margin": Quantity("chance that the difference is above {margin}", "chance"),
    "difference.prob_below_margin": Quantity("chance that the difference is below {margin}", "chance"),
    **_effect("difference", "difference from the control's rate", "difference.sd"),
    **_effect("ratio", "ratio to the control's rate"),
    **_effect("odds_ratio", "odds ratio against the control"),
    **design.QUANTITIES,
    **_belief("groups.*.posterior", "posterior", "the rate in {0}"),
    "groups.*.test.prob_above": Quantity(
        "probability that the rate in {0} is above {test.value}", "probability"
    ),
    "groups.*.test.prob_below": Quantity(
        "probability that the rate in {0} is below {test.value}", "probability"
    ),
    "groups.*.mle": Quantity("observed share of successes in {0}", "rate"),
    "path.mean.*": Quantity("posterior mean at step {0} of the sequence", "rate"),
}

_ARM_KEYS = {
    "prior.alpha": "prior alpha",
    "prior.beta": "prior beta",
    "prior.mean": "prior mean",
    "prior.sd": "prior standard deviation",
    "prior.strength": "number of trials that the prior is worth",
    "prior": "prior",
    "history.weight": "weight of an earlier trial",
    "history.successes": "number of earlier successes",
    "history.trials": "number of earlier trials",
    "robust": "weight of the uniform component",
    "data.successes": "number of successes",
    "data.failures": "number of failures",
    "data.trials": "number of trials",
}

KEY_LABELS = {
    **_ARM_KEYS,
    **{f"control.{path}": f"control's {label}" for path, label in _ARM_KEYS.items()},
    "level": "probability in an interval",
    "test.value": "rate to compare with",
    "predict.trials": "number of future trials",
    "predict.at_least": "number of future successes",
    **design.KEY_LABELS,
}
