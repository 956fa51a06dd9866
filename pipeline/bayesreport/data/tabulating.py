"""Whatever a reader returns, as a raw table."""

from dataclasses import replace
from pathlib import Path

from bayesreport.base.errors import InputError, KeyPath, Problem
from bayesreport.contract.table_keys import TableSource
from bayesreport.data.frames import frame_of, table_of
from bayesreport.data.raw import RawTable
from bayesreport.data.sheets import Sheet


def tabulate(path: Path, content: object, source: TableSource, at: KeyPath) -> RawTable:
    """`content` is one of the things that `Reader.read` may return. `at` leads to the keys."""
    if callable(content):
        try:
            content = content(source)
        except InputError as error:
            raise InputError(_within(at, problem) for problem in error.problems) from None
    elif source.sheet is not None:
        raise InputError(f"{path.name} has no sheets", (*at, "sheet"))
    if isinstance(content, RawTable):
        return content
    if isinstance(content, list):
        sheet = Sheet(path, content)
        return sheet.table(sheet.header(source.named_columns()))
    return table_of(path, frame_of(content))


def _within(at: KeyPath, problem: Problem) -> Problem:
    return problem if problem.position else replace(problem, at=(*at, *problem.at))
