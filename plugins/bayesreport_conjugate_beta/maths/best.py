"""Which of several rates is the highest, and what is lost by choosing each."""

from typing import NamedTuple

import numpy as np
from scipy import special

from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.maths.mixture import Component, Mixture

_NEGLIGIBLE = 1e-14
_NODES = 8
_CELLS = 500_000
"""Values held at once."""
_PATTERNS_DRAWN = 500


class Standing(NamedTuple):
    """Each rate's chance of being the highest, and its mean distance from the highest."""

    chances: Array
    losses: Array


def mirrored(beliefs: Mixture) -> Mixture:
    """The distribution of 1 − θ, whose highest is the lowest θ."""
    return Mixture(Component(w, b, a) for w, a, b in beliefs.components)


def highest(beliefs: Mixture, copies: Array) -> Standing:
    """Of independent rates, of which `copies` share each entry: P(j is highest) = ∫ fⱼ ∏ Fₖ over k ≠ j."""
    knots = beliefs.knots(1)
    # Below the floor, the highest rate cannot lie; a rate that stays below it plays no part.
    edges = np.unique(knots)
    low, high = 0, len(edges) - 1
    while high - low > 1:
        middle = (low + high) // 2
        beneath = np.prod(beliefs.logit_tail(edges[middle], False) ** copies) < _NEGLIGIBLE
        low, high = (middle, high) if beneath else (low, middle)
    live = np.flatnonzero(beliefs.logit_tail(edges[low], True) > _NEGLIGIBLE)
    rivals, weights = beliefs.take(live), copies[live]
    edges = _thinned(knots[:, live], edges[low])
    nodes, widths = np.polynomial.legendre.leggauss(_NODES)
    z = (edges[:-1, None] + np.diff(edges)[:, None] * (nodes + 1) / 2).ravel()
    areas = (np.diff(edges)[:, None] * widths / 2).ravel()
    chances, top = np.zeros(len(copies)), 0.0
    for part in np.array_split(np.arange(len(z)), len(z) * len(live) // _CELLS + 1):
        below = np.log(np.maximum(rivals.logit_tail(z[part, None], False), 1e-300))
        masses = areas[part, None] * np.exp(
            rivals.log_density(z[part, None]) + below @ weights[:, None] - below
        )
        chances[live] += masses.sum(0)
        top += special.expit(z[part]) @ masses @ weights
    total = chances @ copies
    return Standing(chances / total, np.maximum(top / total - beliefs.mean(), 0))


def _thinned(knots: Array, floor: float) -> Array:
    """Edges from the floor up, about as close everywhere as the closest knots of any one rate there."""
    starts, ends = knots[:-1].ravel(), knots[1:].ravel()
    starts, ends = starts[ends > starts], ends[ends > starts]
    edges = [floor]
    while (ahead := ends > edges[-1]).any():
        starts, ends = starts[ahead], ends[ahead]
        edges.append(
            max((np.maximum(starts, edges[-1]) + ends - starts).min(), np.nextafter(edges[-1], np.inf))
        )
    return np.array(edges)


def highest_paired(outcomes: Array, weight: float, mean: float, strength: float, draws: int) -> Standing:
    """Of rates on the same items, by draws from a Dirichlet over the patterns of outcomes seen.

    `outcomes` has a row for each item, which counts for `weight`. The prior is one more pattern, of
    independent Betas: that gives each rate its exact distribution, and each two their exact covariance.
    """
    random = np.random.default_rng(0)
    patterns, seen = np.unique(outcomes, axis=0, return_counts=True)
    counts, groups = seen * weight, outcomes.shape[1]
    total = counts.sum() + strength
    means = (counts @ patterns + strength * mean) / total
    if len(patterns) > _PATTERNS_DRAWN:
        # With so many items the rates are jointly normal.
        prior = np.full((groups, groups), mean**2) + mean * (1 - mean) * np.eye(groups)
        products = (patterns.T * counts) @ patterns + strength * prior
        covariance = (products / total - np.outer(means, means)) / (total + 1)
        rates = random.multivariate_normal(means, covariance, draws, method="eigh")
    else:
        shares = random.dirichlet(np.append(counts, strength), draws)
        rates = shares[:, :-1] @ patterns
        rates += shares[:, -1:] * random.beta(mean * strength, (1 - mean) * strength, rates.shape)
    tops = rates.max(1, keepdims=True)
    winners = rates == tops
    return Standing((winners / winners.sum(1, keepdims=True)).mean(0), (tops - rates).mean(0))
