"""conjugate-beta: a rate of success, from the plan of a study to its verdict."""

from bayesreport import Analysis, Context, Result, hookimpl
from bayesreport_conjugate_beta import abilities
from bayesreport_conjugate_beta.checks import standard_checks
from bayesreport_conjugate_beta.design import labels as design
from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.labels import KEY_LABELS, QUANTITIES
from bayesreport_conjugate_beta.report import blocks
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.study import Study
from bayesreport_conjugate_beta.values import values_of

EXAMPLE = """\
prior: uniform                    # or jeffreys, {alpha: 2, beta: 8}, {mean: 0.2, strength: 10}
data: {successes: 9, trials: 12}  # or {file: results.csv, column: result, success: pass}
test: {value: 1/2}                # is the rate above or below this?
predict: {trials: 10}             # how many of the next ten will succeed?
claim: test.prob_above > 0.95     # what the report is to confirm or deny
"""


def run(keys: BetaKeys, context: Context) -> Result:
    study = Study.of(keys, context)
    values = values_of(study)
    result = Result(values, lambda: blocks(Facts(study, values)), terms=lambda: study.words.terms)
    return study.design.added_to(result) if study.design else result


@hookimpl
def bayesreport_analysis() -> Analysis[BetaKeys]:
    return Analysis(
        "conjugate-beta",
        BetaKeys,
        run,
        title="The rate of success",
        summary="A rate of success: estimate it, test it, predict from it, compare two, or plan a study.",
        example=EXAMPLE,
        quantities=QUANTITIES,
        key_labels=KEY_LABELS,
        check_titles=design.CHECK_TITLES,
        changes=design.CHANGES,
        standard_checks=standard_checks,
        densities=abilities.densities,
        power_scaling=abilities.power_scaling,
        contamination=abilities.contamination,
    )
