"""What the values, keys and checks of a design are called, and how designs have changed."""

from bayesreport import Change, Quantity, message

QUANTITIES = {
    "design.trials": Quantity("number of {trials} planned", "count"),
    "design.control_trials": Quantity("number of {trials} planned for {control_name}", "count"),
    "design.trials_stable": Quantity("number of {trials} from which the power stays at its target", "count"),
    "design.probability": Quantity("certainty that the rule asks for", "chance"),
    "design.critical_successes": Quantity("number of {successes} at the boundary", "count"),
    "design.allowed": Quantity("number of {misses} allowed", "count"),
    "design.false_positive_rate": Quantity("chance of a false success", "chance"),
    "design.worst_control_rate": Quantity("rate for {control_name} with the most false successes", "percent"),
    "design.power": Quantity("chance of success at {hoped}", "chance"),
    "design.producer_risk": Quantity("chance of failing at {hoped}", "chance"),
    "design.success_probability.*": Quantity("chance of success at {true_rates.*}", "chance"),
    "design.early_stop_probability.*": Quantity("chance of stopping early at {true_rates.*}", "chance"),
    "design.expected_trials.*": Quantity("average number of {trials} at {true_rates.*}"),
    "design.expected_control_trials.*": Quantity(
        "average number of {trials} for {control_name} at {true_rates.*}"
    ),
    "design.assurance": Quantity("chance of success averaged over the prior", "chance"),
    "design.posterior_probability": Quantity("chance that the goal is true", "chance"),
    "design.predictive_probability": Quantity("chance that the study ends in success", "chance"),
    "design.success": Quantity("whether the study met its goal", "text"),
    "design.decision": Quantity("decision", "text"),
    "design.classical.trials": Quantity("number of {trials} in the classical plan", "count"),
}

KEY_LABELS = {
    "design.trials": message("number of {trials} planned"),
    "design.control_trials": message("number of {trials} planned for {control_name}"),
    "design.above": message("threshold to exceed"),
    "design.below": message("threshold to stay under"),
    "design.probability": message("certainty that the rule asks for"),
    "design.false_positive_limit": message("limit on the chance of a false success"),
    "design.power.rate": message("true rate assumed"),
    "design.power.rate.0": message("true rate assumed"),
    "design.power.rate.1": message("true rate assumed for {control_name}"),
    "design.power.at_least": message("power wanted"),
    "design.power.ratio": message("ratio of the arms' sizes"),
    "design.acceptance.allowed": message("number of {misses} allowed"),
    "design.futility": message("chance of success below which the study stops"),
    "design.early_success": message("certainty at which the study stops early"),
}

CHECK_TITLES = {
    "error_rate": message("False successes"),
    "stopping_rule": message("Stopping rule"),
}

CHANGES = [
    Change(
        "0.2.0",
        "A design whose false-positive rate is above 25% fails the check error_rate, which withholds a "
        "verdict of success.",
    ),
    Change(
        "0.2.0",
        "A claim that a design's goal is shown, made before the study ends, fails the check stopping_rule.",
    ),
    Change(
        "0.2.0",
        "A plan whose prior meets the rule with no data is refused, and so is a design of one arm beside a "
        "control.",
        refuses=True,
    ),
]
