"""On data from hierarchical-pooling's own model: verdicts withheld, and the coverage of a new group."""

import argparse
from typing import Any

import numpy as np

import bayesreport

PRIOR = {"centre": {"mean": 0, "sd": 2}, "spread": {"half_normal": 0.5}}
NATURAL = {"trials": lambda eta: 1 / (1 + np.exp(-eta)), "events": np.exp, "estimates": lambda eta: eta}
SUBJECTS = ("typical", "average", "new_group", "groups.G0")


def simulated(kind: str, count: int, random: np.random.Generator) -> tuple[dict[str, Any], float]:
    """The keys, and the true value of one more group. The threshold is near the centre, where it matters."""
    centre, natural = random.normal(0, 2), NATURAL[kind]
    *truths, new = natural(random.normal(centre, abs(random.normal(0, 0.5)), count + 1)).tolist()
    groups = {}
    for index, truth in enumerate(truths):
        size = round(10 ** random.uniform(1, 2.5))
        if kind == "trials":
            group = {"successes": int(random.binomial(size, truth)), "trials": size}
        elif kind == "events":
            group = {"events": int(random.poisson(size * truth / 10)), "exposure": size / 10}
        else:
            group = {"estimate": random.normal(truth, 2 / size**0.5), "se": 2 / size**0.5}
        groups[f"G{index}"] = group
    test = {"value": float(natural(centre - random.uniform(0, 1)))}
    claim = f"{random.choice(SUBJECTS)}.prob_above > 0.95"
    return {"prior": PRIOR, "data": {"groups": groups}, "test": test, "claim": claim}, new


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=500)
    runs, random = parser.parse_args().runs, np.random.default_rng(1)
    print(
        "| Data | Verdict withheld | `prior_fit` fails | A new group lies in its 95% interval |\n"
        + "|---" * 4
        + "|"
    )
    for kind in NATURAL:
        outcomes = []
        for run in range(runs):
            keys, new = simulated(kind, (3, 8, 20)[run % 3], random)
            spec = {
                "title": "Simulation",
                "analyses": [{"id": "a", "plugin": "hierarchical-pooling", **keys}],
            }
            found = bayesreport.run(spec).analyses["a"]
            low, high = found.values["new_group"]["eti"]
            misfit = any(c.check.name == "prior_fit" and not c.check.passed for c in found.judgement.checks)
            outcomes.append([found.verdict == "undecided", misfit, low < new < high])
        print(
            f"| {kind} | " + " | ".join(f"{share:.1%}" for share in np.mean(outcomes, axis=0)) + " |",
            flush=True,
        )


if __name__ == "__main__":
    main()
