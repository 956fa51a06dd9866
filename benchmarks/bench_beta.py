"""conjugate-beta at size: many groups, large designs and two arms."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from timing import Bench, Line

import bayesreport

ROBUST = {"prior": {"alpha": 6, "beta": 14}, "robust": 0.2}


def _values(keys: dict[str, Any]) -> Callable[[], object]:
    spec = {"title": "Benchmark", "analyses": [{"id": "rate", "plugin": "conjugate-beta", **keys}]}
    return lambda: bayesreport.run(spec).analyses["rate"].values


def _against_coin(bench: Bench, work: str, keys: dict[str, Any], goal: str = "") -> Line:
    (ours,), coin = bench.in_turn(_values(keys)), bench.coin_seconds
    return Line(work, f"{ours:.3f} s", f"{coin:.2f} s, the coin report", coin / ours, goal)


def groups(bench: Bench) -> Iterator[Line]:
    random = np.random.default_rng(1)
    for count, name, prior, goal in (
        (1_000, "uniform", {"prior": "uniform"}, ""),
        (10_000, "uniform", {"prior": "uniform"}, "1×"),
        (10_000, "robust mixture", ROBUST, ""),
    ):
        # Sizes vary so widely that hardly any two groups share a posterior.
        trials = random.integers(10, 5_000, count)
        rows = zip(random.binomial(trials, random.beta(6, 14, count)), trials, strict=True)
        file = bench.scratch / "groups.csv"
        file.write_text("site,won,tried\n" + "".join(f"S{i},{s},{n}\n" for i, (s, n) in enumerate(rows)))
        data = {"file": str(file), "successes": "won", "trials": "tried", "by": "site"}
        yield _against_coin(bench, f"values of {count:,} groups, {name} prior", {**prior, "data": data}, goal)


def comparisons(bench: Bench) -> Iterator[Line]:
    random = np.random.default_rng(1)
    trials = random.integers(500, 5_000, 1_000).tolist()
    groups = {
        f"G{i}": {"successes": int(random.binomial(n, 0.05)), "trials": n} for i, n in enumerate(trials)
    }
    keys = {"prior": "uniform", "data": {"groups": groups}, "compare": {"best": "highest", "baseline": "G0"}}
    (ours,) = bench.in_turn(_values(keys))
    yield Line("1,000 groups: the best, and each against a baseline", f"{ours:.3f} s", "2 s", 2 / ours, "1×")


def designs(bench: Bench) -> Iterator[Line]:
    rule = {"above": 0.2, "probability": 0.95, "rates": [0.2, 0.203]}
    for name, prior in (("uniform", {"prior": "uniform"}), ("robust mixture", ROBUST)):
        for work, size in (
            ("a design of 100,000 trials", {"trials": 100_000}),
            ("the fewest trials, near 100,000", {"power": {"rate": 0.20315, "at_least": 0.8}}),
        ):
            yield _against_coin(bench, f"{work}, {name} prior", {**prior, "design": rule | size}, "1×")
    for trials, looks in ((200, {}), (5_000, {}), (200, {"looks": [50, 100, 150], "futility": 0.05})):
        design = {"above": 0, "probability": 0.975, "trials": trials, "control_trials": trials, **looks}
        work = f"a design of {trials:,} trials an arm{', with looks' if looks else ''}"
        yield _against_coin(bench, work, {"prior": "uniform", "control": ROBUST, "design": design})


def two_arms(bench: Bench) -> Iterator[Line]:
    for trials in (100, 10**9):
        arm, control = (
            {**ROBUST, "data": {"successes": trials // share, "trials": trials}} for share in (4, 5)
        )
        yield _against_coin(
            bench, f"two arms of {trials:,} trials, mixture priors", {**arm, "control": control}
        )


MEASURES = [groups, comparisons, designs, two_arms]
