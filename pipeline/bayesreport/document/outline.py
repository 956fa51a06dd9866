"""The blocks of each section, and the tables and the one figure that page one takes."""

from collections.abc import Iterator

from bayesreport.compute.results import AnalysisResult, Results
from bayesreport.compute.verdicts import JudgedCheck
from bayesreport.contract.blocks import Block, Figure, Finding, Heading, Methods, Table
from bayesreport.graphics.figures import Picture
from bayesreport.text.messages import Text, Verbatim, message, sentences

# In points: the height of page one below its title, and what a character, a box and a row take of it.
_ROOM, _CHARACTER, _BOX, _ROW = 600, 1 / 6.5, 62, 15

_OUTCOMES = {
    "passed": message("**{title}: passed.** {rest}"),
    "overruled": message("**{title}: failed, and overruled.** {rest}"),
}
_FAILED = message("**{title}: failed.** {rest}")


def body(analysis: AnalysisResult) -> list[Block]:
    """What the plugin gave for the section, and then the checks."""
    blocks: list[Block] = [block for block in analysis.blocks if not isinstance(block, Finding | Methods)]
    if checks := analysis.judgement.checks:
        items = {f"item{index}": _check(judged) for index, judged in enumerate(checks)}
        blocks += [Heading(Text("Checks")), Verbatim("\n".join(f"- {{{name}}}" for name in items), **items)]
    return blocks


def _check(judged: JudgedCheck) -> Text:
    check = judged.check
    said = [check.sentence, check.detail, check.evidence, *judged.retrials]
    if judged.effect == "withholds":
        said.append(Text("To overrule it, give the reason under `accept.{name}`.", name=check.name))
    return Text(_OUTCOMES.get(judged.effect, _FAILED), title=judged.title, rest=sentences(*said))


def leading(results: Results) -> list[tuple[str, Table | Figure]]:
    """The leading tables and, room permitting, a figure of the first analysis; those with claims go first."""
    primary = [analysis for analysis in results.analyses.values() if not analysis.about]
    tables = [
        (analysis.id, table)
        for analysis in primary
        for table in analysis.tables.values()
        if table.leading and not analysis.judgement.discredits
    ]
    said = [results.summary or "", *results.notices]
    said += [finding for analysis in results.analyses.values() for finding in analysis.findings]
    room = _ROOM - _BOX * len(primary) - _CHARACTER * sum(len(str(text)) for text in said)
    room -= sum(_BOX + _ROW * min(len(table.rows), table.rows_shown) for _, table in tables)
    for analysis in sorted(primary, key=lambda analysis: not analysis.verdict)[:1]:
        figure = next(_candidates(analysis), None)
        if figure and Picture(figure, "").height + 45 < room:
            return [*tables, (analysis.id, figure)]
    return [*tables]


def _candidates(analysis: AnalysisResult) -> Iterator[Figure]:
    figures = [block for block in analysis.blocks if isinstance(block, Figure)]
    if doubts := analysis.judgement.having("withholds", "replaces"):
        # Any other figure shows the estimates that the check has discredited.
        return (figure for judged in doubts for figure in figures if figure.name == judged.check.figure)
    return iter(sorted(figures, key=lambda figure: not figure.leading))
