"""Two arms within each stratum, and in total."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from bayesreport import Block, Column, Figure, Table, Text, say, sentences
from bayesreport.kit import plots
from bayesreport.kit.wording import capitalised
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.report.groups import difference_cells, difference_columns
from bayesreport_conjugate_beta.strata import Strata

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DRAWN = 12


def _names(strata: Strata) -> list[str]:
    return [*strata.names, say("No group")]


def within(facts: Facts, strata: Strata) -> Iterator[Block]:
    words, names = facts.words, _names(strata)
    is_reversed = facts.study.pairs is None and strata.is_reversed
    yield sentences(
        Text("@tbl-strata and @fig-strata compare the arms within each stratum."),
        Text("The totals point the other way, because the arms have different mixes.")
        if is_reversed
        else None,
    )
    rows = [
        [
            names[entry],
            strata.weights[entry],
            *(
                say("{won:count} of {tried:count}", won=won[entry], tried=tried[entry])
                for won, tried in zip(strata.successes, strata.trials, strict=True)
            ),
            *(difference_cells(facts, names[entry]) if entry < len(strata.names) else [None] * 3),
        ]
        for entry in np.argsort(-strata.weights, kind="stable").tolist()
        if strata.weights[entry]
    ]
    columns = [Column(capitalised(strata.column or say("Group")), "text"), Column(say("Share"), "percent")]
    columns += [
        *(Column(capitalised(name)) for name in (words.name, words.control)),
        *difference_columns(facts),
    ]
    keep = [index for index, row in enumerate(rows) if row[0] in facts.claimed_groups]
    caption = Text(
        "{successes} in each stratum, and the difference in percentage points.",
        successes=capitalised(words.success.many),
    )
    yield Table("strata", caption, columns, rows, keep=keep)
    yield figure(facts, strata, (words.name, words.control), leading=True)


def figure(facts: Facts, strata: Strata, arms: tuple[str, str], leading: bool = False) -> Figure:
    """The largest strata above the two kinds of total, so that a reversal shows as a change of sides."""
    used = np.flatnonzero(strata.weights)
    shown = used[np.argsort(-strata.weights[used], kind="stable")][:_DRAWN]
    names = [
        *(_names(strata)[entry] for entry in shown.tolist()),
        say("All, at the same mix"),
        say("All, added up"),
    ]

    def estimates(arm: int) -> plots.Estimates:
        added = strata.priors[arm].updated(strata.successes[arm].sum(), strata.failures[arm].sum())
        mixed = (strata.comparison.arm, strata.comparison.control)[arm]
        parts = [strata.posteriors[arm].take(shown), mixed, added]
        rates = np.column_stack([[each.mean(), *each.eti(facts.keys.level)] for each in parts])
        rates[:, : len(shown)][:, strata.trials[arm, shown] == 0] = np.nan
        return plots.Estimates(capitalised(arms[arm]), *rates)

    def draw(axes: "Axes") -> None:
        plots.intervals(
            axes, names, [estimates(0), estimates(1)], capitalised(facts.words.rate), percent=True
        )
        axes.axhline(len(shown) - 0.5, color=plots.GREY, linewidth=0.5)

    caption = sentences(
        Text(
            "The {rate} within each stratum and in total, with {level} intervals.",
            rate=facts.words.rate,
            level=facts.level,
        ),
        Text("The {count:count} largest strata are drawn.", count=_DRAWN) if len(used) > _DRAWN else None,
    )
    one, other = strata.observed()
    alt = Text("At the same mix the rates are {one:percent} and {other:percent}.", one=one, other=other)
    return Figure("strata", caption, alt, draw, plots.intervals_height(len(names), 2), leading=leading)
