"""Many reports: the rows of a `for_each` table, and their builds in worker processes."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from bayesreport.base import limits
from bayesreport.base.errors import InputError, Problem, ReportError
from bayesreport.building.builder import Builder, Output
from bayesreport.building.options import Options
from bayesreport.compute import provenance
from bayesreport.compute.outcomes import Outcome
from bayesreport.compute.results import Results
from bayesreport.spec.model import ReportKeys
from bayesreport.spec.parsing import Draft, Spec, gathering, parse
from bayesreport.spec.rows import ROW_LOOK_UP, Row, columns_used
from bayesreport.spec.validation import validate
from bayesreport.text.language import speaking
from bayesreport.text.lists import joined
from bayesreport.text.messages import Text, say

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Job:
    """One report. `stem` is its path in the output folder, less the suffix. A `refusal` is not built."""

    name: str
    stem: str
    draft: Draft
    row: Row | None = None
    origin: str = ""
    refusal: InputError | None = None


@dataclass(frozen=True)
class Series:
    """The reports of one spec with `for_each`, and what its index needs."""

    draft: Draft
    keys: ReportKeys
    jobs: list[Job]
    hashes: dict[str, str]
    account: Text

    def index(self, outcomes: Mapping[str, Outcome], builder: Builder) -> Results:
        draft = self.draft
        spec = Spec(draft.source, draft.overrides, None, self.keys, {}, frozenset(), (), draft.file_names)
        described = provenance.describe(spec, builder.registry, self.hashes, ())
        if self.keys.language != "en":
            # The language may come from a plugin, which only the reports' own processes have loaded.
            with suppress(InputError):
                parse(draft, builder.registry, next((job.row for job in self.jobs if job.row), None))
        with speaking(builder.language(spec)):
            subtitle = say("Index of reports")
            return Results(self._title(), {}, described, spec, subtitle, self.account, reports=outcomes)

    def _title(self) -> str:
        """A look-up has a value in each report. Here it stands for all of them."""

        def cells(found: re.Match[str]) -> str:
            distinct = dict.fromkeys(job.row.cells[found[1]] for job in self.jobs if job.row)
            return joined(filter(None, distinct), 3)

        assert self.keys.for_each
        title = self.keys.for_each.title or self.keys.title
        return ROW_LOOK_UP.sub(cells, re.sub(r"\{\{(?!\s*row\.).*?\}\}", "…", title))


def series_of(draft: Draft, builder: Builder) -> Series:
    source, data_files = draft.source, builder.data_files(draft.source)
    problems = list(draft.problems)
    data_files.hashes.clear()
    with gathering(problems, source):
        fixed = {key: value for key, value in draft.data.items() if not _varies(key, value)}
        keys = validate(ReportKeys, fixed)
        assert keys.for_each
        rows = data_files.rows(keys.for_each, ("for_each",))
        if len(rows) > limits.BATCH_ROWS:
            raise InputError(f"{len(rows):,} rows are past the limit of {limits.BATCH_ROWS:,}", ("for_each",))
        names = rows.cells(keys.for_each.name, ("for_each", "name"))
        columns = {}
        for column, at in columns_used(draft.data).items():
            with gathering(problems, source):
                columns[column] = rows.cells(column, at)
    if problems:
        raise InputError(problems)
    assert keys.for_each
    jobs, taken = [], dict[str, int]()
    for index, name in enumerate(names):
        origin, file = rows.position(index, keys.for_each.name), file_name(name or "")
        first = taken.setdefault(file.casefold(), index)
        job = Job(name or "", f"{source.stem}/{file}", draft, origin=origin)
        if name and first == index:
            job = replace(job, row=Row(name, {column: cells[index] for column, cells in columns.items()}))
        else:
            why = (
                f"{name!r} would overwrite the report of {names[first]!r}" if name else "the row has no name"
            )
            refusal = InputError([Problem(f"{why}; give each row a name of its own", (), origin)])
            job = replace(job, name=f"{name or 'No name'} (line {origin.split(':')[-2]})", refusal=refusal)
        jobs.append(job)
    return Series(draft, keys, jobs, dict(data_files.hashes), rows.account({}))


def _varies(key: str, value: Any) -> bool:
    """Whether the index does without a key: it has the default template, and no row of its own."""
    by_row = key in ("author", "date", "paper", "logo", "accent", "language") and ROW_LOOK_UP.search(
        str(value)
    )
    return key == "template" or bool(by_row)


def file_name(name: str) -> str:
    """A row's name as one harmless file name on any system."""
    safe = "".join(
        character if character in " .+-" or unicodedata.category(character)[0] in "LNM" else "_"
        for character in unicodedata.normalize("NFC", name)
    )
    safe = re.sub(r"^[. -]|[. ]$", "_", safe.encode()[:120].decode(errors="ignore"))
    return f"_{safe}" if _RESERVED_ON_WINDOWS.fullmatch(safe) else safe


def attempt(
    job: Job, builder: Builder, keep_values: bool = False, render: bool = True
) -> tuple[Outcome, Output]:
    """Build one report in memory. Its failure is an outcome, so that it stops no other."""
    builder.inputs.clear()
    try:
        if job.refusal:
            raise job.refusal
        results = builder.compute(job.draft, job.row)
        outcome, output = results.outcome(job.name), builder.render(results) if render else Output()
        if keep_values:
            outcome = replace(outcome, values={name: each.values for name, each in results.analyses.items()})
    except ReportError as error:
        outcome, output = Outcome.of_failure(job.name, error), Output()
    return replace(outcome, inputs=frozenset(builder.inputs)), output


@lru_cache(maxsize=1)
def _builder_of_this_process(options: Options, round_number: int) -> Builder:
    """A new round, as under --watch, reads the plugins, templates and data again."""
    return Builder(options)


def attempt_in_worker(job: Job, options: Options, round_number: int) -> tuple[Outcome, Output]:
    return attempt(job, _builder_of_this_process(options, round_number))
