"""The target at every combination of some values of its keys."""

import itertools
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bayesreport import Context, InputError, read_number
from bayesreport_sensitivity.keys import Steps
from bayesreport_sensitivity.spacing import spaced
from bayesreport_sensitivity.trials import Target, Trial, blame, blamed_on, is_number
from bayesreport_sensitivity.wording import setting


@dataclass(frozen=True)
class Axis:
    """`numbers` are the values as numbers, if they all are."""

    path: str
    values: list[Any]
    numbers: list[float] | None
    log: bool = False


@dataclass(frozen=True)
class Grid:
    """The last axis varies fastest."""

    axes: list[Axis]
    trials: list[Trial]

    @property
    def is_surface(self) -> bool:
        return all(axis.numbers and len(axis.numbers) > 1 for axis in self.axes)

    def range_of(self, path: str) -> list[float] | None:
        numbers = [value for trial in self.trials if is_number(value := trial.values[path])]
        return [min(numbers), max(numbers)] if numbers else None


def explore(target: Target, given: Mapping[str, Steps | list[Any]], context: Context) -> Grid:
    first = {path: axis[0] if isinstance(axis, list) else axis.start for path, axis in given.items()}
    with blamed_on("grid", situation=_situation(first)):
        corner = target.run.vary(first)
    axes = [_axis(path, axis, whole=type(corner.key(path)) is int) for path, axis in given.items()]
    points = itertools.product(*(axis.values for axis in axes))
    trials = []
    for point in context.progress(points, "grid", math.prod(len(axis.values) for axis in axes)):
        overrides = dict(zip(given, point, strict=True))
        try:
            trials.append(target.trial(overrides))
        except InputError as error:
            raise blame(error, ("grid",), _situation(overrides)) from None
    return Grid(axes, trials)


def _situation(overrides: Mapping[str, Any]) -> str:
    return f"at {', '.join(f'{path} = {setting(value)}' for path, value in overrides.items())}: "


def _axis(path: str, given: Steps | list[Any], whole: bool) -> Axis:
    if isinstance(given, Steps):
        points = spaced(given.start, given.stop, given.steps, given.scale or "linear", whole)
        return Axis(path, points, points, given.scale == "log")
    with suppress(ValueError):
        numbers = [read_number(value) for value in given]
        return Axis(path, given, numbers, log=min(numbers) > 0 and max(numbers) >= 50 * min(numbers))
    return Axis(path, given, None)
