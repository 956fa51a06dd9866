"""The rows of a table that pass its filter, as a plugin sees them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from bayesreport.base.errors import InputError, KeyPath
from bayesreport.text.messages import Text

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Labels(Protocol):
    """A column of labels."""

    @property
    def names(self) -> list[str]: ...

    @property
    def codes(self) -> "NDArray[np.intp]":
        """Each row's position in `names`, or -1 where it is missing."""

    def position(self, label: str) -> int | None:
        """The position in `names` of a label as a spec spells it, or None if no row has it."""


class Rows(Protocol):
    """`at` is the key, within the analysis, that named the column. Results are kept for re-runs."""

    def __len__(self) -> int: ...

    def numbers(self, columns: Sequence[str], at: KeyPath) -> "NDArray[np.float64]":
        """A read-only array with one column for each name, and NaN where a value is missing."""

    def labels(self, column: str, at: KeyPath, outcome: bool = False) -> Labels:
        """Labels in order of first appearance. Those of an `outcome` column may fold to two by case."""

    def cells(self, column: str, at: KeyPath) -> list[str | None]:
        """Cells as a spec would hold them: trimmed text, numbers with a decimal point, None if missing."""

    def position(self, row: int, column: str) -> str:
        """`FILE:LINE:COLUMN` of a cell. `row` counts these rows from 0."""

    def refusal(self, row: int, column: str, message: str) -> InputError:
        """An error that points at a cell."""

    def account(self, left_out: Mapping[str, int]) -> Text:
        """Sentences on what was read. `left_out` counts the rows that the plugin dropped, by reason.

        A reason follows a count of rows, as in "3 with no outcome".
        """
