"""How often discrete-hypothesis withholds a verdict: on data from its own model, and from outside it.

python benchmarks/sim_discrete.py [REPORTS_FOR_EACH_ROW]
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

import bayesreport

Step = dict[str, Any]
Maker = Callable[[np.random.Generator, str, float], list[Step]]
"""Evidence drawn under one hypothesis, with its rate or its sd multiplied by a factor."""

PRIORS = ({"good": 0.5, "bad": 0.5}, {"good": 0.98, "bad": 0.02}, {"good": 0.1, "bad": 0.9})
CLAIMS = ("posterior.good > 0.95", "posterior.bad > 0.5", "most_probable == good")


def binomial(steps: int, trials: int, good: Any, bad: Any) -> Maker:
    def make(random: np.random.Generator, truth: str, factor: float) -> list[Step]:
        rate = {"good": good, "bad": bad}
        true = rate[truth]
        rates = random.beta(true["alpha"], true["beta"], steps) if isinstance(true, dict) else [true] * steps
        counts = random.binomial(trials, np.minimum(np.multiply(rates, factor), 1)).tolist()
        return [{"binomial": {"successes": count, "trials": trials, "rate": rate}} for count in counts]

    return make


def poisson(steps: int, good: float, bad: float) -> Maker:
    def make(random: np.random.Generator, truth: str, factor: float) -> list[Step]:
        rate = {"good": good, "bad": bad}
        counts = random.poisson(rate[truth] * factor, steps).tolist()
        return [{"poisson": {"count": count, "rate": rate}} for count in counts]

    return make


def categorical(steps: int, trials: int) -> Maker:
    chances = {"good": [0.05, 0.05, 0.2, 0.7], "bad": [0.02, 0.38, 0.3, 0.3]}
    named = {name: dict(zip("abcd", row, strict=True)) for name, row in chances.items()}

    def make(random: np.random.Generator, truth: str, factor: float) -> list[Step]:
        weights = np.multiply(chances[truth], [factor, 1, 1, 1])
        rows = random.multinomial(trials, weights / weights.sum(), steps).tolist()
        counts = (dict(zip("abcd", row, strict=True)) for row in rows)
        return [{"categorical": {"counts": each, "probabilities": named}} for each in counts]

    return make


def normal(steps: int, count: int, decimals: int) -> Maker:
    def make(random: np.random.Generator, truth: str, factor: float) -> list[Step]:
        mean = {"good": 500, "bad": 498}
        rows = random.normal(mean[truth], 2 * factor, (steps, count)).round(decimals).tolist()
        return [{"normal": {"values": values, "mean": mean, "sd": 2}} for values in rows]

    return make


SETTINGS = {
    "one count of 1,000 trials": binomial(1, 1000, 0.01, 0.4),
    "20 counts of 50 trials": binomial(20, 50, 0.01, 0.2),
    "40 single trials": binomial(40, 1, 0.2, 0.3),
    "5 counts with Beta rates": binomial(5, 500, {"alpha": 1, "beta": 99}, {"alpha": 40, "beta": 160}),
    "20 Poisson counts": poisson(20, 1, 8),
    "5 tables of 4 outcomes": categorical(5, 20),
    "8 measurements": normal(1, 8, 3),
    "10 sets of 3 rounded measurements": normal(10, 3, 0),
}


def withheld(make: Maker, factor: float, reports: int, random: np.random.Generator) -> float:
    analyses = []
    for index in range(reports):
        prior = PRIORS[index % len(PRIORS)]
        evidence = make(random, "good" if random.random() < prior["good"] else "bad", factor)
        keys = {"prior": prior, "evidence": evidence, "claim": CLAIMS[index // len(PRIORS) % len(CLAIMS)]}
        analyses.append({"id": f"a{index}", "plugin": "discrete-hypothesis", **keys})
    batches = ({"title": "Simulation", "analyses": analyses[at : at + 20]} for at in range(0, reports, 20))
    verdicts = [each.verdict for spec in batches for each in bayesreport.run(spec).analyses.values()]
    return verdicts.count("undecided") / reports


if __name__ == "__main__":
    reports, random = int(sys.argv[1]) if sys.argv[1:] else 1000, np.random.default_rng(1)
    print("| Evidence | From the model | Rate or sd × 3 |\n|---|---|---|")
    for name, make in SETTINGS.items():
        null, off = withheld(make, 1, reports, random), withheld(make, 3, reports // 10, random)
        print(f"| {name} | {null:.1%} | {off:.0%} |", flush=True)
