"""What the values and keys are called in a report."""

from bayesreport import Quantity, message

QUANTITIES = {
    "typical.mean": Quantity("mean estimate of the {typical}"),
    "typical.median": Quantity("estimated {typical}"),
    "typical.eti.0": Quantity("lower limit for the {typical}"),
    "typical.eti.1": Quantity("upper limit for the {typical}"),
    "typical.prob_above": Quantity("chance that the {typical} is above {threshold}", "chance"),
    "typical.prob_below": Quantity("chance that the {typical} is below {threshold}", "chance"),
    "average.mean": Quantity("mean estimate of the {average}"),
    "average.median": Quantity("estimated {average}"),
    "average.eti.0": Quantity("lower limit for the {average}"),
    "average.eti.1": Quantity("upper limit for the {average}"),
    "average.prob_above": Quantity("chance that the {average} is above {threshold}", "chance"),
    "average.prob_below": Quantity("chance that the {average} is below {threshold}", "chance"),
    "new_group.mean": Quantity("mean estimate of the {new_group}"),
    "new_group.median": Quantity("estimated {new_group}"),
    "new_group.eti.0": Quantity("lower limit for the {new_group}"),
    "new_group.eti.1": Quantity("upper limit for the {new_group}"),
    "new_group.prob_above": Quantity("chance that the {new_group} is above {threshold}", "chance"),
    "new_group.prob_below": Quantity("chance that the {new_group} is below {threshold}", "chance"),
    "groups.*.mean": Quantity("mean estimate of the {rate} for “{0}”"),
    "groups.*.median": Quantity("estimated {rate} for “{0}”"),
    "groups.*.eti.0": Quantity("lower limit for the {rate} for “{0}”"),
    "groups.*.eti.1": Quantity("upper limit for the {rate} for “{0}”"),
    "groups.*.prob_above": Quantity("chance that the {rate} for “{0}” is above {threshold}", "chance"),
    "groups.*.prob_below": Quantity("chance that the {rate} for “{0}” is below {threshold}", "chance"),
    "spread.median": Quantity("estimated spread between {groups}"),
    "spread.eti.0": Quantity("lower limit for the spread between {groups}"),
    "spread.eti.1": Quantity("upper limit for the spread between {groups}"),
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
