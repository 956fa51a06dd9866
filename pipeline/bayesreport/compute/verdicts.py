"""Whether the claims of an analysis hold, fail, or cannot be judged because a check has failed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from bayesreport.compute.rules import against_rule, rule_sentence
from bayesreport.compute.runs import AnalysisRun
from bayesreport.contract.checks import Check, Repair
from bayesreport.contract.claims import Claim
from bayesreport.contract.labels import covers
from bayesreport.contract.result import Result
from bayesreport.text.messages import Text, message, say, translated

Verdict = Literal["holds", "fails", "undecided"]
Effect = Literal["passed", "overruled", "caution", "harmless", "replaces", "withholds"]

AWAITED = message("The claim cannot be judged until the data are in.")


@dataclass(frozen=True)
class JudgedClaim:
    """One claim as typed, the value that it is about, its verdict, and a sentence on value and rule.

    The sentence is made of the value's `label`, the value as `printed` (None if a check withholds it), and
    what the rule `needed`.
    """

    claim: str
    value: Any
    holds: bool
    sentence: str
    verdict: Verdict
    label: str
    printed: str | None
    needed: str


@dataclass(frozen=True)
class JudgedCheck:
    """A check, and its `effect` on page one.

    - `overruled`: the spec accepts its failure, for the `reason` given.
    - `caution`: it bears on no claim.
    - `harmless`: each claim has the same outcome under every repair.
    - `replaces`: the verdict stands, and the estimates are those of a repair.
    - `withholds`: a claim cannot be judged or, where there is none, the estimates cannot be given.
    """

    check: Check
    title: str
    effect: Effect
    reason: str | None = None
    borne: Sequence[Claim] = ()
    """The claims that its failure bears on."""
    doubted: Sequence[Claim] = ()
    """Those of them that no repair settles."""
    retrials: Sequence[Text] = ()
    """What each repair makes of them."""

    @property
    def discredits(self) -> bool:
        return self.effect in ("replaces", "withholds")

    @property
    def better(self) -> Repair | None:
        """The repair whose estimates take the place of the stated ones."""
        return next((repair for repair in self.check.repairs if repair.findings), None)


@dataclass(frozen=True)
class Judgement:
    claims: Sequence[JudgedClaim] = ()
    checks: Sequence[JudgedCheck] = ()

    @property
    def verdict(self) -> Verdict | None:
        return overall(self.claims)

    @property
    def discredits(self) -> bool:
        """Whether a failed check keeps the stated estimates off page one."""
        return any(judged.discredits for judged in self.checks)

    def having(self, *effects: Effect) -> list[JudgedCheck]:
        return [judged for judged in self.checks if judged.effect in effects]

    def doubts(self, path: str, *effects: Effect) -> bool:
        """Whether a check with one of these effects bears on the value at `path`."""
        return any(covers(judged.check.bears_on, path) for judged in self.having(*effects))

    @property
    def deciding(self) -> JudgedCheck | None:
        """The check whose repairs page one goes by. None does if another still discredits their figures."""
        if withholding := self.having("withholds"):
            return withholding[0] if len(withholding) == 1 else None
        return next(iter(self.having("replaces")), None)


def overall(claims: Sequence[JudgedClaim]) -> Verdict | None:
    """One claim that surely fails settles it, whatever the doubts about another."""
    order: tuple[Verdict, ...] = ("fails", "undecided", "holds")
    return next((each for each in order if any(claim.verdict == each for claim in claims)), None)


def repaired(run: AnalysisRun, repair: Repair) -> AnalysisRun:
    terms = repair.terms or {}
    return run.with_result(
        Result(repair.values, terms=lambda: {**run.terms, **terms}, units=run.result.units)
    )


def judge(run: AnalysisRun, checks: Iterable[Check]) -> Judgement:
    judgement = Judgement((), [_judge_check(run, check) for check in checks])
    return replace(judgement, claims=[_judge_claim(run, claim, judgement) for claim in run.claims])


def _judge_check(run: AnalysisRun, check: Check) -> JudgedCheck:
    title = translated(run.entry.check_titles[check.name])
    if check.passed:
        return JudgedCheck(check, title, "passed")
    if reason := run.entry.common.accept.get(check.name):
        return JudgedCheck(check, title, "overruled", reason)
    others = [repaired(run, repair) for repair in check.repairs]

    def is_settled(claim: Claim) -> bool:
        stated = claim.holds(run.value(claim.path))
        return bool(others) and all(
            other.gives(claim.path) and claim.holds(other.value(claim.path)) == stated for other in others
        )

    borne = [claim for claim in run.claims if covers(check.bears_on, claim.path)]
    retrials = [
        rule_sentence(other, claim, repair)
        for other, repair in zip(others, check.repairs, strict=True)
        for claim in borne
        if other.gives(claim.path)
    ]
    doubted = [claim for claim in borne if not is_settled(claim)]
    judged = JudgedCheck(check, title, "caution", None, borne, doubted, retrials)
    if judged.doubted or (check.bears_on and not run.claims and not check.is_for_borrowers):
        return replace(judged, effect="withholds")
    if judged.better and check.bears_on:
        return replace(judged, effect="replaces")
    return replace(judged, effect="harmless") if borne else judged


def _judge_claim(run: AnalysisRun, claim: Claim, judgement: Judgement) -> JudgedClaim:
    value = run.value(claim.path)
    verdict: Verdict = "holds" if claim.holds(value) else "fails"
    if run.awaits(claim) or any(claim in judged.doubted for judged in judgement.checks):
        verdict = "undecided"
    label, printable = run.quantity(claim.path).label, grounds(run, claim, judgement)
    sentence = " ".join(str(rule_sentence(each, claim, repair)) for each, repair in printable)
    return JudgedClaim(
        str(claim),
        value,
        verdict == "holds",
        say(AWAITED) if run.awaits(claim) else sentence or say("The {label} cannot be given.", label=label),
        verdict,
        label,
        str(against_rule(printable[0][0], claim)[0]) if printable and verdict != "undecided" else None,
        str(against_rule(run, claim)[1]),
    )


def grounds(run: AnalysisRun, claim: Claim, judgement: Judgement) -> list[tuple[AnalysisRun, Repair | None]]:
    """The runs whose value of a claim may be printed: the stated one, repairs of it, or none."""
    if run.awaits(claim):
        return []
    against = [judged for judged in judgement.checks if judged.discredits and claim in judged.borne]
    if not against:
        return [(run, None)]
    doubting = [judged for judged in against if claim in judged.doubted]
    if len(doubting) > 1:
        return []
    judged = (doubting or against)[0]
    repairs = judged.check.repairs if doubting else [repair for repair in [judged.better] if repair]
    return [(other, repair) for repair in repairs if (other := repaired(run, repair)).gives(claim.path)]
