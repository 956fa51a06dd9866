"""The pieces of a report. They hold raw values; the core numbers, formats and lays them out."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from bayesreport.contract.values import plain
from bayesreport.text.messages import Text
from bayesreport.text.numbers import Kind, Value

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Draw = Callable[["Axes"], object]
Topic = Literal["prior_check", "model_check", "diagnostics", "posterior", "decision", "sensitivity"]
Role = Literal["answer", "observation", "support", "assumption"]


class Finding(Text):
    """Plain sentences for page one, such as an estimate with its interval. No formulas or references."""

    role: ClassVar[Role] = "support"


class Answer(Finding):
    """One short sentence that heads page one where there is no claim. Beside a claim it is left out."""

    role = "answer"


class Observation(Finding):
    """What was counted, left out or borrowed. It is true whatever the model, so no check withholds it."""

    role = "observation"


class Assumption(Finding):
    """What the result rests on and the data cannot show. It comes last."""

    role = "assumption"


@dataclass(frozen=True)
class Heading:
    """The title of a part of an analysis."""

    text: str | Text


@dataclass(frozen=True)
class Formula:
    """A displayed, numbered formula in LaTeX."""

    latex: str
    name: str | None = None


@dataclass(frozen=True)
class Column:
    """A column of a table. A cell that is a `Value` overrides `kind` and `uncertainty`."""

    heading: str | Text
    kind: Kind = "number"
    uncertainty: float | None = None


@dataclass(frozen=True)
class Table:
    """Rows of raw values. A cell of None prints as a dash.

    Of a long table, paper shows `rows_shown` rows: the first, the last, and those at the positions in
    `keep`, such as any that a finding names. Sort the rows, so that the best and the worst are among them.
    A small table that is `leading` stands on page one, unless a check has discredited it.
    """

    name: str
    caption: str | Text
    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    rows_shown: int = 30
    keep: Collection[int] = ()
    leading: bool = False

    def to_records(self) -> list[dict[str, Any]]:
        """Every row as a mapping from headings to plain values, as `pandas.DataFrame` takes them."""
        headings: list[str] = []
        for column in self.columns:
            heading = str(column.heading)
            headings.append(f"{heading} ({len(headings) + 1})" if heading in headings else heading)
        return [dict(zip(headings, row, strict=True)) for row in self.plain_rows()]

    def plain_rows(self) -> list[list[Any]]:
        """The cells as data: what the page shows, at full precision."""
        kinds = [column.kind for column in self.columns]
        rows: list[list[Any]] = plain(self.rows)
        for given, row in zip(self.rows, rows, strict=True):
            for index, cell in enumerate(given):
                if (cell.kind if type(cell) is Value else kinds[index]) == "log10":
                    row[index] = _power_of_ten(row[index])
        return rows


def _power_of_ten(logarithm: Any) -> Any:
    """The number itself, since that is what its heading names. One that no float can hold is text."""
    if isinstance(logarithm, list):
        return [_power_of_ten(item) for item in logarithm]
    if not isinstance(logarithm, int | float):
        return logarithm
    if abs(logarithm) < 300 or math.isinf(logarithm):
        return 10.0**logarithm
    exponent = math.floor(logarithm)
    return f"{10 ** (logarithm - exponent):.10f}e{exponent:+d}"


@dataclass(frozen=True)
class Figure:
    """A plot as wide as the text. `draw` is a function of the axes, or one such function for each panel.

    The core sets the margins and puts one legend above the plot, from the artists that have a label.
    Text is printed as it is: write θ, not `$\\theta$`. `height` is in inches, for each row of panels.
    The figure that is `leading`, or else the first, is the one that page one may take as its picture.
    """

    name: str
    caption: str | Text
    alt: str | Text
    draw: Draw | Sequence[Draw]
    height: float = 2.4
    panels_across: int = 2
    leading: bool = False


@dataclass(frozen=True)
class Methods:
    """What the appendix says of an analysis. `covers` lists the reporting topics that its blocks treat.

    The model's `formulas` stand there once, however many analyses use them.
    """

    model: str | Text | None = None
    prior: str | Text | None = None
    method: str | Text | None = None
    error: str | Text | None = None
    seed: int | None = None
    covers: Collection[Topic] = ()
    formulas: Sequence[Formula] = ()


Block = Text | Heading | Formula | Table | Figure | Methods
