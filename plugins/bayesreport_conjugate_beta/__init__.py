"""conjugate-beta: a rate of success, from the plan of a study to its verdict."""

from functools import cache, partial
from pathlib import Path

from bayesreport import Analysis, Check, Context, Result, hookimpl, message
from bayesreport_conjugate_beta import abilities
from bayesreport_conjugate_beta.changes import CHANGES
from bayesreport_conjugate_beta.checks import CHECK_TITLES, examine
from bayesreport_conjugate_beta.checks.support import awaits
from bayesreport_conjugate_beta.design import labels as design
from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.labels import KEY_LABELS, QUANTITIES, terms
from bayesreport_conjugate_beta.report import blocks
from bayesreport_conjugate_beta.report.conclusions import conclusion
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.sensitivity import standard_checks
from bayesreport_conjugate_beta.study import Study
from bayesreport_conjugate_beta.values import values_of

EXAMPLE = """\
prior: uniform                    # or jeffreys, {alpha: 2, beta: 8}, {mean: 0.2, strength: 10}
data: {successes: 9, trials: 12}  # or {file: results.csv, column: result, success: pass}
words: {trial: seal, success: pass, rate: pass rate}
test: {value: 1/2}                # is the rate above or below this?
predict: {trials: 10}             # how many of the next ten will succeed?
claim: test.prob_above > 0.95     # what the report is to confirm or deny
"""


def run(keys: BetaKeys, context: Context) -> Result:
    study = Study.of(keys, context)
    facts = Facts(study, values_of(study))
    examined = cache(lambda: list(examine(facts)))
    return Result(
        facts.values,
        lambda: blocks(facts, examined()),
        study.league.error if study.league and study.league.is_drawn else None,
        lambda: [each for each in examined() if isinstance(each, Check)],
        lambda: terms(study),
        partial(conclusion, facts),
        awaits=partial(awaits, facts),
    )


@hookimpl
def bayesreport_analysis() -> Analysis[BetaKeys]:
    return Analysis(
        "conjugate-beta",
        BetaKeys,
        run,
        title=message("The rate"),
        summary="A rate of success: estimate it, test it, predict from it, compare several, or plan a study.",
        example=EXAMPLE,
        quantities=QUANTITIES,
        key_labels=KEY_LABELS,
        check_titles=CHECK_TITLES | design.CHECK_TITLES,
        changes=[*CHANGES, *design.CHANGES],
        free_keys=("data", "words", "name", "control.data", "control.name"),
        standard_checks=standard_checks,
        densities=abilities.densities,
        power_scaling=abilities.power_scaling,
        contamination=abilities.contamination,
    )


@hookimpl
def bayesreport_catalogues() -> Path:
    return Path(__file__).parent / "catalogues"
