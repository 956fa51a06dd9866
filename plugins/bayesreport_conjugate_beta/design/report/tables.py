"""A design's tables: its boundaries, and what it does at each true rate."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np

from bayesreport import Column, Table, Text, message, say, sentences
from bayesreport.kit.wording import capitalised, percent
from bayesreport_conjugate_beta.design.maths.plan import Plan
from bayesreport_conjugate_beta.design.planning import average_size, chance_of_success, endings_at
from bayesreport_conjugate_beta.design.report.plan import expected_null, hoped_for
from bayesreport_conjugate_beta.design.trial import Trial
from bayesreport_conjugate_beta.design.values import allowed, in_successes
from bayesreport_conjugate_beta.design_keys import Rates, pair

_ACROSS = 10
_MOST_ROWS = 300
_ROWS_ON_PAPER = 80
"""A committee needs the whole boundary, so it may take two pages."""
_SUCCESS = {True: message("Success: at least"), False: message("Success: at most")}
_FUTILITY = {True: message("Futility: at most"), False: message("Futility: at least")}


def boundaries(trial: Trial) -> Table | None:
    if trial.design.has_two_arms:
        return _two_arm_boundaries(trial)
    return _one_arm_boundaries(trial) if trial.plan.looks else None


def _one_arm_boundaries(trial: Trial) -> Table:
    plan, words, upper = trial.plan, trial.phrases.words, trial.upper
    rates = [trial.design.threshold, *([] if (hoped := hoped_for(trial)) is None else [hoped])]
    ended = np.minimum(np.cumsum(endings_at(plan, rates).either, 0), 1)
    counts = [
        (*in_successes(stage.failure, stage.size, upper), *in_successes(stage.success, stage.size, upper))
        for stage in plan.stages
    ]
    rows: list[list[Any]] = []
    # Looks at every trial share a row for as long as the boundaries stay the same.
    for (shared, _), run in groupby(enumerate(plan.looks), lambda at: (counts[at[0]], at[1].arm - at[0])):
        places, looks = zip(*run, strict=True)
        first, last = looks[0].arm, looks[-1].arm
        label = say(
            "{first:count} to {last:count}" if last > first else "{last:count}", first=first, last=last
        )
        rows.append([label, *shared, *(float(chance) or 0 for chance in ended[places[-1]])])
    rows.append([say("{trials:count} (end)", trials=plan.size.arm), *counts[-1], *[1] * len(rates)])
    return Table(
        "boundaries",
        Text(
            "The numbers of {successes} that end the study, and the chance that it has ended by then at a "
            "given true rate. A dash means that no number does.",
            successes=words.success.many,
        ),
        [
            Column(capitalised(words.trial.many), "text"),
            Column(Text(_FUTILITY[upper]), "count"),
            Column(Text(_SUCCESS[upper]), "count"),
            *(Column(Text("Ended, at {rate}", rate=percent(pair(rate)[0])), "chance") for rate in rates),
        ],
        rows,
        _ROWS_ON_PAPER,
    )


def _two_arm_rows(trial: Trial) -> Iterator[list[Any]]:
    plan = trial.plan
    for size, success, failure in plan.stages:
        sides = [(success, _SUCCESS), *([(failure, _FUTILITY)] if size != plan.size else [])]
        for hits, names in sides:
            counts = in_successes(hits, size, trial.upper)
            stage = [say("{arm:count} and {control:count}", **size._asdict()), say(names[trial.upper])]
            for first in range(0, len(counts), _ACROSS):
                part = counts[first : first + _ACROSS]
                if any(count is not None for count in part):
                    yield [*stage * bool(plan.looks), first, *part, *[None] * (_ACROSS - len(part))]


def _two_arm_boundaries(trial: Trial) -> Table | None:
    words, plan = trial.phrases.words, trial.plan
    if not 0 < len(rows := list(_two_arm_rows(trial))) <= _MOST_ROWS:
        return None
    slots = {"successes": words.success.many, "name": words.name, "control": words.control}
    if plan.looks:
        content = Text("The numbers of {successes} for {name} that end the study.", **slots)
    else:
        content = Text(
            "The fewest {successes} for {name} that meet the goal."
            if trial.upper
            else "The most {successes} for {name} that meet the goal.",
            **slots,
        )
    stage = [Column(capitalised(words.trial.many), "text"), Column(Text("Stop for"), "text")] * bool(
        plan.looks
    )
    across = min(_ACROSS, plan.size.control + 1)
    return Table(
        "boundaries",
        sentences(
            content,
            Text(
                "Find the count for {control} as a row's number plus a column's. For a dash, or a row that "
                "is left out, there is no such number.",
                **slots,
            ),
        ),
        [
            *stage,
            Column(capitalised(words.control), "count"),
            *(Column(f"+{n}", "count") for n in range(across)),
        ],
        [row[: len(stage) + 1 + across] for row in rows],
        _ROWS_ON_PAPER,
    )


def listed_rates(trial: Trial) -> list[Rates]:
    """Those of the spec, and those at the threshold."""
    design = trial.design
    rates = {expected_null(trial), *design.rates, *([] if design.hoped is None else [design.hoped])}
    return sorted(rates, key=lambda each: (round(pair(each)[0] - pair(each)[1], 12), pair(each)[1]))


def characteristics(trial: Trial) -> Table:
    design, plan, words, rates = trial.design, trial.plan, trial.phrases.words, listed_rates(trial)
    if design.has_two_arms:
        columns = [Column(capitalised(name), "percent") for name in (words.name, words.control)]
    else:
        columns = [Column(capitalised(words.rate), "percent")]
    rows: list[list[Any]] = [
        [*map(percent, pair(each)[: len(columns)]), say("right" if design.is_goal(each) else "wrong")]
        for each in rates
    ]
    columns += [
        Column(Text("To accept would be" if design.acceptance else "A success would be"), "text"),
        Column(trial.phrases.chance, "chance"),
    ]
    if plan.looks:
        success, failure = endings = endings_at(plan, rates)
        figures = [success.sum(0)]
        for bar, ways, heading in (
            (plan.early_success, success, Text("Early stop for success")),
            (plan.futility, failure, Text("Early stop for futility")),
        ):
            if bar:
                columns.append(Column(heading, "chance"))
                figures.append(ways[:-1].sum(0))
        columns.append(Column(Text("Average number of {trials}", trials=words.trial.many), uncertainty=1))
        averages = average_size(plan, endings)
        for row, more in zip(rows, np.transpose([*np.minimum(figures, 1), averages]).tolist(), strict=True):
            row += more
    else:
        for row, each in zip(rows, rates, strict=True):
            row.append(chance_of_success(plan, each))
    caption = Text("What the design does at given true rates, before any data.")
    return Table("design", caption, columns, rows)


def against_classical(trial: Trial, classical: Plan) -> Table:
    hoped, phrases = trial.design.hoped, trial.phrases
    return Table(
        "classical",
        Text("This plan beside that of the exact binomial test."),
        [
            Column(Text("Plan"), "text"),
            Column(capitalised(phrases.words.trial.many), "count"),
            Column(capitalised(Text("{misses} allowed", misses=phrases.miss.many)), "count"),
            Column(Text("Consumer's risk"), "chance"),
            *([] if hoped is None else [Column(Text("Producer's risk"), "chance")]),
        ],
        [
            [
                name,
                plan.size.arm,
                allowed(plan),
                chance_of_success(plan, trial.design.threshold),
                *([] if hoped is None else [1 - chance_of_success(plan, hoped)]),
            ]
            for name, plan in ((say("This plan"), trial.plan), (say("Classical"), classical))
        ],
    )
