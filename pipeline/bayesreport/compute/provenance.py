"""What a report was made from, with nothing in it about the machine or the user who made it."""

import hashlib
import json
import platform
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path, PureWindowsPath
from typing import Any

from bayesreport import __version__
from bayesreport.spec.parsing import Spec
from bayesreport.spec.registry import Registry


def describe(
    spec: Spec, registry: Registry, hashes: Mapping[str, str], images: Iterable[str]
) -> dict[str, Any]:
    """Enough to make the report again: the spec, its overrides and row, and the hashes of the data."""
    hide = _Hider([*spec.file_names, *hashes, *images])
    source, row = spec.source, spec.row
    plugins = sorted({entry.analysis.name for entry in spec.entries.values()})
    return {
        "versions": _versions(),
        "plugins": {name: registry.origin(name) for name in plugins},
        "spec": {
            "name": source.path.name if source.path else "report.yaml",
            "sha256": source.sha256,
            "text": hide(source.text),
            "seal": seal(source.sha256, hide(source.text)),
        },
        "overrides": [hide(override) for override in spec.overrides],
        "row": row
        and {"name": row.name, "cells": {name: cell and hide(cell) for name, cell in row.cells.items()}},
        "data": {hide(name): digest for name, digest in sorted(hashes.items())},
    }


def seal(digest: str, text: str) -> str:
    """Ties the hash of a spec's file to its carried text, whose folders and encoding may differ."""
    return hashlib.sha256(f"{digest}{text}".encode()).hexdigest()


@cache
def _versions() -> dict[str, str]:
    libraries = {name: import_module(name).__version__ for name in ("numpy", "scipy")}
    return {"bayesreport": __version__, "python": platform.python_version(), **libraries}


class _Hider:
    """Takes the folders off absolute file names, keeping files apart that would then share a name."""

    def __init__(self, names: list[str]) -> None:
        self.short: dict[str, str] = {}
        taken = set(names)
        for name in sorted(set(names)):
            # Windows' rules cover both kinds of separator.
            path = PureWindowsPath(name)
            if path.name and (path.anchor or name.startswith("~")):
                self.short[name] = short = next(free for free in _short_names(name) if free not in taken)
                taken.add(short)

    def __call__(self, text: str) -> str:
        for name in sorted(self.short, key=len, reverse=True):
            for spelling in (name, json.dumps(name, ensure_ascii=False)[1:-1], name.replace("'", "''")):
                # Only where a path starts: a link to /2 must leave the fraction 1/2 alone.
                text = self.short[name].join(re.split(rf"(?<![\w.]){re.escape(spelling)}", text))
        # What is left is in comments, such as the path of an editor's schema.
        home = str(Path.home())
        return text.replace(f"{home}/", "~/").replace(f"{home}\\", "~\\") if len(home) > 3 else text


def _short_names(name: str) -> Iterator[str]:
    base = PureWindowsPath(name).name
    yield base
    yield from (f"folder-{number}/{base}" for number in range(2, 10_000))
