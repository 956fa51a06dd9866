"""normal-missing-data: means, differences and slopes from data with gaps, and plans to win back precision."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from bayesreport import Analysis, Change, Context, Overrides, Result, hookimpl, message
from bayesreport_normal_missing_data import abilities, imputations
from bayesreport_normal_missing_data.checks import TITLES, all_checks
from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.labels import KEY_LABELS, QUANTITIES
from bayesreport_normal_missing_data.plans import Work
from bayesreport_normal_missing_data.report.page_one import conclusion
from bayesreport_normal_missing_data.report.section import blocks
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.standard_checks import standard_checks
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.values import all_values, monte_carlo_error

EXAMPLE = """\
# Synthetic data: null marks a lost value. For a file, write {file: study.csv, columns: [sensor, assay]}.
data:
  columns: [sensor, assay]
  rows: [[9.1, 48], [11.2, 55], [10.4, 51], [8.3, 45], [12.0, 57], [9.8, 52], [10.9, 53], [8.8, 48],
         [11.6, 58], [9.5, 47], [12.4, null], [10.1, null], [11.8, null]]
words: {row: tablet}
units: {assay: mg}
covariance: unknown  # or a matrix, or {sd: [1.3, 4.5], correlation: 0.9}
prior: diffuse  # or {mean: [10, 50], covariance: {sd: [2, 10]}}
recovery: {target: [assay]}  # how many more sensor readings make up for the lost assays?
claim: posterior.eti.assay.0 > 48  # the lower end of the 95% interval
"""


def run(keys: Keys, context: Context) -> Result:
    work = Work(study := Study(keys, context))
    imputations.require_room(study)
    checks = cache(partial(all_checks, work))
    return Result(
        all_values(work),
        blocks=lambda: blocks(work, checks()),
        monte_carlo_error=partial(monte_carlo_error, work) if study.known is None else None,
        checks=checks,
        terms=lambda: Wording(study).terms(),
        conclusion=partial(conclusion, work),
        files=partial(imputations.files, study),
    )


def _jeffreys(keys: Mapping[str, Any]) -> Overrides:
    by_default = keys.get("covariance") == "unknown" and keys.get("covariance_prior") is None
    return {"covariance_prior": "jeffreys"} if by_default else {}


CHANGES = (
    Change(
        "0.2.0",
        "The default prior on an unknown covariance is now matching, whose intervals cover; it was jeffreys.",
        affects=("posterior", "contrasts", "complete_case", "diagnostics", "recovery", "allocation"),
        restore=_jeffreys,
    ),
    Change(
        "0.2.0",
        "Where EM stopped at a saddle of the likelihood, it now goes on to a peak.",
        affects=("mle", "checks", "recovery", "allocation"),
    ),
)


@hookimpl
def bayesreport_analysis() -> Analysis[Keys]:
    return Analysis(
        name="normal-missing-data",
        params=Keys,
        run=run,
        title=message("Means and missing measurements"),
        summary="Estimate means, differences and slopes from data with gaps, and plan what to measure.",
        example=EXAMPLE,
        quantities=QUANTITIES,
        key_labels=KEY_LABELS,
        standard_checks=standard_checks,
        densities=abilities.densities,
        power_scaling=abilities.power_scaling,
        contamination=abilities.contamination,
        check_titles=TITLES,
        changes=CHANGES,
    )


@hookimpl
def bayesreport_catalogues() -> Path:
    return Path(__file__).parent / "catalogues"
