"""Holds a spec to its plan: the spec of an earlier report."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bayesreport.base import paths
from bayesreport.base.errors import InputError
from bayesreport.compute.graph import Graph
from bayesreport.compute.runs import AnalysisRun
from bayesreport.contract.checks import Check
from bayesreport.contract.claims import Claim
from bayesreport.contract.labels import covers
from bayesreport.kit.wording import listed
from bayesreport.spec import look_ups
from bayesreport.spec.model import CommonKeys
from bayesreport.spec.parsing import claim_texts, validate_params
from bayesreport.text.lists import joined
from bayesreport.text.messages import Plural, Text, say, sentences
from bayesreport.text.numbers import exact


@dataclass(frozen=True)
class Plan:
    """An earlier report: each analysis as its spec and overrides gave it, and the values that it found."""

    name: str
    sha256: str
    analyses: Mapping[str, Mapping[str, Any]]
    values: Mapping[str, Any]


@dataclass(frozen=True)
class Adherence:
    """The check of each analysis against the plan, and what page one says of the whole."""

    checks: dict[str, Check]
    notice: Text


def adherence(plan: Plan, graph: Graph) -> Adherence:
    entries = graph.spec.entries
    gone = [name for name in plan.analyses if name not in entries]
    changes = {name: _changes(plan, graph.run(name)) for name in entries if name in plan.analyses}
    checks = {name: _check(graph.run(name), changes.get(name), gone) for name in entries}
    notice = Text(
        "This report departs from its plan, {name} (SHA-256 `{digest}`)."
        if gone or any(changes.values())
        else "Every analysis of the plan, {name} (SHA-256 `{digest}`), is carried out as planned.",
        name=re.split(r"[/\\]", plan.name)[-1],
        digest=plan.sha256,
    )
    proviso = Text("Only an outside registry can prove that the plan came before the data.")
    return Adherence(checks, sentences(notice, proviso))


def _check(run: AnalysisRun, changes: list[Text] | None, gone: list[str]) -> Check:
    unplanned = Text("This analysis is unplanned.") if changes is None else None
    if not changes and not gone:
        return Check("plan", not unplanned, unplanned or Text("It follows the plan."), ())
    missing = Plural(
        "The planned analysis {names} is gone.", "The planned analyses {names} are gone.", len(gone)
    )
    return Check(
        "plan",
        False,
        Text("The analysis departs from its plan."),
        # The figures are right for what was done. It is a verdict that needs the rule to have come first.
        [claim.path for claim in run.claims],
        detail=sentences(*changes or (), Text(missing, names=listed(gone)) if gone else None, unplanned),
    )


def _changes(plan: Plan, run: AnalysisRun) -> list[Text]:
    planned = plan.analyses[run.id]
    if planned.get("plugin") != run.analysis.name:
        slots = {"planned": planned.get("plugin"), "actual": run.analysis.name}
        return [Text("The model was {planned}, and is now {actual}.", **slots)]
    claims = [Claim.parse(text) for _, text in claim_texts(planned.get("claim"))]
    changes = []
    if set(map(_meaning, claims)) != set(map(_meaning, run.claims)):
        was, now = (joined(each) or say("none") for each in (claims, run.claims))
        changes.append(Text("The claim was {planned}, and is now {actual}.", planned=was, actual=now))
    keys = {key: value for key, value in planned.items() if key not in CommonKeys.model_fields}
    for at, request in list(look_ups.requests(keys)):
        if (value := paths.find(plan.values, request)) is not paths.ABSENT:
            keys = paths.replaced_at(keys, at, value)
    # Validated, 20% is 0.2 and a default is as good as typed. Keys that are no longer valid stay as typed.
    before, after = keys, run.keys
    with suppress(InputError):
        models = validate_params(run.analysis, keys)[1], run.params
        before, after = (model.model_dump(by_alias=True, warnings=False) for model in models)
    differing = [
        Text("The key {key} was {planned}, and is now {actual}.", key=path, planned=_told(a), actual=_told(b))
        for path, a, b in _differences(before, after, run)
    ]
    more = len(differing) - 4
    rest = Plural("{count} more key has changed.", "{count} more keys have changed.", more)
    return [*changes, *differing[:4], *([Text(rest, count=more)] if more > 0 else [])]


def _meaning(claim: Claim) -> tuple[str, str, object]:
    with suppress(InputError):
        return claim.path, claim.operator, claim.threshold
    with suppress(InputError):
        return claim.path, claim.operator, claim.truth
    return claim.path, claim.operator, claim.constant


def _differences(before: Any, after: Any, run: AnalysisRun, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    if covers(run.analysis.free_keys, path):
        return
    if isinstance(before, list | tuple) and isinstance(after, list | tuple) and len(before) == len(after):
        before, after = ({str(index): item for index, item in enumerate(each)} for each in (before, after))
    if isinstance(before, dict) and isinstance(after, dict):
        for key in {**before, **after}:
            yield from _differences(
                before.get(key), after.get(key), run, f"{path}.{key}" if path else str(key)
            )
    elif type(before) in (int, float) and type(after) in (int, float):
        if not math.isclose(before, after, rel_tol=1e-9):
            yield path, before, after
    elif before != after:
        yield path, before, after


def _told(value: Any) -> str:
    if isinstance(value, dict):
        return joined(f"{key} {_told(inner)}" for key, inner in value.items() if inner is not None)
    if isinstance(value, list | tuple):
        return joined(map(_told, value))
    return say("not given") if value is None else exact(value) if type(value) is float else str(value)
