"""The rows of a table that pass its filter, as a plugin sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from bayesreport.base.errors import InputError, KeyPath
from bayesreport.contract.table_keys import OutcomeKeys
from bayesreport.text.messages import Plural, Text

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


@dataclass(frozen=True)
class BinaryOutcomes:
    """Whether each row is a success, and whether it is a failure. A blank row is neither."""

    successes: "NDArray[np.bool_]"
    failures: "NDArray[np.bool_]"
    failure_labels: tuple[str, ...]
    """The labels that were counted as failures, as the data spell them. Name them on page one."""

    @property
    def blank(self) -> "NDArray[np.bool_]":
        return ~(self.successes | self.failures)


class Rows(Protocol):
    """`at` is the key, within the analysis, that named the column. Results are kept for re-runs."""

    def __len__(self) -> int: ...

    def label_columns(self, most: int) -> list[str]:
        """The columns in which these rows have 2 to `most` different cells. It is quick, unlike `labels`."""

    def numbers(self, columns: Sequence[str], at: KeyPath) -> "NDArray[np.float64]":
        """A read-only array with one column for each name, and NaN where a value is missing."""

    def counts(self, column: str, at: KeyPath) -> "NDArray[np.float64]":
        """A read-only array of whole numbers from 0 to 1e12, with NaN where a value is missing."""

    def outcomes(self, column: str, keys: OutcomeKeys, at: KeyPath) -> BinaryOutcomes:
        """Successes and failures, as `keys` name them beside `at`. A doubtful label is refused."""

    def labels(self, column: str, at: KeyPath, outcome: bool = False) -> Labels:
        """Labels in order of first appearance. Those of an `outcome` column may fold to two by case."""

    def cells(self, column: str, at: KeyPath) -> list[str | None]:
        """Cells as a spec would hold them: trimmed text, numbers with a decimal point, None if missing."""

    def position(self, row: int, column: str) -> str:
        """`FILE:LINE:COLUMN` of a cell. `row` counts these rows from 0."""

    def refusal(self, row: int, column: str, message: str) -> InputError:
        """An error that points at a cell."""

    def account(self, *left_out: Plural | Mapping[str, int]) -> Text:
        """Sentences on what was read, with one for each kind of row that the plugin dropped, if any.

        Such as `Plural("{count} row has no outcome.", "{count} rows have no outcome.", 3)`. A mapping
        such as `{"with no outcome": 3}` serves a plugin that is not translated.
        """
