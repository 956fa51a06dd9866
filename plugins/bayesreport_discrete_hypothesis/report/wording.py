"""Names and numbers as the report prints them."""

from fractions import Fraction

from bayesreport import Text, Value, say, sentences
from bayesreport_discrete_hypothesis.study import Study

COLUMNS = 4
"""The most hypotheses that get a column or a line of their own."""

ROWS = 15
"""The rows printed of a long table."""

_READABLE_DENOMINATOR = 200


def leading(study: Study) -> list[int]:
    """The hypotheses with a column of their own: the most probable, in the order of the spec."""
    return sorted(study.belief.ranking[:COLUMNS])


def abridged(study: Study, caption: Text) -> Text:
    cut = Text("Only the {count} hypotheses that end most probable are shown.", count=COLUMNS)
    return sentences(caption, cut if len(study.names) > COLUMNS else None)


def step_name(study: Study, index: int) -> str:
    return study.keys.evidence[index].name or say("Step {number}", number=index + 1)


def readable(fraction: Fraction | None) -> str | None:
    """A fraction that is short enough to tell a reader something."""
    return str(fraction) if fraction is not None and fraction.denominator < _READABLE_DENOMINATOR else None


def stated(probability: float) -> Value:
    """A prior probability: 2% as it was typed, where a posterior would be 2.0%."""
    return (
        Value(round(probability, 14), "percent")
        if 1e-4 <= probability <= 0.9999
        else Value(probability, "chance")
    )
