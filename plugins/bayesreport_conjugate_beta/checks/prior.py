"""Whether the data are what the prior expected."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bayesreport import Block, Check, Repair, Text
from bayesreport.kit.wording import quoted
from bayesreport_conjugate_beta.checks.repairs import LEVEL, RESULTS, again, better, moves, trial
from bayesreport_conjugate_beta.maths.counts import Predictive
from bayesreport_conjugate_beta.report import prediction
from bayesreport_conjugate_beta.report.facts import Facts

_CAUTION_BELOW = 0.05


class _Surprise(NamedTuple):
    p: float
    arm: int
    name: str | None
    expected: Predictive
    seen: int


def _surprises(facts: Facts) -> Iterator[_Surprise]:
    study, words = facts.study, facts.words
    for index, arm in enumerate(study.arms):
        if arm.prior.is_vague or arm.observed is None:
            continue
        name = (words.name, words.control)[index] if study.control else None
        counts = [(name, round(arm.observed * arm.data.trials), arm.data.trials)]
        if not index and facts.claimed_groups and not study.strata:
            counts = counts[: not facts.is_about_groups or study.league is not None] + [
                (quoted(group), facts[f"groups.{group}.data.successes"], tried)
                for group in facts.claimed_groups
                if (tried := facts[f"groups.{group}.data.trials"])
            ]
        for name, seen, tried in counts:
            expected = Predictive(arm.prior, tried)
            is_total = (seen, tried) == (arm.data.successes, arm.data.trials)
            p = (
                facts["control.conflict_p" if index else "conflict_p"]
                if is_total
                else expected.surprise(seen)
            )
            yield _Surprise(p, index, name, expected, seen)


def conflict(facts: Facts) -> Iterator[Check | Block]:
    if not (found := list(_surprises(facts))):
        return
    p, _, name, expected, seen = min(found, key=lambda each: each.p)
    evidence = Text("Under the prior, the chance of data at least this surprising is {p:chance}.", p=p)
    if p * len(found) >= _CAUTION_BELOW:
        yield Check("conflict", True, Text("The data are in line with the prior."), evidence=evidence)
        return
    detail = Text(
        "In {trials} it expected {counts}, and there were {seen:count}.",
        trials=facts.words.trial.counted(expected.trials),
        counts=facts.count_range(expected.interval(0.95)),
        seen=seen,
    )
    sentence = Text(
        "The data for {name} conflict with the prior belief."
        if name
        else "The data conflict with the prior belief.",
        name=name,
    )
    arms = {each.arm for each in found if each.p * len(found) < LEVEL}
    repairs: list[Repair] = []
    bears_on: Sequence[str] = ()
    if arms:
        weakened = (
            arm.under_uniform() if index in arms else arm for index, arm in enumerate(facts.study.arms)
        )
        repaired, how = again(facts, facts.study.with_arms(*weakened)), Text("Without the prior belief")
        matters = moves(facts, repaired)
        repairs, bears_on = (
            [(better if matters else trial)(how, repaired)],
            RESULTS if matters or facts.claims else (),
        )
    cure = Text("Find out why they differ before relying on either.")
    yield Check("conflict", False, sentence, bears_on, repairs, detail, cure, evidence, "prior-check")
    yield from prediction.expectation(facts, expected, seen)
