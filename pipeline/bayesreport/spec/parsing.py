"""A spec, validated: the keys of the report, and each analysis with its plugin and parameters."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from bayesreport.base import limits, paths
from bayesreport.base.errors import InputError, KeyPath, PluginError, Problem, ReportError, did_you_mean
from bayesreport.contract.analysis import Analysis
from bayesreport.contract.claims import Claim
from bayesreport.spec import look_ups, rows
from bayesreport.spec import overrides as overriding
from bayesreport.spec.loading import load
from bayesreport.spec.look_ups import LookUp
from bayesreport.spec.model import CORE_CHECKS, CommonKeys, ReportKeys, slug
from bayesreport.spec.registry import Registry
from bayesreport.spec.source import Source
from bayesreport.spec.validation import validate


@dataclass(frozen=True)
class Entry:
    """One valid analysis. `keys` are the plugin's own, as typed; `params` are the same, validated.

    Keys with `look_ups` can be validated only once those have their values, so `params` is then None.
    """

    at: KeyPath
    common: CommonKeys
    analysis: Analysis[Any]
    keys: dict[str, Any]
    params: Any
    claims: tuple[Claim, ...]
    look_ups: tuple[LookUp, ...]

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(look_up.source for look_up in self.look_ups))

    @property
    def check_titles(self) -> dict[str, str]:
        return {**CORE_CHECKS, **self.analysis.check_titles}


@dataclass(frozen=True)
class Spec:
    """A spec as far as it is valid. The runner adds its own `problems`, so that all are told at once."""

    source: Source
    overrides: tuple[str, ...]
    row: rows.Row | None
    keys: ReportKeys
    entries: dict[str, Entry]
    invalid_ids: frozenset[str]
    problems: tuple[Problem, ...]
    file_names: frozenset[str]


@dataclass(frozen=True)
class Draft:
    """The data of a spec with its overrides made, not yet validated."""

    source: Source
    data: dict[str, Any]
    overrides: tuple[str, ...]
    file_names: frozenset[str]
    """Every file that the text or the overrides name, even one that an override replaced."""
    problems: tuple[Problem, ...]
    """Faults in the text that still let it be read, such as a key given twice."""

    @property
    def has_rows(self) -> bool:
        return self.data.get("for_each") is not None


def read(source: Source, overrides: Sequence[str] = ()) -> Draft:
    data, problems = load(source.text, source.name)
    if not isinstance(data, dict):
        raise InputError(
            [*problems, *source.place([Problem("a spec is a mapping with the keys 'title' and 'analyses'")])]
        )
    changed = overriding.apply(data, overrides)
    names = frozenset([*_file_names(data), *(_file_names(changed) if overrides else ())])
    return Draft(source, changed, tuple(overrides), names, tuple(problems))


def _file_names(data: Any) -> Iterator[str]:
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(value, str):
            if key in ("file", "logo", "plan", "bibliography"):
                yield value
        elif value:
            yield from _file_names(value)


def parse(draft: Draft, registry: Registry, row: rows.Row | None = None) -> Spec:
    """Validate the data of a spec, for one row of its `for_each` table if it has one."""
    source, data = draft.source, draft.data
    problems: list[Problem] = []
    if row:
        data = rows.fill(data, row, problems)
        if problems:
            raise InputError(source.place(problems))
    keys = ReportKeys(title="Invalid", analyses=[None])
    with gathering(problems, source):
        keys = validate(ReportKeys, data)
    entries: dict[str, Entry] = {}
    folded: set[str] = set()
    listed = data.get("analyses")
    listed = listed[: limits.ANALYSES] if isinstance(listed, list) else []
    names = [raw.get("id") if isinstance(raw, dict) else None for raw in listed]
    ids = dict.fromkeys(name for name in names if isinstance(name, str))
    # Found before a row is filled in, so that a cell is never read as a look-up.
    has_any = any("{{" in text for text in (source.text, *draft.overrides))
    typed = {request for _, request in look_ups.requests(draft.data)} if has_any else set()
    for index, (name, raw) in enumerate(zip(names, listed, strict=True)):
        at = ("analyses", index)
        if isinstance(name, str):
            if slug(name).casefold() in folded:
                problems += source.place([Problem(f"{name!r} is taken; each must be unique", ("id",))], at)
            folded.add(slug(name).casefold())  # IDs are parts of references and of file names.
        with gathering(problems, source, at):
            entry = _parse_entry(raw, at, registry, source, ids, typed)
            entries.setdefault(entry.common.id, entry)
    while members := look_ups.circle({name: entry.sources for name, entry in entries.items()}):
        entry = entries.pop(members[0])
        link = next(each for each in entry.look_ups if each.source == members[1 % len(members)])
        problems += source.place([Problem(look_ups.circle_message(members), link.at)], entry.at)
    # What else is wrong on a line that was misread most likely follows from that.
    misread = {problem.line for problem in draft.problems}
    problems = [*draft.problems, *(problem for problem in problems if problem.line not in misread)]
    invalid = frozenset(ids.keys() - entries.keys())
    return Spec(source, draft.overrides, row, keys, entries, invalid, tuple(problems), draft.file_names)


@contextmanager
def gathering(problems: list[Problem], source: Source, under: KeyPath = (), *at: str | int) -> Iterator[None]:
    """Add the problems of the block to a list, with their positions, and carry on. `at` is their key."""
    try:
        yield
    except InputError as error:
        keyed = (p if p.position else replace(p, at=(*at, *p.at)) for p in error.problems)
        problems += source.place(keyed, under)


def _parse_entry(
    raw: Any, at: KeyPath, registry: Registry, source: Source, ids: Collection[str], typed: Collection[str]
) -> Entry:
    if not isinstance(raw, dict):
        raise InputError("an analysis is a mapping with the keys 'id' and 'plugin'")
    problems: list[Problem] = []
    shared = {key: value for key, value in raw.items() if key in CommonKeys.model_fields}
    keys = {key: value for key, value in raw.items() if key not in shared}
    with gathering(problems, source, at):
        common = validate(CommonKeys, shared)
    claims = []
    for claim_at, text in claim_texts(raw.get("claim")):
        with gathering(problems, source, at, *claim_at):
            claims.append(Claim.parse(text))
    if isinstance(name := raw.get("plugin"), str):
        with gathering(problems, source, at):
            analysis = _plugin(name, registry)
            links = tuple(
                LookUp(place, *look_ups.split(request, ids, place))
                for place, request in (look_ups.requests(keys) if typed else ())
                if request in typed
            )
            keys, params = (keys, None) if links else validate_params(analysis, keys)
    else:
        near = [key for key in keys if did_you_mean(key, ["plugin"]).endswith("?")]
        problems += [Problem("unknown key; did you mean 'plugin'?", (key,)) for key in near]
    if problems:
        raise InputError(problems)
    entry = Entry(at, common, analysis, keys, params, tuple(claims), links)
    for check in common.accept.keys() - entry.check_titles.keys():
        raise InputError(
            f"there is no such check; {did_you_mean(check, entry.check_titles)}", ("accept", check)
        )
    if common.answer and not claims:
        raise InputError("needs a claim, whose verdict chooses between holds and fails", ("answer",))
    return entry


def claim_texts(claim: Any) -> list[tuple[KeyPath, str]]:
    """Each claim of an analysis, with the place of its key."""
    if isinstance(claim, list):
        return [(("claim", index), text) for index, text in enumerate(claim) if isinstance(text, str)]
    return [(("claim",), claim)] if isinstance(claim, str) else []


def _plugin(name: str, registry: Registry) -> Analysis[Any]:
    try:
        return registry.analysis(name)
    except InputError as error:
        raise InputError(str(error), at=("plugin",)) from None


def validate_params(
    analysis: Analysis[Any], keys: dict[str, Any], validated: Mapping[str, Any] | None = None, dots: int = 5
) -> tuple[dict[str, Any], Any]:
    """The keys, with any name that a path split at a dot made whole, and their model.

    `validated` holds those of the keys that are models already. A varied key of None is then unset.
    At most `dots` of them are put back, since each multiplies the ways to try.
    """
    given = keys if validated is None else {k: v for k, v in keys.items() if v is not None} | dict(validated)
    try:
        return keys, validate(analysis.params, given, other_keys=CommonKeys.model_fields)
    except InputError as error:
        for problem in error.problems if dots else ():
            if ways := list(paths.rejoined(keys, problem.at)):
                for whole in ways:
                    with suppress(InputError):
                        return validate_params(analysis, whole, validated, dots - 1)
                break
        raise
    except ReportError:
        raise
    except Exception as error:
        raise PluginError.because(f"plugin {analysis.name!r} failed to validate its keys", error) from error
