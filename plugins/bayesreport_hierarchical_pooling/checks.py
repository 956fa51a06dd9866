"""Whether the groups fit the model and the prior, and what the claims come to if they do not."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from bayesreport import Check, Plural, Repair, Text, Value, look_up, message
from bayesreport.kit import common_checks
from bayesreport.kit.wording import joined, listed
from bayesreport_hierarchical_pooling.findings import estimates
from bayesreport_hierarchical_pooling.maths import marginals
from bayesreport_hierarchical_pooling.maths.likelihoods import Array
from bayesreport_hierarchical_pooling.study import Study
from bayesreport_hierarchical_pooling.values import Values, summaries, values_of
from bayesreport_hierarchical_pooling.words import Wording

CHECK_TITLES = {
    "outlier": message("No outlying group"),
    **common_checks.TITLES,
    "prior_fit": message("The pooled prior fits"),
}
_RARE = 0.005
_MOST_OUTLIERS = 4
_LARGEST_BOLDNESS, _LARGEST_ERROR, _LEAST_COVERAGE = 0.1, 0.2, 0.9
_RESULTS = ("typical", "average", "new_group", "spread", "groups", "standing_out", "as_prior")


def checks(words: Wording, values: Values) -> Iterator[Check]:
    conflict = _conflict(words)
    # A prior that is far off makes any group look odd, and its repair already asks what the data alone say.
    outlier = _outlier(words, words.study if conflict.passed else words.study.widened())
    support = _support(words, values) if conflict.passed else None
    return filter(None, (outlier, conflict, support, _blanks(words), _fit(words)))


def residuals(study: Study) -> Array:
    """Roughly, by how many standard deviations each group that is used lies above the others."""
    estimate, variance = study.rough
    weights = 1 / (variance + study.posterior.spread_quantiles(0.5) ** 2)
    rest = np.maximum(weights.sum() - weights, 1e-12 * weights)
    return np.asarray(
        (estimate - (weights @ estimate - weights * estimate) / rest) / np.sqrt(1 / weights + 1 / rest)
    )


def _farthest(study: Study) -> tuple[float, int]:
    """The p-value and position of the highest or the lowest group, against what the others predict for it."""
    used, scores, tails = np.flatnonzero(study.groups.used), residuals(study), []
    for rank, upper in ((scores.argmax(), True), (scores.argmin(), False)):
        # An outlier widens the spread, and so hides; but it stays about as far out as the farthest.
        if abs(scores[rank]) >= 0.7 * np.abs(scores).max():
            others = study.without(study.groups.names[used[rank]])
            own = study.kind.take([used[rank]])
            tails.append((marginals.predictive_tail(others.posterior, own, upper), int(used[rank])))
    tail, at = min(tails)
    return min(1, 2 * len(used) * tail), at


def _suspects(study: Study) -> int:
    """How many groups to test in turn: the farthest, and any more that are far out by a robust measure."""
    estimate, variance = study.rough
    gaps = np.abs(estimate - np.median(estimate))
    reach = math.sqrt(2 * math.log(10 * len(gaps)))  # Chance seldom takes any of so many groups this far.
    far = np.count_nonzero(gaps > reach * np.sqrt(np.maximum(variance, (1.48 * np.median(gaps)) ** 2)))
    return max(1, min(int(far), len(gaps) // 3, _MOST_OUTLIERS))


def _outliers(study: Study) -> tuple[float, list[int]]:
    """Outliers hide each other, so each is tested with the farther ones set apart, as in Rosner's test.

    Gives the last p-value that is rare and the groups up to it, or else those of the farthest.
    """
    tests: list[tuple[float, int]] = []
    for step in range(_suspects(study)):
        p_value, at = _farthest(
            study.without(*(study.groups.names[at] for _, at in tests)) if tests else study
        )
        tests.append((min(1, p_value * (1 + step)), at))
    last = max((step for step, (p_value, _) in enumerate(tests) if p_value < _RARE), default=0)
    return tests[last][0], [at for _, at in tests[: last + 1]]


def _outlier(words: Wording, study: Study) -> Check | None:
    if study.groups.used.sum() < 3:
        return None
    p_value, positions = _outliers(study)
    names = [study.groups.names[at] for at in positions]
    evidence = Text(
        "Farthest out: {names}. Allowing for the number of groups, p = {p:probability}.",
        names=listed(names),
        p=p_value,
    )
    if p_value >= _RARE:
        sentence = Text("No {group} lies far from the rest.", group=words.group.one)
        return Check("outlier", True, sentence, evidence=evidence)
    values, wide = values_of(study.without(*names)), study.widened().prior
    for name, at in zip(names, positions, strict=True):
        alone = marginals.alone(study.kind.take([at]), wide.mean, wide.sd)
        look_up(values, "groups")[name] = summaries(study, alone)[0] | {"stands_out": None}
    # Where a verdict is the same either way, the estimates keep the group: it may be no error.
    findings = None if study.context.claims else partial(estimates, words, values, ranking=False)
    sentence = Text(
        Plural(
            "{names}, at {values}, lies too far from the rest to be pooled with them.",
            "{names}, at {values}, lie too far from the rest to be pooled with them.",
            len(names),
        ),
        names=listed(names),
        values=words.scale.with_unit(
            joined(str(words.scale.bare(raw)) for raw in study.kind.take(positions).raw())
        ),
    )
    return Check(
        "outlier",
        False,
        sentence,
        _RESULTS,
        [Repair(Text("With {name} set apart", name=listed(names)), values, findings)],
        detail=Text("The findings are for the rest.") if findings else None,
        cure=Text("Check the data, and find out the cause."),
        evidence=evidence,
        figure="groups",
    )


def _conflict(words: Wording) -> Check:
    study, posterior = words.study, words.study.posterior
    mean, sd, scale = study.prior
    # Given the spread, and over data drawn from the prior, the posterior mean has the variance that is lost.
    shifts = posterior.centre.means(lambda centre: centre - mean)[:, 0]
    lost = sd**2 - (posterior.centre.means(lambda centre: (centre - mean) ** 2)[:, 0] - shifts**2)
    scores = np.abs(shifts) / np.sqrt(np.maximum(lost, 1e-4 * sd**2))
    centre_p = float(posterior.weights @ [math.erfc(score / 2**0.5) for score in scores])
    spread_p = math.erfc(float(posterior.spread_quantiles(0.5)) / scale / 2**0.5)
    evidence = Text(
        "Prior tails: {centre:chance} for the centre, and {spread:chance} for the spread.",
        centre=centre_p,
        spread=spread_p,
    )

    def weak(name: Text) -> Repair:
        values = values_of(study.widened())
        return Repair(name, values, partial(estimates, words, values))

    agree = min(centre_p, spread_p) >= _RARE
    if not (agree or study.context.claims) and _is_outweighed(study):
        sentence = Text("The data lie far from the prior belief, and outweigh it.")
        return Check("conflict", True, sentence, evidence=evidence)
    check = common_checks.prior_conflict(agree, evidence, _RESULTS, weak, bool(study.context.claims))
    cure = Text(
        "The usual weak prior does not expect rates so extreme, or so far apart: state one that does."
    )
    return replace(check, cure=cure) if not agree and study.keys.prior == "weak" else check


def _is_outweighed(study: Study) -> bool:
    """Whether a wide prior moves the intervals of the centre and of a new group by less than a tenth."""
    stated, wide = (
        np.hstack([blend.quantiles([0.025, 0.975]) for blend in (each.posterior.centre, each.new_group)])
        for each in (study, study.widened())
    )
    return bool((np.abs(wide - stated) < 0.1 * (stated[1] - stated[0])).all())


def _support(words: Wording, values: Values) -> Check | None:
    """Borrowing from other groups is the point of pooling, so the data speak through a wide prior."""
    held = common_checks.held_sides(words.study.context.claims, values, words.side)
    wide = values_of(words.study.widened())
    return common_checks.data_support(
        {path: side for path, side in held.items() if look_up(wide, side.subject)},
        lambda subject: look_up(wide, f"{subject}.median"),
    )


def _blanks(words: Wording) -> Check | None:
    study, groups = words.study, words.study.groups
    if not groups.blank_rows:
        return None

    def filled(name: Text, high: bool) -> Repair:
        data = groups.data
        most = 1.0 if words.is_share else data.take(groups.used).raw().max()
        data = type(data)(data.observed + np.ceil(high * most * groups.blank), data.size + groups.blank)
        return Repair(name, values_of(replace(study, groups=replace(groups, data=data))))

    bears_on = _RESULTS if study.context.claims else ()
    return common_checks.blanks(groups.blank_rows, bears_on, filled if study.kind.bend else None)


def _fit(words: Wording) -> Check:
    stand_in = words.study.stand_in
    evidence = Text(
        "Its probabilities are within {error} of the exact ones, and its 95% interval holds {held:percent}.",
        error=Value(stand_in.error, "percent", digits=2),
        held=stand_in.coverage,
    )
    slots = {"group": words.group.one}
    # With few groups the exact peak is sharp. A flatter one only borrows less, so it may err by more.
    is_close = stand_in.boldness <= _LARGEST_BOLDNESS and stand_in.error <= _LARGEST_ERROR
    if is_close and stand_in.coverage >= _LEAST_COVERAGE:
        return Check(
            "prior_fit",
            True,
            Text("The pooled prior describes a new {group} closely enough.", **slots),
            evidence=evidence,
        )
    sentence = Text(
        "The pooled prior describes a new {group} badly, so no other analysis should use it.", **slots
    )
    return Check("prior_fit", False, sentence, ("as_prior",), evidence=evidence)
