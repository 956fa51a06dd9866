"""The checks that the core makes of every analysis, beside its plugin's own."""

from collections.abc import Iterator, Mapping

from bayesreport.compute.runs import AnalysisRun
from bayesreport.compute.verdicts import Judgement
from bayesreport.contract.checks import Check
from bayesreport.kit.wording import listed
from bayesreport.text.messages import Plural, Text

_NOISE_WIDTH = 2
"""A value must be this many Monte Carlo standard errors from its threshold."""


def all_checks(run: AnalysisRun, earlier: Mapping[str, Judgement]) -> list[Check]:
    """`earlier` holds the judgement of each analysis that this one looks up."""
    own = run.guarded(_own, run)
    names = {check.name for check in own}
    return [*_inputs(run, earlier), *own, *(check for check in _simulation(run) if check.name not in names)]


def _own(run: AnalysisRun) -> list[Check]:
    checks = list(run.result.checks())
    for check in checks:
        if check.name not in run.entry.check_titles:
            raise ValueError(f"the check {check.name!r} is not among its check_titles")
    return checks


def _inputs(run: AnalysisRun, earlier: Mapping[str, Judgement]) -> Iterator[Check]:
    if not run.entry.look_ups:
        return
    doubted = dict.fromkeys(
        look_up.source
        for look_up in run.entry.look_ups
        if earlier[look_up.source].doubts(look_up.path, "withholds", "replaces", "caution")
    )
    if not doubted:
        yield Check("inputs", True, Text("No failed check bears on what it takes from other analyses."))
        return
    sentence = Plural(
        "It builds on the analysis {names}, which failed a check.",
        "It builds on the analyses {names}, which failed checks.",
        len(doubted),
    )
    yield Check("inputs", False, Text(sentence, names=listed(doubted)), cure=Text("Settle that first."))


def _simulation(run: AnalysisRun) -> Iterator[Check]:
    if not (run.result.monte_carlo_error and run.claims):
        return
    close = [
        claim.path
        for claim in run.claims
        if type(value := run.value(claim.path)) in (int, float)
        and claim.constant != "null"
        and abs(value - claim.threshold) < _NOISE_WIDTH * run.monte_carlo_error(claim.path)
    ]
    if close:
        sentence = Text("The result is too close to the rule for a simulation of this size to settle it.")
        yield Check("simulation_error", False, sentence, close, cure=Text("More draws may settle it."))
    else:
        yield Check("simulation_error", True, Text("Simulation error is too small to change the verdict."))
