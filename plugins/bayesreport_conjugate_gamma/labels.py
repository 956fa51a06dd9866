"""What the values and keys are called in a report."""

from bayesreport import Quantity, message
from bayesreport.kit.estimates import chance_labels, estimate_labels

_GROUP = message("{rate} for “{0}”")
QUANTITIES = {
    **estimate_labels("posterior", "{own_rate}", "mean", "median", "sd"),
    **chance_labels("test", "{own_rate}"),
    **estimate_labels("control.posterior", "{control_rate}", "mean", "median", "sd"),
    **estimate_labels("groups.*.posterior", _GROUP, "mean", "median", "sd"),
    **chance_labels("groups.*.test", _GROUP),
    **estimate_labels("ratio", message("ratio of the {own_rate} to that for {control_name}"), "median"),
    **estimate_labels("efficacy", message("efficacy"), "median", kind="percent"),
    **estimate_labels("predictive", message("number of {events} in {future}"), "mean"),
    "predictive.prob_none": Quantity("chance of no {events} in {future}", "probability"),
    "predictive.prob_at_least": Quantity("chance of at least {at_least} in {future}", "probability"),
    "ratio.prob_below_margin": Quantity("chance that the {own_rate} is below {bound}", "probability"),
    "ratio.prob_above_margin": Quantity("chance that the {own_rate} is above {bound}", "probability"),
    "ratio.prob_below_one": Quantity("chance that the {rate} is lower for {name}", "probability"),
    "ratio.prob_above_one": Quantity("chance that the {rate} is higher for {name}", "probability"),
    "data.events": Quantity("number of {events}", "count"),
    "data.exposure": Quantity("number of {units}"),
    "data.rate": Quantity("observed {own_rate}"),
}
KEY_LABELS = {
    "prior.shape": message("shape of the prior"),
    "prior.rate": message("weight of the prior, in {units}"),
    "prior.mean": message("mean of the prior"),
    "prior.sd": message("standard deviation of the prior"),
    "data.events": message("number of {events}"),
    "data.exposure": message("number of {units}"),
    "test.value": message("threshold"),
}
