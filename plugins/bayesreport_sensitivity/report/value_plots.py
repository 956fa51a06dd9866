"""Plots of the target's values along a search, or over a grid."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from bayesreport import Value, say
from bayesreport.kit.plots import percent_axis
from bayesreport.kit.wording import capitalised
from bayesreport_sensitivity.grids import Axis, Grid
from bayesreport_sensitivity.scanning import Sweep
from bayesreport_sensitivity.trials import Target, Trial, is_number
from bayesreport_sensitivity.wording import key_kind, key_name, scaled, setting, shown, value_name, within

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_FAILS: dict[str, Any] = {"color": "C1", "alpha": 0.18, "linewidth": 0}
_MARKED_UP_TO = 30
_DOTS_UP_TO = 400


def _numbers(target: Target, trials: Sequence[Trial], path: str) -> NDArray[np.float64]:
    values = scaled(target, path, [trial.values[path] for trial in trials])
    return np.array([value if is_number(value) and math.isfinite(value) else math.nan for value in values])


def _curve(
    axes: "Axes", target: Target, path: str | None, x: Any, trials: Sequence[Trial], **style: Any
) -> None:
    if path is None:
        axes.plot(x, [bool(trial.holds) for trial in trials], drawstyle="steps-mid")
        axes.set_yticks([0, 1], [say("Rule not met"), say("Rule met")])
        return
    axes.plot(x, heights := _numbers(target, trials, path), **style)
    name, kind = value_name(target, path), shown(target, path, None).kind
    axes.set_ylabel(f"{name} (log₁₀)" if kind == "log10" else name)
    axes.locator_params(axis="y", nbins=5)
    if kind in ("chance", "percent"):
        percent_axis(axes.yaxis)
    for threshold in target.thresholds(path):
        axes.axhline(
            scaled(target, path, threshold), color="0.3", linestyle="--", linewidth=0.8, label=say("Rule")
        )
    if kind != "chance" and is_number(stated := target.base.values[path]):
        _clip(axes, heights, scaled(target, path, [stated, *target.thresholds(path)]))


def _clip(axes: "Axes", heights: NDArray[np.float64], marks: list[float]) -> None:
    """A ratio can run off to millions, which would flatten the stretch between the value and its rule."""
    room, finite = np.ptp(marks), heights[np.isfinite(heights)]
    if finite.size and np.ptp(finite) > 1000 * room > 0:
        low, high = max(min(marks) - 3 * room, finite.min()), min(max(marks) + 3 * room, finite.max())
        axes.set_ylim(min(low, *marks) - room / 10, max(high, *marks) + room / 10)


def sweep_curve(target: Target, sweep: Sweep, axes: "Axes") -> None:
    search = sweep.search
    scanned = sweep.close_up or sweep.scanned
    points = sorted(point for point in sweep.trials if scanned[0] <= point <= scanned[-1])
    low, high = points[0], points[-1]
    marker = "o" if search.whole and len(points) <= _MARKED_UP_TO else ""
    if search.scale == "log":
        axes.set_xscale("log")
    elif search.whole:
        axes.locator_params(axis="x", integer=True, nbins=6)
    if search.kind == "percent":
        percent_axis(axes.xaxis)
    trials = [sweep.trials[point] for point in points]
    _curve(axes, target, target.main_path, points, trials, marker=marker, markersize=3)
    if target.main_path and shown(target, target.main_path, None).kind == "chance":
        axes.set_ylabel(say("Chance"))  # The caption has room for its whole name.
    reach = 0.5 if search.whole and search.scale != "log" else 0
    for span in sweep.spans:
        if not span.holds and sweep.is_clear:
            axes.axvspan(span.low - reach, span.high + reach, zorder=0, label=say("Rule not met"), **_FAILS)
    if search.stated is not None and low <= search.stated <= high:
        axes.axvline(search.stated, color="0.3", ls=":", linewidth=1, label=say("As stated"), clip_on=False)
    axes.set(xlim=(low - reach, high + reach), xlabel=within(search.label, sweep.within))


def _positions(axes: "Axes", which: str, axis: Axis, target: Target) -> NDArray[np.float64]:
    """Label one axis of a plot for a key of the grid, and give the position of each of its values."""
    axes.set(**{f"{which}label": capitalised(key_name(target.run, axis.path))})
    if axis.numbers is None:
        getattr(axes, f"set_{which}ticks")(range(len(axis.values))[:40], list(map(setting, axis.values[:40])))
        return np.arange(len(axis.values), dtype=float)
    if axis.log:
        axes.set(**{f"{which}scale": "log"})
    if key_kind(target.run, axis.path) == "percent":
        percent_axis(getattr(axes, f"{which}axis"))
    return np.array(axis.numbers, dtype=float)


def grid_curve(target: Target, grid: Grid, path: str, axes: "Axes") -> None:
    (axis,) = grid.axes
    x = _positions(axes, "x", axis, target)
    order = np.argsort(x)[:: max(len(x) // 1000, 1)]
    trials = [grid.trials[index] for index in order]
    marker = "o" if len(order) <= _MARKED_UP_TO else ""
    _curve(axes, target, path, x[order], trials, marker=marker, linestyle="-" if axis.numbers else "none")
    failing = np.array([trial.holds is False for trial in trials])
    if failing.any():
        heights = np.where(failing, _numbers(target, trials, path), np.nan)
        style: dict[str, Any] = {"marker": "X", "ls": "none"} if marker else {"ls": "-", "linewidth": 3}
        axes.plot(x[order], heights, color="C1", label=say("Rule not met"), **style)


def grid_map(target: Target, grid: Grid, axes: "Axes") -> None:
    x, y = (_positions(axes, which, axis, target) for which, axis in zip("xy", grid.axes, strict=True))
    across, up = np.argsort(x), np.argsort(y)

    def surface(values: Any) -> NDArray[np.float64]:
        return np.reshape(np.asarray(values, dtype=float), (len(x), len(y)))[np.ix_(across, up)].T

    fails = surface([trial.holds is False for trial in grid.trials])
    path, mesh = target.main_path, np.meshgrid(x[across], y[up])
    if grid.is_surface and path:
        _contours(axes, mesh, surface(_numbers(target, grid.trials, path)), shown(target, path, None).kind)
    if grid.is_surface and fails.any():
        _failing_region(axes, mesh, surface(_signed_margins(target, grid)))
    if fails.size <= _DOTS_UP_TO or not grid.is_surface:
        labels = say("Rule met" if target.run.claims else "Point tried"), say("Rule not met")
        for outcome in np.unique(fails).astype(int).tolist():
            points = (coordinate[fails == outcome][:: max(fails.size // 2000, 1)] for coordinate in mesh)
            style = f"{'ox'[outcome]}C{outcome}"
            axes.plot(*points, style, linestyle="none", markersize=3, label=labels[outcome], clip_on=False)


def _signed_margins(target: Target, grid: Grid) -> NDArray[np.float64]:
    """Positive where the claim holds. With one numeric claim it varies smoothly, and so does the boundary."""
    sign = np.array([1.0 if trial.holds else -1.0 for trial in grid.trials])
    claim = target.run.claims[0]
    if len(target.run.claims) > 1 or claim.path != target.main_path or claim.constant == "null":
        return sign
    distance = np.abs(_numbers(target, grid.trials, claim.path) - scaled(target, claim.path, claim.threshold))
    return np.asarray(sign * np.maximum(np.nan_to_num(distance, nan=1), 1e-300))


def _contours(axes: "Axes", mesh: Any, heights: NDArray[np.float64], kind: Any) -> None:
    finite = heights[np.isfinite(heights)]
    if finite.size and np.ptp(finite) > 1e-9 * np.abs(finite).max():
        lines = axes.contour(*mesh, heights, levels=5, colors="0.45", linewidths=0.6, linestyles="-")
        kind = {"log10": kind, "chance": "percent", "percent": kind}.get(kind, "number")
        axes.clabel(lines, fmt=lambda level: str(Value(float(f"{level:.6g}"), kind)), fontsize=7.5)


def _failing_region(axes: "Axes", mesh: Any, margins: NDArray[np.float64]) -> None:
    axes.contourf(*mesh, margins, levels=[2 * margins.min(), 0], colors="C1", alpha=_FAILS["alpha"], zorder=0)
    axes.fill([], [], label=say("Rule not met"), **_FAILS)
    if margins.max() > 0:
        axes.contour(*mesh, margins, levels=[0], colors="C1", linewidths=1.6, linestyles="-")
