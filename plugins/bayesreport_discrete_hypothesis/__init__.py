"""Bayes' rule over a finite set of hypotheses, and the decision that follows."""

from functools import partial
from pathlib import Path

from bayesreport import Analysis, Context, Result, hookimpl, message
from bayesreport_discrete_hypothesis import abilities, checks
from bayesreport_discrete_hypothesis.keys import Keys
from bayesreport_discrete_hypothesis.report import blocks
from bayesreport_discrete_hypothesis.report.findings import conclusion
from bayesreport_discrete_hypothesis.study import Study
from bayesreport_discrete_hypothesis.values import KEY_LABELS, QUANTITIES, belief_values, path_values

EXAMPLE = """\
prior: {faulty: 5%, sound: 95%}   # belief before the evidence; it adds up to 1
evidence:                         # applied in order
  - name: Alarm                   # the chance of what was seen, under each hypothesis
    likelihood: {faulty: 0.9, sound: 0.1}
  - name: Defects in a sample
    binomial: {successes: 3, trials: 20, rate: {faulty: 0.2, sound: 0.02}}
loss:                             # optional: the cost of each action under each hypothesis
  repair: {faulty: 1, sound: 1}
  carry on: {faulty: 10, sound: 0}
claim: decision.action == repair  # optional: what the report must show
"""
_OBSERVED = (
    *("name", "times", "binomial.successes", "binomial.trials", "categorical.counts"),
    *("poisson.count", "poisson.exposure", "normal.values"),
)


def run(keys: Keys, context: Context) -> Result:
    study = Study(keys)
    return Result(
        belief_values(study) | path_values(study),
        lambda: blocks(study, context.claims),
        checks=lambda: checks.checks(study, context.claims),
        conclusion=partial(conclusion, study),
    )


@hookimpl
def bayesreport_analysis() -> Analysis[Keys]:
    return Analysis(
        name="discrete-hypothesis",
        params=Keys,
        run=run,
        title=message("Rival hypotheses"),
        summary="The probability of each of several hypotheses as evidence arrives, and the best action.",
        example=EXAMPLE,
        quantities=QUANTITIES,
        key_labels=KEY_LABELS,
        free_keys=[f"evidence.*.{key}" for key in _OBSERVED],
        check_titles=checks.TITLES,
        standard_checks=abilities.standard_checks,
        densities=abilities.densities,
        power_scaling=abilities.power_scaling,
        contamination=abilities.contamination,
    )


@hookimpl
def bayesreport_catalogues() -> Path:
    return Path(__file__).parent / "catalogues"
