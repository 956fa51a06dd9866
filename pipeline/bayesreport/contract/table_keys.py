"""The keys that describe a table."""

import io
from collections.abc import Hashable
from typing import Annotated, ClassVar, Literal

from pydantic import Field, field_validator

from bayesreport.contract.params import Name, Params

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class Wide(Params):
    """A table with a row for each measurement becomes one with a row for each thing measured."""

    id: Name | Annotated[list[Name], Field(min_length=1)] = Field(
        description="The column, or columns, whose rows become one."
    )
    names: Name = Field(description="The column whose labels name the new columns.")
    values: Name = Field(description="The column whose cells fill them.")


class TableSource(Params):
    """A data file and how to read it. A plugin derives from this to add the columns that it needs."""

    column_keys: ClassVar[tuple[str, ...]] = ("column", "columns")
    """The keys of a derived class that hold names of columns. The header is the row with those names."""

    file: str = Field(description="A data file, such as CSV, XLSX or Parquet, relative to the spec.")
    sheet: Name | None = Field(None, description="The sheet of a workbook.")
    where: dict[str, Name | list[Name]] = Field(
        {}, description="Keep the rows with these values, or comparisons such as '> 80'."
    )
    missing: list[Name] | Name = Field([], description="More ways in which a missing value is written.")
    separator: str | None = Field(None, description="The character between cells, or 'tab' or 'space'.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark: '.' or ','.")
    match_case: bool | None = Field(None, description="Whether labels that differ only in case differ.")
    totals: bool | None = Field(
        None, description="Whether rows that seem to sum up others do so, and are left out."
    )
    notes: bool | None = Field(
        None, description="Whether rows that seem to be notes are so, and are left out."
    )
    encoding: str | None = Field(None, description="The encoding of a text file, such as cp850.")
    wide: Wide | None = Field(None, description="Make one row of all the rows that share an ID.")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, given: str | None) -> str | None:
        try:
            return given and io.TextIOWrapper(io.BytesIO(), given).encoding
        except (LookupError, ValueError):
            raise ValueError("must be an encoding, such as utf-8, cp1252, cp850 or shift_jis") from None

    @field_validator("separator")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        if given is None:
            return None
        separator = _SEPARATOR_NAMES.get(given.casefold(), given)
        if len(separator) != 1 or not separator.isascii() or separator.isalnum() or separator in '"\r\n':
            raise ValueError("must be one character such as ';' or '|', or the word tab or space")
        return separator

    def named_columns(self) -> tuple[str, ...]:
        """The columns of the file that these keys name."""
        wide = self.wide
        named = (
            [wide.id, wide.names, wide.values]
            if wide
            else [getattr(self, key, None) for key in self.column_keys]
        )
        return tuple(name for names in [list(self.where), *named] for name in listed(names))

    def grouping_columns(self) -> tuple[str, ...]:
        """Those of the named columns that pick or group rows, and so hold no measurements."""
        given = [self.wide.id, self.wide.names] if self.wide else [getattr(self, "by", None)]
        analysed = self.named_columns()[len(self.where) :]
        picking = [name for name in self.where if name not in analysed]
        return tuple(name for names in [picking, *given] for name in listed(names))

    def reading(self) -> Hashable:
        """All that decides the table, apart from its filter."""
        keys = (self.sheet, self.separator, self.decimal, self.match_case, self.totals, self.notes)
        return (*keys, self.encoding, listed(self.missing), self.named_columns(), self.grouping_columns())

    def conditions(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Each column of `where`, with the values to keep."""
        return tuple((column, listed(values)) for column, values in self.where.items())


class OutcomeKeys(Params):
    """The keys that say which labels are successes, for `Rows.outcomes`."""

    success: Name | Annotated[list[Name], Field(min_length=1)] = Field(
        description="The label of a success, or a list of them."
    )
    failure: Name | list[Name] | None = Field(
        None, description="The labels of failures. Needed if there are several, or no successes in a table."
    )


def listed(names: object) -> tuple[str, ...]:
    """The names under a key that takes one or several."""
    if isinstance(names, str):
        return (names,)
    return tuple(names) if isinstance(names, list | tuple) else ()
