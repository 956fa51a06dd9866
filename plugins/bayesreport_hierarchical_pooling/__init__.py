"""hierarchical-pooling: groups or studies that are alike but not the same."""

from functools import partial
from pathlib import Path

from bayesreport import Analysis, Context, Result, hookimpl, message
from bayesreport_hierarchical_pooling import abilities
from bayesreport_hierarchical_pooling.checks import CHECK_TITLES, checks
from bayesreport_hierarchical_pooling.keys import PoolingKeys
from bayesreport_hierarchical_pooling.labels import KEY_LABELS, QUANTITIES
from bayesreport_hierarchical_pooling.report import blocks
from bayesreport_hierarchical_pooling.study import Study
from bayesreport_hierarchical_pooling.values import values_of
from bayesreport_hierarchical_pooling.words import Wording

EXAMPLE = """\
prior: weak  # or {centre: {mean: 0, sd: 2}, spread: {half_normal: 1}}
data:        # or {file: lots.csv, by: lot, successes: passed, trials: tested}
  groups:    # or events and exposure; or estimate and se
    A: {successes: 46, trials: 50}
    B: {successes: 71, trials: 80}
    C: {successes: 39, trials: 40}
    D: {successes: 52, trials: 60}
test: {value: 80%}
claim: average.prob_above > 0.95  # or of typical, new_group or groups.A
"""


def run(keys: PoolingKeys, context: Context) -> Result:
    words = Wording(Study.of(keys, context))
    values = values_of(words.study)
    return Result(
        values,
        partial(blocks, words, values),
        checks=partial(checks, words, values),
        terms=words.terms,
        conclusion=words.conclusion,
        units=words.units,
    )


@hookimpl
def bayesreport_analysis() -> Analysis[PoolingKeys]:
    return Analysis(
        "hierarchical-pooling",
        PoolingKeys,
        run,
        title=message("The groups, pooled"),
        summary="Lots, sites or studies that differ a little: pool them, rank them, or make a prior of them.",
        example=EXAMPLE,
        quantities=QUANTITIES,
        key_labels=KEY_LABELS,
        check_titles=CHECK_TITLES,
        standard_checks=abilities.standard_checks,
        densities=abilities.densities,
        power_scaling=abilities.power_scaling,
    )


@hookimpl
def bayesreport_catalogues() -> Path:
    return Path(__file__).parent / "catalogues"
