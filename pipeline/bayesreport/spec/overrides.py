"""`--set ID.PATH=VALUE`: changes to a spec from outside it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from bayesreport.base import paths
from bayesreport.base.errors import InputError, Problem, did_you_mean
from bayesreport.spec.loading import load
from bayesreport.spec.look_ups import leading_id
from bayesreport.spec.model import ReportKeys

TEXT_KEYS = {"title", "subtitle", "summary", "date", "accent", "logo", "bibliography", "text", "rationale"}


def apply(data: dict[str, Any], overrides: Iterable[str]) -> dict[str, Any]:
    """A spec's data with each override made. A key of the report itself, such as `title`, needs no ID."""
    problems = []
    for override in overrides:
        try:
            data = _apply_one(data, override)
        except InputError as error:
            problems += [Problem(f"--set {override}: {problem.message}") for problem in error.problems]
    if problems:
        raise InputError(problems)
    return data


def _apply_one(data: dict[str, Any], override: str) -> dict[str, Any]:
    path, equals, typed = override.partition("=")
    if not (equals and typed.strip()):
        raise InputError("must be ID.PATH=VALUE, such as coin.data.successes=8")
    analyses = data.get("analyses")
    entries = enumerate(analyses if isinstance(analyses, list) else [])
    ids = {str(entry.get("id")): index for index, entry in entries if isinstance(entry, dict)}
    path = key = path.strip()
    if named := leading_id(path, ids):
        key = named[1]
        path = f"analyses.{ids[named[0]]}.{key}"
    elif (first := path.partition(".")[0]) not in ReportKeys.model_fields:
        raise InputError(f"there is no analysis {first!r} with a key after it; {did_you_mean(first, ids)}")
    value, problems = (typed, []) if key in TEXT_KEYS else load(typed, "value")
    if problems:
        raise InputError(problems)
    changed: dict[str, Any] = paths.replaced(data, path, value)
    return changed


def with_origins(problems: Iterable[Problem], overrides: Sequence[str]) -> Iterator[Problem]:
    """The problems, each naming any override of its key, since the spec's own line may be right."""
    for problem in problems:
        keys = [".".join(map(str, problem.at[:length])) for length in range(1, len(problem.at) + 1)]
        causes = [o for o in overrides if any(f".{o.partition('=')[0]}".endswith(f".{key}") for key in keys)]
        yield replace(problem, message=f"{problem.message} (see --set {causes[-1]})") if causes else problem
