"""The choice of an action, and whether to look once more before choosing."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from bayesreport import Block, Column, Figure, Heading, Table, Text, say, sentences
from bayesreport.kit.wording import apart, as_typed
from bayesreport_discrete_hypothesis.maths.belief import probabilities
from bayesreport_discrete_hypothesis.maths.decision import Lines
from bayesreport_discrete_hypothesis.report import figures
from bayesreport_discrete_hypothesis.report.wording import ROWS, abridged, leading
from bayesreport_discrete_hypothesis.study import Study
from bayesreport_discrete_hypothesis.values import action_after


def choice(study: Study) -> Iterator[Block]:
    decision, shown, index = study.decision, leading(study), study.focus
    worth = decision.value_of_perfect_information()
    lines = None if isinstance(study.posterior[index], int) else _lines(study)
    yield Heading(say("Decision"))
    yield sentences(
        Text("An action’s expected loss weights its losses by the probabilities (@tbl-loss)."),
        _margin(study, lines) if lines else None,
        Text("The other hypotheses keep their proportions.") if lines and len(study.names) > 2 else None,
        Text(
            "Learning the truth before acting would save {worth} on average, so no evidence is worth more."
            if worth > 0
            else "No further evidence could change the action.",
            worth=worth,
        ),
    )
    expected, order = (
        decision.expected_loss.tolist(),
        np.argsort(decision.expected_loss, kind="stable").tolist(),
    )
    least = [expected[action] for action in order[:2]]
    yield Table(
        "loss",
        abridged(study, Text("The loss of each action under each hypothesis, the best action first.")),
        [
            Column(say("Action"), "text"),
            *map(Column, [*(study.names[i] for i in shown), say("Expected loss")]),
        ],
        [
            [
                study.actions[action],
                *map(_loss, study.loss[action, shown].tolist()),
                apart(expected[action], *least),
            ]
            for action in order
        ],
        ROWS,
    )
    if lines:
        caption = Text(
            "Expected loss of the best actions against the probability of “{name}”.", name=study.names[index]
        )
        alt = sentences(caption, Text("The lowest line is the best action."))
        yield Figure("loss", alt, alt, partial(figures.losses, study, lines), 2)


def _loss(loss: float) -> float | str:
    return loss if loss.is_integer() or "/" in as_typed(loss) else as_typed(loss)


def _lines(study: Study) -> Lines:
    others = np.delete(study.belief.log_posterior, study.focus)
    weights = np.exp(others - others.max())
    return Lines(
        np.delete(study.loss, study.focus, axis=1) @ (weights / weights.sum()), study.loss[:, study.focus]
    )


def _margin(study: Study, lines: Lines) -> Text:
    """How far belief in the leading hypothesis may move before another action is better."""
    best, belief = study.decision.best[0], study.posterior[study.focus]
    low, high = lines.best_between(best)
    slots = {"action": study.actions[best], "name": study.names[study.focus]}
    if low == 0 and high == 1:
        return Text("No action beats “{action}”, whatever the probability of “{name}” (@fig-loss).", **slots)
    return Text(
        "No action beats “{action}” while the probability of “{name}” is from {low} to {high} (@fig-loss).",
        low=apart(low, belief, kind="percent"),
        high=apart(high, belief, kind="percent"),
        **slots,
    )


def next_observation(study: Study) -> Iterator[Block]:
    index = study.focus
    yield Text("@tbl-next shows where one more observation would lead.")
    columns = [
        Column(say("Outcome"), "text"),
        Column(say("Chance"), "chance"),
        Column(say("Probability of “{name}” then", name=study.names[index]), "chance"),
        *([Column(say("Best action then"), "text")] if study.keys.loss else []),
    ]
    rows = [
        [
            outcome.name,
            outcome.probability,
            None if outcome.log_posterior is None else probabilities(outcome.log_posterior)[index],
            action_after(study, outcome),
        ][: len(columns)]
        for outcome in study.outcomes
    ]
    yield Table("next", say("The outcomes of one more observation."), columns, rows, ROWS)
