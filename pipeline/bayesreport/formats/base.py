"""What a format declares."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bayesreport.base.errors import ReportError

if TYPE_CHECKING:
    from bayesreport.formats.report import Report

Written = bytes | Mapping[str, bytes]


class FormatUnavailable(ReportError):
    """This format cannot be made on this machine. The others still are."""


@dataclass(frozen=True)
class Opened:
    """What a stored report holds: the files that it carries and, if it has pages, the text of each."""

    carried: Mapping[str, bytes]
    pages: Callable[[], Iterable[str]] | None = None


@dataclass(frozen=True)
class Format:
    """A kind of output. The plugin's name is what `--format` takes, and the suffix of the file.

    `write` gives the file's bytes or, for several files, the end of each one's name with its bytes; those
    ends then match one of the glob `patterns`. Where there is a `warm_up`, it runs at once in a second
    process, which `write` finds as `report.worker`. It may leave work there and return a function, which
    is called for the bytes after the other formats are written. `read` opens a file for `verify`.
    """

    write: Callable[["Report"], Written | Callable[[], Written]]
    warm_up: Callable[[], object] | None = None
    read: Callable[[bytes], Opened] | None = None
    patterns: Sequence[str] = ()
