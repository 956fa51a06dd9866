"""What the values and the keys are called."""

from bayesreport import Quantity, message

QUANTITIES = {
    "posterior.mean.*": Quantity("estimated mean of {scaled.*}", sd="posterior.sd.{0}"),
    "posterior.median.*": Quantity("estimated mean of {scaled.*}", sd="posterior.sd.{0}"),
    "posterior.sd.*": Quantity("standard error of the mean of {scaled.*}"),
    "posterior.eti.*.0": Quantity("lower {level} limit for the mean of {scaled.*}", sd="posterior.sd.{0}"),
    "posterior.eti.*.1": Quantity("upper {level} limit for the mean of {scaled.*}", sd="posterior.sd.{0}"),
    "posterior.eti.*": Quantity("{level} interval for the mean of {scaled.*}", sd="posterior.sd.{0}"),
    "posterior.covariance.*": Quantity("posterior covariance of the means"),
    "posterior.covariance": Quantity("posterior covariance of the means"),
    "as_prior": Quantity("posterior as a prior"),
    "as_prior.*": Quantity("posterior as a prior"),
    "geometric_mean.*.median": Quantity("geometric mean of {named.*}"),
    "geometric_mean.*.eti.0": Quantity("lower {level} limit for the geometric mean of {named.*}"),
    "geometric_mean.*.eti.1": Quantity("upper {level} limit for the geometric mean of {named.*}"),
    "geometric_mean.*.eti": Quantity("{level} interval for the geometric mean of {named.*}"),
    "contrasts.*.ratio.median": Quantity("ratio “{0}”"),
    "contrasts.*.ratio.eti.0": Quantity("lower {level} limit for the ratio “{0}”"),
    "contrasts.*.ratio.eti.1": Quantity("upper {level} limit for the ratio “{0}”"),
    "contrasts.*.ratio.eti": Quantity("{level} interval for the ratio “{0}”"),
    "contrasts.*.mean": Quantity("estimated contrast “{0}”", sd="contrasts.{0}.sd"),
    "contrasts.*.median": Quantity("estimated contrast “{0}”", sd="contrasts.{0}.sd"),
    "contrasts.*.sd": Quantity("standard error of the contrast “{0}”"),
    "contrasts.*.eti.0": Quantity("lower {level} limit for the contrast “{0}”", sd="contrasts.{0}.sd"),
    "contrasts.*.eti.1": Quantity("upper {level} limit for the contrast “{0}”", sd="contrasts.{0}.sd"),
    "contrasts.*.eti": Quantity("{level} interval for the contrast “{0}”", sd="contrasts.{0}.sd"),
    "contrasts.*.prob_positive": Quantity("chance that “{0}” is above zero", "chance"),
    "contrasts.*.prob_negative": Quantity("chance that “{0}” is below zero", "chance"),
    "groups.*.difference.*.mean": Quantity(
        "estimated difference in {scaled.*} between {0} and {baseline}", sd="groups.{0}.difference.{1}.sd"
    ),
    "groups.*.difference.*.median": Quantity(
        "estimated difference in {scaled.*} between {0} and {baseline}", sd="groups.{0}.difference.{1}.sd"
    ),
    "groups.*.difference.*.sd": Quantity(
        "standard error of the difference in {scaled.*} between {0} and {baseline}"
    ),
    "groups.*.difference.*.eti.0": Quantity(
        "lower {level} limit for the difference in {scaled.*} between {0} and {baseline}",
        sd="groups.{0}.difference.{1}.sd",
    ),
    "groups.*.difference.*.eti.1": Quantity(
        "upper {level} limit for the difference in {scaled.*} between {0} and {baseline}",
        sd="groups.{0}.difference.{1}.sd",
    ),
    "groups.*.difference.*.eti": Quantity(
        "{level} interval for the difference in {scaled.*} between {0} and {baseline}",
        sd="groups.{0}.difference.{1}.sd",
    ),
    "groups.*.difference.*.prob_positive": Quantity(
        "chance that {plain.*} is higher in {0} than in {baseline}", "chance"
    ),
    "groups.*.difference.*.prob_negative": Quantity(
        "chance that {plain.*} is lower in {0} than in {baseline}", "chance"
    ),
    "groups.*.adjusted.*.mean": Quantity(
        "estimated adjusted mean of {scaled.*} in {0}", sd="groups.{0}.adjusted.{1}.sd"
    ),
    "groups.*.adjusted.*.median": Quantity(
        "estimated adjusted mean of {scaled.*} in {0}", sd="groups.{0}.adjusted.{1}.sd"
    ),
    "groups.*.adjusted.*.sd": Quantity("standard error of the adjusted mean of {scaled.*} in {0}"),
    "groups.*.adjusted.*.eti.0": Quantity(
        "lower {level} limit for the adjusted mean of {scaled.*} in {0}", sd="groups.{0}.adjusted.{1}.sd"
    ),
    "groups.*.adjusted.*.eti.1": Quantity(
        "upper {level} limit for the adjusted mean of {scaled.*} in {0}", sd="groups.{0}.adjusted.{1}.sd"
    ),
    "groups.*.adjusted.*.eti": Quantity(
        "{level} interval for the adjusted mean of {scaled.*} in {0}", sd="groups.{0}.adjusted.{1}.sd"
    ),
    "groups.*.adjusted.*.prob_positive": Quantity(
        "chance that the adjusted mean of {scaled.*} in {0} is above zero", "chance"
    ),
    "groups.*.adjusted.*.prob_negative": Quantity(
        "chance that the adjusted mean of {scaled.*} in {0} is below zero", "chance"
    ),
    "groups.*.intercept.mean": Quantity(
        "estimated intercept of {outcome} in {0}", sd="groups.{0}.intercept.sd"
    ),
    "groups.*.intercept.median": Quantity(
        "estimated intercept of {outcome} in {0}", sd="groups.{0}.intercept.sd"
    ),
    "groups.*.intercept.sd": Quantity("standard error of the intercept of {outcome} in {0}"),
    "groups.*.intercept.eti.0": Quantity(
        "lower {level} limit for the intercept of {outcome} in {0}", sd="groups.{0}.intercept.sd"
    ),
    "groups.*.intercept.eti.1": Quantity(
        "upper {level} limit for the intercept of {outcome} in {0}", sd="groups.{0}.intercept.sd"
    ),
    "groups.*.intercept.eti": Quantity(
        "{level} interval for the intercept of {outcome} in {0}", sd="groups.{0}.intercept.sd"
    ),
    "groups.*.intercept.prob_positive": Quantity(
        "chance that the intercept of {outcome} in {0} is above zero", "chance"
    ),
    "groups.*.intercept.prob_negative": Quantity(
        "chance that the intercept of {outcome} in {0} is below zero", "chance"
    ),
    "regression.intercept.mean": Quantity("estimated intercept of {outcome}", sd="regression.intercept.sd"),
    "regression.intercept.median": Quantity("estimated intercept of {outcome}", sd="regression.intercept.sd"),
    "regression.intercept.sd": Quantity("standard error of the intercept of {outcome}"),
    "regression.intercept.eti.0": Quantity(
        "lower {level} limit for the intercept of {outcome}", sd="regression.intercept.sd"
    ),
    "regression.intercept.eti.1": Quantity(
        "upper {level} limit for the intercept of {outcome}", sd="regression.intercept.sd"
    ),
    "regression.intercept.eti": Quantity(
        "{level} interval for the intercept of {outcome}", sd="regression.intercept.sd"
    ),
    "regression.intercept.prob_positive": Quantity(
        "chance that the intercept of {outcome} is above zero", "chance"
    ),
    "regression.intercept.prob_negative": Quantity(
        "chance that the intercept of {outcome} is below zero", "chance"
    ),
    "regression.coefficients.*.mean": Quantity(
        "estimated slope of {outcome} on {plain.*}", sd="regression.coefficients.{0}.sd"
    ),
    "regression.coefficients.*.median": Quantity(
        "estimated slope of {outcome} on {plain.*}", sd="regression.coefficients.{0}.sd"
    ),
    "regression.coefficients.*.sd": Quantity("standard error of the slope of {outcome} on {plain.*}"),
    "regression.coefficients.*.eti.0": Quantity(
        "lower {level} limit for the slope of {outcome} on {plain.*}", sd="regression.coefficients.{0}.sd"
    ),
    "regression.coefficients.*.eti.1": Quantity(
        "upper {level} limit for the slope of {outcome} on {plain.*}", sd="regression.coefficients.{0}.sd"
    ),
    "regression.coefficients.*.eti": Quantity(
        "{level} interval for the slope of {outcome} on {plain.*}", sd="regression.coefficients.{0}.sd"
    ),
    "regression.coefficients.*.prob_positive": Quantity(
        "chance that {outcome} rises with {plain.*}", "chance"
    ),
    "regression.coefficients.*.prob_negative": Quantity(
        "chance that {outcome} falls as {plain.*} rises", "chance"
    ),
    "groups.*.ratio.*.median": Quantity("ratio of {named.*} in {0} to that in {baseline}"),
    "groups.*.ratio.*.eti.0": Quantity(
        "lower {level} limit for the ratio of {named.*} in {0} to that in {baseline}"
    ),
    "groups.*.ratio.*.eti.1": Quantity(
        "upper {level} limit for the ratio of {named.*} in {0} to that in {baseline}"
    ),
    "groups.*.ratio.*.eti": Quantity(
        "{level} interval for the ratio of {named.*} in {0} to that in {baseline}"
    ),
    "groups.*.geometric_mean.*.median": Quantity("geometric mean of {named.*} in {0}"),
    "groups.*.geometric_mean.*.eti.0": Quantity(
        "lower {level} limit for the geometric mean of {named.*} in {0}"
    ),
    "groups.*.geometric_mean.*.eti.1": Quantity(
        "upper {level} limit for the geometric mean of {named.*} in {0}"
    ),
    "groups.*.geometric_mean.*.eti": Quantity("{level} interval for the geometric mean of {named.*} in {0}"),
    "groups.*.mean.*": Quantity("estimated mean of {scaled.*} in {0}", sd="groups.{0}.sd.{1}"),
    "groups.*.median.*": Quantity("estimated mean of {scaled.*} in {0}", sd="groups.{0}.sd.{1}"),
    "groups.*.sd.*": Quantity("standard error of the mean of {scaled.*} in {0}"),
    "groups.*.eti.*.0": Quantity(
        "lower {level} limit for the mean of {scaled.*} in {0}", sd="groups.{0}.sd.{1}"
    ),
    "groups.*.eti.*.1": Quantity(
        "upper {level} limit for the mean of {scaled.*} in {0}", sd="groups.{0}.sd.{1}"
    ),
    "groups.*.eti.*": Quantity("{level} interval for the mean of {scaled.*} in {0}", sd="groups.{0}.sd.{1}"),
    "complete_case.mean.*": Quantity(
        "mean of {scaled.*} from the complete rows alone", sd="complete_case.sd.{0}"
    ),
    "complete_case.median.*": Quantity(
        "mean of {scaled.*} from the complete rows alone", sd="complete_case.sd.{0}"
    ),
    "complete_case.sd.*": Quantity("standard error for {scaled.*} from the complete rows alone"),
    "complete_case.eti.*.0": Quantity("lower {level} limit for {scaled.*} from the complete rows alone"),
    "complete_case.eti.*.1": Quantity("upper {level} limit for {scaled.*} from the complete rows alone"),
    "complete_case.eti.*": Quantity("{level} interval for {scaled.*} from the complete rows alone"),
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
