"""The values of an analysis. Each is computed only when it is asked for."""

from functools import cache, partial
from typing import Any

import numpy as np

from bayesreport import look_up
from bayesreport_hierarchical_pooling.maths import marginals
from bayesreport_hierarchical_pooling.maths.blend import Blend
from bayesreport_hierarchical_pooling.maths.likelihoods import Binomial, Poisson
from bayesreport_hierarchical_pooling.study import Study

Values = dict[str, Any]
_NUMBERS_AT_ONCE = 600_000


def summaries(study: Study, blend: Blend, growth: float = 0) -> list[Values]:
    """One for each column. For events, the kth moment is infinite if k times `growth` is above 1."""
    kind, keys = study.kind, study.keys
    quantiles = kind.natural(blend.quantiles([0.5, (1 - keys.level) / 2, (1 + keys.level) / 2]))
    moments = list(blend.moments(kind.natural))
    for power in (1, 2) if isinstance(kind, Poisson) else ():
        is_known = blend.holds(lambda eta, power=power: kind.natural(power * eta)) & (power * growth <= 1)  # type: ignore[misc]
        moments[power - 1] = np.where(is_known, moments[power - 1], None)  # type: ignore[call-overload]
    columns = {"mean": moments[0], "sd": moments[1], "median": quantiles[0], "eti": quantiles[1:].T}
    if keys.test:
        # The digits beyond these are the quadrature's own.
        below = blend.cdf(kind.link(keys.test.value))
        columns |= {"prob_above": (1 - below).round(6), "prob_below": below.round(6)}
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def values_of(study: Study) -> Values:
    level, scale = study.keys.level, study.prior.scale

    def spread() -> Values:
        median, *eti = study.posterior.spread_quantiles([0.5, (1 - level) / 2, (1 + level) / 2]).tolist()
        return {"median": median, "eti": eti}

    def average() -> Values | None:
        return summaries(study, blend, scale)[0] if (blend := study.average()) else None

    def standing_out() -> Values:
        groups = group_values(values)
        return {
            side: [name for name in groups if groups[name]["stands_out"] == side]
            for side in ("above", "below")
        }

    values: Values = {
        "data": {"groups": int(study.groups.used.sum()), **_observed(study, study.groups.used)},
        "typical": lambda: summaries(study, study.posterior.centre)[0],
        "average": average,
        "new_group": lambda: summaries(study, study.new_group, scale)[0],
        "spread": spread,
        "groups": lambda: _groups(study, values),
        "standing_out": standing_out,
        "as_prior": lambda: study.stand_in.prior,
        "prior_fit": lambda: {
            "error": study.stand_in.error,
            "coverage": study.stand_in.coverage,
            "worth": worth(study),
        },
    }
    return values


def worth(study: Study) -> float:
    """Of `as_prior`: in trials, in exposure, or in groups of the median precision."""
    return study.stand_in.worth * (1 if study.kind.bend else float(np.median(study.rough[1])))


def _observed(study: Study, chosen: Any) -> Values:
    data = study.kind
    if not data.bend:
        return {"estimate": data.observed[chosen], "se": data.size[chosen]} if isinstance(chosen, int) else {}
    count, size = round(data.observed[chosen].sum()), float(data.size[chosen].sum())
    if isinstance(data, Binomial):
        return {"successes": count, "trials": round(size)}
    return {"events": count, "exposure": size}


def _groups(study: Study, values: Values) -> Values:
    """In batches, to bound the memory. A claim's group is computed by itself, so that re-runs are cheap."""
    posterior = study.posterior
    size = max(1, _NUMBERS_AT_ONCE // sum(len(part.heights) for part in study.new_group.parts))
    wanted = np.flatnonzero(posterior.model.counts)
    ranks = np.searchsorted(wanted, study.positions).tolist()

    claimed = [claim.path for claim in study.context.claims]

    @cache
    def batch(start: int, count: int) -> list[Values]:
        return summaries(study, marginals.groups(posterior, wanted[start : start + count]))

    def estimated(at: int) -> Values:
        is_claimed = any(path.startswith(f"groups.{study.groups.names[at]}.") for path in claimed)
        count = 1 if is_claimed else size
        offset = int(ranks[at]) % count
        return batch(ranks[at] - offset, count)[offset]

    def group(at: int) -> Values:
        own = estimated(at) if study.groups.used[at] else look_up(values, "new_group")
        low, high = look_up(values, "typical.eti")
        side = "above" if own["eti"][0] > high else "below" if own["eti"][1] < low else None
        return {**own, "stands_out": side, "data": _observed(study, at) if study.kind.size[at] else None}

    return {name: partial(group, at) for at, name in enumerate(study.groups.names)}


def group_values(values: Values) -> dict[str, Values]:
    """Every group's values, by name."""
    groups = look_up(values, "groups")
    groups.update({name: group() for name, group in groups.items() if callable(group)})
    return dict(groups)
