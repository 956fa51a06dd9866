"""normal-missing-data: draws against R's norm, a wide table, re-runs and plans."""

import json
import re
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits
from timing import BAYESREPORT, Bench, Command, Line, peak_megabytes, seconds

import bayesreport
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.maths.model import Matching, Model
from bayesreport_normal_missing_data.maths.patterns import Patterns
from bayesreport_normal_missing_data.maths.sampling import CHAINS, chains


def _names(size: int) -> list[str]:
    return [f"x{index + 1}" for index in range(size)]


def _covariance(size: int) -> Floats:
    covariance: Floats = 0.6 ** np.abs(np.subtract.outer(range(size), range(size)))
    return covariance


def _table(bench: Bench, rows: int, size: int) -> Path:
    """Like the table of norm.R: a fifth of the cells are missing, more often where the first is high."""
    random = np.random.default_rng(1)
    values = random.standard_normal((rows, size)) @ np.linalg.cholesky(_covariance(size)).T
    values[:, 1:][random.random((rows, size - 1)) < 1 / (1 + np.exp(1.6 - values[:, :1]))] = np.nan
    file = bench.scratch / f"normal-{rows}x{size}.csv"
    pl.DataFrame(values, _names(size)).fill_nan(None).write_csv(file, float_precision=6)
    return file


def _spec(*others: dict[str, Any], **keys: Any) -> dict[str, Any]:
    own = {"id": "a", "plugin": "normal-missing-data", "covariance": "unknown", "prior": "diffuse"}
    return {"title": "Benchmark", "analyses": [own | keys, *others]}


def _build(bench: Bench, table: Path, size: int, **keys: Any) -> Command:
    spec = bench.scratch / "normal.yaml"
    spec.write_text(json.dumps(_spec(data={"file": table.name, "columns": _names(size)}, **keys)))
    return [*BAYESREPORT, "build", spec, "-o", bench.scratch / "reports", "--format", "json"]


def _fitted(table: Path) -> Model:
    values = pl.read_csv(table, infer_schema_length=1000).to_numpy()
    model = Model(Patterns.of(values), Matching())
    assert model.mle
    return model


def _draw_seconds(model: Model, steps: int) -> float:
    states = chains(model, None, np.random.Generator(np.random.SFC64(1)))
    with threadpool_limits(1, "blas"):  # As the plugin does.
        return seconds(lambda: list(islice(states, steps))) / (steps * CHAINS)


def draws_against_norm(bench: Bench) -> Iterator[Line]:
    script, table = bench.peer("norm.R", "Rscript"), bench.scratch / "norm.csv"
    for rows, steps, goal in ((100_000, 200, "8×, aim 15×"), (1_000_000, 30, "50×, aim 150×")):
        command: Command = ["Rscript", script, table, str(rows), str(steps)]
        said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
        their_fit, their_draws = map(float, re.findall(r"s: ([\d.]+)", said))
        ours, theirs = _draw_seconds(_fitted(table), 500), their_draws / steps
        size = f"{rows:,} × 10"
        yield Line(
            f"A draw, {size}", f"{ours * 1e3:.2f} ms", f"norm, {theirs * 1e3:.1f} ms", theirs / ours, goal
        )
        fit = seconds(partial(_fitted, table))
        yield Line(f"Reading and EM, {size}", f"{fit:.2f} s", f"norm, {their_fit:.1f} s", their_fit / fit)
    build = _build(bench, table, 10)
    whole = f"{seconds(build):.1f} s, {peak_megabytes(build):,.0f} MB"
    yield Line("A whole build to JSON with 4,000 draws, 1,000,000 × 10", whole, goal="under 1,500 MB")


def wide_table(bench: Bench) -> Iterator[Line]:
    table = _table(bench, 10_000, 40)
    model = _fitted(table)
    shape = f"10,000 × 40 in {len(model.patterns.counts):,} patterns"
    yield Line(f"A draw, {shape}", f"{_draw_seconds(model, 50) * 1e3:.1f} ms")
    known = seconds(_build(bench, table, 40, covariance=_covariance(40).tolist()))
    yield Line(f"A whole build to JSON with a known covariance, {shape}", f"{known:.1f} s")


def tipping_on_draws(bench: Bench) -> Iterator[Line]:
    data = {"file": str(_table(bench, 2_000, 5)), "columns": _names(5)}
    keys = {"data": data, "claim": "posterior.eti.x5.0 > -0.2"}
    tipping = {"vary": "shift.x5", "from": -3, "to": 3, "steps": 200}
    search = {"id": "b", "plugin": "sensitivity", "target": "a", "tipping": tipping}
    alone, searched = bench.in_turn(
        partial(bayesreport.run, _spec(**keys)), partial(bayesreport.run, _spec(search, **keys))
    )
    work = "An analysis that draws at random, with a tipping search of 200 shifts"
    yield Line(work, f"{searched:.2f} s", f"without the search, {alone:.2f} s")


def plans(bench: Bench) -> Iterator[Line]:
    for size in (4, 40):
        target = _names(size)[1::2]
        spec = _spec(
            variables=_names(size),
            covariance=_covariance(size).tolist(),
            recovery={"target": target, "planned": 1000, "complete": 900},
            allocation={"target": target, "cost": {"complete": 20, "auxiliary": 1}, "budget": 1e6},
        )
        (taken,) = bench.in_turn(partial(bayesreport.run, spec))
        yield Line(f"Recovery and allocation, {size} variables", f"{taken * 1e3:.0f} ms")


MEASURES = [draws_against_norm, wide_table, tipping_on_draws, plans]
