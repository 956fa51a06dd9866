"""What the values and the keys are called."""

from bayesreport import Quantity, message

_SUMMARIES = {
    "mean": message("estimated {quantity}"),
    "median": message("estimated {quantity}"),
    "sd": message("standard error of the {quantity}"),
    "eti.0": message("lower {level} limit for the {quantity}"),
    "eti.1": message("upper {level} limit for the {quantity}"),
    "eti": message("{level} interval for the {quantity}"),
}


def _estimate(pattern: str, of: str, *signs: str, natural: bool = False) -> dict[str, Quantity]:
    """The summaries that stand at `?` in a path. `signs` label the chances of being above and below zero.

    An exponential is `natural`, and has only a median and an interval.
    """
    sd = pattern.replace("?", "sd").replace("*", "{0}", 1).replace("*", "{1}")
    labels = {}
    for summary, label in _SUMMARIES.items():
        name, dot, end = summary.partition(".")
        if not (natural and name in ("mean", "sd")):
            path = pattern.replace("?", name) + dot + end
            labels[path] = Quantity(label, sd=None if natural or name == "sd" else sd, of=of)
    for name, label in zip(("prob_positive", "prob_negative"), signs, strict=False):
        labels[pattern.replace("?", name)] = Quantity(label, "chance", of=of)
    return labels


_SIGNS = (
    message("chance that the {quantity} is above zero"),
    message("chance that the {quantity} is below zero"),
)

# The first pattern that matches is taken, and `*` also matches dots.
QUANTITIES = {
    **_estimate("posterior.?.*", message("mean of {scaled.*}")),
    "posterior.covariance.*": Quantity("posterior covariance of the means"),
    "posterior.covariance": Quantity("posterior covariance of the means"),
    "as_prior": Quantity("posterior as a prior"),
    "as_prior.*": Quantity("posterior as a prior"),
    **_estimate("geometric_mean.*.?", message("geometric mean of {named.*}"), natural=True),
    **_estimate("contrasts.*.ratio.?", message("ratio “{0}”"), natural=True),
    **_estimate("contrasts.*.?", message("contrast “{0}”"), *_SIGNS),
    **_estimate(
        "groups.*.difference.*.?",
        message("difference in {plain.*} ({0} minus {baseline})"),
        message("chance that {plain.*} is higher in {0} than in {baseline}"),
        message("chance that {plain.*} is lower in {0} than in {baseline}"),
    ),
    **_estimate("groups.*.adjusted.*.?", message("adjusted mean of {scaled.*} in {0}"), *_SIGNS),
    **_estimate("groups.*.intercept.?", message("intercept of {outcome} in {0}"), *_SIGNS),
    **_estimate("regression.intercept.?", message("intercept of {outcome}"), *_SIGNS),
    **_estimate(
        "regression.coefficients.*.?",
        message("slope of {outcome} on {plain.*}"),
        message("chance that {outcome} rises with {plain.*}"),
        message("chance that {outcome} falls as {plain.*} rises"),
    ),
    **_estimate("groups.*.ratio.*.?", message("ratio of {called.*} ({0} to {baseline})"), natural=True),
    **_estimate("groups.*.geometric_mean.*.?", message("geometric mean of {named.*} in {0}"), natural=True),
    **_estimate("groups.*.?.*", message("mean of {scaled.*} in {0}")),
    **_estimate("complete_case.?.*", message("mean of {scaled.*} from the complete rows alone")),
    "complete_case.precision_gain.*": Quantity("precision gained for {0} over the complete rows", "percent"),
    "rows": Quantity("number of {rows}", "count"),
    "complete_rows": Quantity("number of complete rows", "count"),
    "empty_rows": Quantity("number of rows with no values", "count"),
    "patterns": Quantity("number of patterns of gaps", "count"),
    "checks.little_p": Quantity("p-value for gaps that fall completely at random", "probability"),
    "checks.conflict_p": Quantity("p-value for the agreement of prior and data", "probability"),
    "mle.mean.*": Quantity("maximum likelihood estimate of the mean of {0}"),
    "mle.covariance": Quantity("maximum likelihood estimate of the covariance"),
    "mle.covariance.*": Quantity("maximum likelihood estimate of the covariance at position {0}"),
    "diagnostics.method": Quantity("method of drawing", "text"),
    "diagnostics.draws": Quantity("number of draws", "count"),
    "diagnostics.chains": Quantity("number of chains", "count"),
    "diagnostics.warm_up": Quantity("number of steps discarded from each chain", "count"),
    "diagnostics.thinning": Quantity("number of steps for each draw kept", "count"),
    "diagnostics.em_steps": Quantity("number of EM steps", "count"),
    "diagnostics.rhat.*": Quantity("R-hat for the mean of {0}"),
    "diagnostics.effective_draws.*": Quantity("effective number of draws for the mean of {0}"),
    "diagnostics.monte_carlo_error.*": Quantity("Monte Carlo error of the mean of {0}"),
    "diagnostics.missing_information.*": Quantity("share of missing information on {0}", "percent"),
    "recovery.planned": Quantity("number of {rows} planned", "count"),
    "recovery.complete": Quantity("number of complete rows kept", "count"),
    "recovery.feasible": Quantity("whether the lost precision can be won back", "text"),
    "recovery.a0": Quantity("break-even number of rows"),
    "recovery.required": Quantity("number of {rows} needed in all", "count"),
    "recovery.extra": Quantity("number of further {rows} needed", "count"),
    "recovery.extra_each.*": Quantity("number of further {rows} needed for {named.*} alone", "count"),
    "recovery.complete_needed": Quantity("least number of complete rows that allows recovery", "count"),
    "recovery.share_recoverable": Quantity("share of the lost precision that can be won back", "percent"),
    "recovery.canonical_correlation": Quantity("weakest link between target and auxiliary variables", "rate"),
    "recovery.prob_feasible": Quantity("chance that the lost precision can be won back", "chance"),
    "recovery.required_median": Quantity("median number of {rows} needed in all", "count"),
    "recovery.required_eti.0": Quantity("lower {level} limit for the rows needed in all", "count"),
    "recovery.required_eti.1": Quantity("upper {level} limit for the rows needed in all", "count"),
    "recovery.required_eti": Quantity("{level} interval for the rows needed in all", "count"),
    "allocation.held.complete": Quantity("number of complete rows in hand", "count"),
    "allocation.held.auxiliary": Quantity("number of auxiliary rows in hand", "count"),
    "allocation.complete": Quantity("number of complete rows to collect", "count"),
    "allocation.auxiliary": Quantity("number of auxiliary rows to collect", "count"),
    "allocation.variance": Quantity("posterior variance under the best plan"),
    "allocation.cost": Quantity("cost of the best plan"),
    "allocation.sd.*": Quantity("standard error of the mean of {scaled.*} under the best plan"),
    "allocation.sd_eti.0": Quantity("lower {level} limit for the standard error that the plan reaches"),
    "allocation.sd_eti.1": Quantity("upper {level} limit for the standard error that the plan reaches"),
    "allocation.sd_eti": Quantity("{level} interval for the standard error that the plan reaches"),
    "allocation.prob_reached": Quantity("chance that the plan reaches the wanted standard error", "chance"),
    "allocation.complete_only.complete": Quantity("number of rows in a plan of complete rows alone", "count"),
    "allocation.complete_only.variance": Quantity("posterior variance with complete rows alone"),
    "allocation.complete_only.cost": Quantity("cost with complete rows alone"),
}

KEY_LABELS = {
    "shift.*": message("shift of the missing values of {shifted.*}"),
    "covariance.correlation": message("correlation between the variables"),
    "covariance.sd.*": message("sd of the variable at position {0}"),
    "covariance.sd": message("sd of the variables"),
    "prior.mean.*": message("prior mean of the variable at position {0}"),
    "prior.mean": message("prior mean"),
    "prior.covariance.sd.*": message("prior sd of the mean at position {0}"),
    "prior.covariance.sd": message("prior sd of the means"),
    "prior.covariance.correlation": message("prior correlation between the means"),
    "covariance_prior.df": message("degrees of freedom of the prior on the covariance"),
    "recovery.planned": message("number of rows planned"),
    "recovery.complete": message("number of complete rows kept"),
    "allocation.budget": message("budget"),
    "allocation.sd": message("wanted standard error"),
    "allocation.cost.complete": message("cost of a complete row"),
    "allocation.cost.auxiliary": message("cost of an auxiliary row"),
    "level": message("probability in the interval"),
    "draws": message("number of draws"),
    "seed": message("seed"),
}
