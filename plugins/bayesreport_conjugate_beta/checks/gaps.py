"""What the data lack: outcomes, one arm of a stratum, or the costly labels of a cheap one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesreport import Check, Text, Value
from bayesreport.kit.wording import listed, quoted
from bayesreport_conjugate_beta.checks.repairs import (
    OF_CLASSICAL,
    OF_CONTRAST,
    RESULTS,
    again,
    better,
    holds,
    main_estimate,
    moves,
    trial,
    under,
)
from bayesreport_conjugate_beta.report.facts import Facts

_OF_OUTCOMES = (*RESULTS, *OF_CLASSICAL, "mle", "control.mle", "groups.*.mle")


def _between_extremes(facts: Facts, name: str, sentence: Text, cure: Text, cases: dict[Text, Facts]) -> Check:
    """A gap matters if what it hides could change a verdict or, with no claim, the estimate."""
    claims = under(facts.claims, _OF_OUTCOMES)
    if facts.claims:
        matters = any(
            case.lacks(claim.path) or holds(case, claim) != holds(facts, claim)
            for case in cases.values()
            for claim in claims
        )
    else:
        matters = any(moves(facts, case) for case in cases.values())
    path = main_estimate(facts)
    ends = sorted(case[f"{path}.mean"] for case in cases.values())
    extremes = Text(
        "At the extremes, the estimate would be {low} or {high}.",
        **{
            key: Value(end, "percent", max(facts[f"{path}.sd"], (ends[1] - ends[0]) / 10))
            for key, end in zip(("low", "high"), ends, strict=True)
        },
    )
    if not matters:
        return Check(name, True, Text("What is missing could not change the answer."), evidence=extremes)
    if not facts.claims:
        return Check(name, False, sentence, (), detail=extremes)
    repairs = [trial(how, case) for how, case in cases.items()]
    return Check(name, False, sentence, _OF_OUTCOMES, repairs, cure=cure, evidence=extremes)


def blanks(facts: Facts) -> Iterator[Check]:
    study, words = facts.study, facts.words
    if not any(arm.data.blanks for arm in study.arms):
        return
    cases = {}
    for won in (False, True):
        outcomes, name = [np.array(won), np.array(not won)], words.name if study.control else None
        if (league := study.league) and (rows := study.arm.data.rows):
            group = league.names[facts.rivals[0]]
            outcomes[0], name = np.asarray(rows.group == rows.names.index(group)) == won, quoted(group)
        if name:
            how = Text(
                "With the blanks at their highest for {name}"
                if won
                else "With the blanks at their lowest for {name}",
                name=name,
            )
        else:
            other = facts.counts_mishaps and facts.failure_labels
            lost = quoted(other[0]) if other else words.failure.many
            how = Text("Counting the blanks as {outcomes}", outcomes=words.success.many if won else lost)
        filled = (arm.given(arm.data.filled(each)) for arm, each in zip(study.arms, outcomes, strict=False))
        cases[how] = again(facts, study.with_arms(*filled))
    sentence = Text("The answer depends on outcomes that are blank.")
    yield _between_extremes(facts, "blanks", sentence, Text("Find out what they were."), cases)


def proxy_coverage(facts: Facts) -> Iterator[Check]:
    study = facts.study
    proxies = [arm.data.proxy for arm in study.arms]
    names = [
        [*proxy.names, ""][code]
        for proxy in filter(None, proxies)
        for code in np.flatnonzero(proxy.successes + proxy.failures == 0)
    ]
    if not names:
        if any(proxies):
            yield Check("proxy_coverage", True, Text("Every cheap label has some rows with a costly one."))
        return
    cases = {}
    for won in (False, True):
        arms = list(study.arms)
        for index, proxy in enumerate(proxies):
            if proxy:
                moved = proxy.unlabelled * (proxy.successes + proxy.failures == 0)
                wins = moved * (won != bool(index))
                filled = replace(
                    proxy,
                    successes=proxy.successes + wins,
                    failures=proxy.failures + moved - wins,
                    unlabelled=proxy.unlabelled - moved,
                )
                arms[index] = arms[index].given(replace(arms[index].data, proxy=filled))
        how = Text("With those rows at their highest" if won else "With those rows at their lowest")
        cases[how] = again(facts, study.with_arms(*arms))
    sentence = Text(
        "No row with the cheap label {names} has a costly one.", names=listed(dict.fromkeys(names))
    )
    yield _between_extremes(facts, "proxy_coverage", sentence, Text("Label some of those rows."), cases)


def overlap(facts: Facts) -> Iterator[Check]:
    study = facts.study
    if not (strata := study.strata) or study.pairs is not None:
        return
    lone = (strata.weights > 0) & ~strata.in_both
    if not lone.any():
        yield Check("overlap", True, Text("Every stratum has data in both arms."))
        return
    narrowed = study.with_arms(*study.arms)
    narrowed.strata = strata.only(strata.in_both)
    repaired, how = again(facts, narrowed), Text("In the strata that have both")
    matters = moves(facts, repaired)
    yield Check(
        "overlap",
        False,
        Text("Some strata have data in one arm only."),
        OF_CONTRAST if matters or facts.claims else (),
        [(better if matters else trial)(how, repaired)],
        Text(
            "They hold {share:percent} of the {trials}.",
            share=strata.weights[lone].sum(),
            trials=facts.words.trial.many,
        ),
        Text("Leave them out, or merge them with others."),
    )
