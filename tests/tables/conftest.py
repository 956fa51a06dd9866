import io

import numpy as np
import openpyxl
import pytest

from bayesreport import InputError, OutcomeKeys, TableSource
from bayesreport.data.files import DataFiles
from bayesreport.spec.plugins import Plugins

READERS = Plugins().readers()


class Source(TableSource):
    columns: list[str] = []  # noqa: RUF012


@pytest.fixture
def read(tmp_path):
    """The rows of a file with this content, for a spec that names these columns."""

    def read(content, *columns, **keys):
        (tmp_path / "data.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        source = Source(**{"file": "data.csv", "columns": columns, **keys})
        return DataFiles(tmp_path.joinpath, READERS).rows(source, ("data",))

    return read


@pytest.fixture
def numbers(read):
    """One column's numbers, with None where one is missing."""

    def numbers(content, column="x", **keys):
        values = read(content, column, **keys).numbers([column], ())[:, 0].tolist()
        return [None if value != value else value for value in values]

    return numbers


@pytest.fixture
def labels(read):
    """One column's labels, row by row."""

    def labels(content, column="x", outcome=False, **keys):
        found = read(content, column, **keys).labels(column, (), outcome)
        return [None if code < 0 else found.names[code] for code in found.codes]

    return labels


@pytest.fixture
def refused():
    """The message with which a call is refused."""

    def refused(call, *arguments, **keys):
        with pytest.raises(InputError) as caught:
            call(*arguments, **keys)
        return str(caught.value)

    return refused


@pytest.fixture
def workbook():
    """The bytes of a workbook with these sheets, after `edit` has seen it."""

    def workbook(edit=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(book)
        saved = io.BytesIO()
        book.save(saved)
        return saved.getvalue()

    return workbook


class Trials(TableSource):
    column_keys = ("successes", "trials", "by")

    successes: str = "ok"
    trials: str = "n"
    by: str | None = None


@pytest.fixture
def open_rows(tmp_path):
    def open_rows(content, source):
        (tmp_path / source.file).write_bytes(content.encode() if isinstance(content, str) else content)
        return DataFiles(tmp_path.joinpath, READERS).rows(source, ("data",))

    return open_rows


@pytest.fixture
def counted(open_rows):
    """The sums of the columns `ok` and `n`, and the groups if `by` is given."""

    def counted(content, file="data.csv", **keys):
        source = Trials(file=file, **keys)
        rows = open_rows(content, source)
        sums = tuple(int(np.nansum(rows.counts(name, ()))) for name in (source.successes, source.trials))
        return (*sums, rows.labels(source.by, ()).names) if source.by else sums

    return counted


@pytest.fixture
def tally(read):
    """The successes and failures of the column `result`."""

    def tally(content, success="pass", failure=None, **keys):
        stated = OutcomeKeys(success=success, failure=failure)
        found = read(content, "result", **keys).outcomes("result", stated, ("data", "column"))
        return int(found.successes.sum()), int(found.failures.sum())

    return tally
