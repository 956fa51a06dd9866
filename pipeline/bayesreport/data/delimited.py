"""Text files with a separator between cells: CSV, TSV and TXT."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from bayesreport.base.decoding import decode
from bayesreport.base.errors import InputError, KeyPath
from bayesreport.contract.table_keys import TableSource
from bayesreport.data import limits
from bayesreport.data.grid import Body, Grid, below_header, check_size, gather, has_text, refusal
from bayesreport.data.header import Header, Record, filled, find_header

ONE_COLUMN = "\x1f"
"""The separator of a file that has none."""

_SEPARATORS = (ONE_COLUMN, ",", ";", "\t", "|", " ")
_SAMPLE_BYTES = 1_000_000


class Delimited:
    """A text file, held as UTF-8 with one kind of line end."""

    def __init__(self, path: Path, raw: bytes, at: KeyPath) -> None:
        text = decode(raw)
        if text is None:
            raise InputError(
                f"{path.name} is neither an XLSX workbook nor text in UTF-8, UTF-16 or Windows-1252; "
                "save it as XLSX or as CSV in UTF-8",
                at,
            )
        self._path = path
        self._data = text.encode()
        if b"\r" in self._data:
            # Windows doubles the CR when a program writes CR LF to a file in text mode.
            self._data = self._data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self._grids: dict[tuple[str, int], Grid] = {}

    def grid(self, source: TableSource, at: KeyPath) -> Grid:
        if source.sheet is not None:
            raise InputError(f"{self._path.name} is a text file, which has no sheets", (*at, "sheet"))
        sample = self._data[:_SAMPLE_BYTES]
        check_size(self._path, 1, max(map(sample.partition(b"\n")[0].count, b",;\t")) + 1)
        declared = re.match(rb'"?sep=([,;\t|])', sample)
        given = source.separator or (declared and declared[1].decode())
        separator, header = self._layout(sample, [given] if given else _SEPARATORS, source.named_columns())
        key = (separator, header.line)
        if key not in self._grids:
            self._grids[key] = self._read(separator, header)
        return self._grids[key]

    def _layout(self, sample: bytes, separators: Sequence[str], wanted: Sequence[str]) -> tuple[str, Header]:
        """The separator that shows the wanted names, and then gives rows as wide as the header."""
        headers = {
            separator: header
            for separator in separators
            if (separator.encode() in sample or separator == separators[0])
            and (header := find_header(_sampled(sample, separator), wanted))
        }
        if not headers and max(map(len, sample.split(b"\n"))) > csv.field_size_limit():
            raise refusal(
                self._path, 1, 0, f"a cell is past the limit of {csv.field_size_limit():,} characters"
            )
        if not headers:
            raise refusal(self._path, 1, 0, "the file is empty; it needs a row of names and rows of data")

        def merit(separator: str) -> tuple[int, float, int]:
            header = headers[separator]
            width = len(header.names)
            even = sum(len(cells) == width for cells in header.below) / max(len(header.below), 1)
            if separator == " " and (even < 0.5 or not header.found):
                return -1, 0, 0  # Spaces are more often part of a name.
            if separator == ONE_COLUMN:
                return header.found, 0, 1
            if width == 1:
                return -1, 0, 0
            return header.found, even, filled(header.names) + 1

        best = max(headers, key=merit)
        return best, headers[best]

    def _read(self, separator: str, header: Header) -> Grid:
        check_size(self._path, self._data.count(b"\n"), len(header.names))
        stream = io.BytesIO(self._data)
        for _ in islice(stream, header.line - 1):
            pass
        start = stream.tell()
        body = None
        if separator != " " and stream.readline().count(b'"') % 2 == 0:
            # A line end leads, since polars takes some first bytes as a sign of compression.
            body = self._regular(b"\n" + self._data[stream.tell() :], header.line, separator)
        body = body or gather(self._path, self._records(start, header.line, separator))
        body, blank_rows = below_header(self._path, header, body)
        remarks = self._check_widths(body, header, separator)
        columns = body.cells.get_columns()[: len(header.names)]
        return Grid(self._path, header, columns, body.lines, blank_rows, separator, remarks=remarks)

    def _regular(self, data: bytes, first_line: int, separator: str) -> Body | None:
        """The body, if each row is one line of strict CSV. Polars is fast, but misreads a stray quote."""
        lines = pl.read_lines(data).to_series()
        mark = f"\\x{ord(separator):02x}"
        if b'"' in data:
            cell = f'(?:(?:"[^"]*")+|[^"{mark}]*)'
            if not lines.str.contains(f"^{cell}(?:{mark}{cell})*$").all():
                return None
            lines = lines.str.replace_all('"[^"]*"', "")
        widths = lines.str.count_matches(separator, literal=True).to_numpy().astype(np.intp) + 1
        del lines
        check_size(self._path, len(widths), int(widths.max()))
        # A first line as wide as any tells polars how many columns there are.
        names = separator.join(map(str, range(widths.max())))
        cells = pl.read_csv(names.encode() + data, separator=separator, infer_schema=False, null_values="")
        return Body(cells, np.arange(1, len(widths)) + first_line, widths[1:])

    def _records(self, start: int, first_line: int, separator: str) -> Iterator[Record]:
        stream = io.BytesIO(self._data)
        stream.seek(start)
        reader = csv.reader(_lines(stream, separator), delimiter=separator, skipinitialspace=True)
        line = first_line
        try:
            for cells in reader:
                following, end = first_line + reader.line_num, stream.tell()
                if following > line + 1:
                    # An unclosed quote would swallow the rows after it, so these lines must be strict CSV.
                    lines = _lines(io.BytesIO(self._data[start:end]), separator)
                    list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
                yield line, cells or [""]
                line, start = following, end
        except csv.Error:
            raise refusal(
                self._path,
                line,
                0,
                f"a cell of this row opens a quote that is not closed, or is past the limit of "
                f'{csv.field_size_limit():,} characters; inside quotes, write a quote as ""',
            ) from None

    def _check_widths(self, body: Body, header: Header, separator: str) -> tuple[str, ...]:
        """Refuse rows whose cells may stand in the wrong columns. Remark on those that just end early."""
        width, columns = len(header.names), body.cells.get_columns()
        wrong = np.zeros(len(body.lines), bool)
        if len(columns) > width:
            wrong |= has_text(body.cells[:, width:])
        if separator == " ":
            wrong |= body.widths < width
        elif separator == "," and body.widths.min() <= width < body.widths.max():
            # Where the last cell is often empty, `1,286,` need not be a harmless trailing comma.
            last = has_text(columns[width - 1])
            if not last.all():
                wrong |= (body.widths > width) & last
        if wrong.any():
            row = int(wrong.argmax())
            count = int(body.widths[row])
            raise refusal(
                self._path,
                int(body.lines[row]),
                min(count, width),
                f"the header on line {header.line} has {width} cells, but this row has {count}; give each "
                f"column a name and each row a cell for it, put a cell that holds {separator!r} in quotes, "
                "or set `separator`",
            )
        named = max(index for index, name in enumerate(header.names) if name) + 1
        if np.any(body.widths < named):
            return ("Where a row ends early, its last cells were taken as missing.",)
        return ()


def _lines(stream: io.BytesIO, separator: str) -> Iterator[str]:
    lines = map(bytes.decode, stream)
    return (line.strip(" \n") + "\n" for line in lines) if separator == " " else lines


def _sampled(sample: bytes, separator: str) -> Iterator[Record]:
    whole_characters = io.BytesIO(sample.decode(errors="ignore").encode())
    reader = csv.reader(_lines(whole_characters, separator), delimiter=separator, skipinitialspace=True)
    line = 1
    with suppress(csv.Error):  # It is reported when the whole file is read.
        for cells in reader:
            yield line, cells[: limits.COLUMNS + 1]
            line = reader.line_num + 1
