"""A claim may not hold on the prior alone, or against the data."""

from collections.abc import Iterator

import numpy as np

from bayesreport import Check, Claim, Text
from bayesreport_conjugate_beta.assertions import Assertion, assertion, split_group
from bayesreport_conjugate_beta.checks.repairs import OF_CONTRAST, RESULTS, holds, is_about, under
from bayesreport_conjugate_beta.maths.evidence import clopper_pearson
from bayesreport_conjugate_beta.report.facts import Facts


def _lacks_data(facts: Facts, claim: Claim) -> bool:
    group, control = split_group(claim.path)[0], facts.study.control
    if group is not None:
        return not facts[f"groups.{group}.data.trials"]
    if control and is_about(claim, "control"):
        return not control.data.trials
    # A control may be known from earlier studies alone.
    is_unknown = control and not control.data.trials and control.prior.is_vague
    return not facts.arm.data.trials or bool(is_unknown and under([claim], OF_CONTRAST))


def _two_rates(facts: Facts, group: str | None) -> tuple[float, float]:
    """As observed: those of the arms, or of a group and the baseline."""
    study = facts.study
    if (league := study.league) and league.baseline is not None:
        rates = league.observed
        return rates[league.names.index(str(group))], rates[league.baseline]
    if study.pairs is not None:
        both, first, second, _ = counts = study.joint_counts(group)
        return (both + first) / max(counts.sum(), 1), (both + second) / max(counts.sum(), 1)
    if strata := study.strata:
        return strata.only(np.array([group in (None, name) for name in [*strata.names, None]])).observed()
    assert study.control
    other = study.control.observed
    return study.arm.observed or 0, study.control.prior.mean() if other is None else other


def _is_contrary(facts: Facts, said: Assertion) -> bool:
    league = facts.study.league
    if said.subject == "best":
        assert league
        rates, own = (
            league.observed * (1 if league.keys.best == "highest" else -1),
            league.names.index(str(said.group)),
        )
        return bool(rates[own] <= np.delete(rates, own).max())
    if said.subject in ("difference", "ratio"):
        one, other = _two_rates(facts, said.group)
        lead = one - other - said.threshold if said.subject == "difference" else one - other * said.threshold
        # Two arms with no successes, or no failures, differ only by what the prior makes of their sizes.
        is_silent = one == other and one in (0, 1) and not lead
        return not said.of_estimate and (is_silent or (lead if said.upper else -lead) < -1e-15)
    prefix = (
        "control." if said.subject == "control" else "" if said.group is None else f"groups.{said.group}."
    )
    rate = facts[f"{prefix}mle"] if said.group is not None else facts.study.arms[bool(prefix)].observed
    assert rate is not None
    if said.of_estimate and 0 < rate < 1:
        # Any prior moves an estimate a little, so here the data must speak clearly.
        tried = facts[f"{prefix}data.trials"]
        low, high = clopper_pearson(rate * tried, (1 - rate) * tried, 0.95) or (0, 1)
        return high < said.low or low > said.high
    return not said.low <= rate <= said.high


def support(facts: Facts) -> Iterator[Check]:
    held = [
        claim
        for claim in under(facts.claims, RESULTS)
        if not is_about(claim, "design") and claim.constant != "null" and holds(facts, claim)
    ]
    bare = [claim.path for claim in held if _lacks_data(facts, claim)]
    sided = {claim.path: said for claim in held if (said := assertion(claim, facts.keys))}
    contrary = [path for path, said in sided.items() if path not in bare and _is_contrary(facts, said)]
    if bare or contrary:
        yield Check(
            "support",
            False,
            Text("Only the prior belief speaks for the claim."),
            bare + contrary,
            detail=None if bare else Text("What was observed does not."),
            cure=Text("More data are needed."),
        )
    elif sided:
        yield Check("support", True, Text("What was observed points the same way as the claim."))
