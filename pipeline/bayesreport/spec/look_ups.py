"""`{{ ID.PATH }}` as the whole value of a plugin's key, and the order that it gives the analyses."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from bayesreport.base.errors import InputError, KeyPath, did_you_mean

_WHOLE = re.compile(r"\s*\{\{\s*([^{}]+\.[^{}]+?)\s*\}\}\s*")


@dataclass(frozen=True)
class LookUp:
    """The key at `at` takes the value at `path` of the analysis `source`."""

    at: KeyPath
    source: str
    path: str


def requests(data: Any, at: KeyPath = ()) -> Iterator[tuple[KeyPath, str]]:
    """The place and the `ID.PATH` of each value that is a look-up."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(value, dict | list):
            yield from requests(value, (*at, key))
        elif isinstance(value, str) and (found := _WHOLE.fullmatch(value)):
            yield (*at, key), found[1]


def split(request: str, ids: Collection[str], at: KeyPath = ()) -> tuple[str, str]:
    """The ID and the path of a look-up."""
    if named := leading_id(request, ids):
        return named
    first = request.partition(".")[0]
    hint = "it needs for_each" if first == "row" else did_you_mean(first, ids)
    raise InputError(f"{{{{ {request} }}}} must be ID.PATH, with the ID of an analysis; {hint}", at)


def leading_id(path: str, ids: Collection[str]) -> tuple[str, str] | None:
    """The longest of these IDs that starts the path, and the rest of the path."""
    name = max((name for name in ids if path.startswith(f"{name}.")), key=len, default=None)
    return None if name is None else (name, path.removeprefix(f"{name}."))


def circle(sources: Mapping[str, Collection[str]]) -> list[str]:
    """Analyses of which each looks up the next, and the last the first; none if there is no such circle."""
    try:
        TopologicalSorter(sources).prepare()
    except CycleError as error:
        return list(reversed(error.args[1][1:]))
    return []


def circle_message(members: Sequence[str]) -> str:
    way = " → ".join([*members, members[0]])
    return f"{members[0]!r} draws on itself, in the circle {way}; take out one of these links"
