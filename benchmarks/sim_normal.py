"""normal-missing-data on data from its own model: how often intervals cover, and verdicts are withheld.

Usage: python benchmarks/sim_normal.py [nested|scattered|models|withheld] [REPEATS]
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import bayesreport
from bayesreport.testing import make_context
from bayesreport_normal_missing_data import run
from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.maths.linear import Floats

RANDOM = np.random.default_rng(1973)
Case = tuple[dict[str, Any], dict[str, float]]
"""Keys, and the true value behind each interval that is counted."""


def _rows(count: int, size: int, correlation: float = 0.5) -> Floats:
    shared = RANDOM.normal(size=(count, 1)) * correlation**0.5
    return shared + RANDOM.normal(size=(count, size)) * (1 - correlation) ** 0.5


def _keys(*groups: Floats, **keys: Any) -> dict[str, Any]:
    typed = [np.where(np.isnan(rows), np.array(None), rows).tolist() for rows in groups]
    held = {"groups": dict(zip("ab", typed, strict=True))} if len(groups) > 1 else {"rows": typed[0]}
    data = {"columns": [f"x{index}" for index in range(groups[0].shape[1])], **held}
    return {"data": data, "covariance": "unknown", "prior": "diffuse", **keys}


def rare_target(size: int, scattered: float = 0, **keys: Any) -> Case:
    """Of 100 rows, 4 more than there are variables have the last one."""
    rows = _rows(100, size)
    rows[RANDOM.permutation(100)[size + 4 :], -1] = np.nan
    rows[:, :-1][RANDOM.random((100, size - 1)) < scattered] = np.nan
    return _keys(rows, **keys), {f"posterior.eti.x{size - 1}": 0}


def _dropouts(rows: Floats) -> Floats:
    """After a high value, more rows stop. About half reach the end."""
    for visit in range(1, rows.shape[1]):
        stops = RANDOM.random(len(rows)) < 1.3 / rows.shape[1] / (1 + np.exp(-rows[:, visit - 1]))
        rows[stops, visit:] = np.nan
    return rows


def dropouts(size: int) -> Case:
    return _keys(_dropouts(_rows(40, size))), {f"posterior.eti.x{size - 1}": 0}


def scattered(size: int, count: int = 40) -> Case:
    """About half of the rows are complete."""
    rows = _rows(count, size)
    rows[RANDOM.random(rows.shape) > 0.5 ** (1 / size)] = np.nan
    return _keys(rows), {f"posterior.eti.x{index}": 0 for index in range(size)}


def arms(counts: tuple[int, int], holes: float = 0) -> Case:
    groups = [_dropouts(_rows(count, 4)) for count in counts]
    for rows in groups:
        rows[RANDOM.random(rows.shape) < holes] = np.nan
    return _keys(*groups, compare={"baseline": "a", "adjust": "x0"}), {"groups.b.difference.x3.eti": 0}


def regression(size: int, gappy: slice, together: bool = True) -> Case:
    """The last variable on the others. Of 30 rows, about 18 are complete."""
    rows = _rows(30, size)
    lost = rows[:, gappy]
    lost[np.s_[18:] if together else RANDOM.random(lost.shape) > 0.6 ** (1 / lost.shape[1])] = np.nan
    *predictors, outcome = (f"x{index}" for index in range(size))
    truths = {f"regression.coefficients.{name}.eti": 1 / size for name in predictors}
    return _keys(rows, regression={"outcome": outcome, "predictors": predictors}), truths


def late_baseline() -> Case:
    """Two arms of 15, in which a third lack the two covariates."""
    groups = [_rows(15, 4) for _ in range(2)]
    for rows in groups:
        rows[10:, :2] = np.nan
    return _keys(*groups, compare={"baseline": "a", "adjust": ["x0", "x1"]}), {
        "groups.b.difference.x3.eti": 0
    }


def stated(count: int) -> Case:
    """A known covariance, and means that come from the prior."""
    rows, means = _rows(count, 2), RANDOM.normal(size=2)
    rows[RANDOM.random(count) < 0.3, 1] = np.nan
    keys = {"covariance": {"sd": 1, "correlation": 0.5}, "prior": {"mean": 0, "covariance": {"sd": 1}}}
    return _keys(rows + means, **keys), {"posterior.eti.x1": means[1]}


def complete(count: int, size: int) -> Case:
    return _keys(_rows(count, size)), {"posterior.eti.x0": 0}


def coverage(make: Callable[[], Case], repeats: int) -> str:
    shares = []
    for _ in range(repeats):
        keys, truths = make()
        try:
            values = run(Keys.model_validate({**keys, "draws": 1000}), make_context()).values
            ends = [(bayesreport.look_up(values, path), truth) for path, truth in truths.items()]
        except bayesreport.InputError:
            continue
        shares.append(np.mean([low < truth < high for (low, high), truth in ends]))
    error = np.std(shares) / len(shares) ** 0.5
    return f"{np.mean(shares):.1%} ± {error:.1%}, {repeats - len(shares)} refused"


def withheld(make: Callable[[], Case], repeats: int) -> str:
    """The claim on a lower limit holds about half of the time, which is where a repair matters most."""
    causes, undecided, built = Counter[str](), 0, 0
    keys, truths = make()
    path = next(iter(truths))
    widths = []
    for _ in range(repeats):
        keys, truths = make()
        try:
            if len(widths) < 20:
                widths.append(
                    np.ptp(bayesreport.look_up(run(Keys.model_validate(keys), make_context()).values, path))
                )
            claim = f"{path}.0 > {truths[path] - np.median(widths) / 2}"
            own = {"id": "a", "plugin": "normal-missing-data", "claim": claim, **keys}
            found = bayesreport.run({"title": "Simulated", "analyses": [own]}).analyses["a"]
        except bayesreport.InputError:
            continue
        built, undecided = built + 1, undecided + (found.verdict == "undecided")
        causes.update(each.check.name for each in found.judgement.having("withholds"))
    return f"{undecided} of {built} {dict(causes)}"


def cases(kind: str) -> Iterator[tuple[str, Callable[[], Case]]]:
    for size in (2, 4, 6, 10):
        if kind == "nested":
            yield f"rare target, {size} variables", partial(rare_target, size)
            yield "  the same under jeffreys", partial(rare_target, size, covariance_prior="jeffreys")
            yield f"dropouts, {size} variables", partial(dropouts, size)
        if kind == "scattered":
            yield f"scattered, {size} variables", partial(scattered, size)
    if kind == "scattered":
        yield "rare target and scattered, 6 variables", partial(rare_target, 6, 0.02)
    if kind == "models":
        yield "arms of 20", partial(arms, (20, 20))
        yield "arms of 40 and 5", partial(arms, (40, 5))
        yield "arms of 15, gaps in the covariates", late_baseline
        for size in (2, 4, 7):
            yield (
                f"regression, {size} variables, gaps in the predictors",
                partial(regression, size, np.s_[:-1]),
            )
    if kind == "scattered":
        yield "arms of 20, scattered", partial(arms, (20, 20), 0.05)
        yield "regression, 4 variables, scattered", partial(regression, 4, np.s_[:], together=False)
    if kind == "withheld":
        yield "8 values", partial(complete, 8, 1)
        yield "100 rows of 3", partial(complete, 100, 3)
        yield "stated covariance and prior", partial(stated, 30)
        yield "rare target, 6 variables", partial(rare_target, 6)
        yield "dropouts, 4 variables", partial(dropouts, 4)
        yield "arms of 20", partial(arms, (20, 20))
        yield "regression, gaps in the outcome", partial(regression, 3, np.s_[-1:])
        yield "scattered, 4 variables", partial(scattered, 4)


if __name__ == "__main__":
    usual = {"nested": 4000, "scattered": 400, "models": 2000, "withheld": 300}
    for kind in sys.argv[1:2] or usual:
        for name, make in cases(kind):
            measure = withheld if kind == "withheld" else coverage
            print(f"{name}: {measure(make, int(sys.argv[2]) if sys.argv[2:] else usual[kind])}", flush=True)
