"""Lines of text into cells."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from bayesreport.contract.readers import DataFile
from bayesreport.data import limits
from bayesreport.data.header import Header, Record
from bayesreport.data.raw import Indices, check_size

_BATCH_CELLS = 200_000


@dataclass(frozen=True)
class Body:
    """Columns of text, null where a cell is empty, with the line and the number of cells of each row."""

    columns: list[pl.Series]
    lines: Indices
    widths: Indices


def below_line(data: bytes, line: int) -> bytes:
    stream = io.BytesIO(data)
    for _ in islice(stream, line):
        pass
    return stream.read()


def sampled(sample: bytes, separator: str) -> Iterator[Record]:
    reader = _reader(io.BytesIO(sample.decode(errors="ignore").encode()), separator)
    line = 1
    with suppress(csv.Error):  # It is reported when the whole file is read.
        for cells in reader:
            yield line, cells[: limits.COLUMNS + 1]
            line = reader.line_num + 1


def split(file: DataFile, data: bytes, header: Header, separator: str) -> Body:
    """The rows below the header."""
    data = below_line(data, header.line - 1) if header.line > 1 else data
    end = data.find(b"\n") if b"\n" in data else len(data)
    if separator != " " and data.count(b'"', 0, end) % 2 == 0:
        # A line end leads, since polars takes some first bytes as a sign of compression.
        body = _regular(file.path, data[end:] or b"\n", header.line, separator)
        if body:
            return body
    return _gather(file.path, islice(_records(file, data, header, separator), 1, None))


def _regular(path: Path, data: bytes, header_line: int, separator: str) -> Body | None:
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
    check_size(path, len(widths), int(widths.max()))
    # A first line as wide as any tells polars how many columns there are.
    names = separator.join(map(str, range(widths.max())))
    cells = pl.read_csv(names.encode() + data, separator=separator, infer_schema=False, null_values="")
    return Body(cells.get_columns(), np.arange(1, len(widths)) + header_line, widths[1:])


def _reader(stream: io.BytesIO, separator: str, strict: bool = False) -> Any:
    lines: Iterator[str] = map(bytes.decode, stream)
    if separator == " ":
        lines = (line.strip(" \n") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _records(file: DataFile, data: bytes, header: Header, separator: str) -> Iterator[Record]:
    stream = io.BytesIO(data)
    reader = _reader(stream, separator)
    line, start, names = header.line, 0, data[: data.find(b"\n")].decode()
    swallowing: list[tuple[int, int]] = []
    spanning = 0
    try:
        for cells in reader:
            following, end = header.line + reader.line_num, stream.tell()
            if following > line + 1 and start:
                # An unclosed quote would swallow the rows after it, so these lines must be strict CSV.
                list(_reader(io.BytesIO(data[start:end]), separator, strict=True))
                if _are_whole_rows(data[start:end].decode(), cells, separator, names):
                    swallowing.append((line, following - 1))
                else:
                    spanning += 1
            yield line, cells or [""]
            line, start = following, end
    except csv.Error:
        raise file.refusal(
            "a cell of this row opens a quote that is not closed, or is past the limit of "
            f'{csv.field_size_limit():,} characters; inside quotes, write a quote as ""',
            line,
        ) from None
    # A file in which more cells plainly span lines was written by a program that pairs its quotes.
    if swallowing and len(swallowing) >= spanning:
        first, last = swallowing[0]
        raise file.refusal(
            f"a quote on this line and one on line {last} make one cell of what look like whole rows; "
            'remove them, or write a cell that holds just a quote as """"',
            first,
        )


def _are_whole_rows(text: str, cells: list[str], separator: str, names: str) -> bool:
    """Whether the lines of one record would pass for rows under the line of `names`, quotes aside."""
    first, *later = filter(None, text.split("\n"))
    is_spaced = f"{separator} " in names
    width = len(next(_reader(io.BytesIO(names.encode()), separator)))

    def is_row(line: str) -> bool:
        plain = line.split(separator if separator != " " else None)
        # Prose has a space after its commas, and rows have one only if all do.
        if len(plain) != width or (f"{separator} " in line and not is_spaced):
            return False
        return all(
            alone.strip()[0].isdigit() == quoted[0].isdigit()
            for alone, quoted in zip(plain, cells, strict=False)
            if alone.strip() and quoted and '"' not in alone and "\n" not in quoted
        )

    return (
        bool(later) and is_row(later[-1]) and (is_row(first) or (len(later) > 1 and all(map(is_row, later))))
    )


def _gather(path: Path, records: Iterable[Record]) -> Body:
    """Records pass in batches, since Python's strings take five times the memory."""
    frames, lines, widths = [pl.DataFrame()], [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    height = width = 0
    for numbers, rows in _batches(records):
        lines.append(np.array(numbers))
        widths.append(np.fromiter(map(len, rows), np.intp))
        height, width = height + len(rows), max(width, int(widths[-1].max()))
        check_size(path, height, width)
        columns = enumerate(zip_longest(*rows, fillvalue=""))
        frames.append(pl.DataFrame([pl.Series(str(index), cells, pl.String) for index, cells in columns]))
    cells = pl.concat(frames, how="diagonal").select(pl.all().replace("", None))
    return Body(cells.get_columns(), np.concatenate(lines), np.concatenate(widths))


def _batches(records: Iterable[Record]) -> Iterator[tuple[list[int], list[list[str]]]]:
    lines: list[int] = []
    rows: list[list[str]] = []
    width = 0
    for line, cells in records:
        lines.append(line)
        rows.append(cells)
        width = max(width, len(cells))
        if len(rows) * width >= _BATCH_CELLS:
            yield lines, rows
            lines, rows, width = [], [], 0
    if rows:
        yield lines, rows
