"""Whether the data fit one steady rate and the prior, and what the claims come to if they do not."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bayesreport import Check, Repair, Text, look_up, message
from bayesreport.kit import common_checks
from bayesreport.kit.dispersion import dispersion
from bayesreport.kit.gamma import Gamma
from bayesreport.kit.sides import Side
from bayesreport_conjugate_gamma.findings import findings
from bayesreport_conjugate_gamma.study import JEFFREYS, Arm, Study
from bayesreport_conjugate_gamma.words import Wording

CHECK_TITLES = {
    "homogeneity": message("One common rate"),
    **common_checks.TITLES,
    "many_groups": message("One of many groups"),
}
_RARE = 0.01
_OVERALL = (
    "posterior",
    "test",
    "predictive",
    "ratio",
    "efficacy",
    "as_prior",
    "control.posterior",
    "control.as_prior",
)


def checks(words: Wording) -> Iterator[Check]:
    study = words.study
    held = common_checks.held_sides(words.context.claims, study.values, words.side)
    conflict = _conflict(words)
    # A conflict's repair already asks what the data alone say.
    support = (
        common_checks.data_support(held, partial(_observed, study))
        if not conflict or conflict.passed
        else None
    )
    return filter(None, (homogeneity(words), conflict, support, _blanks(words), _selection(words, held)))


def _repair(words: Wording, name: Text, change: Callable[[Arm], Arm], better: bool = True) -> Repair:
    study = words.study.changed(change)
    return Repair(name, study.values, partial(findings, words, study) if better else None)


def _unevenness(arm: Arm, within: bool) -> list[tuple[float, float]]:
    """The p-value and the inflation between the rows and between the groups, or else within the groups."""
    exposure = arm.exposure
    if within and arm.codes is not None:
        # Measured in expected events, rows of different groups share a rate of 1.
        exposure = exposure * (arm.groups[0] / np.maximum(arm.groups[1], 1e-300))[arm.codes]
    splits = [(arm.events, exposure)] if not within or len(arm.events) > len(arm.names) else []
    splits += [arm.groups] if not within and len(arm.events) > len(arm.names) > 1 else []
    return [
        (each.p_value, each.inflation) for split in splits if (each := dispersion(*split, binomial=False))
    ]


def homogeneity(words: Wording) -> Check | None:
    study, claims = words.study, words.context.claims
    within = bool(claims) and all(claim.path.startswith("groups.") for claim in claims)
    if not (tests := [test for arm in study.arms for test in _unevenness(arm, within)]):
        return None
    p_value = min(1, min(tests)[0] * len(tests))
    evidence = Text("Dispersion test: p = {p:probability}.", p=p_value)
    if p_value >= _RARE:
        return Check(
            "homogeneity",
            True,
            Text("What is added up varies no more than chance allows."),
            evidence=evidence,
        )

    def allowed(arm: Arm) -> Arm:
        return arm.scaled(1 / max((inflation for _, inflation in _unevenness(arm, within)), default=1))

    # A future count would come from one more row or group, whose own rate this model cannot give.
    repaired = replace(study.changed(allowed), keys=study.keys.model_copy(update={"predict": None}))
    return Check(
        "homogeneity",
        False,
        Text("The counts differ too much to be added up."),
        (*_OVERALL, "groups")
        if within or any(p < _RARE for p, _ in _unevenness(study.arm, True))
        else _OVERALL,
        [Repair(Text("Allowing for the spread"), repaired.values, partial(findings, words, repaired))],
        detail=None if claims else Text("The findings allow for that."),
        cure=Text(
            "The plugin hierarchical-pooling is made for such data; the section gives the lines to type."
        ),
        evidence=evidence,
    )


def _conflict(words: Wording) -> Check | None:
    if not (tails := [p for arm in words.study.arms if (p := arm.conflict_p()) is not None]):
        return None
    evidence = Text("Prior predictive tail: p = {p:probability}.", p=min(tails))

    def weak(arm: Arm) -> Arm:
        return replace(arm, prior=JEFFREYS) if (p := arm.conflict_p()) is not None and p < _RARE else arm

    agree, repair = min(tails) >= _RARE / len(tails), partial(_repair, words, change=weak)
    return common_checks.prior_conflict(
        agree, evidence, (*_OVERALL, "groups"), repair, bool(words.context.claims)
    )


def _observed(study: Study, subject: str) -> float | None:
    """What the data alone make of the quantity, if anything."""
    if subject not in ("ratio", "efficacy"):
        owner = subject.removesuffix("posterior").removesuffix("test")
        rate: float | None = look_up(study.values, f"{owner}data.rate")
        return rate
    own, other = (look_up(study.values, path) for path in ("data.rate", "control.data.rate"))
    # A control with no data stands for a known rate.
    other = study.values["control"]["posterior"]["mean"] if other is None else other
    if own is None or own == other == 0:
        return None
    ratio = own / other if other else np.inf
    return float(ratio if subject == "ratio" else 1 - ratio)


def _blanks(words: Wording) -> Check | None:
    study = words.study
    if not (count := sum(len(arm.blank.events) for arm in study.arms if arm.blank)):
        return None

    def filled(high: bool, arm: Arm) -> Arm:
        if not arm.blank:
            return arm
        # The two arms go opposite ways, which moves their ratio furthest.
        rate = (arm.events / arm.exposure).max(initial=0) if high == (arm is study.arm) else 0.0
        events = np.append(arm.events, np.ceil(rate * arm.blank.exposure) if rate else 0 * arm.blank.exposure)
        codes = (
            None if arm.codes is None or arm.blank.codes is None else np.append(arm.codes, arm.blank.codes)
        )
        return replace(arm, events=events, exposure=np.append(arm.exposure, arm.blank.exposure), codes=codes)

    bears_on = (*_OVERALL, "groups") if words.context.claims else ()
    return common_checks.blanks(
        count, bears_on, lambda name, high: _repair(words, name, partial(filled, high), False)
    )


def _selection(words: Wording, held: dict[str, Side]) -> Check | None:
    """One of many groups may look good by luck, so it is judged again under a prior fitted to them all."""
    arm = words.study.arm
    (events, exposure), (total, size) = arm.groups, arm.totals
    paths = [path for path in held if path.startswith("groups.")]
    if not paths or np.count_nonzero(exposure) < 3 or not total:
        return None
    expected = exposure[exposure > 0] * total / size
    excess = ((events[exposure > 0] - expected) ** 2 / expected).sum() - (len(expected) - 1)
    shape = 1 / (max(excess, 0) / (total - expected @ expected / total) + 1 / total)
    prior = Gamma(shape, shape * size / total)
    repair = _repair(words, Text("Pooled with the other groups"), partial(replace, prior=prior), better=False)
    lost = [
        c.path
        for c in words.context.claims
        if c.path in paths and not c.holds(look_up(repair.values, c.path))
    ]
    if not lost:
        return Check("many_groups", True, Text("The claim also holds when the groups are pooled."))
    sentence = Text("Among {count:count} groups, one may look like this by luck.", count=len(expected))
    cure = Text("The plugin hierarchical-pooling judges each group with the others in mind.")
    return Check("many_groups", False, sentence, lost, [repair], cure=cure)
