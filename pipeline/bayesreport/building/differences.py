"""Where the stored results of an analysis differ from the recomputed ones."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from bayesreport.base import paths

TOLERANCE = 1e-9
NOISE_WIDTH = 5
"""Two runs with other draws differ by √2 errors as a rule, and a report has thousands of values."""
_ROUNDING, _UNKNOWN_NOISE = 1e-6, 0.1
_NUMERAL = re.compile(r"\d[\d.,]*")
_ABSENT = "absent"
_SUBSTANCE = re.compile(
    r"values\b.*|claim_holds|verdict|built|plugin|claims\.\d+\.(claim|value|holds|verdict)"
)


@dataclass(frozen=True)
class Difference:
    path: str
    stored: Any
    fresh: Any

    def __str__(self) -> str:
        path = self.path.removeprefix("values.")
        return f"{path}: the report has {self.stored!r}; recomputed, it is {self.fresh!r}"


@dataclass(frozen=True)
class Compared:
    """`added` names values that the stored report lacks. If it was `redrawn`, its draws were others."""

    count: int
    differences: list[Difference]
    added: list[str]
    redrawn: bool


def compare(
    stored: Mapping[str, Any], fresh: Mapping[str, Any], whole: bool, error: Callable[[str], float] | None
) -> Compared:
    """If not `whole`, as for another release, wording is left out and values may have been added.

    `error` gives the Monte Carlo error of a value, for an analysis that draws at random.
    """
    old, new = (
        {path: value for path, value in paths.leaves(each) if whole or _SUBSTANCE.fullmatch(path)}
        for each in (stored, fresh)
    )
    has_values = any(path.startswith("values.") for path in old)
    claimed = [f"values.{claim['claim']}" for claim in fresh.get("claims", ())]

    def may_be_new(path: str) -> bool:
        if path.startswith("values."):
            return has_values and not any(claim.startswith(path) for claim in claimed)
        return path.endswith("verdict")

    added = [] if whole else [path for path in new if path not in old and may_be_new(path)]
    for path in added:
        del new[path]
    found = list(_unequal(old, new))
    redrawn = False
    if error and found:
        # On another processor the same seed gives the same draws but for rounding, or else other draws.
        found = [each for each in found if not _close(each, _ROUNDING, 1e-12)]
        errors = {each.path: _error_at(each, error) for each in found}
        beyond = [
            each for each in found if not _close(each, 0, NOISE_WIDTH * math.sqrt(2) * errors[each.path])
        ]
        # One edited value is no sign of other draws, which change nearly all.
        redrawn = len(found) - len(beyond) > 2
        found = [each for each in beyond if not redrawn or errors[each.path] or not _alike(each)]
    names = dict.fromkeys(path.split(".")[1] for path in added if path.startswith("values."))
    return Compared(len(old), found, list(names), redrawn)


def _unequal(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Difference]:
    for path in sorted({**old, **new}, key=lambda path: not path.startswith(("verdict", "claim", "values."))):
        difference = Difference(path, old.get(path, _ABSENT), new.get(path, _ABSENT))
        is_same = difference.stored == difference.fresh and type(difference.stored) is type(difference.fresh)
        if not (is_same or _close(difference, TOLERANCE, 0)):
            yield difference


def _close(difference: Difference, relative: float, absolute: float) -> bool:
    pair = difference.stored, difference.fresh
    return all(type(each) in (int, float) for each in pair) and math.isclose(
        *pair, rel_tol=relative, abs_tol=absolute
    )


def _error_at(difference: Difference, error: Callable[[str], float]) -> float:
    if difference.path.startswith("values.") and type(difference.fresh) in (int, float):
        return error(difference.path.removeprefix("values."))
    return 0


def _alike(difference: Difference) -> bool:
    """For what follows from other draws and has no error of its own: the same words, and near numbers."""
    if isinstance(difference.stored, str) and isinstance(difference.fresh, str):
        return _NUMERAL.sub("0", difference.stored) == _NUMERAL.sub("0", difference.fresh)
    return _close(difference, _UNKNOWN_NOISE, 0.01)
