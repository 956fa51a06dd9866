"""From a validated spec to its results, or to every problem that can be found in one pass."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

from bayesreport.base.errors import InputError, KeyPath, Problem
from bayesreport.compute import provenance
from bayesreport.compute.conclusions import conclude
from bayesreport.compute.core_checks import all_checks
from bayesreport.compute.graph import Graph
from bayesreport.compute.live import with_live_values
from bayesreport.compute.plans import Plan, adherence
from bayesreport.compute.results import AnalysisResult, Results
from bayesreport.compute.runs import AnalysisRun
from bayesreport.compute.verdicts import Judgement, judge
from bayesreport.contract.blocks import Block, Figure, Finding, Formula, Table
from bayesreport.contract.params import Params
from bayesreport.contract.values import plain
from bayesreport.data.files import DataFiles
from bayesreport.kit.wording import shortened
from bayesreport.spec.overrides import TEXT_KEYS, with_origins
from bayesreport.spec.parsing import Entry, Spec, gathering
from bayesreport.spec.registry import Registry
from bayesreport.text.messages import Text, translated

# Addresses in Markdown, inline or defined apart, less those with a scheme.
_ADDRESS = re.compile(r"\][(:]\s*+(?!<?\w{2,}:)(?:<([^>\n]{1,999})>|([^\s)]{1,999}))")
_ON_PAGE_ONE = ("title", "subtitle", "summary")


def collect(spec: Spec, registry: Registry, data_files: DataFiles, plan: Plan | None = None) -> Results:
    graph = Graph(spec, data_files)
    problems = list(spec.problems)
    images: list[str] = []
    judgements: dict[str, Judgement] = {}

    def is_withheld(name: str, path: str) -> bool:
        return name in judgements and judgements[name].doubts(path, "withholds")

    def live(keys: Params, under: KeyPath, key: str) -> Text | None:
        if (typed := getattr(keys, key)) is not None:
            images.extend(found[1] or found[2] for found in _ADDRESS.finditer(typed))
            with gathering(problems, spec.source, under, key):
                return with_live_values(typed, graph, is_withheld if key in _ON_PAGE_ONE else None)
        return None

    for name in graph.order:
        with gathering(problems, spec.source):
            graph.run(name).check_claims(spec.source)
    # The costly parts wait until every analysis has run as far as its claims.
    followed = adherence(plan, graph) if plan and not problems else None
    for name in graph.order:
        if not problems:
            with gathering(problems, spec.source):
                checks = [
                    *([followed.checks[name]] if followed else []),
                    *all_checks(graph.run(name), judgements),
                ]
                judgements[name] = judge(graph.run(name), checks)
    title, subtitle, summary = (live(spec.keys, (), key) for key in _ON_PAGE_ONE)
    typed = {
        name: [live(entry.common, entry.at, key) for key in ("title", "text", "rationale")]
        for name, entry in spec.entries.items()
    }
    analyses = {}
    for name, (heading, text, rationale) in typed.items() if not problems else ():
        with gathering(problems, spec.source):
            title_given = str(heading or _default_title(spec.entries[name], spec))
            analyses[name] = replace(
                _complete(name, graph, judgements), title=title_given, text=text, rationale=rationale
            )
    if problems:
        raise InputError(with_origins(sorted(problems, key=_reading_order), spec.overrides))
    described = provenance.describe(spec, registry, data_files.hashes, images)
    return Results(
        title=str(title),
        analyses=analyses,
        provenance=described,
        spec=spec,
        subtitle=str(subtitle) if subtitle else None,
        summary=summary,
        notices=[*([followed.notice] if followed else []), *_overrides(described["overrides"])],
    )


def _complete(name: str, graph: Graph, judgements: Mapping[str, Judgement]) -> AnalysisResult:
    run, about = graph.run(name), graph.studied.get(name)
    blocks = run.guarded(_blocks, run)
    findings = [block for block in blocks if isinstance(block, Finding)]
    if about and judgements[about].discredits:
        findings = []  # It has varied a model that the data have discredited.
    conclusion = conclude(run, judgements[name], findings)
    basis = [run, *([graph.run(about)] if about else [])]
    is_random = any(each.result.monte_carlo_error for own in basis for each in (own, *own.sources.values()))
    return AnalysisResult(
        name,
        run.analysis.name,
        "",
        run.guarded(plain, run.result.values),
        judgements[name],
        conclusion,
        [str(sentence) for sentence in conclusion.sentences],
        blocks,
        about,
        at=run.entry.at,
        sources=list(run.sources),
        extra_files=partial(run.guarded, _files, run),
        monte_carlo_error=run.monte_carlo_error if is_random else None,
    )


def _files(run: AnalysisRun) -> Mapping[str, bytes]:
    files = run.result.files()
    for end in files:
        if not re.fullmatch(r"\w[\w.-]*", end):
            raise ValueError(f"the file name {end!r} must be of letters, digits, _, - and dots")
    return files


def _overrides(overrides: Sequence[str]) -> list[Text]:
    """Those that change an analysis, and not only its prose or the look of the report."""
    told = [
        shortened(override, 120)
        for override in overrides
        for path in [override.partition("=")[0].strip()]
        if path.rpartition(".")[2] not in TEXT_KEYS
        and path not in ("author", "paper", "template", "language")
    ]
    return (
        [Text("**Changed from the spec for this report:** {changes}.", changes="; ".join(told))]
        if told
        else []
    )


def _default_title(entry: Entry, spec: Spec) -> str:
    """The plugin's title, with the ID if another section would have the same."""
    title, name = translated(entry.analysis.title), entry.common.id
    alike = [
        other
        for other in spec.entries.values()
        if other.analysis is entry.analysis and not other.common.title
    ]
    return f"{title}: {name}" if title and len(alike) > 1 else title or name


def _reading_order(problem: Problem) -> list[str]:
    return [part.zfill(12) for part in (problem.position or "").split(":")]


def _blocks(run: AnalysisRun) -> list[Block]:
    blocks = list(run.result.blocks())
    names = set()
    for block in blocks:
        if not isinstance(block, get_args(Block)):
            raise TypeError(f"a {type(block).__name__} is no block of a report")
        if isinstance(block, Table | Figure | Formula) and block.name is not None:
            if not re.fullmatch(r"\w+(-\w+)*", block.name) or (type(block), block.name) in names:
                raise ValueError(f"the name {block.name!r} must be unique, of letters, digits, _ and -")
            names.add((type(block), block.name))
        if isinstance(block, Table):
            if any(len(row) != len(block.columns) for row in block.rows):
                raise ValueError(f"every row of table {block.name!r} needs one cell for each column")
            plain(block.rows, f"table {block.name}")
    return blocks
