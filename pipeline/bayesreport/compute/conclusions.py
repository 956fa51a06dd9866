"""What page one says of an analysis, and in which order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from bayesreport.compute.rules import rule_sentence
from bayesreport.compute.runs import AnalysisRun
from bayesreport.compute.verdicts import AWAITED, JudgedCheck, Judgement, grounds
from bayesreport.contract.blocks import Finding, Role
from bayesreport.contract.claims import Claim
from bayesreport.text.messages import Text, Verbatim, sentences


@dataclass(frozen=True)
class Conclusion:
    """The answer; what it rests on; the studies of it, if they apply; and then its `provisos`."""

    answer: Text | None = None
    grounds: Sequence[Text] = ()
    provisos: Sequence[Text] = ()
    deciding: Text | None = None
    """The sentence among the grounds that holds the deciding number."""
    remarks: Sequence[Text] = ()
    """The least that a list of many verdicts must add: what was observed, and any failed check."""
    typed_answer: str | None = None

    @property
    def sentences(self) -> list[Text]:
        return [*([self.answer] if self.answer else []), *self.grounds, *self.provisos]


def conclude(run: AnalysisRun, judgement: Judgement, findings: Sequence[Finding]) -> Conclusion:
    withholding, deciding = judgement.having("withholds"), judgement.deciding
    estimates = findings
    if deciding and deciding.better and deciding.better.findings:
        estimates = run.guarded(lambda make: list(make()), deciding.better.findings)
    elif withholding:
        estimates = []
    answer = next(iter(_in_role(estimates, "answer")), None)
    support = _in_role(estimates, "support")
    reasons: list[Text | None] = []
    if withholding and judgement.verdict != "fails":
        first, *others = (judged.check for judged in withholding)
        reasons = [first.detail, *(text for check in others for text in (check.sentence, check.detail))]
        support = [answer, *support] if answer and not run.claims else support
        answer = first.sentence
        if run.claims:
            answer = sentences(Text("Cannot be judged."), answer)
    elif judgement.verdict in ("holds", "fails"):
        answer = _outcome(run, judgement)
    rules = [sentence for claim in run.claims for sentence in _rules(run, claim, judgement)]
    if not withholding and any(map(run.awaits, run.claims)):
        support = [*support, Text(AWAITED)]
    observed = _in_role(findings, "observation")
    # Repaired figures follow the reason for the repair.
    repaired = [deciding.check.sentence] if deciding and deciding.effect == "replaces" else []
    return Conclusion(
        answer,
        [*filter(None, reasons), *observed, *repaired, *rules, *support],
        [
            *_all_remarks(judgement),
            *([] if withholding else _in_role(estimates, "assumption") or _in_role(findings, "assumption")),
        ],
        sentences(*rules) if rules else next(iter(support or observed), None),
        [
            *([answer] if answer and not run.claims and not withholding else []),
            *(observed or support)[:1],
            *(judged.check.sentence for judged in judgement.checks if not judged.check.passed),
        ],
        _typed_answer(run, judgement),
    )


def _in_role(findings: Iterable[Finding], role: Role) -> list[Text]:
    return [finding for finding in findings if finding.role == role]


def _conclusion(run: AnalysisRun, claim: Claim, holds: bool) -> Text | None:
    return run.guarded(run.result.conclusion, claim, holds) if run.result.conclusion else None


def _typed_answer(run: AnalysisRun, judgement: Judgement) -> str | None:
    answers = run.entry.common.answer
    return {"holds": answers.holds, "fails": answers.fails}.get(judgement.verdict or "") if answers else None


def _outcome(run: AnalysisRun, judgement: Judgement) -> Text:
    """The author's own answer, or else the plugin's for each claim that decides the verdict."""
    holds = judgement.verdict == "holds"
    if typed := _typed_answer(run, judgement):
        return Verbatim("{answer}", answer=f"{typed}." if typed[-1].isalnum() else typed)
    said = [
        _conclusion(run, claim, holds)
        for claim, judged in zip(run.claims, judgement.claims, strict=True)
        if judged.verdict == judgement.verdict
    ]
    distinct = {str(text): text for text in said}
    if all(said) and len(distinct) <= 2:
        return sentences(*distinct.values())
    return Text("The claim holds." if holds else "The claim does not hold.")


def _rules(run: AnalysisRun, claim: Claim, judgement: Judgement) -> Iterator[Text]:
    for each, repair in grounds(run, claim, judgement):
        value = each.value(claim.path)
        # A yes or a name is better said in the plugin's own sentence, and only once.
        is_word = isinstance(value, str | bool) or (
            value is None and each.quantity(claim.path).kind == "text"
        )
        said = is_word and not repair and _conclusion(run, claim, claim.holds(value))
        if not said:
            yield rule_sentence(each, claim, repair)
        elif judgement.verdict == "undecided" or str(said) not in str(_outcome(run, judgement)):
            yield said


def _all_remarks(judgement: Judgement) -> Iterator[Text]:
    """The faults that leave the verdict as it is come first, and that is said once for them all."""
    settled = [judged for judged in judgement.having("harmless", "replaces") if judged.borne]
    said = [text for judged in settled for text in _remarks(judged, judgement)]
    yield from said
    if settled and not judgement.having("withholds"):
        yield Text(
            "Allowing for that does not change the verdict."
            if said
            else "The verdict is the same either way."
        )
    for judged in judgement.checks:
        if not any(judged is each for each in settled):
            yield from _remarks(judged, judgement)


def _remarks(judged: JudgedCheck, judgement: Judgement) -> Iterator[Text]:
    check = judged.check
    if judged.effect == "overruled":
        overruling = Text("The author overrules this check: “{reason}”", reason=judged.reason)
        yield sentences(check.sentence, check.detail, overruling)
    elif judged.effect == "withholds":
        if judgement.verdict == "fails":
            yield check.sentence
        elif check.cure:
            yield check.cure
    elif judged.effect == "replaces" and judged is judgement.deciding:
        return  # Its sentence stands before the repaired figures.
    elif judged.effect != "passed" and not (judgement.having("withholds") or check.is_for_borrowers):
        yield check.sentence if judged.borne else sentences(check.sentence, check.detail)
