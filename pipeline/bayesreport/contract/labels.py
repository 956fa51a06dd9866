"""Paths in words, from the labels that a plugin declares."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from bayesreport.base import paths
from bayesreport.contract.result import Quantity
from bayesreport.text.messages import translated
from bayesreport.text.numbers import Kind, Per

T = TypeVar("T")


def _match(patterns: Mapping[str, T], path: str) -> tuple[T, tuple[str, ...]] | None:
    for pattern, entry in patterns.items():
        if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.+)"), path):
            return entry, found.groups()
    return None


def covers(starts: Iterable[str], path: str) -> bool:
    """Whether the path is, or lies under, one of these. In them, `*` stands for any names."""
    return any(re.fullmatch(re.escape(start).replace(r"\*", ".+") + r"(\..+)?", path) for start in starts)


def _fill(label: str, names: tuple[str, ...], sources: Sequence[Any]) -> str:
    def slot_text(slot: re.Match[str]) -> str:
        if slot[1].isdecimal():
            return names[int(slot[1])]
        path = slot[1].replace("*", names[-1]) if names else slot[1]
        found = (paths.find(source, path) for source in sources)
        return str(next((value for value in found if value is not paths.ABSENT), slot[1]))

    return re.sub(r"\{([\w.*]+)\}", slot_text, label)


def quantity(quantities: Mapping[str, Quantity], path: str, *sources: Any) -> Quantity:
    """The label and kind of the value at `path`. One that the plugin does not name is called by its path.

    Each slot is filled from the first of `sources` that has it.
    """
    if not (found := _match(quantities, path)):
        return Quantity(path)
    declared, names = found
    sd = declared.sd and _fill(declared.sd, names, sources)
    return replace(declared, label=_fill(declared.template, names, sources), sd=sd, of="")


def in_units(declared: Quantity, units: Mapping[str, Kind | Per], path: str) -> Quantity:
    unit = next((units[start] for start in units if covers([start], path)), declared.kind)
    return replace(declared, per=unit) if isinstance(unit, Per) else replace(declared, kind=unit)


def key_label(labels: Mapping[str, str], path: str, *sources: Any) -> str:
    found = _match(labels, path)
    return _fill(translated(found[0]), found[1], sources) if found else path
