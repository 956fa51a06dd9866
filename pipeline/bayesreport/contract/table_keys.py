"""The keys that describe a table."""

from collections.abc import Hashable
from typing import Annotated, ClassVar, Literal

from pydantic import Field, field_validator

from bayesreport.contract.params import Name, Params

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


class TableSource(Params):
    """A data file and how to read it. A plugin derives from this to add the columns that it needs."""

    column_keys: ClassVar[tuple[str, ...]] = ("column", "columns")
    """The keys of a derived class that hold names of columns. The header is the row with those names."""

    file: str = Field(description="A CSV, TSV, TXT or XLSX file, relative to the spec.")
    sheet: Name | None = Field(None, description="The sheet of a workbook.")
    where: dict[str, Name | list[Name]] = Field({}, description="Keep the rows with these values.")
    missing: list[Name] | Name = Field([], description="More ways in which a missing value is written.")
    separator: str | None = Field(None, description="The character between cells, or 'tab' or 'space'.")
    decimal: Literal[".", ","] | None = Field(None, description="The decimal mark: '.' or ','.")
    match_case: bool | None = Field(None, description="Whether labels that differ only in case differ.")
    totals: bool | None = Field(
        None, description="Whether rows marked 'Total' sum up others and are left out."
    )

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
        """The columns that these keys name."""
        given = [list(self.where), *(getattr(self, key, None) for key in self.column_keys)]
        return tuple(name for names in given for name in listed(names))

    def reading(self) -> Hashable:
        """All that decides the table, apart from its filter."""
        keys = (self.sheet, self.separator, self.decimal, self.match_case, self.totals)
        return (*keys, listed(self.missing), self.named_columns())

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
