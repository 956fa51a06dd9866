"""sensitivity: what would overturn the conclusion of any other analysis."""

from pathlib import Path

from bayesreport import Analysis, Change, Context, Quantity, Result, hookimpl, message
from bayesreport_sensitivity import report, study
from bayesreport_sensitivity.keys import Keys

_EXAMPLE = """\
target: study   # alone, this gives the standard checks of the target's plugin
# track: [PATH, PATH]                      # the target's values to follow
# scenarios: {Sceptic: {PATH: VALUE}}      # named changes to the target's keys
# grid: {PATH: {from: 1, to: 9, steps: 5}}
# tipping: {vary: PATH, from: 1, to: 100}  # where the target's claim changes
# power_scaling: true
# contamination: 0.1
"""
_QUANTITIES = {
    "base.*": Quantity("stated value of {0}"),
    "scenarios.*.tracked.*": Quantity("value of {1} in the scenario {0}"),
    "scenarios.*.claim_holds": Quantity("whether the claim holds in the scenario {0}"),
    "grid.points": Quantity("number of points in the grid", "count"),
    "grid.range.*": Quantity("range over the grid of {0}"),
    "grid.share_holding": Quantity("share of the grid where the claim holds", "percent"),
    "tipping.at": Quantity("list of points where the claim changes"),
    "tipping.at.*": Quantity("tipping point"),
    "searches.*.at": Quantity("list of points where the claim changes in the standard search {0}"),
    "power_scaling.prior.*": Quantity("slope of {0} in the prior's weight"),
    "power_scaling.likelihood.*": Quantity("slope of {0} in the data's weight"),
    "power_scaling.prior_share.*": Quantity("share of the precision of {0} that the prior gives", "percent"),
    "contamination.bounds.*": Quantity("bound on {0} under a contaminated prior", "probability"),
    "robust": Quantity("whether the outcome is the same in every scenario and grid point"),
}
_STANDARD_CHECKS = Change(
    "0.2.0",
    "The standard checks of the built-in plugins track other values, and try other scenarios and searches.",
    affects=("base", "scenarios", "searches", "robust"),
)
_SAME_STUDY = Change(
    "0.2.0",
    "Re-runs keep the size that a design found, unless that size is tracked or its keys are varied.",
    affects=("scenarios", "grid", "tipping"),
)


def run(keys: Keys, context: Context) -> Result:
    conducted = study.conduct(keys, context)
    return Result(study.values(conducted), lambda: report.blocks(conducted))


@hookimpl
def bayesreport_analysis() -> Analysis[Keys]:
    return Analysis(
        name="sensitivity",
        params=Keys,
        run=run,
        title=message("Sensitivity"),
        summary="What would overturn another analysis: scenarios, grids, tipping points and bounds.",
        example=_EXAMPLE,
        example_target="study",
        quantities=_QUANTITIES,
        changes=[_STANDARD_CHECKS, _SAME_STUDY],
    )


@hookimpl
def bayesreport_catalogues() -> Path:
    return Path(__file__).parent / "catalogues"
