"""The checks of the model's assumptions, each with the repairs under which a claim is judged again."""

from bayesreport import Check, message
from bayesreport.kit import common_checks
from bayesreport_normal_missing_data.checks import claims, line, rows, stated
from bayesreport_normal_missing_data.checks.examination import Examination
from bayesreport_normal_missing_data.plans import Work

TITLES = {
    "two_values": message("Measured on a scale"),
    "outliers": message("No outliers"),
    "shape": message("No strong skew"),
    "homogeneity": message("Independent rows"),
    "extrapolation": message("Gaps within range"),
    "linearity": message("A straight line"),
    "even_spread": message("Even scatter about the line"),
    "stated_covariance": message("The stated spread fits"),
    "shared_covariance": message("Groups share their spread"),
    "conflict": common_checks.TITLES["conflict"],
    "covariance_prior": message("The prior on the spread fits"),
    "support": common_checks.TITLES["support"],
    "many_groups": message("One of many groups"),
    "single_peak": message("One best fit"),
    "recovery_chance": message("The plan is likely enough to work"),
    "pilot_size": message("Enough rows to plan on"),
    "simulation_error": message("Simulation error"),
}


def all_checks(work: Work) -> list[Check]:
    found: list[Check] = []
    if work.study.sample:
        seen = Examination(work)
        found = seen.jointly(
            [each for check in (*rows.CHECKS, *line.CHECKS, *stated.CHECKS) if (each := check(seen))]
        )
    return found + [each for check in claims.CHECKS if (each := check(work))]
