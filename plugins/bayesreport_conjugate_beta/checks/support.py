"""A claim may not hold on the prior alone, or against the data."""

from collections.abc import Iterator

import numpy as np

from bayesreport import Check, Claim, Text
from bayesreport_conjugate_beta.assertions import Assertion, assertion, split_group
from bayesreport_conjugate_beta.checks.repairs import OF_CONTRAST, OF_GROUPS, RESULTS, holds, is_about, under
from bayesreport_conjugate_beta.maths.evidence import clopper_pearson
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.report.sizes import LEADING


def _lacks_data(facts: Facts, claim: Claim) -> bool:
    group, control = split_group(claim.path)[0], facts.study.control
    if group is not None:
        is_unmatched = ".difference." in claim.path and facts[f"groups.{group}.difference"] is None
        return is_unmatched or not facts[f"groups.{group}.data.trials"]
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


def _is_behind(facts: Facts, claim: Claim, said: Assertion) -> bool:
    """Whether a group's observed rate is not the best, or further from the best than the claimed loss."""
    league = facts.study.league
    assert league
    rates = league.observed * (1 if league.keys.best == "highest" else -1)
    own = league.names.index(str(said.group))
    behind = np.delete(rates, own).max() - rates[own]
    if said.subject == "loss":
        return bool(behind > said.high)
    return bool(behind > 0 if claim.path == "best" else behind >= 0)  # A tie for `best` has its own check.


def _is_sure(facts: Facts, claim: Claim, said: Assertion) -> bool:
    """Whether the interval round a claimed estimate is all on the claimed side too."""
    belief = (
        "posterior" if claim.path == "estimate" or said.subject == "future" else claim.path.rpartition(".")[0]
    )
    return all(said.low < facts[f"{belief}.eti.{end}"] < said.high for end in (0, 1))


def _is_contrary(facts: Facts, claim: Claim, said: Assertion) -> bool:
    """Any prior moves an estimate a little, so a claim on one is doubted only where the prior decides it."""
    if said.is_of_league:
        return _is_behind(facts, claim, said)
    if said.is_of_contrast:
        one, other = _two_rates(facts, said.group)
        lead = {
            "difference": one - other - said.threshold,
            "ratio": one - other * said.threshold,
            "odds_ratio": one * (1 - other) - other * (1 - one) * said.threshold,
        }[said.subject]
        if said.subject == "odds_ratio" and facts.study.pairs is not None:
            _, first, second, _ = facts.study.joint_counts()
            lead = first - second * said.threshold
        # Two arms with no successes, or no failures, differ only by what the prior makes of their sizes.
        is_silent = one == other and one in (0, 1) and not lead
        if not (is_silent or (lead if said.upper else -lead) < -1e-15):
            return False
        return not said.of_estimate or bool({one, other} & {0, 1}) or _is_sure(facts, claim, said)
    prefix = (
        "control." if said.subject == "control" else "" if said.group is None else f"groups.{said.group}."
    )
    rate = facts[f"{prefix}mle"] if said.group is not None else facts.study.arms[bool(prefix)].observed
    assert rate is not None
    if said.is_denied:
        return said.low < rate < said.high
    if said.low <= rate <= said.high:
        return False
    if not said.of_estimate or rate in (0, 1):
        return True
    tried = facts[f"{prefix}data.trials"]
    low, high = clopper_pearson(rate * tried, (1 - rate) * tried, 0.95) or (0, 1)
    return high < said.low or low > said.high or _is_sure(facts, claim, said)


def _implied(facts: Facts) -> list[Claim]:
    """With no claim, what page one would otherwise say with confidence."""
    study, league, sure = facts.study, facts.study.league, str((1 + facts.keys.level) / 2)
    if not facts.arm.data.trials:
        return []
    claims = [Claim(f"test.prob_{side}", ">", "0.95") for side in ("above", "below")]
    claims *= bool(facts.keys.test and 0 < facts.keys.test.value < 1 and not league)
    if league and league.keys.best:
        return [Claim(f"groups.{facts['best']}.prob_best", ">", str(LEADING))]
    if study.control or league:
        path = facts.contrast(league.names[facts.rivals[0]] if league else None).path
        claims += [Claim(f"{path}.prob_{side}", ">", sure) for side in ("positive", "negative")]
    return claims


def awaits(facts: Facts, claim: Claim) -> bool:
    """Whether a claim is about a result that has no data yet, or about the end of a study that goes on."""
    if claim.constant == "null" or not under([claim], RESULTS):
        return False
    if not any(arm.data.trials for arm in facts.study.arms):
        return claim.path != "design.predictive_probability"
    design = facts.study.design
    is_of_end = claim.path == "design.success" or (
        claim.path == "design.decision" and claim.constant in ("success", "failure")
    )
    return bool(
        design and is_of_end and design.course.decision == "continue" and design.foregone is not False
    )


def support(facts: Facts) -> Iterator[Check]:
    if facts.study.design and not facts.study.design.has_data:
        return
    of_groups = [claim for claim in under(facts.claims, OF_GROUPS) if claim.path != "best"]
    if empty := [claim.path for claim in of_groups if claim.constant != "null" and _lacks_data(facts, claim)]:
        yield Check("support", False, Text("The claim is about a group with no data."), empty)
    held = [
        claim
        for claim in under(facts.claims or _implied(facts), RESULTS)
        if claim.path not in empty
        and not is_about(claim, "design")
        and claim.constant != "null"
        and holds(facts, claim)
    ]
    bare = [claim.path for claim in held if _lacks_data(facts, claim)]
    sided = [(claim, said) for claim in held if (said := assertion(claim, facts.keys))]
    contrary = [
        claim.path for claim, said in sided if claim.path not in bare and _is_contrary(facts, claim, said)
    ]
    if doubted := bare + contrary:
        yield Check(
            "support",
            False,
            Text(
                "Only the prior belief speaks for the claim."
                if bare and facts.claims
                else "Only the prior belief speaks for the claim; the data do not."
                if facts.claims
                else "Only the prior belief points one way here, and the data do not."
            ),
            # With no claim, an estimate of one rate stands whatever its test says.
            [path for path in doubted if facts.claims or not path.startswith("test.")],
            cure=Text("More data are needed."),
        )
    elif sided and facts.claims and not empty:
        yield Check("support", True, Text("What was observed points the same way as the claim."))
