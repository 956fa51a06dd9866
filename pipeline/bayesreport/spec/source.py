"""Where a spec came from: its text, its folder, and the position of each key."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import yaml

from bayesreport.base import limits
from bayesreport.base.decoding import decode
from bayesreport.base.errors import InputError, KeyPath, Problem
from bayesreport.spec.loading import Loader

SpecInput = str | PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Source:
    """The text of a spec. `path` is None for one given as a mapping, which has no lines to point at."""

    text: str
    path: Path | None
    folder: Path
    sha256: str

    @classmethod
    def of(cls, spec: SpecInput) -> "Source":
        if isinstance(spec, Mapping):
            # As text, a mapping takes the same way as a file and can be carried in a report.
            text = as_yaml(spec)
            return cls(text, None, Path(), sha256(text.encode()).hexdigest())
        path = Path(spec)
        text, raw = _read(path)
        return cls(text, path, path.parent, sha256(raw).hexdigest())

    @property
    def name(self) -> str:
        return str(self.path) if self.path else "<spec>"

    @property
    def stem(self) -> str:
        return self.path.stem if self.path else "report"

    @cached_property
    def _root(self) -> Any:
        # Only a faulty spec needs positions, so they are found then, in text known to be within the limits.
        return next(yaml.compose_all(self.text, Loader), None)

    def position(self, at: KeyPath, quote: str = "") -> str:
        """`FILE:LINE:COLUMN` of the key at `at`, or of the nearest key above it, or of a `quote` from it."""
        if self.path is None:
            return f"{self.name} analyses.{at[1]}" if len(at) > 1 and at[0] == "analyses" else self.name
        node = found = self._root
        for step in at:
            if isinstance(node, yaml.MappingNode):
                pair = next((pair for pair in node.value if pair[0].value == str(step)), None)
                if pair is None:
                    break
                found, node = pair
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                found = node = node.value[step]
            else:
                break
        line, column = (found.start_mark.line, found.start_mark.column) if found else (0, 0)
        if quote and node:
            pattern = re.compile(re.escape(quote) + r"(?!(?<=\w)[\w-])")  # Not the start of a longer word.
            if quoted := pattern.search(self.text, node.start_mark.index, node.end_mark.index):
                start = quoted.start()
                line, column = self.text.count("\n", 0, start), start - self.text.rfind("\n", 0, start) - 1
        return f"{self.name}:{line + 1}:{column + 1}"

    def place(self, problems: Iterable[Problem], under: KeyPath = ()) -> list[Problem]:
        """The problems, each with a position. Their keys start from `under`."""
        return [
            problem
            if problem.position
            else replace(problem, position=self.position((*under, *problem.at), problem.quote))
            for problem in problems
        ]


def as_yaml(data: Any) -> str:
    try:
        return json.dumps(data, ensure_ascii=False, default=_plain)  # JSON is YAML.
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"a spec must be plain data: {error}") from None


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, range):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _read(path: Path) -> tuple[str, bytes]:
    def refusal(message: str) -> InputError:
        return InputError([Problem(message, position=f"{path}:1:1")])

    try:
        with path.open("rb") as file:
            raw = file.read(limits.SPEC_BYTES + 1)
    except OSError as error:
        raise refusal(f"cannot read the spec: {error.strerror}") from None
    if len(raw) > limits.SPEC_BYTES:
        raise refusal(f"the spec is past the limit of {limits.SPEC_BYTES:,} bytes; put data in a file")
    text = decode(raw)
    if text is None:
        raise refusal("the spec is not text; save it in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n"), raw
