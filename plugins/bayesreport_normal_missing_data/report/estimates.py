"""The means and contrasts, beside those of the complete rows alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bayesreport import Block, Column, Figure, Table, Text, Value, say, sentences
from bayesreport.kit.wording import capitalised
from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.report import figures
from bayesreport_normal_missing_data.report.sentences import LISTED
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import Subject

_TABLES = {
    "mean": "means",
    "contrast": "contrasts",
    "group": "groups",
    "difference": "differences",
    "slope": "regression",
}


def cells(study: Study, subject: Subject, belief: Belief | None = None) -> list[Any]:
    """The estimate, its sd on the model's scale, and its interval. A rate gets neither of the last two."""
    words, belief = Wording(study), belief or study.belief(subject)
    estimate = words.value(subject, words.estimate(subject, belief), belief)
    if subject.estimand.weights[study.two_valued].any():
        return [estimate, None, None]
    return [
        estimate,
        Value(belief.sd, uncertainty=belief.scale) if belief.sd else None,
        words.value(subject, belief.eti, belief),
    ]


def columns(study: Study) -> list[Column]:
    return [
        Column(say("Estimate")),
        Column(say("SD")),
        Column(say("{level} interval", level=Wording(study).level)),
    ]


def log_note(subjects: Sequence[Subject]) -> Text | None:
    if any(subject.logged for subject in subjects):
        return Text("Logged variables have geometric means and ratios, with the SD of the logarithm.")
    return None


def section(study: Study) -> Iterator[Block]:
    is_main = study.main.kind in ("mean", "contrast")
    parts: list[tuple[Text, Block]] = []
    if is_main and not study.main.estimand.weights[study.two_valued].any():
        parts.append(belief_figure(study))
    if study.keys.contrasts:
        parts.append((Text("@tbl-contrasts gives the contrasts."), _contrasts(study)))
    # Beside groups or a line, the overall means are a side issue, which the values still give.
    if is_main or not (study.subjects.groups or study.keys.regression):
        parts.append((Text("@tbl-means gives every mean."), _means(study)))
    yield from introduced(parts, *_shifted(study), _heavy_tails(study))


def introduced(parts: Sequence[tuple[Text, Block]], *notes: Text | None) -> Iterator[Block]:
    """One paragraph of the sentences that point to some blocks, and then the blocks."""
    if parts or any(notes):
        yield sentences(*(pointer for pointer, _ in parts), *notes)
    yield from (block for _, block in parts)


def with_leading_table(study: Study, blocks: Sequence[Block]) -> Iterator[Block]:
    """For a report with no claim: page one takes the tables of its estimates, if they are small.

    In place of a long or a wide one, it gets a digest.
    """
    shown = study.focus
    if len(shown) > LISTED + 1:
        shown = [each for each in shown if (each.kind, each.name) == (study.main.kind, study.main.name)]
    names = {_TABLES[subject.kind] for subject in shown}
    tables = [block for block in blocks if isinstance(block, Table) and block.name in names]
    if not 1 < len(shown) <= LISTED + 1:
        yield from blocks
    elif sum(len(table.rows) for table in tables) <= LISTED + 1 and not (
        "means" in names and _is_compared(study)
    ):
        for block in blocks:
            yield replace(block, leading=True) if isinstance(block, Table) and block.name in names else block
    else:
        words = Wording(study)
        rows = [
            [capitalised(words.with_unit(words.label(each), words.unit(each))), *cells(study, each)[::2]]
            for each in shown
        ]
        headings = [Column(say("Quantity"), "text"), *columns(study)[::2]]
        yield Table("estimates", Text("The estimates."), headings, rows, leading=True)
        yield from blocks


def _is_compared(study: Study) -> bool:
    return bool(study.has_partial_rows and study.complete_case and not study.subjects.groups)


def _means(study: Study) -> Table:
    words, means = Wording(study), study.subjects.means
    headings = [Column(say("Variable"), "text"), *columns(study)]
    rows = [[words.heading(subject.name), *cells(study, subject)] for subject in means]
    caption = Text("The mean of each variable.") if study.patterns else Text("The prior of each mean.")
    alone = None
    if study.patterns and _is_compared(study):
        headings += [
            Column(say("Complete rows alone")),
            Column(say("Their interval")),
            Column(say("Precision gained"), "percent", 0.1),
        ]
        for row, subject in zip(rows, means, strict=True):
            row += [
                *cells(study, subject, study.complete_case_belief(subject))[::2],
                study.precision_gain(subject),
            ]
        alone = Text(
            "Beside it, the answer without any row that has a gap. A gain of 100% is worth twice the rows."
        )
    keep = [
        study.names.index(subject.name)
        for subject in study.focus[:1] + study.claimed
        if subject.kind == "mean"
    ]
    return Table("means", sentences(caption, alone, log_note(means)), headings, rows, keep=keep)


def _shifted(study: Study) -> Iterator[Text]:
    words, groups = Wording(study), study.subjects.groups
    if not study.patterns:
        return
    moves = study.gap_shifts * study.patterns.share_missing
    for name, given in study.keys.shift.items():
        index = study.names.index(name)
        if not isinstance(given, dict) and given:
            yield Text(
                "The missing values of {name} are taken to differ by {shift} from their prediction, which "
                "moves its mean by {move}.",
                name=words.scaled(name),
                shift=given,
                move=study.subjects.overall @ moves[:, index],
            )
        elif given:
            for group in moves[:, index].nonzero()[0]:
                yield Text(
                    "In {group}, the missing values of {name} are taken to differ by {shift} from their "
                    "prediction, which moves its mean by {move}.",
                    group=groups[group],
                    name=words.scaled(name),
                    shift=study.gap_shifts[group, index],
                    move=moves[group, index],
                )


def _heavy_tails(study: Study) -> Text | None:
    if not (study.unknown and study.unknown.model.tails.min() <= 2 and not study.prior):
        return None
    return Text(
        "With so few complete rows the posterior has very heavy tails. An SD that may not exist is left out, "
        "and where a mean may not exist the estimate is the median. The intervals hold all the same."
    )


def _contrasts(study: Study) -> Table:
    words, rows = Wording(study), []
    subjects = [study.subjects.contrast(name) for name in study.keys.contrasts]
    for subject in subjects:
        name, formula = (
            words.with_unit(subject.name, words.unit(subject)),
            _formula(words, study.keys.contrasts[subject.name]),
        )
        rows.append([name, formula, *cells(study, subject), study.belief(subject).prob_positive])
    headings = [
        Column(say("Contrast"), "text"),
        Column(say("Definition"), "text"),
        *columns(study),
        Column(say("Chance it is positive"), "chance"),
    ]
    keep = [
        index
        for index, subject in enumerate(subjects)
        if subject.name in {each.name for each in study.claimed}
    ]
    return Table(
        "contrasts",
        sentences(Text("Weighted sums of the means."), log_note(subjects)),
        headings,
        rows,
        keep=keep,
    )


def _formula(words: Wording, weights: Mapping[str, float]) -> str:
    terms = []
    for name, weight in weights.items():
        size = "" if abs(weight) == 1 else f"{Value(abs(weight))} × "
        terms += [f"{'−' if weight < 0 else '+'} {size}{words.scaled(name)}"] * bool(weight)
    return " ".join(terms).removeprefix("+ ")


def belief_figure(study: Study) -> tuple[Text, Figure]:
    words, main = Wording(study), study.main
    belief, label = study.belief(main), words.label(main)
    pointer = Text("@fig-belief shows what is known of the {label}.", label=label)
    caption = Text("How plausible each value is. The shaded part is the {level} interval.", level=words.level)
    alt = Text(
        "A curve with its peak near {centre}.", centre=words.amount(main, words.estimate(main, belief))
    )
    compared = _is_compared(study) and main.kind in ("mean", "contrast")
    return pointer, Figure("belief", caption, alt, partial(figures.belief, study, compared), height=2.0)
