"""Large data files, from the command line to JSON results."""

import json
import re
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
from timing import BAYESREPORT, PROJECT, Bench, Command, Line, peak_megabytes, seconds

COLUMNS = [f"x{number}" for number in range(1, 11)]


def _measurements(rows: int) -> pl.DataFrame:
    """Ten correlated columns with a fifth of their cells missing, like the table that norm.R writes."""
    random = np.random.default_rng(1)
    places = np.arange(len(COLUMNS))
    values = random.multivariate_normal(places + 1, 0.6 ** abs(places[:, None] - places), rows).round(6)
    values[:, 1:][random.random((rows, len(COLUMNS) - 1)) < 0.22] = np.nan
    return pl.DataFrame(values, COLUMNS).fill_nan(None)


def _build(bench: Bench, file: Path, covariance: str = "known") -> Command:
    analysis = {
        "id": "table",
        "plugin": "normal-missing-data",
        "data": {"file": file.name, "columns": COLUMNS},
        "covariance": {"sd": [1] * len(COLUMNS), "correlation": 0.3} if covariance == "known" else covariance,
        "prior": "diffuse",
    }
    spec = file.with_suffix(".yaml")
    spec.write_text(json.dumps({"title": "A large table", "analyses": [analysis]}))
    return [*BAYESREPORT, "build", spec, "-o", bench.scratch / "reports", "--format", "json"]


def _median_seconds(bench: Bench, command: Command) -> float:
    """For slow commands, whose file has just been written and so needs no round to warm the cache."""
    return statistics.median(seconds(command) for _ in range(min(bench.repeats, 3)))


def csv_growth(bench: Bench) -> Iterator[Line]:
    commands = []
    for rows in (100_000, 1_000_000):
        _measurements(rows).write_csv(file := bench.scratch / f"rows_{rows}.csv")
        commands.append(_build(bench, file))
    small, large = bench.in_turn(*commands)
    yield Line(
        "CSV of 1,000,000 × 10 to JSON, known covariance",
        f"{large:.1f} s",
        f"10 × {small:.1f} s for 100,000 rows",
        10 * small / large,
        "linear",
    )
    yield Line("The same, peak memory", f"{peak_megabytes(commands[1]):.0f} MB", goal="under 1,000 MB")


def csv_against_norm(bench: Bench) -> Iterator[Line]:
    script, file = bench.peer("norm.R", "Rscript"), bench.scratch / "norm.csv"
    # The script times itself and is slow, so it runs once. It also writes the table that both sides read.
    command: Command = ["Rscript", script, file, "1000000", "1"]
    said = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    theirs = float(re.findall(r"read and EM, s: ([\d.]+)", said)[0])
    for covariance, goal in (("known", "5×"), ("unknown", "")):
        command = _build(bench, file, covariance)
        ours = _median_seconds(bench, command)
        work = f"norm.R's CSV of 1,000,000 × 10 to JSON, {covariance} covariance"
        yield Line(work, f"{ours:.1f} s", f"R norm, read and EM: {theirs:.1f} s", theirs / ours, goal)


def large_workbook(bench: Bench) -> Iterator[Line]:
    book, file = openpyxl.Workbook(write_only=True), bench.scratch / "workbook.xlsx"
    sheet = book.create_sheet()
    for row in (COLUMNS, *_measurements(100_000).iter_rows()):
        sheet.append(row)
    book.save(file)
    command = _build(bench, file)
    coin: Command = [*BAYESREPORT, "build", PROJECT / "specs/coin.yaml", "-o", bench.scratch / "reports"]
    taken, usual = bench.in_turn(command, coin)
    yield Line(
        "XLSX of 100,000 × 10 to JSON",
        f"{taken:.1f} s, {peak_megabytes(command):.0f} MB",
        f"{taken / usual:.1f} coin reports of {usual:.1f} s",
        goal="1.2 coin reports",
    )


def typed_formats(bench: Bench) -> Iterator[Line]:
    for kind, rows, suffix in (("Parquet", 1_000_000, "parquet"), ("JSON Lines", 100_000, "ndjson")):
        getattr(_measurements(rows), f"write_{suffix}")(file := bench.scratch / f"typed.{suffix}")
        command = _build(bench, file)
        taken = _median_seconds(bench, command)
        yield Line(f"{kind} of {rows:,} × 10 to JSON", f"{taken:.1f} s, {peak_megabytes(command):.0f} MB")


MEASURES = [csv_growth, csv_against_norm, large_workbook, typed_formats]
