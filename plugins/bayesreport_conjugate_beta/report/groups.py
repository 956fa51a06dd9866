"""Each group on its own, and against the others: sorted tables and an interval plot."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bayesreport import Block, Column, Figure, Table, Text, Value, look_up, say, sentences
from bayesreport.kit import plots
from bayesreport.kit.wording import capitalised, percent
from bayesreport_conjugate_beta.observations import Groups
from bayesreport_conjugate_beta.report import figures
from bayesreport_conjugate_beta.report.arms import count_columns
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.words import points

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _extra_columns(facts: Facts) -> dict[str, Column]:
    test, compare, columns = facts.keys.test, facts.keys.compare, {}
    if test:
        below = test.alternative == "less" or any(claim.path.endswith("prob_below") for claim in facts.claims)
        heading = say("Chance below {value}" if below else "Chance above {value}", value=percent(test.value))
        columns["test.prob_below" if below else "test.prob_above"] = Column(heading, "chance")
    if compare and compare.best:
        columns["prob_best"] = Column(say("Chance of being best"), "chance")
        columns["expected_loss"] = Column(say("Expected loss"), "percent")
    return columns


def groups(facts: Facts, observed: Groups) -> Iterator[Block]:
    league, extra, every = facts.study.league, _extra_columns(facts), facts["groups"]
    rows: list[list[Any]] = []
    rates, empty = [], []
    for name, won, tried in zip(
        observed.names, observed.successes.tolist(), observed.trials.tolist(), strict=True
    ):
        if not tried:
            empty.append([name, 0, 0, None, None, *(None for _ in extra)])
            continue
        own = look_up(every, name)
        summaries = [own["posterior"][key] for key in ("mean", "sd", "eti")]
        mean, sd, eti = [each() if callable(each) else each for each in summaries]
        cells = [look_up(own, path) for path in extra]
        if "expected_loss" in extra:
            cells[-1] = Value(round(cells[-1], 3 - int(np.log10(sd))), "percent", sd / 10)
        rows.append([name, won, tried, Value(mean, "percent", sd), Value(eti, "percent", sd), *cells])
        rates.append([mean, *eti])
    if not rows:
        return
    names, named = [row[0] for row in rows], facts.claimed_groups
    if league:
        named = [*named, *(league.names[entry] for entry in (*league.ranking[:2], *facts.rivals))]
    rows.sort(key=lambda row: row[3].raw, reverse=not (league and league.keys.best == "lowest"))
    rows += empty
    yield sentences(
        Text(
            "In @tbl-groups and @fig-groups each group has its own {rate}, from its own rows.",
            rate=facts.words.rate,
        ),
        Text("The expected loss is how far a group falls short of the best, on average.")
        if "expected_loss" in extra
        else None,
    )
    columns = [*count_columns(facts, capitalised(observed.column or say("Group"))), *extra.values()]
    keep = [index for index, row in enumerate(rows) if row[0] in named]
    yield Table("groups", Text("The {rate} in each group.", rate=facts.words.rate), columns, rows, keep=keep)
    caption = Text(
        "The {rate} in each group, with its {level} interval.", rate=facts.words.rate, level=facts.level
    )
    # Pairs can differ clearly though their own intervals overlap, so their differences make the picture.
    by_difference = bool(league and league.is_paired and league.baseline is not None)
    leading = facts.is_about_groups and not by_difference
    yield figures.forest(facts, "groups", caption, names, np.transpose(rates), named, leading)
    if league and league.baseline is not None:
        baseline = league.names[league.baseline]
        others = [row[0] for row in rows if row[2] and row[0] != baseline]
        yield Text("@tbl-differences compares each with “{baseline}”.", baseline=baseline)
        caption = Text("Each group less “{baseline}”, in percentage points.", baseline=baseline)
        cells = [[name, *difference_cells(facts, name)] for name in others]
        keep = [index for index, name in enumerate(others) if name in named]
        yield Table("differences", caption, [columns[0], *difference_columns(facts)], cells, keep=keep)
        if by_difference:
            yield Text(
                "Pairing makes the differences surer than the groups' own intervals suggest "
                "(@fig-differences)."
            )
            yield _differences_figure(facts, caption, others, named)


def difference_columns(facts: Facts) -> list[Column]:
    margin = facts.keys.margin
    heading = say("Chance above {value}", value=points(margin) if margin else "0")
    return [Column(say("Difference")), Column(figures.interval_label(facts)), Column(heading, "chance")]


def difference_cells(facts: Facts, name: str) -> list[Any]:
    if facts[path := f"groups.{name}.difference"] is None:
        return [None] * 3
    chance = facts[f"{path}.prob_above_margin" if facts.keys.margin else f"{path}.prob_positive"]
    return [facts.points(path, "mean"), facts.points(path, "eti"), chance]


def _differences_figure(facts: Facts, caption: Text, names: Sequence[str], keep: Sequence[str]) -> Figure:
    gaps = 100 * np.array(
        [[facts[f"groups.{name}.difference.{key}"] for name in names] for key in ("mean", "eti.0", "eti.1")]
    )

    def draw(axes: "Axes") -> None:
        label, marks = say("Difference, in percentage points"), figures.difference_marks(facts)
        plots.intervals(axes, names, [plots.Estimates("", *gaps)], label, marks=marks, keep=keep)

    alt = Text("Estimates with intervals, from {low} to {high}.", low=gaps[0].min(), high=gaps[0].max())
    caption = sentences(caption, plots.intervals_note(len(names)))
    return Figure("differences", caption, alt, draw, plots.intervals_height(len(names)), leading=True)
