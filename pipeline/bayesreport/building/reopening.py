"""A stored report, opened again: to verify it, or as the plan of another."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path, PureWindowsPath
from typing import Any

from pydantic import TypeAdapter

from bayesreport.base import paths
from bayesreport.base.carried import RESULTS
from bayesreport.base.errors import InputError, Problem
from bayesreport.compute.plans import Plan
from bayesreport.compute.stored import FORMAT
from bayesreport.contract.analysis import Change
from bayesreport.formats.base import Format, Opened
from bayesreport.spec import rows
from bayesreport.spec.parsing import Draft, read
from bayesreport.spec.registry import Registry
from bayesreport.spec.rows import Row
from bayesreport.spec.source import Source


@dataclass(frozen=True)
class Stored:
    """`data` is the report's JSON."""

    name: str
    opened: Opened
    data: dict[str, Any]

    @property
    def provenance(self) -> dict[str, Any]:
        provenance: dict[str, Any] = self.data["provenance"]
        return provenance

    @property
    def row(self) -> Row | None:
        return self.provenance["row"] and Row(**self.provenance["row"])

    def changes(self, plugin: str, registry: Registry) -> Iterator[Change]:
        """What a plugin has done otherwise since this report was made."""
        # A package's origin ends with its version. A loose file has none, and is taken to be today's.
        origin = self.provenance["plugins"].get(plugin, "")
        if origin and "SHA-256" not in origin and plugin in registry.names():
            changes = registry.analysis(plugin).changes
            yield from (each for each in changes if is_earlier(origin.rpartition(" ")[2], each.version))

    def draft(self, registry: Registry) -> Draft:
        """Its spec with its overrides, and with any keys that make it mean today what it meant then."""
        source = Source(self.provenance["spec"]["text"], Path(f"{self.name}#spec.yaml"), Path(), "")
        draft = read(source, self.provenance["overrides"])
        data = draft.data
        for index, keys in enumerate(_analyses(data)):
            for change in self.changes(str(keys.get("plugin")), registry):
                for path, value in change.restore(keys).items() if change.restore else ():
                    data = paths.replaced(data, f"analyses.{index}.{path}", value)
        return replace(draft, data=data)


def is_earlier(version: str, other: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(part) for part in text.split(".") if part.isdecimal()]

    return numbers(version) < numbers(other)


def _analyses(data: Mapping[str, Any]) -> list[dict[str, Any]]:
    try:
        return TypeAdapter(list[dict[str, Any]]).validate_python(data.get("analyses"))
    except ValueError:
        raise InputError("the spec that the report carries has no list of analyses") from None


def reopen(name: str, content: bytes, registry: Registry) -> Stored:
    """The report in a file, whose suffix names its format. An InputError has no position."""
    suffix = PureWindowsPath(name).suffix[1:].lower()
    opener = suffix in registry.names("format") and registry.provided("format", suffix, Format).read
    if not opener:
        able = [each for each in registry.names("format") if registry.provided("format", each, Format).read]
        raise InputError(f"this is not a file that carries a report; name its .{' or .'.join(able)} file")
    try:
        opened = opener(content)
        data: dict[str, Any] = json.loads(opened.carried[RESULTS])
        is_later = data["format"] > FORMAT
        if not is_later:
            _check_shape(data)
    except Exception:
        raise InputError(
            "this is not a whole report of bayesreport: it carries no spec and results"
        ) from None
    if is_later:
        raise InputError(f"its format, {data['format']}, is of a later release; upgrade bayesreport")
    return Stored(PureWindowsPath(name).name, opened, data)


def _check_shape(data: dict[str, Any]) -> None:
    provenance = data["provenance"]
    shapes: list[tuple[Any, Any]] = [
        (dict[str, dict[str, Any]], data["analyses"]),
        (dict[str, dict[str, Any]], data.get("reports", {})),
        (list[dict[str, str]], [provenance[key] for key in ("versions", "plugins", "data", "spec")]),
        (list[str], [data["title"], provenance["spec"]["text"], provenance["spec"]["sha256"]]),
        (
            list[str],
            [*provenance["overrides"], *data.get("notices", ()), provenance["versions"]["bayesreport"]],
        ),
        (list[list[str]], [each["findings"] for each in data["analyses"].values()]),
        (list[str], [claim["sentence"] for each in data["analyses"].values() for claim in each["claims"]]),
        (Row | None, provenance["row"]),
    ]
    for shape, part in shapes:
        TypeAdapter(shape).validate_python(part)


def as_plan(name: str, content: bytes, row: Row | None, registry: Registry) -> Plan:
    """A plan for many rows applies to each with that row's cells."""
    stored = reopen(name, content, registry)
    data, problems = stored.draft(registry).data, list[Problem]()
    if cells := stored.row or row:
        data = rows.fill(data, cells, problems)
    analyses = {str(keys.get("id")): keys for keys in _analyses(data)}
    values = {name: each.get("values") for name, each in stored.data["analyses"].items()}
    return Plan(name, sha256(content).hexdigest(), analyses, values)
