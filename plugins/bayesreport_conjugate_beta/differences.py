"""The values of a difference between two rates: one at a time, or for every group at once."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.maths.comparison import Comparison, Effect
from bayesreport_conjugate_beta.maths.differences import Differences
from bayesreport_conjugate_beta.study import Study

Values = dict[str, Any]

_ONE_BY_ONE = 4
"""Up to this many groups, each difference is integrated on its own, which keeps the digits of far tails."""


def _quantiles(comparison: Comparison, effect: Effect, level: float) -> Values:
    return {"median": lambda: comparison.quantile(effect, 0.5), "eti": lambda: comparison.eti(effect, level)}


def difference_values(comparison: Comparison, keys: BetaKeys) -> Values:
    values = {
        "mean": comparison.mean_difference,
        "sd": comparison.sd_difference,
        "prob_positive": comparison.prob_higher,
        "prob_negative": lambda: comparison.prob_higher(False),
        **_quantiles(comparison, "difference", keys.level),
    }
    if (margin := keys.margin) is not None:
        values["prob_above_margin"] = lambda: comparison.prob_past(margin, upper=True)
        values["prob_below_margin"] = lambda: comparison.prob_past(margin, upper=False)
    return values


def effect_values(comparison: Comparison, keys: BetaKeys) -> Values:
    return {
        "difference": difference_values(comparison, keys),
        "ratio": _quantiles(comparison, "ratio", keys.level),
        "odds_ratio": _quantiles(comparison, "odds_ratio", keys.level),
    }


def _at_once(differences: Differences, keys: BetaKeys) -> Callable[[int], Values]:
    below, side = cache(differences.below), (1 - keys.level) / 2
    columns: dict[str, Callable[[], Any]] = {
        "mean": lambda: differences.means,
        "sd": lambda: differences.sds,
        "prob_positive": lambda: 1 - below(0.0),
        "prob_negative": lambda: below(0.0),
        "median": lambda: differences.quantile(0.5),
        "eti": lambda: np.transpose([differences.quantile(side), differences.quantile(1 - side)]),
    }
    if (margin := keys.margin) is not None:
        columns |= {
            "prob_above_margin": lambda: 1 - below(margin),
            "prob_below_margin": lambda: below(margin),
        }
    column = cache(lambda name: columns[name]().tolist())
    return lambda entry: {name: partial(lambda name: column(name)[entry], name) for name in columns}


def group_differences(study: Study) -> dict[str, Callable[[], Values]]:
    """By name: each group against the baseline, or the two arms within each stratum that has both."""
    keys, league, strata = study.keys, study.league, study.strata
    one: Callable[[int], Comparison]
    if league and (baseline := league.baseline) is not None:
        names = {name: entry for entry, name in enumerate(league.names) if entry != baseline}
        one, is_paired = partial(league.between, other=baseline), league.is_paired
        every = partial(
            Differences, league.beliefs, league.beliefs.take(np.full(len(league.names), baseline))
        )
    elif strata:
        names = {name: entry for entry, name in enumerate(strata.names) if strata.in_both[entry]}
        every, is_paired = partial(Differences, *strata.posteriors), study.pairs is not None

        def one(entry: int) -> Comparison:
            return study.paired(strata.names[entry]) if is_paired else every().exact(entry)
    else:
        return {}
    if is_paired or len(names) <= _ONE_BY_ONE:
        return {name: partial(lambda at: difference_values(one(at), keys), at) for name, at in names.items()}
    values = _at_once(every(), keys)
    return {name: partial(values, entry) for name, entry in names.items()}
