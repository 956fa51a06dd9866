"""hierarchical-pooling against JAGS, and at a large size."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml
from timing import BAYESREPORT, Absent, Bench, Command, Line, peak_megabytes


def _build(bench: Bench, table: Path) -> Command:
    data = {"file": str(table), "by": "experiment", "successes": "y", "trials": "n"}
    analysis = {"id": "groups", "plugin": "hierarchical-pooling", "prior": "weak", "data": data}
    spec = bench.scratch / "pooling.yaml"
    spec.write_text(yaml.safe_dump({"title": "Pooling", "analyses": [analysis]}))
    return [*BAYESREPORT, "build", spec, "--format", "json"]


def rats_against_jags(bench: Bench) -> Iterator[Line]:
    script, table = bench.peer("pool.R", "Rscript"), bench.peers.parent / "data/rat_tumour.csv"
    if subprocess.run(["Rscript", "-e", "library(rjags)"], capture_output=True).returncode:
        raise Absent("rjags")
    ours, theirs = bench.in_turn(_build(bench, table), ["Rscript", script, table])
    yield Line(
        "71 rat groups, pooled, to JSON",
        f"{ours:.2f} s",
        f"JAGS, {theirs:.1f} s",
        theirs / ours,
        "6×, aim 12×",
    )


def many_groups(bench: Bench) -> Iterator[Line]:
    random, table = np.random.default_rng(0), bench.scratch / "groups.csv"
    trials = random.integers(20, 2000, 10_000)
    # Groups that do not differ are the slower case: the posterior then spans many scales of the spread.
    for spread, label in ((0.5, "that differ"), (0, "with one rate")):
        successes = random.binomial(trials, 1 / (1 + np.exp(-random.normal(-2, spread, len(trials)))))
        rows = np.column_stack([np.arange(len(trials)), successes, trials])
        np.savetxt(table, rows, "%d", ",", header="experiment,y,n", comments="")
        build = _build(bench, table)
        ours = f"{bench.in_turn(build)[0]:.1f} s, {peak_megabytes(build, bench.scratch):,.0f} MB"
        yield Line(f"10,000 groups {label}, pooled, to JSON", ours, goal="5 s, 500 MB")


MEASURES = [rats_against_jags, many_groups]
