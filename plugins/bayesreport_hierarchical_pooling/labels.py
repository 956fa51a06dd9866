"""What the values and keys are called in a report."""

from bayesreport import Quantity, message
from bayesreport.kit.estimates import chance_labels, estimate_labels

SUBJECTS = {
    "typical": "{typical}",
    "average": "{average}",
    "new_group": "{new_group}",
    "groups.*": message("{rate} for “{0}”"),
}
QUANTITIES = {
    **{
        path: quantity
        for start, of in SUBJECTS.items()
        for labels in (estimate_labels(start, of, "median", "mean", "sd"), chance_labels(start, of))
        for path, quantity in labels.items()
    },
    **estimate_labels("spread", message("spread between {groups}"), "median"),
    "prior_fit.worth": Quantity("worth of the pooled prior"),
    "prior_fit.error": Quantity("largest error of the pooled prior", "percent"),
    "data.groups": Quantity("number of {groups}", "count"),
}
KEY_LABELS = {
    "prior.centre.mean": message("prior mean of the centre"),
    "prior.centre.sd": message("prior standard deviation of the centre"),
    "prior.spread.half_normal": message("prior scale of the spread between {groups}"),
    "test.value": message("threshold"),
}
