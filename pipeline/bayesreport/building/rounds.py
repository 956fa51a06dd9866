"""Builds specs and writes their files: one report here, many in worker processes."""

import os
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from bayesreport.base.errors import InputError, ReportError
from bayesreport.base.processes import WorkerDied, WorkerPool
from bayesreport.base.progress import progress, ticking
from bayesreport.building import batch, files
from bayesreport.building.batch import Job, Series
from bayesreport.building.builder import Builder, Output
from bayesreport.building.options import Options
from bayesreport.compute.outcomes import Outcome, error_for
from bayesreport.compute.results import Results
from bayesreport.formats.base import Format
from bayesreport.spec.parsing import Draft, read
from bayesreport.spec.source import Source, SpecInput


class Round:
    """One round of builds. The `pool` may outlive it; with none, all is done in this process."""

    def __init__(self, options: Options, pool: WorkerPool | None = None, round_number: int = 0) -> None:
        self._options = options
        self._pool = pool
        self._round_number = round_number
        self.builder = Builder(options, pool)
        self.inputs: set[Path] = set()
        """Every file that the specs name, found or not."""
        self._protected = files.Protected()

    def build_one(self, spec: SpecInput) -> tuple[Results, list[Outcome]]:
        """The results of a spec, and the outcome of each report written. Its own failure is raised."""
        draft = self._read(spec)
        if draft.has_rows:
            series = self._series(draft)
            return self._finish(series, list(self._build_jobs(series.jobs)))
        try:
            with ticking(f"building {draft.source.stem}"):
                results = self.builder.compute(draft)
                output = self.builder.render(results)
        finally:
            self._note_inputs(self.builder.inputs)
        outcome = self._write(draft.source.stem, results.outcome(draft.source.name), output)
        return replace(results, files=outcome.files), [outcome]

    def build_all(self, specs: Sequence[Path]) -> list[Outcome]:
        """The outcome of every report. A failure stops no other."""
        distinct = list({spec.resolve(): spec for spec in specs}.values())
        if len(distinct) == 1:
            try:
                return self.build_one(distinct[0])[1]
            except ReportError as error:
                return [Outcome.of_failure(str(distinct[0]), error)]
        if self._options.formats:
            _refuse_shared_names(distinct)
        outcomes, singles, all_series = [], [], []
        for spec in distinct:
            try:
                draft = self._read(spec)
                if draft.has_rows:
                    all_series.append(self._series(draft))
                else:
                    singles.append(Job(draft.source.name, draft.source.stem, draft))
            except ReportError as error:
                outcomes.append(Outcome.of_failure(str(spec), error))
        outcomes += self._build_jobs(singles)
        for series in all_series:
            try:
                outcomes += self._finish(series, list(self._build_jobs(series.jobs)))[1]
            except ReportError as error:
                outcomes.append(Outcome.of_failure(series.draft.source.name, error))
        return outcomes

    def _note_inputs(self, inputs: Collection[Path]) -> None:
        self.inputs.update(inputs)
        self._protected.add(inputs)

    def _read(self, spec: SpecInput) -> Draft:
        if isinstance(spec, str | os.PathLike):
            self._note_inputs([Path(spec)])
        return read(Source.of(spec), self._options.overrides)

    def _series(self, draft: Draft) -> Series:
        try:
            return batch.series_of(draft, self.builder)
        finally:
            self._note_inputs(self.builder.inputs)

    def _build_jobs(self, jobs: Sequence[Job]) -> Iterator[Outcome]:
        if self._pool is None:
            yield from progress(map(self._build_job, jobs), len(jobs), "reports")
            return
        # Each thread only waits on a process of its own, so that one process's death costs one report.
        with ThreadPoolExecutor(self._options.jobs or _cores()) as executor:
            try:
                yield from progress(executor.map(self._build_job, jobs), len(jobs), "reports")
            finally:
                executor.shutdown(wait=False, cancel_futures=True)
                self._pool.interrupt()

    def _build_job(self, job: Job) -> Outcome:
        try:
            if self._pool is None:
                outcome, output = batch.attempt(job, self.builder, keep_values=True)
            else:
                with self._pool.borrow() as worker:
                    outcome, output = worker.call(
                        batch.attempt_in_worker, job, self._options, self._round_number
                    )
            self._note_inputs(outcome.inputs)
            return self._write(job.stem, outcome, output)
        except ReportError as error:
            failure = Outcome.of_failure(job.name, error)
            died = isinstance(error, WorkerDied) and not job.row
            return replace(failure, message=f"{job.name}: {error}") if died else failure

    def _write(self, stem: str, outcome: Outcome, output: Output) -> Outcome:
        contents = {self._options.out_dir / (stem + end): content for end, content in output.contents.items()}
        files.refuse_to_overwrite(contents, self._protected)
        files.write_all(contents)
        outcome = replace(outcome, files=list(contents), warnings=output.warnings)
        for name, error in output.unavailable.items():
            self._mark_outdated(stem, [name])
            return replace(outcome, exit_status=error.exit_status, message=str(error))
        return outcome

    def _mark_outdated(self, stem: str, formats: Sequence[str]) -> None:
        provided = {name: self.builder.registry.provided("format", name, Format) for name in formats}
        patterns = [end for name, each in provided.items() for end in each.patterns or [f".{name}"]]
        files.mark_outdated(self._options.out_dir / stem, patterns, self._protected)

    def _finish(self, series: Series, outcomes: list[Outcome]) -> tuple[Results, list[Outcome]]:
        """Write the index. If no row was built, the fault is the spec's, and earlier files stay."""
        if not any(outcome.built for outcome in outcomes):
            lines = dict.fromkeys(line for outcome in outcomes for line in outcome.message.splitlines())
            raise error_for(
                outcomes, [*list(lines)[:50], f"{series.draft.source.name}: no row could be built"]
            )
        # The tables of a row named 7.1 would pass for those of a row named 7.
        self._protected.add(file for outcome in outcomes for file in outcome.files)
        for index, (job, outcome) in enumerate(zip(series.jobs, outcomes, strict=True)):
            if not outcome.built and job.row:
                if self._options.formats:
                    self._mark_outdated(job.stem, self.builder.registry.names("format"))
                message = f"{job.origin}: no report for row {job.name!r}:\n{outcome.message}"
                outcomes[index] = replace(outcome, message=message)
        results = series.index({outcome.name: outcome for outcome in outcomes}, self.builder)
        source = series.draft.source
        own = self._write(source.stem, results.outcome(source.name), self.builder.render(results))
        return replace(results, files=own.files), [*outcomes, own]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _refuse_shared_names(specs: Sequence[Path]) -> None:
    by_name: dict[str, Path] = {}
    for spec in specs:
        if (first := by_name.setdefault(spec.stem.casefold(), spec)) is not spec:
            raise InputError(
                f"{spec}:1:1: its report would overwrite that of {first}; rename one of the specs"
            )
