"""How often conjugate-gamma withholds a verdict on data from its own model, and on data that break it."""

import argparse
from typing import Any

import numpy as np

import bayesreport

SETTINGS = [
    "one count, proper prior",
    "12 rows, Jeffreys's prior",
    "12 rows, proper prior",
    "a claim on one of 8 groups",
    "two arms",
    "12 rows whose rates differ",
]


def simulated(setting: str, random: np.random.Generator) -> dict[str, Any]:
    """The rate is drawn from the prior Gamma(4, 4), and the threshold lies near its centre."""
    rate, rows = random.gamma(4, 1 / 4), 12 if "12" in setting else 8 if "8" in setting else 1
    exposure = 10 ** random.uniform(0, 1.5, rows) * (3 if rows == 1 else 1)
    counts = random.poisson(rate * exposure * (random.gamma(2, 1 / 2, rows) if "differ" in setting else 1))
    pairs = zip(counts.tolist(), exposure.tolist(), strict=True)
    keys = {
        "prior": {"shape": 4, "rate": 4} if "proper" in setting else "jeffreys",
        "data": {"groups": {f"G{n}": {"events": y, "exposure": t} for n, (y, t) in enumerate(pairs)}},
        "test": {"value": 1.2},
        "claim": f"{'groups.G0.' if 'groups' in setting else ''}test.prob_below > 0.95",
    }
    if setting == "two arms":
        control = {"events": int(random.poisson(30 * random.gamma(4, 1 / 4))), "exposure": 30}
        keys |= {"control": {"prior": "jeffreys", "data": control}, "claim": "ratio.prob_below_one > 0.95"}
    return keys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs, random = parser.parse_args().runs, np.random.default_rng(1)
    print("| Data | A check fails | Verdict withheld |\n|---|---|---|")
    for setting in SETTINGS:
        analyses = [
            {"id": f"a{n}", "plugin": "conjugate-gamma", **simulated(setting, random)} for n in range(runs)
        ]
        found = bayesreport.run({"title": "Simulation", "analyses": analyses}).analyses.values()
        failed = np.mean([not all(c.check.passed for c in each.judgement.checks) for each in found])
        withheld = np.mean([each.verdict == "undecided" for each in found])
        print(f"| {setting} | {failed:.1%} | {withheld:.1%} |", flush=True)


if __name__ == "__main__":
    main()
