"""The closing appendix: methods, what the report was made from, and the reporting guidelines."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import PureWindowsPath

from bayesreport.compute.results import AnalysisResult, Results
from bayesreport.contract.blocks import Column, Formula, Methods, Table, Topic
from bayesreport.document import model
from bayesreport.document.numbering import Numbering
from bayesreport.document.prose import Prose, ProseReader
from bayesreport.text.lists import joined
from bayesreport.text.messages import Plural, Text, Verbatim, say


def _methods(analysis: AnalysisResult) -> Methods:
    return next((block for block in analysis.blocks if isinstance(block, Methods)), Methods())


def _by_plugin(results: Results) -> list[list[AnalysisResult]]:
    groups: dict[str, list[AnalysisResult]] = {}
    for analysis in results.analyses.values():
        groups.setdefault(analysis.plugin, []).append(analysis)
    return list(groups.values())


def formulas(results: Results) -> dict[str, Sequence[Formula]]:
    """Each analysis's formulas, in the order of the appendix."""
    return {analysis.id: _methods(analysis).formulas for group in _by_plugin(results) for analysis in group}


def of(
    results: Results,
    sections: Mapping[str, model.Section],
    rationales: Mapping[str, Prose | None],
    numbering: Numbering,
    reader: ProseReader,
) -> model.Appendix:
    methods, unprinted = [], dict(numbering.formulas)
    for group in _by_plugin(results):
        numbers = [sections[analysis.id].number for analysis in group]
        title = Plural("Methods of Section {numbers}", "Methods of Sections {numbers}", len(group))
        notes = list(_notes(group, numbers, rationales, reader))
        equations = [
            model.Equation(label.number, label.anchor, formula.latex, analysis.guarded)
            for analysis in group
            for formula in _methods(analysis).formulas
            if (label := unprinted.pop(formula.latex, None))
        ]
        if notes or equations:
            first = sections[group[0].id]
            methods.append(model.MethodNotes(first, say(title, numbers=joined(numbers)), notes, equations))
    record = [(term, reader.line(note)) for term, note in _record(results)]
    rows = _guidelines(results)
    closing = [_guidelines_table(rows, numbering, reader)] if rows else []
    return model.Appendix(
        say("Appendix"), methods, say("What this report was made from"), record, rows, closing
    )


def _notes(
    group: Sequence[AnalysisResult],
    numbers: Sequence[str],
    rationales: Mapping[str, Prose | None],
    reader: ProseReader,
) -> Iterator[tuple[str, Prose]]:
    """Each distinct note once. One that is not true of the whole group names its sections."""
    said: dict[str, dict[str, tuple[Prose, list[str]]]] = {}
    for analysis, number in zip(group, numbers, strict=True):
        methods = _methods(analysis)
        notes = {
            say("Model"): methods.model,
            say("Prior"): methods.prior,
            say("Rationale"): rationales[analysis.id],
            say("Method"): methods.method,
            say("Error"): methods.error,
            say("Seed"): None if methods.seed is None else str(methods.seed),
        }
        for term, note in notes.items():
            distinct = said.setdefault(term, {})
            if note:
                prose = note if isinstance(note, Prose) else analysis.guarded(reader.line, note, analysis.id)
                distinct.setdefault(str(prose), (prose, []))[1].append(number)
    for term, distinct in said.items():
        for prose, where in distinct.values():
            yield term if len(where) == len(group) else f"{term} ({', '.join(where)})", prose


def _record(results: Results) -> Iterator[tuple[str, str | Text]]:
    def hashed(name: str, digest: str) -> Text:
        return Verbatim("{name}, SHA-256 `{digest}`", name=name, digest=digest)

    provenance = results.provenance
    software = [f"{name} {version}" for name, version in provenance["versions"].items()]
    yield say("Software"), ", ".join(software)
    if plugins := provenance["plugins"]:
        named = (name if origin in software else f"{name} ({origin})" for name, origin in plugins.items())
        yield say("Plugins"), ", ".join(named)
    yield say("Spec"), hashed(provenance["spec"]["name"], provenance["spec"]["sha256"])
    if provenance["overrides"]:
        yield say("Overrides"), "; ".join(provenance["overrides"])
    if provenance["row"]:
        yield say("Row"), provenance["row"]["name"]
    for name, digest in provenance["data"].items():
        is_cited = PureWindowsPath(name).name == PureWindowsPath(results.spec.keys.bibliography or "").name
        yield say("References") if is_cited else say("Data"), hashed(name, digest)


def _guidelines_table(
    rows: Sequence[model.Guideline], numbering: Numbering, reader: ProseReader
) -> model.Tabulation:
    caption = Text(
        "What is here, and what the author has yet to supply, by the steps of the Bayesian Analysis "
        "Reporting Guidelines (J. K. Kruschke, *Nature Human Behaviour* 5, 1282–1291, 2021). "
        "It marks what is present, not whether it is adequate."
    )

    def topics(is_covered: bool) -> list[model.Guideline]:
        return [row for row in rows if row.covered == is_covered]

    def named(row: model.Guideline) -> str:
        return say("{topic} (step {step})", topic=row.topic, step=row.step) if row.step else row.topic

    columns = [Column(say("Topic"), "text"), Column(say("Status"), "text")]
    cells = [["; ".join(map(named, topics(True))), say("Covered")]]
    cells += [[named(row), say("To supply: {what}", what=row.remark)] for row in topics(False)]
    label, table = numbering.next("tbl"), Table("guidelines", caption, columns, cells)
    return model.Tabulation(label.number, "guidelines", str(label), reader.line(caption), table)


def _guidelines(results: Results) -> list[model.Guideline]:
    everything = list(results.analyses.values())
    primary = [analysis for analysis in everything if analysis.about is None]
    if not primary:
        return []
    covered: dict[str, set[Topic]] = {name: set() for name in results.analyses}
    for analysis in everything:
        subject = results.analyses[analysis.about or analysis.id]
        # A sensitivity analysis runs through the chain.
        for name in [subject.id, *(subject.sources if analysis.about else ())]:
            covered[name].update(_methods(analysis).covers)

    def row(step: str, topic: str, has: Callable[[AnalysisResult], object], advice: str) -> model.Guideline:
        lacking = [analysis.id for analysis in primary if not has(analysis)]
        if lacking and len(lacking) < len(primary):
            advice = f"{advice} ({joined(lacking)})"
        return model.Guideline(step, topic, not lacking, advice if lacking else "")

    def covers(topic: Topic) -> Callable[[AnalysisResult], bool]:
        return lambda analysis: topic in covered[analysis.id]

    def states_model(analysis: AnalysisResult) -> bool:
        methods = _methods(analysis)
        has_formula = methods.formulas or any(isinstance(block, Formula) for block in analysis.blocks)
        return bool(methods.model and methods.prior and has_formula)

    def is_diagnosed(analysis: AnalysisResult) -> bool:
        return _methods(analysis).seed is None or covers("diagnostics")(analysis)

    random = any(_methods(analysis).seed is not None for analysis in primary)
    goals = row(
        "", say("Goals of the analysis"), lambda a: a.text or results.summary, say("add a summary or text")
    )
    return [
        goals,
        row(
            "1",
            say("Likelihood and prior, in words and formulas"),
            states_model,
            say("state them in the text"),
        ),
        row("1", say("Reasons for the prior"), lambda a: a.rationale, say("add a rationale")),
        row(
            "1", say("What the prior predicts"), covers("prior_check"), say("check it against what is known")
        ),
        row(
            "2",
            say("Software, method and its accuracy"),
            lambda a: _methods(a).method,
            say("describe the method"),
        ),
        *(
            [row("2", say("Convergence and effective draws"), is_diagnosed, say("report them"))]
            if random
            else []
        ),
        row("3", say("Posterior summaries"), covers("posterior"), say("add them once there are data")),
        row(
            "3",
            say("Check of the model against the data"),
            covers("model_check"),
            say("say why the model fits"),
        ),
        row(
            "4",
            say("Decision and its criterion"),
            lambda a: a.verdicts,
            say("add a claim, if a decision is made"),
        ),
        row("5", say("Sensitivity to the prior"), covers("sensitivity"), say("add a sensitivity analysis")),
        model.Guideline("6", say("Spec, versions and any seed"), True, ""),
        model.Guideline("6", say("Spec and data open to readers"), False, say("say where they are")),
    ]
