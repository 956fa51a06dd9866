"""The data files of one run, each read once."""

import hashlib
import stat
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import TYPE_CHECKING

from bayesreport.base.errors import InputError, KeyPath, did_you_mean, excerpt
from bayesreport.contract.table_keys import TableSource
from bayesreport.data import limits

if TYPE_CHECKING:
    from bayesreport.data.grid import Reader
    from bayesreport.data.rows import Rows
    from bayesreport.data.table import Table

# A batch may name a new file or filter in each of its reports, so the oldest are forgotten.
_KEPT_BYTES = 200_000_000
_KEPT_FILTERS = 64

_ZIP = b"PK\x03\x04"
_OLD_OR_ENCRYPTED_WORKBOOK = b"\xd0\xcf\x11\xe0"


class Library:
    """Reads the tables that a spec names, and records the hash of each file."""

    def __init__(self, locate: Callable[[str], Path]) -> None:
        self.locate = locate
        """The path of a file, from its name in the spec."""
        self.hashes: dict[str, str] = {}
        """SHA-256 of each file asked for, by its name in the spec. A batch clears it between reports."""
        self._files: dict[str, _File] = {}
        self._bytes = 0

    def rows(self, source: TableSource, at: KeyPath) -> "Rows":
        """The rows that `source` describes. `at` leads to its keys."""
        file = self._files.get(source.file) or self._open(source.file, (*at, "file"))
        self.hashes[source.file] = file.digest
        return file.rows(source, at)

    def content(self, name: str, at: KeyPath) -> bytes:
        """The bytes of any file that a spec names."""
        raw = _read(self.locate(name), name, at)
        self.hashes[name] = hashlib.sha256(raw).hexdigest()
        return raw

    def _open(self, name: str, at: KeyPath) -> "_File":
        path = self.locate(name)
        file = _File(path, _read(path, name, at), at)
        self._bytes += file.size
        while self._files and self._bytes - file.size > _KEPT_BYTES:
            self._bytes -= self._files.pop(next(iter(self._files))).size
        self._files[name] = file
        return file


class _File:
    """One file, and the ways in which it has been read."""

    def __init__(self, path: Path, raw: bytes, at: KeyPath) -> None:
        self.size = len(raw)
        self.digest = hashlib.sha256(raw).hexdigest()
        self._reader = _reader(path, raw, at)
        self._tables: dict[Hashable, Table] = {}
        self._rows: dict[Hashable, Rows] = {}

    def rows(self, source: TableSource, at: KeyPath) -> "Rows":
        reading = source.reading()
        key = (reading, source.conditions())
        if key not in self._rows:
            from bayesreport.data.filters import select
            from bayesreport.data.table import Table

            if reading not in self._tables:
                self._tables[reading] = Table(self._reader.grid(source, at), source)
            if len(self._rows) == _KEPT_FILTERS:
                del self._rows[next(iter(self._rows))]
            self._rows[key] = select(self._tables[reading], source, at)
        return self._rows[key]


def _read(path: Path, name: str, at: KeyPath) -> bytes:
    if "://" in name:
        raise InputError(f"{excerpt(name)} is an address; download the file and give its path", at)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{name!r} is a folder, pipe or device; name a CSV, TSV, TXT or XLSX file", at)
        if status.st_size > limits.FILE_BYTES:
            raise InputError(f"{name!r} is past the limit of {limits.FILE_BYTES:,} bytes for a file", at)
        return path.read_bytes()
    except FileNotFoundError:
        tables = (".csv", ".tsv", ".txt", ".xlsx")
        beside = sorted(file.name for file in path.parent.glob("*") if file.suffix.lower() in tables)
        advice = did_you_mean(path.name, beside) if beside else "a path starts from the spec's folder"
        raise InputError(f"there is no file {name!r}; {advice}", at) from None
    except OSError as error:
        raise InputError(f"cannot read {excerpt(name)}: {error.strerror}", at) from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{excerpt(name)} cannot be the name of a file on this system", at) from None


def _reader(path: Path, raw: bytes, at: KeyPath) -> "Reader":
    # The content decides, since exports often carry the wrong extension.
    if raw.startswith(_OLD_OR_ENCRYPTED_WORKBOOK):
        raise InputError(
            f"{path.name} is an XLS workbook or has a password; save it as plain XLSX or CSV", at
        )
    if raw.startswith(_ZIP):
        from bayesreport.data.workbook import Workbook

        return Workbook(path, raw, at)
    from bayesreport.data.delimited import Delimited

    return Delimited(path, raw, at)
