"""The failures that users see, and the exit status of each."""

import os
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

KeyPath = tuple[str | int, ...]

_CORE = f"{Path(__file__).parent.parent}{os.sep}"


@dataclass(frozen=True)
class Problem:
    """One thing wrong with the input.

    `at` leads to the key at fault. `position` is `FILE:LINE:COLUMN`; the core derives it from `at`
    unless it is given, as it is for a cell of a data file. A `quote` from the key's text narrows it down.
    """

    message: str
    at: KeyPath = ()
    position: str | None = None
    quote: str = ""

    @property
    def line(self) -> str:
        """`FILE:LINE`."""
        return (self.position or "").rpartition(":")[0]

    def __str__(self) -> str:
        key = ".".join(map(str, self.at))
        return ": ".join(part for part in (self.position, key, self.message) if part)


class ReportError(Exception):
    """The renderer or the disk failed. Also the base of every error that bayesreport raises."""

    exit_status = 1


class PluginError(ReportError):
    """A plugin could not be loaded, crashed or broke the contract."""

    @classmethod
    def within(cls, plugin: str, analysis: str, error: BaseException) -> "PluginError":
        return cls.because(f"plugin {plugin!r} failed in analysis {analysis!r}", error)

    @classmethod
    def because(cls, what: str, error: BaseException) -> "PluginError":
        """What failed, why and on which line, in place of a traceback."""
        if isinstance(error, ReportError):
            return cls(f"{what}: {error}")
        frames = traceback.extract_tb(error.__traceback__)
        outside = [frame for frame in frames if not frame.filename.startswith(_CORE)]
        # The plugin's own last line says more than one deep inside a library that it called.
        outside = [frame for frame in outside if frame.filename == outside[0].filename]
        where = f" ({Path(outside[-1].filename).name}, line {outside[-1].lineno})" if outside else ""
        return cls(f"{what}: {type(error).__name__}: {error}{where}")


class InputError(ReportError, ValueError):
    """The spec or its data is wrong.

    In a plugin, `InputError("must not exceed …", at=("data", "successes"))` points at a key of the
    analysis; in a validator, `at` starts from the model being validated.
    """

    exit_status = 2

    def __init__(self, problems: str | Iterable[Problem], at: KeyPath = ()) -> None:
        found = [Problem(problems, at)] if isinstance(problems, str) else problems
        self.problems = tuple(dict.fromkeys(found))
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def did_you_mean(given: str, choices: Iterable[str]) -> str:
    """The end of a message: the nearest valid choice, or else the first few."""
    options = list(dict.fromkeys(choices))
    folded = {option.casefold(): option for option in options}
    if near := get_close_matches(given.casefold(), folded, n=1):
        return f"did you mean {folded[near[0]]!r}?"
    if not options:
        return "there are none to choose from"
    more = ", …" if len(options) > 20 else ""
    return f"choose from {', '.join(islice(options, 20))}{more}"


def excerpt(value: object) -> str:
    """A value as a message quotes it: short, and on one line."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list):
        return f"a list of {len(value)}"
    if value is None:
        return "null"
    text = str(value)
    return repr(text if len(text) <= 60 else text[:60] + "…")
