"""Missing values that are not as the observed ones predict: stated shifts, and dropouts."""

from collections.abc import Callable

import numpy as np

from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.maths.estimands import Estimand
from bayesreport_normal_missing_data.maths.layout import find_holes
from bayesreport_normal_missing_data.maths.linear import Floats, Mask
from bayesreport_normal_missing_data.maths.marginals import Marginal
from bayesreport_normal_missing_data.maths.patterns import Patterns
from bayesreport_normal_missing_data.sample import Sample
from bayesreport_normal_missing_data.subjects import Subjects


def stated_shifts(keys: Keys, sample: Sample | None) -> Floats:
    """For each group and variable, how far its missing values lie from their prediction."""
    shifts = np.zeros((len(sample.patterns.origin) if sample else 1, len(keys.names)))
    for name, given in keys.shift.items():
        if not isinstance(given, dict):
            shifts[:, keys.names.index(name)] = given
        elif sample:
            for group, shift in given.items():
                shifts[sample.group(group, ("shift", name, group)), keys.names.index(name)] = shift
    return shifts


def dropped_out(observed: Mask, visits: tuple[int, ...]) -> Mask:
    """The gaps that no later visit follows."""
    dropped = np.zeros_like(observed)
    dropped[:, visits] = np.arange(len(visits)) > find_holes(observed[:, visits])[0][:, None]
    return dropped


def dropout_shares(patterns: Patterns, visits: tuple[int, ...]) -> Floats:
    """The share of each group that has dropped out by each visit."""
    return np.asarray(
        patterns.tally(dropped_out(patterns.observed, visits)) / patterns.group_rows[:, None], float
    )


def jumps(
    keys: Keys, patterns: Patterns, subjects: Subjects, marginal: Callable[[Estimand], Marginal]
) -> Floats:
    """How far each group's means move if its dropouts lose their lead over the baseline."""
    shares = dropout_shares(patterns, keys.positions(subjects.outcomes))
    moves = np.zeros_like(shares)
    for group, index in np.argwhere(shares[: len(subjects.groups)]).tolist():
        if subjects.groups[group] != subjects.baseline:
            lead = subjects.difference(subjects.groups[group], keys.names[index]).estimand
            moves[group, index] = -shares[group, index] * marginal(lead).median
    return moves
