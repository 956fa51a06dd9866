"""For a plugin's own tests: a check against the contract, and a context to call `run` with."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path

from bayesreport.base.errors import ReportError
from bayesreport.building.builder import Builder
from bayesreport.building.options import Options
from bayesreport.cli.scaffold import example_spec
from bayesreport.compute.graph import Graph, RunContext
from bayesreport.compute.results import AnalysisResult, Results
from bayesreport.compute.runs import AnalysisRun
from bayesreport.compute.stored import as_json
from bayesreport.contract.abilities import Unavailable
from bayesreport.contract.analysis import Analysis
from bayesreport.contract.blocks import Figure, Finding, Table
from bayesreport.contract.claims import Claim
from bayesreport.contract.context import Context
from bayesreport.contract.params import Params
from bayesreport.contract.result import Result
from bayesreport.contract.values import plain
from bayesreport.spec.model import CommonKeys, ReportKeys
from bayesreport.spec.parsing import Entry, Spec, read
from bayesreport.spec.source import Source, SpecInput
from bayesreport.text.messages import Text


def make_context(folder: str | PathLike[str] = ".", claims: Iterable[str] = ()) -> Context:
    """A context whose files are relative to `folder`. It has no other analyses to give."""
    source = Source("", None, Path(folder), "")
    analysis = Analysis("test", Params, lambda keys, context: Result({}))
    parsed = tuple(map(Claim.parse, claims))
    entry = Entry((), CommonKeys(id="test", plugin="test"), analysis, {}, Params(), parsed, ())
    keys = ReportKeys(title="Test", analyses=[None])
    spec = Spec(source, (), None, keys, {}, frozenset(), (), frozenset())
    return RunContext(Graph(spec, Builder(Options()).data_files(source)), entry)


def check_plugin(
    name: str, spec: SpecInput | None = None, plugins_dir: str | PathLike[str] | None = None
) -> None:
    """Raise AssertionError unless the plugin keeps the contract on its example, or on `spec`.

    It must be pure and give values that JSON can hold. Its figures must draw with no warning and have alt
    text, its text must mention every figure and table, and its standard checks must be valid.
    """
    builder = Builder(Options(formats=("html",), plugin_folders=(Path(plugins_dir),) if plugins_dir else ()))
    try:
        source = (
            Source.of(spec) if spec else Source(example_spec(name, builder.registry), Path(name), Path(), "")
        )
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            results = builder.compute(read(source))
            builder.render(results)
        faults = [
            f"it warns: {warning.message}"
            for warning in caught
            if warning.category in (UserWarning, RuntimeWarning)
        ]
        faults += _faults(name, results, builder)
    except ReportError as error:
        raise AssertionError(f"plugin {name!r} breaks the contract: {error}") from error
    if faults:
        raise AssertionError(f"plugin {name!r} breaks the contract: {'; '.join(dict.fromkeys(faults))}")


def _faults(name: str, results: Results, builder: Builder) -> Iterator[str]:
    own = [analysis for analysis in results.analyses.values() if analysis.plugin == name]
    if not own:
        yield "the spec does not use it"
    source = results.spec.source
    if as_json(builder.compute(read(source))) != as_json(results):
        yield "it is not pure: a second run gives other results"
    graph = Graph(results.spec, builder.data_files(source))
    for analysis in own:
        run = graph.run(analysis.id)
        if any(each.guarded(plain, each.result.values) != analysis.values for each in (run, run.vary({}))):
            yield "it is not pure: running the same parameters again gives other values"
        yield from _report_faults(analysis)
        _use_abilities(run)


def _report_faults(analysis: AnalysisResult) -> Iterator[str]:
    if not any(isinstance(block, Finding) for block in analysis.blocks):
        yield "it gives no Finding for page one"
    prose = " ".join(str(b) for b in analysis.blocks if isinstance(b, Text) and not isinstance(b, Finding))
    for block in analysis.blocks:
        if isinstance(block, Figure | Table):
            reference = f"@{'fig' if isinstance(block, Figure) else 'tbl'}-{block.name}"
            if not (block.leading or re.search(rf"{reference}(?!-?\w)", prose)):
                yield f"no Text mentions {reference}"
            if not str(block.caption).strip():
                yield f"{reference} has no caption"
            if isinstance(block, Figure) and not str(block.alt or "").strip():
                yield f"{reference} has no alt text"


def _use_abilities(run: AnalysisRun) -> None:
    with suppress(Unavailable):
        run.densities()
    with suppress(Unavailable):
        run.guarded(plain, run.power_scaled(1.0, 1.01).result.values)
    with suppress(Unavailable):
        checks = run.standard_checks()
        starts = [search.overrides(search.start) for search in checks.searches]
        for overrides in [{}, *(each.overrides for each in checks.described.values()), *starts]:
            for path in checks.track:
                run.vary(overrides).value(path)
