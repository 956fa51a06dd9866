"""Belief after the evidence, step by step, and by group."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bayesreport import Block, Column, Figure, Table, Text, say, sentences
from bayesreport.kit.wording import joined
from bayesreport_discrete_hypothesis.maths.belief import probability_of
from bayesreport_discrete_hypothesis.report import figures
from bayesreport_discrete_hypothesis.report.wording import (
    COLUMNS,
    ROWS,
    abridged,
    leading,
    readable,
    step_name,
)
from bayesreport_discrete_hypothesis.study import Study, in_log10

_STEPS_WITHOUT_A_FIGURE = 5


def blocks(study: Study) -> Iterator[Block]:
    many_steps = len(study.scores) > _STEPS_WITHOUT_A_FIGURE
    yield sentences(
        Text(
            "@tbl-posterior and @fig-belief give belief before and after the evidence."
            if study.scores
            else "@tbl-posterior and @fig-belief give the prior."
        ),
        Text("@tbl-steps follows it step by step.") if study.scores[1:] else None,
        Text("@fig-steps draws the steps.") if many_steps else None,
        Text("@tbl-groups adds up the groups.") if study.keys.groups else None,
    )
    yield _posterior_table(study)
    yield _belief_figure(study)
    if study.scores[1:]:
        yield _steps_table(study)
    if many_steps:
        caption = abridged(study, Text("The probability of each hypothesis after each step."))
        yield Figure("steps", caption, caption, partial(figures.path, study), 2)
    if study.keys.groups:
        yield _groups_table(study)


def _belief_columns(study: Study) -> list[Column]:
    after = [Column(say("Posterior"), "chance"), Column(say("Bayes factor"), "log10")]
    return [Column(say("Prior"), "chance"), *(after if study.scores else [])]


def _posterior_table(study: Study) -> Table:
    columns = [Column(say("Hypothesis"), "text"), *_belief_columns(study)]
    cells: list[Any] = [study.names, study.prior, study.posterior, study.log10_bayes_factors][: len(columns)]
    exact = [readable(fraction) for fraction in study.exact_path[-1]]
    if study.scores and all(exact) and "1" not in exact:
        columns.insert(3, Column(say("Exactly"), "text"))
        cells.insert(3, exact)
    rows = [[column[index] for column in cells] for index in study.belief.ranking]
    factor = Text(
        "A Bayes factor is how many times as likely the evidence is if one is true as if it is false."
    )
    caption = sentences(Text("The hypotheses, the most probable first."), factor if study.scores else None)
    return Table("posterior", caption, columns, rows, ROWS, range(min(len(rows), ROWS - 2)))


def _belief_figure(study: Study) -> Figure:
    index, count = study.belief.ranking[0], len(study.names)
    caption = Text("The probability of each hypothesis.")
    alt = Text(
        "None is more probable than “{name}”, at {p:chance}.",
        name=study.names[index],
        p=study.posterior[index],
    )
    if count <= figures.MOST_BARS:
        draw, height = figures.bars, 0.8 + 0.3 * count
    else:
        draw, height = figures.profile, 2.2
        caption = sentences(caption, Text("They are in the order given, over the range that matters."))
    return Figure("belief", caption, sentences(caption, alt), partial(draw, study), height, leading=True)


def _steps_table(study: Study) -> Table:
    shown = leading(study)
    labels = [say("Prior"), *(step_name(study, index) for index in range(len(study.scores)))]
    rows: list[list[Any]] = [
        [label, *(belief[index] for index in shown)] for label, belief in zip(labels, study.path, strict=True)
    ]
    columns = [Column(say("After"), "text"), *(Column(study.names[index], "chance") for index in shown)]
    exact = (
        [list(map(readable, belief)) for belief in study.exact_path] if len(study.names) <= COLUMNS else []
    )
    if exact and all(map(all, exact)):
        columns.append(Column(say("Exactly"), "text"))
        for row, fractions in zip(rows, exact, strict=True):
            row.append(", ".join(map(str, fractions)))
    caption = abridged(study, Text("The probability of each hypothesis after each step."))
    return Table("steps", caption, columns, rows, ROWS)


def _groups_table(study: Study) -> Table:
    belief, rows = study.belief, list[list[Any]]()
    columns = [Column(say("Group"), "text"), Column(say("Hypotheses"), "text"), *_belief_columns(study)]
    for name, names in study.keys.groups.items():
        members = study.members(names)
        before, after = (probability_of(members, logs) for logs in (belief.log_prior, belief.log_posterior))
        rows.append([name, joined(names), before, after, in_log10(belief.log_bayes_factor(members))])
    rows.sort(key=lambda row: row[3], reverse=True)
    return Table("groups", say("Groups of hypotheses."), columns, [row[: len(columns)] for row in rows], ROWS)
