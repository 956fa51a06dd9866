"""Claims that single out a group: one of many may stand out by luck, and the best may be tied."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from bayesreport import Check, Repair, Text, look_up
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.assertions import Assertion, assertion
from bayesreport_conjugate_beta.checks.repairs import holds
from bayesreport_conjugate_beta.maths import shrinkage
from bayesreport_conjugate_beta.observations import Observed
from bayesreport_conjugate_beta.report.facts import Facts
from bayesreport_conjugate_beta.study import Study
from bayesreport_conjugate_beta.values import Values, values_of

_MANY = 5
_STANDING_OUT = 0.1
"""A group is taken to have been picked for its result if it is within this share of the most extreme."""


def _pooled_rate(facts: Facts, name: str) -> Values:
    """The group's values, under the prior that the other groups make."""
    groups = facts.arm.data.groups
    assert groups
    index = groups.names.index(name)
    prior = shrinkage.another_rate(np.delete(groups.successes, index), np.delete(groups.trials, index))
    data = Observed(int(groups.successes[index]), int(groups.failures[index]))
    keys = facts.keys.model_copy(update={"compare": None})
    return values_of(Study(keys, Arm.updated(keys, data, prior), None, facts.study.context))


def _estimates(facts: Facts, subject: str) -> tuple[list[str], Array, Array]:
    """The groups that have this estimate, its mean in each, and its variance."""
    groups, league = facts.arm.data.groups, facts.study.league
    assert groups
    if subject == "rate" or (league and not league.is_paired):
        used = groups.trials > 0
        beliefs = facts.arm.prior.updated(groups.successes[used], groups.failures[used])
        return (
            [groups.names[index] for index in np.flatnonzero(used).tolist()],
            beliefs.mean(),
            beliefs.variance(),
        )
    names = [name for name in facts["groups"] if facts[f"groups.{name}.difference"]]
    means, sds = np.array(
        [[facts[f"groups.{name}.difference.{key}"] for name in names] for key in ("mean", "sd")]
    )
    if not league:
        return names, means, sds**2
    # Half of the noise in a paired difference is the baseline's, which stands at 0.
    return [*names, league.names[facts.rivals[1]]], np.append(means, 0), np.append(sds, sds.mean()) ** 2 / 2


def _pooled_difference(facts: Facts, name: str, names: list[str], means: Array, variances: Array) -> Values:
    mean, variance = shrinkage.shrunk(means, variances, names.index(name))
    if league := facts.study.league:
        baseline = shrinkage.shrunk(means, variances, names.index(league.names[facts.rivals[1]]))
        mean, variance = mean - baseline[0], variance + baseline[1]
    sd, margin = variance**0.5, facts.keys.margin or 0
    reach = sd * special.ndtri((1 + facts.keys.level) / 2)
    sides = {
        "positive": mean,
        "negative": -mean,
        "above_margin": mean - margin,
        "below_margin": margin - mean,
    }
    chances = {f"prob_{side}": float(special.ndtr(lead / sd)) for side, lead in sides.items()}
    return {
        "difference": {"mean": mean, "median": mean, "sd": sd, "eti": [mean - reach, mean + reach], **chances}
    }


def _pooled(facts: Facts, said: Assertion, name: str) -> Values | None:
    """None unless the group stands out among many, on the side that is claimed, and pooling moves it."""
    names, means, variances = _estimates(facts, said.subject)
    if name not in names or len(names) < _MANY or len(facts.claimed_groups) >= len(names) - 1:
        return None
    leads = (means - np.median(means)) / variances**0.5 * (1 if said.upper else -1)
    if (leads > leads[names.index(name)]).sum() > _STANDING_OUT * (len(names) - 1):
        return None
    if said.subject == "rate":
        key, values = "posterior", _pooled_rate(facts, name)
    else:
        key, values = "difference", _pooled_difference(facts, name, names, means, variances)
    # Groups far apart, or a prior that already shrinks as much, leave pooling nothing to correct.
    shift = look_up(values, f"{key}.mean") - facts[f"groups.{name}.{key}.mean"]
    return values if abs(shift) > facts[f"groups.{name}.{key}.sd"] / 2 else None


def many_groups(facts: Facts) -> Iterator[Check]:
    pooled: dict[str, Values] = {}
    tried = []
    for claim in facts.claims:
        said = assertion(claim, facts.keys)
        if not said or (name := said.group) is None or said.is_of_league or not holds(facts, claim):
            continue
        if values := _pooled(facts, said, name):
            pooled[name] = pooled.get(name, {}) | values
            tried.append(claim)
    repaired = Facts(facts.study, {"groups": pooled})
    if doubted := [claim.path for claim in tried if not holds(repaired, claim)]:
        yield Check(
            "many_groups",
            False,
            Text(
                "Among {count:count} groups, one may stand out this far by luck.", count=len(facts["groups"])
            ),
            doubted,
            [Repair(Text("Seen beside the others"), repaired.values)],
            cure=Text("Confirm it on new data."),
            figure="strata" if facts.study.strata else "groups",
        )
    elif tried:
        yield Check("many_groups", True, Text("The claim also holds when the groups are partly pooled."))


def tie(facts: Facts) -> Iterator[Check]:
    if not (league := facts.study.league) or not facts.is_claimed("best"):
        return
    first, second = (league.names[entry] for entry in league.ranking[:2])
    gap = facts[f"groups.{first}.prob_best"] - facts[f"groups.{second}.prob_best"]
    if gap > (4 * league.error(f"groups.{first}.prob_best") if league.is_drawn else 1e-8):
        yield Check("tie", True, Text("One group is more likely to be the best than any other."))
    else:
        yield Check(
            "tie", False, Text("“{first}” and “{second}” are tied.", first=first, second=second), ["best"]
        )
