"""A kind of data file, and how to get a table from its bytes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bayesreport.base.errors import InputError, Problem


@dataclass(frozen=True)
class DataFile:
    """A file that a spec names. Its `content` is hashed, within the size limit, and no longer gzipped."""

    path: Path
    content: bytes

    def refusal(self, message: str, line: int = 1, column: int = 1) -> InputError:
        """An error that points into the file."""
        return InputError([Problem(message, position=f"{self.path}:{line}:{column}")])


@dataclass(frozen=True)
class Reader:
    """What `bayesreport_reader` returns.

    `read` is called once for each file, and should import its library only then. It returns one of:

    - named columns, as a DataFrame or a mapping of names to lists, which are taken as they are;
    - a list of rows, in which the header and any notes are found as they are in a sheet;
    - a function that takes the spec's `TableSource` and returns either, if keys such as `sheet` matter.

    `signature` is a regular expression for a file's first bytes. It outweighs the `suffixes`, since exports
    often carry a wrong one. A `fallback` is tried on files that no other reader knows.
    """

    name: str
    read: Callable[[DataFile], object]
    suffixes: tuple[str, ...] = ()
    signature: bytes | None = None
    fallback: bool = False
