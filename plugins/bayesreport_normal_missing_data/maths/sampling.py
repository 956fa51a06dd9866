"""Draws of an unknown covariance: independent ones for nested gaps, and otherwise data augmentation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from bayesreport_normal_missing_data.maths.convergence import Mixing
from bayesreport_normal_missing_data.maths.imputation import Imputer
from bayesreport_normal_missing_data.maths.linear import (
    Floats,
    InverseWishart,
    NormalPrior,
    invert_lower,
    matvec,
    outer,
    sds,
)
from bayesreport_normal_missing_data.maths.model import Model
from bayesreport_normal_missing_data.maths.regressions import Regressions, Stages, root_of_means

CHAINS = 4
RHAT, EFFECTIVE = 1.01, 400
"""What every mean must reach."""
COVARIANCE_RHAT, COVARIANCE_EFFECTIVE = 1.05, 100
"""Looser, since there may be thousands of entries."""

_SHORTEST_CHAIN = 250
_THINNINGS = (1, 4, 16, 64)
_NUMBERS_AT_ONCE = 1_000_000
_SINGLE_PRECISION = 8_000_000
"""Numbers in all the roots from which they are kept to seven digits, which halves the memory."""
_COSTLY_FILLING = 20_000
"""Numbers in the rows with holes from which one filling serves 4 draws; from ten times as many, 8."""
_WATCHED_ENTRIES = 400


class NotConverged(Exception):
    """The computation cannot be trusted. The message says why."""


@dataclass(frozen=True)
class Sampling:
    """How the chains ran and how well they mixed. `warm_up` counts each chain's discarded steps."""

    warm_up: int
    thinning: int
    means: Mixing
    covariance: Mixing


@dataclass(frozen=True)
class Draws:
    """In a model's inner terms. In draw s the covariance is RRᵀ for R = `roots[s]`, and the means of group
    g are normal about `centres[s, g]`. `sampling` is None for independent draws."""

    centres: Floats
    roots: Floats
    sampling: Sampling | None = None

    @property
    def chains(self) -> int:
        return CHAINS if self.sampling else 0

    def parts(self) -> Iterator[Floats]:
        """The roots, a few at a time."""
        step = _NUMBERS_AT_ONCE // self.roots[0].size
        return (self.roots[start : start + step].astype(float) for start in range(0, len(self.roots), step))


def sample(model: Model, prior: NormalPrior | None, draws: int, seed: int) -> Draws:
    """`prior` is in inner terms, with a mean for each group. Chains that disagree raise NotConverged."""
    random = np.random.Generator(np.random.SFC64(seed))
    try:
        with np.errstate(invalid="raise", divide="raise", over="raise"):
            if prior is None and model.nested:
                return _independent(model, draws, random)
            # Filling the holes of a large table is most of a step, and moves the posterior little.
            cost = 0 if model.starts is None else model.layout.rows.size
            reuse = 8 if cost > 10 * _COSTLY_FILLING else 4 if cost > _COSTLY_FILLING else 1
            return _converged(model, chains(model, prior, random, reuse), draws, reuse)
    except (np.linalg.LinAlgError, FloatingPointError):
        raise NotConverged("the draws reached a singular covariance") from None


def _storage(model: Model, *draws: int) -> tuple[Floats, Floats]:
    groups, size = model.patterns.origin.shape
    precision = np.float32 if math.prod(draws) * size**2 > _SINGLE_PRECISION else np.float64
    return np.empty((*draws, groups, size)), np.empty((*draws, size, size), precision)


def _independent(model: Model, draws: int, random: np.random.Generator) -> Draws:
    regressions, step = model.regressions(), _NUMBERS_AT_ONCE // len(model.order) ** 2
    centres, roots = _storage(model, draws)
    for start in model.progress(range(0, draws, step), "drawing"):
        whiteners = regressions.drawn(random, min(step, draws - start))
        roots[start : start + step] = own = invert_lower(whiteners)
        centres[start : start + step] = regressions.intercepts(whiteners) @ own.mT
    return Draws(centres, roots)


def chains(
    model: Model, prior: NormalPrior | None, random: np.random.Generator, reuse: int = 1
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """The endless means, centres and roots of all chains, from starts scattered about the EM estimate.

    Every `reuse` steps fill the holes, which leaves nested gaps. Each draws the parameters as for those.
    """
    imputer, counts = Imputer(model.layout, CHAINS), model.layout.stages.reaching
    products, spread = None, 2.0
    regressions = model.regressions(about=_starting_means(model, prior) if prior else None)
    for step in count():
        whiteners = regressions.drawn(random, CHAINS, spread)
        roots, intercepts = invert_lower(whiteners), regressions.intercepts(whiteners)
        noise = spread * random.standard_normal(intercepts.shape)
        if prior:
            own = root_of_means(whiteners, counts, prior)
            score = (intercepts * counts) @ whiteners + prior.mean @ prior.precision
            centres = matvec(own, matvec(own.mT, score))
            means = centres + matvec(own, noise)
        else:
            centres = intercepts @ roots.mT
            means = centres + (noise / np.sqrt(counts)) @ roots.mT
        yield means, centres, roots
        spread = 1.0
        if refill := step % reuse == 0:
            products = imputer.drawn(means, whiteners, random)
        if refill or prior:
            regressions = model.regressions(products, means if prior else None)


def _starting_means(model: Model, prior: NormalPrior) -> Floats:
    means: Floats = np.zeros((CHAINS, *prior.mean.shape))  # The observed averages.
    seen = model.patterns.seen
    # A prior this far from the data can make a second mode near itself, which some chains must find.
    if np.vdot(prior.mean @ prior.precision, prior.mean) > 2 * seen.min(initial=seen.max(), where=seen > 0):
        means[::2] = prior.mean
    return means


def _converged(model: Model, states: Iterator[tuple[Floats, ...]], draws: int, reuse: int) -> Draws:
    """Run the chains, and again four times as long for as long as they disagree."""
    length = max(math.ceil(draws / CHAINS), _SHORTEST_CHAIN)
    # The chains forget their start about as fast as EM does.
    skipped = warm_up = min(max(model.estimate.steps, 50), 1_000) * reuse
    centres, roots = _storage(model, CHAINS, length)
    means = np.empty_like(centres)
    for thinning in _THINNINGS:
        for step in model.progress(range(-skipped, length * thinning), "sampling"):
            state = next(states)
            if step >= 0 and step % thinning == 0:
                for store, value in zip((means, centres, roots), state, strict=True):
                    store[:, step // thinning] = value
        of_means = Mixing.of_parts(means.transpose(2, 3, 0, 1)[:, model.back])
        of_covariance = Mixing.of_parts(_entries(roots, everything=model.starts is None))
        if of_means.meets(RHAT, EFFECTIVE) and of_covariance.meets(COVARIANCE_RHAT, COVARIANCE_EFFECTIVE):
            stacked = (store.reshape(-1, *store.shape[2:]) for store in (centres, roots))
            return Draws(next(stacked), next(stacked), Sampling(warm_up, thinning, of_means, of_covariance))
        rhat = max(of_means.rhat.max(), of_covariance.rhat.max())
        effective = min(of_means.effective.min(), of_covariance.effective.min())
        skipped, warm_up = 0, warm_up + length * thinning
        if thinning == _THINNINGS[-2] and effective < COVARIANCE_EFFECTIVE / 2:
            break  # The last and longest run would not be enough.
    raise NotConverged(
        f"the chains still disagree after {warm_up:,} steps each "
        f"(R-hat {rhat:.3f}, {effective:,.0f} effective draws)"
    )


def _entries(roots: Floats, everything: bool) -> Iterator[Floats]:
    """Traces of the covariance, row by row. Of many variables, those near the diagonal may stand for all."""
    size = roots.shape[-1]
    band = size if everything else _WATCHED_ENTRIES // size
    for row in range(size):
        traces = matvec(roots[:, :, row : row + band, : row + 1], roots[:, :, row, : row + 1])
        yield traces.transpose(2, 0, 1).astype(float)


def prior_covariances(prior: InverseWishart, draws: int, seed: int) -> Floats:
    """Draws from a proper prior: the regressions of no rows."""
    size, units = len(prior.scale), outer(sds(prior.scale))
    nothing = np.zeros((1, 1, size + 1, size + 1)), Stages([size], np.zeros((1, 1)))
    regressions = Regressions.of(*nothing, prior.scale / units, prior.df + 1 - size + np.arange(size))
    roots = invert_lower(regressions.drawn(np.random.Generator(np.random.SFC64(seed)), draws))
    return roots @ roots.mT * units
