"""Each key that has a size, at a usual size and at ten times that: `build` to HTML and JSON, warm."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from timing import Bench, Line, seconds

import bayesreport

Keys = dict[str, Any]
_random = np.random.default_rng(11)
_RATE = {"plugin": "conjugate-beta", "prior": "jeffreys", "data": {"successes": 37, "trials": 113}}


def _shares(names: list[str]) -> dict[str, float]:
    return dict(zip(names, _random.dirichlet(np.full(len(names), 3)).tolist(), strict=True))


def _names(count: int) -> list[str]:
    return [f"n{index}" for index in range(count)]


def _mixture(count: int) -> Keys:
    parts = _random.uniform(1, 40, (count, 2)).tolist()
    return {"mixture": [{"weight": 1 / count, "alpha": alpha, "beta": beta} for alpha, beta in parts]}


def _rivals(count: int = 20, **keys: Any) -> Keys:
    names = _names(count)
    evidence = [{"likelihood": _shares(names)}]
    return {"plugin": "discrete-hypothesis", "prior": _shares(names), "evidence": evidence} | keys


def _losses(actions: int) -> Keys:
    return {action: _shares(_names(20)) for action in _names(actions)}


def _means(rows: int = 200, columns: int = 4, **keys: Any) -> Keys:
    values = _random.normal(size=(rows, columns)) + _random.normal(size=(rows, 1))
    gaps = (_random.random(values.shape) < 0.3 / columns) & (np.arange(columns) > 0)
    data = {"columns": _names(columns), "rows": np.where(gaps, np.nan, values).round(4)}
    return {"plugin": "normal-missing-data", "data": data, "covariance": "unknown", "prior": "diffuse"} | keys


def _groups(count: int, *keys: str) -> Keys:
    """Groups that share one rate, with their counts under these two keys."""
    sizes = _random.integers(50, 500, count).tolist()
    counts = (dict(zip(keys, (int(_random.binomial(size, 0.2)), size), strict=True)) for size in sizes)
    return {"groups": dict(zip(_names(count), counts, strict=True))}


def _two_arm_design(trials: int, **keys: Any) -> Keys:
    design = {"trials": trials, "control_trials": trials, "above": 0, "probability": 0.975, **keys}
    return {"plugin": "conjugate-beta", "prior": "uniform", "control": {"prior": "uniform"}, "design": design}


def _arms(rows: int, **keys: Any) -> Keys:
    arms = {name: _means(rows)["data"]["rows"] for name in "AB"}
    data = {"columns": _names(4), "groups": arms}
    return _means(data=data, compare={"baseline": "A", "adjust": ["n0"]}, **keys)


def _checks(**keys: Any) -> Keys:
    return {"plugin": "sensitivity", "target": "base", **keys}


_SIZES: dict[str, tuple[int, Callable[[int], Keys]]] = {
    "data.sequence": (10_000, lambda n: _RATE | {"data": {"sequence": "SFF" * (n // 3), "success": "S"}}),
    "data.trials": (10**7, lambda n: _RATE | {"data": {"successes": n // 7, "trials": n}}),
    "predict.trials": (10_000, lambda n: _RATE | {"predict": {"trials": n, "at_least": n // 3}}),
    "prior.mixture": (3, lambda n: _RATE | {"prior": _mixture(n)}),
    "control, with mixtures": (
        2,
        lambda n: _RATE | {"prior": _mixture(n), "control": {"prior": _mixture(n), "data": _RATE["data"]}},
    ),
    "design.trials": (10_000, lambda n: _RATE | {"design": {"trials": n, "above": 0.3, "probability": 0.9}}),
    "compare": (
        50,
        lambda n: (
            _RATE
            | {"data": _groups(n, "successes", "trials"), "compare": {"best": "highest", "baseline": "n0"}}
        ),
    ),
    "design.control_trials": (300, _two_arm_design),
    "design.looks, two arms": (20, lambda n: _two_arm_design(n, looks=[n // 4, n // 2], futility=0.05)),
    "conjugate-gamma groups": (
        100,
        lambda n: {
            "plugin": "conjugate-gamma",
            "prior": "jeffreys",
            "data": _groups(n, "events", "exposure"),
        },
    ),
    "pooled groups": (
        100,
        lambda n: {
            "plugin": "hierarchical-pooling",
            "prior": "weak",
            "data": _groups(n, "successes", "trials"),
        },
    ),
    "rows of two arms with gaps": (200, _arms),
    "regression, rows": (500, lambda n: _means(n, regression={"outcome": "n3", "predictors": ["n0", "n1"]})),
    "imputations": (20, lambda n: _means(imputations=n)),
    "text, in words": (2_000, lambda n: _RATE | {"text": "A *word* of {{ a.mle }} text.\n\n" * (n // 5)}),
    "hypotheses": (500, _rivals),
    "evidence": (100, lambda n: _rivals(evidence=[{"likelihood": _shares(_names(20))} for _ in range(n)])),
    "loss": (20, lambda n: _rivals(loss=_losses(n))),
    "next": (
        20,
        lambda n: _rivals(
            loss=_losses(5), next={"probabilities": {h: _shares(_names(n)) for h in _names(20)}}
        ),
    ),
    "data.rows": (2_000, _means),
    "data.columns": (4, lambda n: _means(500, n)),
    "draws": (4_000, lambda n: _means(draws=n)),
    "contrasts": (20, lambda n: _means(contrasts={name: _shares(_names(4)) for name in _names(n)})),
    "allocation.budget": (
        10**5,
        lambda n: _means(
            allocation={"target": ["n3"], "cost": {"complete": 17, "auxiliary": 1}, "budget": n}
        ),
    ),
    "scenarios": (50, lambda n: _checks(scenarios={f"s{i}": {"prior": _mixture(2)} for i in range(n)})),
    "tipping.steps": (
        1_000,
        lambda n: _checks(tipping={"vary": "test.value", "from": 0.1, "to": 0.9, "steps": n}),
    ),
}


def growth(bench: Bench) -> Iterator[Line]:
    base = {"id": "base", **_RATE, "test": {"value": 0.25}, "claim": "test.prob_above > 0.9"}

    def build_seconds(keys: Keys) -> float:
        spec = {"title": "Growth", "analyses": [*([base] if "target" in keys else []), {"id": "a", **keys}]}
        return seconds(partial(bayesreport.build, spec, bench.scratch, formats="html,json"))

    for name, (size, make) in _SIZES.items():
        _, small, large = (build_seconds(make(count)) for count in (size, size, 10 * size))
        yield Line(
            f"{name}: {10 * size:,}", f"{large:.2f} s", f"10 × {small:.2f} s for {size:,}", 10 * small / large
        )


MEASURES = [growth]
