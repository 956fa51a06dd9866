"""The ways in which data may vary more than the model allows, each with a test and a discount."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import special

from bayesreport.kit.dispersion import Dispersion, dispersion
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.assertions import assertion
from bayesreport_conjugate_beta.checks.repairs import LEVEL
from bayesreport_conjugate_beta.maths import stretches
from bayesreport_conjugate_beta.observations import Observed
from bayesreport_conjugate_beta.strata import Strata
from bayesreport_conjugate_beta.study import Study


@dataclass(frozen=True)
class Spread:
    """`arm` is None where it is the difference that varies. `rows` are those to discount, if not all.

    `successes` and `trials` are those of the parts that were compared.
    """

    kind: Literal["groups", "rows", "order", "within", "difference"]
    arm: int | None
    found: Dispersion
    successes: Array
    trials: Array
    rows: Array | None = None
    group: str | None = None


def _order(data: Observed) -> Array | None:
    """A table that was sorted by its outcomes says nothing of time."""
    if not (rows := data.rows):
        return data.order
    outcomes = rows.successes[rows.trials > 0]
    runs = 1 + np.count_nonzero(outcomes[1:] != outcomes[:-1])
    return outcomes if rows.are_outcomes and runs > 2 * max(len(rows.names), 1) else None


def in_arm(study: Study, index: int) -> Iterator[Spread]:
    data = study.arms[index].data
    if data.proxy:
        return
    if groups := data.groups:
        won = np.append(groups.successes, groups.ungrouped[0])
        tried = np.append(groups.trials, sum(groups.ungrouped))
        if found := dispersion(won, tried):
            yield Spread("groups", index, found, won, tried)
    rows = data.rows
    has_more_rows = rows and not rows.are_outcomes and len(rows.successes) > len(rows.names)
    if rows and has_more_rows and (found := dispersion(rows.successes, rows.trials)):
        yield Spread("rows", index, found, rows.successes, rows.trials)
    order = None if study.keys.is_paired else _order(data)
    if order is not None and (found := stretches.along(order, LEVEL)):
        cut = stretches.change_point(order)
        won, tried = np.array([order[:cut].sum(), order[cut:].sum()]), np.array([cut, len(order) - cut])
        yield Spread("order", index, found, won, tried)


def within_groups(data: Observed, index: int, wanted: Sequence[str] | None = None) -> Iterator[Spread]:
    """Between the rows of counts of each group, or of those `wanted`."""
    rows = data.rows
    if not rows or rows.are_outcomes or rows.group is None or len(rows.group) == len(rows.names):
        return
    order, trials = np.argsort(rows.group, kind="stable"), rows.trials
    parts = np.split(order, np.searchsorted(rows.group[order], np.arange(len(rows.names))))[1:]
    for name, part in zip(rows.names, parts, strict=True):
        is_tried = len(part) > 1 and (wanted is None or name in wanted)
        if is_tried and (found := dispersion(rows.successes[part], trials[part])):
            yield Spread("within", index, found, rows.successes[part], trials[part], part, name)


def _point_one_way(study: Study, gaps: Array) -> bool:
    """Whether the differences of all strata are on the same side of each value that is claimed, or of 0.

    Their weighted mean is then on that side at any mix, however much they differ in size.
    """
    claimed = (assertion(claim, study.keys) for claim in study.context.claims)
    sides = [said for said in claimed if said and said.is_of_contrast]
    if any(said.subject != "difference" and said.threshold != 1 for said in sides):
        return False
    marks = [said.threshold if said.subject == "difference" else 0 for said in sides] or [0]
    return all((gaps > mark).all() or (gaps < mark).all() for mark in marks)


def of_difference(study: Study) -> Iterator[Spread]:
    """Between strata, or between groups of pairs."""
    rows = study.arm.data.rows
    if study.pairs is not None and study.control and rows and rows.group is not None:
        assert study.control.data.rows
        one, other = rows.successes[study.pairs[0]], study.control.data.rows.successes[study.pairs[1]]
        codes = rows.group[study.pairs[0]] + 1
        won, differing = np.bincount(codes, one & ~other), np.bincount(codes, one != other)
        items = np.bincount(codes)
        gaps = (2 * won - differing)[items > 0] / items[items > 0]
        if not _point_one_way(study, gaps) and (found := dispersion(won, differing)):
            yield Spread("difference", None, found, won, differing)
    elif study.pairs is None and study.strata:
        yield from between_strata(study, study.strata)


def between_strata(study: Study, strata: Strata) -> Iterator[Spread]:
    both = strata.in_both
    if (
        not _point_one_way(study, np.subtract(*strata.successes[:, both] / strata.trials[:, both]))
        and both.sum() > 1
    ):
        yield Spread("difference", None, _cochran(strata), strata.successes[0], strata.trials[0])


def _cochran(strata: Strata) -> Dispersion:
    """Whether the differences of the strata agree. Two added trials keep a count of 0 from seeming exact."""
    won, tried = strata.successes[:, strata.in_both], strata.trials[:, strata.in_both]
    smoothed, degrees = (won + 1) / (tried + 2), won.shape[1] - 1
    gaps, precisions = np.subtract(*won / tried), 1 / (smoothed * (1 - smoothed) / tried).sum(0)
    misfit = float(precisions @ (gaps - np.average(gaps, weights=precisions)) ** 2)
    return Dispersion(float(special.chdtrc(degrees, misfit)), max(misfit / degrees, 1))
