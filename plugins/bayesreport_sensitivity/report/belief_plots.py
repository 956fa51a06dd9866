"""Plots of the target's densities under each scenario."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from bayesreport import Densities, say
from bayesreport.kit import plots
from bayesreport.kit.plots import Density

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMES_DRAWN = 6


def overlay(names: Sequence[str], beliefs: Sequence[Densities], axes: "Axes") -> None:
    curves = [Density(name, b.posterior.x, b.posterior.y) for name, b in zip(names, beliefs, strict=True)]
    _draw(axes, curves, curves, beliefs[0])


def panel(name: str, belief: Densities, everyone: Sequence[Densities], axes: "Axes") -> None:
    """`everyone` sets the range, so that panels can be compared."""
    _draw(axes, _curves(belief), [curve for each in everyone for curve in _curves(each)], belief)
    axes.set_title(name)


def _curves(belief: Densities) -> list[Density]:
    named = (
        (say("Posterior"), belief.posterior, False),
        (say("Scaled likelihood"), belief.likelihood, False),
        (say("Prior"), belief.prior, True),
    )
    return [Density(label, curve.x, curve.y, behind) for label, curve, behind in named if curve]


def _draw(axes: "Axes", curves: list[Density], in_view: list[Density], belief: Densities) -> None:
    if not isinstance(belief.posterior.x[0], str):
        plots.densities(axes, curves, belief.label, view=plots.density_view(in_view), percent=belief.percent)
        return
    greatest: Counter[str] = Counter()
    for curve in in_view:
        greatest |= _by_name(curve)
    names = [name for name, _ in greatest.most_common(_NAMES_DRAWN)]
    chances = {curve.label: _by_name(curve) for curve in curves}
    series = [plots.Estimates(label, [each[name] for name in names]) for label, each in chances.items()]
    plots.intervals(axes, names, series, say("Probability"), percent=True)
    axes.set_xlim(left=0)
    for between in np.arange(len(names) - 1) + 0.5:
        axes.axhline(between, color="0.85", linewidth=0.5)


def _by_name(curve: Density) -> Counter[str]:
    return Counter(dict(zip(np.asarray(curve.x).tolist(), np.asarray(curve.y).tolist(), strict=True)))
