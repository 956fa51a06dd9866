"""The index of a `for_each` table: the rule once, and each report's verdict with the worst first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from bayesreport.compute.outcomes import Outcome
from bayesreport.compute.results import Results
from bayesreport.document.model import IndexRow
from bayesreport.kit.wording import capitalised
from bayesreport.text.messages import Text, message, say, sentences

_VERDICTS = {
    "unbuilt": message("Not built"),
    "fails": message("Does not hold"),
    "undecided": message("Cannot be judged"),
    "holds": message("Holds"),
    None: message("No claim"),
}


def _state(outcome: Outcome) -> str | None:
    return outcome.verdict if outcome.built else "unbuilt"


def of(results: Results) -> tuple[list[Text], list[str], list[IndexRow]]:
    """Sentences on the counts and the rule, the headings of the table, and its rows."""
    if not results.reports:
        return [], [], []
    outcomes = sorted(results.reports.values(), key=lambda outcome: list(_VERDICTS).index(_state(outcome)))
    built = [outcome for outcome in outcomes if outcome.built]
    # A claim has a column if it is the same in every row. Otherwise each row spells out its own.
    rules = {tuple((ruling.label, ruling.needed) for ruling in outcome.rulings) for outcome in built}
    shared = next(iter(rules)) if len(rules) == 1 and len(built[0].rulings) <= 3 else ()
    rule = [
        Text("The rule: the {label} must be {needed}.", label=label, needed=needed)
        for label, needed in shared
    ]
    headings = [say("Report"), say("Verdict"), *(capitalised(label) for label, _ in shared), say("Finding")]
    opening = [sentences(*tally(outcomes)), *([sentences(*rule)] if rule else [])]
    return opening, headings, [_row(outcome, len(shared)) for outcome in outcomes]


def _verdict(outcome: Outcome) -> str:
    return outcome.typed_answer or say(_VERDICTS[_state(outcome)])


def tally(outcomes: Sequence[Outcome]) -> Iterator[Text]:
    for verdict, count in Counter(map(_verdict, outcomes)).items():
        yield Text(
            "**{verdict}: {count:count} of {total:count}.**",
            verdict=verdict,
            count=count,
            total=len(outcomes),
        )


def _row(outcome: Outcome, columns: int) -> IndexRow:
    links = {file.suffix[1:]: quote(f"{file.parent.name}/{file.name}") for file in outcome.files}
    values = [ruling.printed or "–" for ruling in outcome.rulings[:columns]] or ["–"] * columns
    remarks = list(map(str, outcome.remarks))
    said = [*remarks, *(() if columns else (ruling.sentence for ruling in outcome.rulings))]
    cells = [_verdict(outcome), *values, " ".join(said)]
    findings = outcome.findings or remarks
    return IndexRow(outcome.name, outcome.built, findings, outcome.claim_holds, outcome.verdict, links, cells)
