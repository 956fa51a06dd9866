"""How often conjugate-beta withholds a verdict on data that fit its model, with claims near the threshold.

python benchmarks/sim_beta.py [REPORTS]
"""

import sys
import tempfile
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import bayesreport

Keys = dict[str, Any]

RANDOM = np.random.default_rng(1)
COUNTS = {"successes": "s", "trials": "n"}
HIGHER = "difference.prob_positive > 0.95"
_FOLDER, _FILES = tempfile.TemporaryDirectory(), count()


def table(header: str, *columns: Iterable[object]) -> str:
    file = Path(_FOLDER.name, f"{next(_FILES)}.csv")
    file.write_text("\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))]))
    return str(file)


def drawn(rate: float, trials: int) -> Keys:
    return {"successes": int(RANDOM.binomial(trials, rate)), "trials": trials}


def groups(rates: ArrayLike, trials: int) -> Keys:
    return {"groups": {f"g{index}": drawn(rate, trials) for index, rate in enumerate(np.asarray(rates))}}


def near(rate: float, trials: int, path: str = "test") -> Keys:
    """A claim that holds about half of the time."""
    value = rate - 1.645 * (rate * (1 - rate) / trials) ** 0.5
    return {"test": {"value": max(value, rate / 3)}, "claim": f"{path}.prob_above > 0.95"}


def rows(number: int, largest: int, rate: float) -> Keys:
    trials = RANDOM.integers(max(largest // 10, 1), largest, number)
    file = table("lot,s,n", (f"L{row}" for row in range(number)), RANDOM.binomial(trials, rate), trials)
    return {"data": {"file": file, **COUNTS}, **near(rate, int(trials.sum()))}


def sequence(trials: int, rate: float) -> Keys:
    outcomes = "".join(np.where(RANDOM.random(trials) < rate, "P", "F"))
    return {"data": {"sequence": outcomes, "success": "P"}, **near(rate, trials)}


def outcomes() -> Keys:
    file = table("press,ok", RANDOM.choice(list("ABCD"), 400), (RANDOM.random(400) < 0.96) * 1)
    return {"data": {"file": file, "column": "ok", "success": 1, "by": "press"}, **near(0.96, 400)}


def informed(strength: float, trials: int, value: float) -> Keys:
    data = drawn(RANDOM.beta(0.95 * strength, 0.05 * strength), trials)
    prior = {"mean": 0.95, "strength": strength}
    return {"prior": prior, "data": data, "test": {"value": value}, "claim": "test.prob_above > 0.95"}


def borrowing() -> Keys:
    rate = RANDOM.beta(11, 32) if RANDOM.random() < 0.8 else RANDOM.random()
    control = {"prior": {"alpha": 11, "beta": 32}, "robust": 0.2, "data": drawn(rate, 20)}
    return {"data": drawn(min(rate + 0.17, 1), 40), "control": control, "claim": HIGHER}


def days(by: str | None) -> Keys:
    trials = RANDOM.integers(200, 800, 14)
    won = RANDOM.binomial(trials, np.repeat([0.059, 0.05], 7))
    data = {
        "file": table("arm,day,s,n", np.repeat(["a", "b"], 7), [*"MTWRFSU"] * 2, won, trials),
        **COUNTS,
        "by": by,
    }
    control = {"prior": "uniform", "data": {**data, "where": {"arm": "b"}}}
    return {"data": {**data, "where": {"arm": "a"}}, "control": control, "claim": HIGHER}


def pairs() -> Keys:
    cells = RANDOM.choice(4, 300, p=[0.3, 0.04, 0.075, 0.585])
    data = {"file": table("new,old", cells // 2, cells % 2), "success": 1}
    control = {"prior": "uniform", "data": {**data, "column": "old"}}
    return {"data": {**data, "column": "new"}, "control": control, "claim": HIGHER}


def proxy() -> Keys:
    truth = RANDOM.random(600) < 0.9
    costly = np.where(np.arange(600) < 80, np.where(truth, "1", "0"), "")
    file = table("judge,ok", (truth ^ (RANDOM.random(600) < 0.04)) * 1, costly)
    return {"data": {"file": file, "column": "ok", "success": 1, "proxy": "judge"}, **near(0.9, 170)}


def one_of_many(strength: float) -> Keys:
    rates = RANDOM.beta(strength / 2, strength / 2, 20)
    prior = {"mean": 0.5, "strength": strength}
    return {"prior": prior, "data": groups(rates, 100), **near(rates[0], 100, "groups.g0.test")}


def league() -> Keys:
    data = groups([0.064, 0.05, 0.05, 0.05], 3000)
    return {"data": data, "compare": {"best": "highest"}, "claim": "groups.g0.prob_best > 0.95"}


FROM_THE_MODEL: dict[str, Callable[[], Keys]] = {
    "12 rows of up to 500, at 98%": lambda: rows(12, 500, 0.98),
    "3 rows of up to 50, at 80%": lambda: rows(3, 50, 0.8),
    "100 rows of up to 20, at 1%": lambda: rows(100, 20, 0.01),
    "A sequence of 40, at 50%": lambda: sequence(40, 0.5),
    "A sequence of 500, at 98%": lambda: sequence(500, 0.98),
    "400 outcomes in 4 groups": outcomes,
    "A prior worth 100, and 100 trials": lambda: informed(100, 100, 0.92),
    "A control with a robust prior": borrowing,
    "Two arms over 7 days": lambda: days(None),
    "The same in strata": lambda: days("day"),
    "300 pairs": pairs,
    "80 costly labels among 600": proxy,
    "The best of 4 groups": league,
    "One of 20 groups, uniform rates": lambda: one_of_many(2),
    "One of 20 groups, rates within 15 points": lambda: one_of_many(40),
}
BY_DESIGN: dict[str, Callable[[], Keys]] = {
    "A prior worth 1,000 that passes alone, and 20 trials": lambda: informed(1000, 20, 0.92),
    "One of 20 groups, all at the threshold": lambda: {
        "data": groups([0.3] * 20, 200),
        "test": {"value": 0.3},
        "claim": "groups.g0.test.prob_above > 0.95",
    },
}


def verdicts(make: Callable[[], Keys], reports: int) -> list[str | None]:
    found: list[str | None] = []
    for start in range(0, reports, 25):
        analyses = [
            {"id": f"a{index}", "plugin": "conjugate-beta", "prior": "uniform", **make()}
            for index in range(start, min(start + 25, reports))
        ]
        found += [
            each.verdict
            for each in bayesreport.run({"title": "Simulation", "analyses": analyses}).analyses.values()
        ]
    return found


if __name__ == "__main__":
    reports = int(sys.argv[1]) if sys.argv[1:] else 500
    print("| Study | Holds | Withheld |\n|---|---|---|")
    for name, make in (FROM_THE_MODEL | BY_DESIGN).items():
        found = verdicts(make, reports)
        print(
            f"| {name} | {found.count('holds') / reports:.0%} | {found.count('undecided') / reports:.1%} |",
            flush=True,
        )
