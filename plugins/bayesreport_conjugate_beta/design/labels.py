"""What the values, keys and checks of a design are called, and how designs have changed."""

from bayesreport import Change, Quantity

QUANTITIES = {
    "design.trials": Quantity("number of trials in the study", "count"),
    "design.trials_stable": Quantity("number of trials from which the power stays at its target", "count"),
    "design.critical_successes": Quantity("number of successes at the decision boundary", "count"),
    "design.false_positive_rate": Quantity("probability of a false success", "probability"),
    "design.power": Quantity("probability of success at a true rate of {design.power.rate}", "probability"),
    **{
        f"design.success_probability.{index}": Quantity(
            f"probability of success at a true rate of {{design.rates.{index}}}", "probability"
        )
        for index in range(10)
    },
    "design.success_probability.*": Quantity(
        "probability of success at the rate in position {0}", "probability"
    ),
    "design.assurance": Quantity("probability of success averaged over the prior", "probability"),
    "design.predictive_probability": Quantity("probability that the study ends in success", "probability"),
    "design.success": Quantity("whether the study met its goal", "text"),
}

KEY_LABELS = {
    "design.trials": "number of trials in the study",
    "design.above": "rate to exceed",
    "design.below": "rate to stay under",
    "design.probability": "probability needed for success",
    "design.power.rate": "true rate assumed",
    "design.power.at_least": "power wanted",
}

CHECK_TITLES: dict[str, str] = {}

CHANGES: list[Change] = []
