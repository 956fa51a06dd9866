"""The text, tables and figures of each kind of check."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from bayesreport import Block, Column, Figure, Table, Text, Unavailable, Value, message, say, sentences
from bayesreport.kit.wording import capitalised, joined, listed, percent
from bayesreport_sensitivity.contamination import Contamination
from bayesreport_sensitivity.grids import Grid
from bayesreport_sensitivity.report import belief_plots, nearest, value_plots
from bayesreport_sensitivity.scaling import Reading, Scaling
from bayesreport_sensitivity.scanning import Sweep
from bayesreport_sensitivity.study import Study
from bayesreport_sensitivity.trials import Target, Trial
from bayesreport_sensitivity.wording import (
    key_kind,
    key_name,
    scaled,
    setting,
    settings,
    shown,
    value_name,
    within,
)

_SCENARIOS_DRAWN = 6
_SEARCHES_DRAWN = 2
_CURVES_DRAWN = 4
_READINGS: dict[Reading, str] = {
    "conflict": message("prior and data may conflict"),
    "prior leads": message("the prior leads"),
    "prior counts": message("the prior counts"),
    "data lead": message("the data lead"),
    "neither": message("neither moves it"),
}


def _tabled(target: Target) -> list[str]:
    awaited = () if target.has_verdict else [claim.path for claim in target.run.claims]
    return [path for path in target.track if path not in awaited or target.base.values[path] is not None]


def _results(target: Target) -> list[Column]:
    likes = {path: shown(target, path, None).bare for path in _tabled(target)}
    columns = [Column(value_name(target, path), like.kind, like.uncertainty) for path, like in likes.items()]
    return [*columns, Column(say("Rule"), "text")] if target.has_verdict else columns


def _cells(target: Target, trials: Sequence[Trial]) -> Iterator[list[Any]]:
    """A great many rows stay raw, since choosing the digits of each cell would cost more than the grid."""
    outcomes, columns = {True: [say("met")], False: [say("not met")], None: []}, []
    for path in _tabled(target):
        raw = [trial.values[path] for trial in trials]
        if len(raw) > 1000:
            columns.append(scaled(target, path, raw))
        else:
            columns.append([None if value is None else shown(target, path, value).bare for value in raw])
    for trial, *row in zip(trials, *columns, strict=True):
        is_close = trial.errors and not target.is_clear(trial)
        rule = [say("too close to call")] if is_close else outcomes[trial.holds]
        yield row + rule if target.has_verdict else row


def sweeps(found: list[Sweep], target: Target) -> Iterator[Block]:
    found = sorted(found, key=lambda sweep: nearest.distance(sweep, target))
    drawn = found[:_SEARCHES_DRAWN]
    label = target.main_path and target.run.quantity(target.main_path).label
    yield Text("@tbl-tipping and @fig-tipping vary one number at a time.")
    yield Table(
        "tipping",
        say("Where the rule is met, as one number varies."),
        [Column(name, "text") for name in (say("Varied"), say("As stated"), say("Tried"), say("Rule met"))],
        [_sweep_row(sweep) for sweep in found],
    )
    yield Figure(
        "tipping",
        say(
            "The {label}, as one number varies." if label else "The verdict, as one number varies.",
            label=label,
        ),
        say("Curves of the result against {names}.", names=listed(sweep.search.label for sweep in drawn)),
        [partial(value_plots.sweep_curve, target, sweep) for sweep in drawn],
        height=1.9,
    )


def _sweep_row(sweep: Sweep) -> list[Any]:
    def stretch(low: float, high: float) -> str:
        ends = nearest.slots(sweep, low, high)
        return str(ends["low"]) if low == high else say("{low} to {high}", **ends)

    search = sweep.search
    met = joined((stretch(span.low, span.high) for span in sweep.spans if span.holds), 6)
    if len(sweep.spans) == 1:
        met = say("throughout" if met else "nowhere")
    name = within(search.label, sweep.within)
    return [
        f"{name} ({sweep.proviso})" if sweep.proviso else name,
        None if search.stated is None else stretch(search.stated, search.stated),
        stretch(sweep.low, sweep.high),
        met if sweep.is_clear else say("too close to call"),
    ]


def scenarios(study: Study) -> Iterator[Block]:
    target = study.target
    names = [say("As stated")]
    names += [within(t.scenario.label, t.within) if study.is_standard else t.name for t in study.scenarios]
    trials = [target.base, *(tried.trial for tried in study.scenarios)]
    columns = [Column(say("Scenario"), "text"), *_results(target)]
    rows = [[name, *cells] for name, cells in zip(names, _cells(target, trials), strict=True)]
    if not study.is_standard:
        columns.insert(1, Column(say("Change"), "text"))
        changes = [settings(target.run, tried.scenario.overrides) for tried in study.scenarios]
        for row, change in zip(rows, ["", *changes], strict=True):
            row.insert(1, capitalised(change) or None)
    refused = Text("It could not be run under {names}.", names=listed(study.refused))
    figure = None if study.is_standard and study.sweeps else _beliefs(study, names)
    opening = Text("@tbl-scenarios repeats the analysis under other assumptions.")
    yield sentences(opening, refused if study.refused else None, figure and figure[0])
    overturning = [index for index, trial in enumerate(trials) if target.overturns(trial)]
    yield Table("scenarios", say("The results in each scenario."), columns, rows, 14, overturning[:10])
    if figure:
        yield figure[1]


def _beliefs(study: Study, names: list[str]) -> tuple[Text, Figure] | None:
    """Panels for the author's own scenarios, if there is more than a posterior to draw; else an overlay."""
    runs = [study.target.run, *(tried.run for tried in study.scenarios)][:_SCENARIOS_DRAWN]
    try:
        beliefs = [run.densities() for run in runs]
    except Unavailable:
        return None
    cut = Text("Only the first {count} are drawn.", count=len(runs)) if len(names) > len(runs) else None
    names = names[: len(runs)]
    alt = say("Belief under each of {names}.", names=listed(names, _SCENARIOS_DRAWN))
    if study.is_standard or not any(each.prior or each.likelihood for each in beliefs):
        caption = sentences(Text("The posterior in each scenario."), cut)
        figure = Figure("posteriors", caption, alt, partial(belief_plots.overlay, names, beliefs), 2)
        return Text("@fig-posteriors compares the posteriors."), figure
    caption = sentences(Text("Prior, scaled likelihood and posterior in each scenario."), cut)
    panels = [partial(belief_plots.panel, *each, beliefs) for each in zip(names, beliefs, strict=True)]
    figure = Figure("panels", caption, alt, panels, 1.4, 3 if len(runs) in (3, 5, 6) else 2)
    return Text("@fig-panels shows where each posterior comes from."), figure


def grid(found: Grid, target: Target) -> Iterator[Block]:
    names = [key_name(target.run, axis.path) for axis in found.axes]
    figure = _grid_figure(found, target, joined(names))
    opening = Text("@tbl-ranges and @tbl-grid cover a grid over the {names}.", names=joined(names))
    yield sentences(opening, Text("@fig-grid draws it.") if figure else None)
    ranges = {path: found.range_of(path) for path in _tabled(target)}
    yield _bounds("ranges", say("The range of each result over the grid."), ranges, target)
    yield from [figure] if figure else []
    axes: list[Any] = [axis.numbers or [setting(value) for value in axis.values] for axis in found.axes]
    keys = [
        Column(capitalised(name), key_kind(target.run, axis.path) if axis.numbers else "text")
        for name, axis in zip(names, found.axes, strict=True)
    ]
    points = zip(itertools.product(*axes), _cells(target, found.trials), strict=True)
    rows = [[*at, *cells] for at, cells in points]
    caption = say("The results at each point of the grid.")
    yield Table("grid", caption, [*keys, *_results(target)], rows, 15 if len(rows) <= 15 else 6)


def _bounds(name: str, caption: str, ranges: dict[str, Any], target: Target) -> Table:
    return Table(
        name,
        caption,
        [Column(say("Result"), "text"), *map(Column, (say("As stated"), say("Least"), say("Greatest")))],
        [
            [value_name(target, path), shown(target, path, target.base.values[path]).bare]
            + ([shown(target, path, end).bare for end in ends] if ends else [None, None])
            for path, ends in ranges.items()
        ],
    )


def _grid_figure(found: Grid, target: Target, names: str) -> Figure | None:
    paths = [path for path in target.track if found.range_of(path)][:_CURVES_DRAWN]
    caption = Text("The results against the {names}.", names=names)
    if len(found.axes) == 1 and paths:
        curves = [partial(value_plots.grid_curve, target, found, path) for path in paths]
        return Figure("grid", caption, caption, curves, 1.9)
    if len(found.axes) != 2:
        return None
    if target.main_path and found.is_surface:
        label = target.run.quantity(target.main_path).label
        caption = sentences(caption, Text("Grey lines join equal values of the {label}.", label=label))
    return Figure("grid", caption, caption, partial(value_plots.grid_map, target, found), 3)


def power_scaling(scaling: Scaling, target: Target) -> Iterator[Block]:
    slopes = scaling.prior, scaling.likelihood
    reasons = [Text("{why}", why=why) for why in dict.fromkeys(each.reason for each in slopes) if why]
    if all(each.reason for each in slopes):
        yield sentences(*reasons)
        return
    yield sentences(Text("@tbl-scaling weights the prior, or the data, by a power γ."), *reasons)
    headings = say("Slope for the prior"), say("Slope for the data"), say("Precision from the prior")
    yield Table(
        "scaling",
        say("Slopes in ln γ. A dash marks what cannot be judged, and is no sign of robustness."),
        [Column(say("Result"), "text"), *map(Column, headings), Column(say("Reading"), "text")],
        [
            [
                value_name(target, path),
                *(scaled(target, path, each.by_path[path]) for each in slopes),
                None if (share := scaling.prior_shares[path]) is None else Value(share, "percent", 0.1),
                reading and say(_READINGS[reading]),
            ]
            for path, reading in scaling.readings.items()
        ],
    )


def contamination(found: Contamination, target: Target) -> Iterator[Block]:
    if found.reason:
        yield Text("{reason}", reason=found.reason)
        return
    yield Text("@tbl-contamination lets {share} of the prior be anything.", share=percent(found.share))
    yield _bounds("contamination", say("Exact bounds under a partly wrong prior."), found.bounds, target)
