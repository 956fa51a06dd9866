"""The data files of one run, each read once."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from cachetools import LRUCache

from bayesreport.base.errors import KeyPath, PluginError, ReportError
from bayesreport.contract.rows import Rows
from bayesreport.contract.table_keys import TableSource
from bayesreport.data.opening import Readers, read_bytes, reader_for, unpacked

if TYPE_CHECKING:
    from bayesreport.data.columns import Columns
    from bayesreport.data.frames import GivenFrame

# A batch may name a new file or filter in each of its reports, so the oldest are forgotten.
_KEPT_BYTES = 200_000_000
_KEPT_FILTERS = 64


class DataFiles:
    """Reads the tables that a spec names, and records the hash of each. `frames` stand in for files."""

    def __init__(
        self, locate: Callable[[str], Path], readers: Readers, frames: Iterable["GivenFrame"] = ()
    ) -> None:
        self.locate = locate
        """The path of a file, from its name in the spec."""
        self.hashes: dict[str, str] = {}
        """SHA-256 of each file asked for, by its name in the spec. A batch clears it between reports."""
        self._readers = readers
        self._frames = {each.name: _OpenFile(Path(each.name), each.digest, each.frame) for each in frames}
        self._files: dict[str, _OpenFile] = {}
        self._bytes = 0

    def rows(self, source: TableSource, at: KeyPath) -> Rows:
        """The rows that `source` describes. `at` leads to its keys."""
        name = source.file
        file = self._frames.get(name) or self._files.get(name) or self._open(name, (*at, "file"))
        self.hashes[name] = file.digest
        return file.rows(source, at)

    def content(self, name: str, at: KeyPath) -> bytes:
        """The bytes of any file that a spec names."""
        raw = read_bytes(self.locate(name), name, at)
        self.hashes[name] = hashlib.sha256(raw).hexdigest()
        return raw

    def _open(self, name: str, at: KeyPath) -> "_OpenFile":
        path = self.locate(name)
        raw = read_bytes(path, name, at)
        file = unpacked(path, raw)
        reader = reader_for(file, self._readers)
        with _blamed(reader.name, path):
            content = reader.read(file)
        while self._files and self._bytes > _KEPT_BYTES:
            self._bytes -= self._files.pop(next(iter(self._files))).size
        self._bytes += len(file.content)
        digest = hashlib.sha256(raw).hexdigest()
        self._files[name] = _OpenFile(path, digest, content, reader.name, len(file.content))
        return self._files[name]


class _OpenFile:
    """What a reader made of one file, and the ways in which specs have interpreted that."""

    def __init__(self, path: Path, digest: str, content: object, reader: str = "", size: int = 0) -> None:
        self.digest, self.size = digest, size
        self._path, self._content, self._reader = path, content, reader
        self._columns: dict[Hashable, Columns] = {}
        self._rows: LRUCache[Hashable, Rows] = LRUCache(_KEPT_FILTERS)

    def rows(self, source: TableSource, at: KeyPath) -> Rows:
        from bayesreport.data.columns import Columns
        from bayesreport.data.rows import SelectedRows
        from bayesreport.data.tabulating import tabulate

        reading = source.reading()
        key = (reading, source.conditions(), source.wide and source.wide.model_dump_json())
        if key not in self._rows:
            if reading not in self._columns:
                with _blamed(self._reader, self._path):
                    raw = tabulate(self._path, self._content, source, at)
                self._columns[reading] = Columns(raw, source)
            self._rows[key] = SelectedRows(self._columns[reading], source, at)
        return self._rows[key]


@contextmanager
def _blamed(reader: str, path: Path) -> Iterator[None]:
    try:
        yield
    except ReportError:
        raise
    except Exception as error:
        raise PluginError.because(f"reader {reader!r} failed on {path.name}", error) from error
