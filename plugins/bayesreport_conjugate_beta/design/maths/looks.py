"""Looks before the end. Tables have the arm's hits down and the control's across."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from bayesreport.kit.numerics import Array, Real
from bayesreport_conjugate_beta.design.maths.hits import Counts, log_choose
from bayesreport_conjugate_beta.maths.mixture import Mixture


class Stage(NamedTuple):
    """A look or the end. For each count of the control: the fewest hits that succeed, the most that fail."""

    size: Counts
    success: Array
    failure: Array


def _chances_of_a_hit(belief: Mixture, trials: int) -> Iterator[Array]:
    """The chance that the next trial is a hit, for each count so far: before the last trial, and so back.

    One sequence of outcomes is as probable as its two continuations together.
    """
    hits = np.arange(trials + 1)
    log_sequence = belief.log_marginal(hits, trials - hits) - log_choose(trials)
    while len(log_sequence) > 1:
        with_hit = log_sequence[1:]
        log_sequence = np.logaddexp(log_sequence[:-1], with_hit)
        yield np.exp(with_hit - log_sequence)


def hopeless(
    beliefs: tuple[Mixture, Mixture], size: Counts, needed: Array, looks: Sequence[Counts], futility: float
) -> dict[Counts, Array]:
    """At each look, the most hits from which success at the end is less probable than `futility`, or −1."""
    prospects = (np.arange(size.arm + 1)[:, None] >= needed).astype(float)
    arm, control = (_chances_of_a_hit(*each) for each in zip(beliefs, size, strict=True))
    found = {}
    for look in reversed(looks):
        while len(prospects) > look.arm + 1:
            prospects = prospects[:-1] + next(arm)[:, None] * (prospects[1:] - prospects[:-1])
        while prospects.shape[1] > look.control + 1:
            prospects = prospects[:, :-1] + next(control) * (prospects[:, 1:] - prospects[:, :-1])
        found[look] = is_futile(prospects, futility).sum(0) - 1
    return found


def is_futile(prospect: Real, futility: float) -> Real:
    # A prospect that equals the bar but for rounding is not below it.
    return prospect < futility * (1 - 1e-10)


def _extended(running: Array, trials: int) -> Array:
    """More trials down the table. Of the orders of h hits in t trials, a share h/t end in a hit."""
    for tried in range(len(running), trials + 1):
        share = np.arange(1, tried + 1)[:, None] / tried
        longer = np.zeros((tried + 1, running.shape[1]))
        longer[1:] = share * running
        longer[:-1] += share[::-1] * running
        running = longer
    return running


def endings(stages: Sequence[Stage], chances: Callable[[int, int, Array], Array]) -> Array:
    """The probabilities of success and of failure (first axis), at each stage (second), in each case (third).

    `chances(arm, trials, hits)` gives the probability of counts in each case, had there been no stops. All
    orders of the same counts are equally probable, so the share of them that is still running is the same
    in every case, and is carried from look to look once.
    """
    running, found = np.ones((1, 1)), []
    for size, success, failure in stages:
        running = _extended(_extended(running, size.arm).T, size.control).T
        hits = np.arange(size.arm + 1)[:, None]
        control = chances(1, size.control, np.arange(size.control + 1))
        ways = []
        for stops in (hits >= success, hits <= failure):
            stopped = running * stops
            rows = np.flatnonzero(stopped.any(1))
            ways.append((chances(0, size.arm, rows) @ stopped[rows] * control).sum(1))
            running = running - stopped
        found.append(ways)
    return np.swapaxes(found, 0, 1)
