"""The closing appendix: methods, what the report was made from, and the reporting guidelines."""

from collections.abc import Callable, Iterator, Sequence

from markupsafe import Markup, escape

from bayesreport.compute.results import AnalysisResult, Results
from bayesreport.contract.blocks import Formula, Methods, Topic
from bayesreport.document.model import Guideline
from bayesreport.document.prose import Prose


def _methods(analysis: AnalysisResult) -> Methods:
    return next((block for block in analysis.blocks if isinstance(block, Methods)), Methods())


def method_notes(
    analysis: AnalysisResult, rationale: Markup | None, prose: Prose
) -> list[tuple[str, Markup]]:
    methods = _methods(analysis)
    seed = None if methods.seed is None else str(methods.seed)
    notes = {
        "Model": methods.model,
        "Prior": methods.prior,
        "Rationale": rationale,
        "Method": methods.method,
        "Error": methods.error,
        "Seed": seed,
    }
    return [(term, prose.line(note, analysis.id)) for term, note in notes.items() if note]


def record(results: Results) -> Iterator[tuple[str, Markup]]:
    provenance = results.provenance
    file = Markup('{}, SHA-256 <code class="hash">{}</code>')
    yield (
        "Software",
        escape(", ".join(f"{name} {version}" for name, version in provenance["versions"].items())),
    )
    if plugins := provenance["plugins"]:
        yield "Plugins", escape(", ".join(f"{name} ({origin})" for name, origin in plugins.items()))
    yield "Spec", file.format(provenance["spec"]["name"], provenance["spec"]["sha256"])
    if provenance["overrides"]:
        yield "Overrides", escape("; ".join(provenance["overrides"]))
    if provenance["row"]:
        yield "Row", escape(provenance["row"]["name"])
    for name, digest in provenance["data"].items():
        yield "Data", file.format(name, digest)


def guidelines(results: Results) -> list[Guideline]:
    """The report against the steps of Kruschke's Bayesian Analysis Reporting Guidelines."""
    everything = list(results.analyses.values())
    primary = [analysis for analysis in everything if analysis.about is None]
    if not primary:
        return []

    def row(step: str, topic: str, has: Callable[[AnalysisResult], object], advice: str) -> Guideline:
        lacking: Sequence[str] = [analysis.id for analysis in primary if not has(analysis)]
        if lacking and len(lacking) < len(primary):
            advice = f"{advice} ({', '.join(lacking[:5])}{', …' if len(lacking) > 5 else ''})"
        return Guideline(step, topic, not lacking, advice if lacking else "")

    def covers(topic: Topic) -> Callable[[AnalysisResult], bool]:
        return lambda analysis: any(
            topic in _methods(other).covers for other in everything if analysis.id in (other.id, other.about)
        )

    def states_model(analysis: AnalysisResult) -> bool:
        methods = _methods(analysis)
        return bool(methods.model and methods.prior and any(isinstance(b, Formula) for b in analysis.blocks))

    def is_diagnosed(analysis: AnalysisResult) -> bool:
        return _methods(analysis).seed is None or covers("diagnostics")(analysis)

    random = any(_methods(analysis).seed is not None for analysis in primary)
    return [
        row(
            "Preamble", "Goals of the analysis", lambda a: a.text or results.summary, "add a summary or text"
        ),
        row("1", "Likelihood and prior, in words and formulas", states_model, "state them in the text"),
        row("1", "Reasons for the prior", lambda a: a.rationale, "add a rationale"),
        row("1", "What the prior predicts", covers("prior_check"), "check it against what is known"),
        row("2", "Software, method and its accuracy", lambda a: _methods(a).method, "describe the method"),
        *([row("2", "Convergence and effective draws", is_diagnosed, "report them")] if random else []),
        row("3", "Posterior summaries", covers("posterior"), "add them once there are data"),
        row("3", "Check of the model against the data", covers("model_check"), "say why the model fits"),
        row(
            "4",
            "Decision and its criterion",
            lambda a: a.verdicts or covers("decision")(a),
            "add a claim, if a decision is made",
        ),
        row("5", "Sensitivity to the prior", covers("sensitivity"), "add a sensitivity analysis"),
        Guideline("6", "Spec, versions and any seed", True, ""),
        Guideline("6", "Spec and data open to readers", False, "say where they are"),
    ]
