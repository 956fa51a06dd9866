"""Groups, their differences from a baseline, and a regression."""

from collections.abc import Iterator
from functools import partial

from bayesreport import Block, Column, Figure, Table, Text, say, sentences
from bayesreport.kit.plots import intervals_height, intervals_note
from bayesreport.kit.wording import quoted
from bayesreport_normal_missing_data.maths.linear import sds
from bayesreport_normal_missing_data.report import figures, group_figures
from bayesreport_normal_missing_data.report.estimates import (
    belief_figure,
    cells,
    columns,
    introduced,
    log_note,
)
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import Subject

_ARMS_DRAWN, _VISITS_DRAWN = 6, 12


def section(study: Study) -> Iterator[Block]:
    subjects, main = study.subjects, study.main
    parts: list[tuple[Text, Block]] = []
    if main.kind in ("slope", "intercept") and len(study.keys.predictors) == 1 and not subjects.groups:
        parts.append((Text("@fig-line shows the line."), _line(study)))
    elif main.kind in ("slope", "intercept"):
        parts.append(belief_figure(study))
    elif main.group and _are_visits(study):
        parts.append((Text("@fig-arms follows the groups through the study."), _arms(study)))
    elif main.group and len(subjects.compared if main.kind == "difference" else subjects.groups) > 1:
        parts.append((Text("@fig-groups sets the groups side by side."), _forest(study)))
    elif main.group:
        parts.append(belief_figure(study))
    if subjects.compared:
        parts.append((Text("@tbl-differences gives their differences."), _differences(study)))
    if study.keys.regression:
        parts.append((Text("@tbl-regression gives the coefficients."), _coefficients(study)))
    if subjects.groups:
        parts.append((Text("@tbl-groups gives the means of each group."), _group_means(study)))
    shares = study.patterns.share_missing if study.patterns else None
    if (
        main.kind == "difference"
        and shares is not None
        and abs(main.estimand.groups) @ shares @ main.estimand.weights
    ):
        pointer = Text(
            "@fig-tipping-map shows how far the missing values could be off before the conclusion changed."
        )
        parts.append((pointer, _tipping_map(study)))
    return introduced(parts)


def _are_visits(study: Study) -> bool:
    """Whether the outcomes could be one thing, measured several times."""
    keys, outcomes = study.keys, study.subjects.outcomes
    spreads = sds(study.covariance)[list(keys.positions(outcomes))]
    alike = len({(keys.units.get(name), name in keys.logged) for name in outcomes}) == 1
    fits = 1 < len(outcomes) <= _VISITS_DRAWN and len(study.subjects.groups) <= _ARMS_DRAWN
    return bool(
        keys.compare and fits and alike and spreads.max() < 3 * spreads.min() and study.main.name in outcomes
    )


def _adjustment(study: Study) -> Text | None:
    if study.keys.adjust:
        return Text(
            "The groups are compared at equal {names}.", names=Wording(study).names(study.keys.adjust)
        )
    return None


def _arms(study: Study) -> Figure:
    words = Wording(study)
    caption = Text(
        "Each group's mean with its {level} interval, and below it the number of {rows} measured.",
        level=words.level,
        rows=words.row.many,
    )
    alt = Text("A line for each group, from the first measurement to the last.")
    height = 2.0 + 0.15 * len(study.subjects.groups)
    return Figure(
        "arms", sentences(caption, _adjustment(study)), alt, partial(group_figures.arms, study), height
    )


def _forest(study: Study) -> Figure:
    words, main, subjects = Wording(study), study.main, study.subjects
    slots = {"name": words.name(main.name), "level": words.level, "baseline": quoted(subjects.baseline)}
    if main.kind == "difference":
        shown = [subjects.difference(group, main.name) for group in subjects.compared]
        caption = Text("Each group against {baseline}, for {name}, with {level} intervals.", **slots)
    else:
        make = subjects.adjusted if main.kind == "adjusted" else subjects.of_group
        shown = [make(group, main.name) for group in subjects.groups]
        caption = Text("The mean of {name} in each group, with {level} intervals.", **slots)
    shown.sort(key=lambda subject: -study.belief(subject).median)
    alt = Text("A point and a horizontal interval for each group.")
    draw = partial(group_figures.forest, study, shown)
    return Figure(
        "groups", sentences(caption, intervals_note(len(shown))), alt, draw, intervals_height(len(shown))
    )


def _sorted(study: Study, subjects: list[Subject]) -> tuple[list[Subject], list[int]]:
    """By variable and then by estimate, with the positions of those that page one is about."""
    subjects.sort(key=lambda subject: (study.names.index(subject.name), -study.belief(subject).median))
    named = {(subject.group, subject.name) for subject in study.claimed or [study.main]}
    return subjects, [
        index for index, subject in enumerate(subjects) if (subject.group, subject.name) in named
    ]


def _differences(study: Study) -> Table:
    words, subjects = Wording(study), study.subjects
    shown, keep = _sorted(
        study, [subjects.difference(group, name) for name in subjects.outcomes for group in subjects.compared]
    )
    rows = [
        [
            words.with_unit(words.name(each.name), words.unit(each)),
            each.group,
            *cells(study, each),
            study.belief(each).prob_positive,
        ]
        for each in shown
    ]
    headings = [
        Column(say("Variable"), "text"),
        Column(say("Group"), "text"),
        *columns(study),
        Column(say("Chance it is higher"), "chance"),
    ]
    caption = Text("Differences from {baseline}.", baseline=quoted(subjects.baseline))
    return Table(
        "differences", sentences(caption, _adjustment(study), log_note(shown)), headings, rows, keep=keep
    )


def _group_means(study: Study) -> Table:
    assert study.patterns
    words, subjects, seen = Wording(study), study.subjects, study.patterns.group_seen
    shown, keep = _sorted(
        study, [subjects.of_group(group, name) for name in study.names for group in subjects.groups]
    )
    rows = [
        [
            words.heading(each.name),
            each.group,
            seen[subjects.groups.index(each.group), study.names.index(each.name)],
            *cells(study, each),
        ]
        for each in shown
    ]
    headings = [
        Column(say("Variable"), "text"),
        Column(say("Group"), "text"),
        Column(say("Measured"), "count"),
        *columns(study),
    ]
    caption = (
        Text("Each group's means, with no adjustment.") if study.keys.adjust else Text("Each group's means.")
    )
    return Table("groups", sentences(caption, log_note(shown)), headings, rows, keep=keep)


def _coefficients(study: Study) -> Table:
    assert study.keys.regression
    words, subjects = Wording(study), study.subjects
    terms = {
        say("Intercept in {group}", group=group) if group else say("Intercept"): subjects.intercept(group)
        for group in subjects.groups or [""]
    }
    slopes = [(words.heading(name, natural=False), subjects.slope(name)) for name in study.keys.predictors]
    rows = [
        [name, *cells(study, each), study.belief(each).prob_positive]
        for name, each in (*slopes, *terms.items())
    ]
    headings = [Column(say("Term"), "text"), *columns(study), Column(say("Chance it is positive"), "chance")]
    caption = Text(
        "The regression of {outcome}. A slope is its change for one unit of that predictor, with "
        "any others held equal.",
        outcome=words.heading(study.keys.regression.outcome, natural=False),
    )
    return Table("regression", caption, headings, rows)


def _line(study: Study) -> Figure:
    caption = Text(
        "The line and its {level} band, with the pairs that were measured.", level=Wording(study).level
    )
    alt = Text("A scatter plot with a straight line through it.")
    return Figure("line", caption, alt, partial(figures.line, study), height=2.2)


def _tipping_map(study: Study) -> Figure:
    caption = Text(
        "The conclusion if the missing values of {name} lie above or below their prediction, by a "
        "different amount in each group.",
        name=Wording(study).scaled(study.main.name),
    )
    alt = Text("A plane that straight lines divide into the conclusions. A dot marks the stated analysis.")
    return Figure("tipping-map", caption, alt, partial(group_figures.tipping_map, study), height=2.3)
