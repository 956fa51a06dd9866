"""The slowest kinds of work that we know, as whole commands, in builds of the coin example."""

import json
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from timing import BAYESREPORT, PROJECT, Bench, Command, Line, peak_megabytes, seconds

_RATE = {"plugin": "conjugate-beta", "prior": "jeffreys"}
_ROUNDS = 3


def _spec(bench: Bench, *analyses: dict[str, Any]) -> Path:
    spec = bench.scratch / "slow.yaml"
    named = [{"id": f"a{index}", **keys} for index, keys in enumerate(analyses)]
    spec.write_text(json.dumps({"title": "Slow work", "analyses": named}))
    return spec


def _line(bench: Bench, work: str, spec: Path, goal: str, *options: str) -> Line:
    command: Command = [*BAYESREPORT, "build", spec, *options]
    taken = statistics.median(seconds(command, bench.scratch) for _ in range(_ROUNDS))
    ours = f"{taken:.1f} s, {peak_megabytes(command, bench.scratch):.0f} MB"
    coin = bench.coin_seconds
    return Line(work, ours, f"{taken / coin:.1f} coin builds of {coin:.2f} s", goal=goal)


def designs(bench: Bench) -> Iterator[Line]:
    yield _line(bench, "`specs/trial-plan.yaml`", PROJECT / "specs/trial-plan.yaml", "1.5")
    rule = {"above": 0.3, "probability": 0.975, "power": {"rate": 0.30235, "at_least": 0.8}}
    borrowed = {"history": {"successes": 9, "trials": 25}, "robust": 0.25}
    plan = {**_RATE, **borrowed, "design": rule, "claim": "design.false_positive_rate < 5%"}
    spec = _spec(bench, plan, {"plugin": "sensitivity", "target": "a0"})
    yield _line(bench, "A design of about 300,000 trials, with sensitivity", spec, "3")


def long_reports(bench: Bench) -> Iterator[Line]:
    table = "| Lot | Remark |\n|---|---|\n| 7 | " + "measured twice and logged " * 100 + "|"
    spec = _spec(bench, {**_RATE, "data": {"successes": 41, "trials": 50}, "text": table})
    yield _line(bench, "A Markdown table with a cell of 400 words", spec, "1.5")
    many = [{**_RATE, "data": {"successes": 60 + index, "trials": 230}} for index in range(100)]
    yield _line(bench, "100 analyses, to HTML, PDF and JSON", _spec(bench, *many), "8")


def scattered_gaps(bench: Bench) -> Iterator[Line]:
    random, file = np.random.default_rng(5), bench.scratch / "gaps.csv"
    for rows, count, share, goal in ((10_000, 40, 0.1, "8"), (600, 100, 0.01, "10, and 500 MB")):
        columns = [f"v{index}" for index in range(count)]
        values = random.multivariate_normal(np.zeros(count), 0.5 + 0.5 * np.eye(count), rows).round(4)
        values[random.random(values.shape) < share] = np.nan
        pl.DataFrame(values, columns).fill_nan(None).write_csv(file)
        keys = {"data": {"file": file.name, "columns": columns}, "covariance": "unknown", "prior": "diffuse"}
        spec = _spec(bench, {"plugin": "normal-missing-data", **keys})
        yield _line(bench, f"{rows:,} × {count} with scattered gaps, to JSON", spec, goal, "--format", "json")


MEASURES = [designs, long_reports, scattered_gaps]
