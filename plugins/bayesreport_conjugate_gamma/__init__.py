"""conjugate-gamma: a rate of events over an exposure, such as failures per hour."""

from functools import partial
from pathlib import Path

from bayesreport import Analysis, Context, Result, hookimpl, message
from bayesreport_conjugate_gamma import abilities
from bayesreport_conjugate_gamma.checks import CHECK_TITLES, checks
from bayesreport_conjugate_gamma.keys import GammaKeys
from bayesreport_conjugate_gamma.labels import KEY_LABELS, QUANTITIES
from bayesreport_conjugate_gamma.report import blocks
from bayesreport_conjugate_gamma.study import Study
from bayesreport_conjugate_gamma.words import Wording

EXAMPLE = """\
prior: jeffreys                     # or {shape: 2, rate: 1000}, {mean: 0.002, sd: 0.001}
data: {events: 3, exposure: 12000}  # or {file: log.csv, events: failures, exposure: hours}
words: {event: failure, exposure: hour}
test: {value: 0.001}                # is the rate above or below this?
predict: {exposure: 2000}           # how many in the next 2,000 hours?
claim: test.prob_below > 0.95       # what the report is to confirm or deny
"""


def run(keys: GammaKeys, context: Context) -> Result:
    words = Wording(Study.of(keys, context), context)
    return Result(
        words.study.values,
        partial(blocks, words),
        checks=partial(checks, words),
        terms=words.terms,
        conclusion=words.conclusion,
        units=words.units,
    )


@hookimpl
def bayesreport_analysis() -> Analysis[GammaKeys]:
    return Analysis(
        "conjugate-gamma",
        GammaKeys,
        run,
        title=message("The rate of events"),
        summary="Events over an exposure: estimate their rate, test it, predict from it, or compare two.",
        example=EXAMPLE,
        quantities=QUANTITIES,
        key_labels=KEY_LABELS,
        check_titles=CHECK_TITLES,
        free_keys=("data", "words", "name", "control.data", "control.name"),
        standard_checks=abilities.standard_checks,
        densities=abilities.densities,
        power_scaling=abilities.power_scaling,
        contamination=abilities.contamination,
    )


@hookimpl
def bayesreport_catalogues() -> Path:
    return Path(__file__).parent / "catalogues"
