"""Groups compared with each other: which is best, and how each differs from a baseline."""

from functools import cached_property

import numpy as np

from bayesreport import InputError, did_you_mean
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.data_keys import COMPARED_LIMIT, PAIRED_LIMIT
from bayesreport_conjugate_beta.keys import Compare
from bayesreport_conjugate_beta.maths import best
from bayesreport_conjugate_beta.maths.best import Standing
from bayesreport_conjugate_beta.maths.comparison import Comparison
from bayesreport_conjugate_beta.maths.pairs import Paired, joint_counts, joint_prior

DRAWS = 40_000


class League:
    """Its entries are the groups that have trials, in the order of the data."""

    def __init__(self, keys: Compare, arm: Arm) -> None:
        groups, rows = arm.data.groups, arm.data.rows
        assert groups
        assert rows
        self.keys, self.arm, self.is_paired = keys, arm, rows.items is not None
        self._kept = kept = np.flatnonzero(groups.trials)
        self.names = [groups.names[index] for index in kept.tolist()]
        self.successes, self.failures = groups.successes[kept], groups.failures[kept]
        self.beliefs = arm.prior.updated(self.successes, self.failures)
        limit = PAIRED_LIMIT if self.is_paired else COMPARED_LIMIT
        if not 2 <= len(kept) <= limit:
            message = f"needs from 2 groups with trials to the limit of {limit:,}; got {len(kept):,}"
            raise InputError(message, ("compare",))
        self.baseline = self._position(keys.baseline) if keys.baseline else None
        if self.is_paired and not len(self.outcomes):
            raise InputError("no item has an outcome in every group", ("data", "pair"))

    def _position(self, name: str) -> int:
        alike = [index for index, each in enumerate(self.names) if each.casefold() == name.casefold()]
        if name in self.names or len(alike) == 1:
            return self.names.index(name) if name in self.names else alike[0]
        message = f"there is no group {name!r} with trials; {did_you_mean(name, self.names)}"
        raise InputError(message, ("compare", "baseline"))

    @cached_property
    def outcomes(self) -> Array:
        """Of pairs: a row for each item that has an outcome in every group, true for a success."""
        rows = self.arm.data.rows
        assert rows and rows.items and rows.group is not None
        columns = np.full(len(rows.names) + 1, -1)
        columns[self._kept] = np.arange(len(self._kept))
        known = (rows.trials > 0) & (rows.group >= 0)
        table = np.full((len(rows.items.names), len(self._kept)), -1, np.int8)
        table[rows.items.codes[known], columns[rows.group[known]]] = rows.successes[known] > 0
        return np.asarray(table[(table >= 0).all(1)] > 0)

    @property
    def observed(self) -> Array:
        """Each entry's observed rate, on the items that are compared."""
        rates = self.outcomes.mean(0) if self.is_paired else self.successes / (self.successes + self.failures)
        return np.asarray(rates)

    def between(self, one: int, other: int) -> Comparison:
        if not self.is_paired:
            return Comparison(self.beliefs.entry(one), self.beliefs.entry(other))
        counts = joint_counts(self.outcomes[:, one], self.outcomes[:, other])
        return Paired(joint_prior(self.arm.prior, self.arm.prior) + self.arm.data.weight * counts)

    @cached_property
    def standing(self) -> Standing:
        lowest, prior = self.keys.best == "lowest", self.arm.prior
        if not self.is_paired:
            counts, places, copies = np.unique(
                self.successes + 1j * self.failures, return_inverse=True, return_counts=True
            )
            beliefs = prior.updated(counts.real, counts.imag)
            chances, losses = best.highest(best.mirrored(beliefs) if lowest else beliefs, copies)
            return Standing(chances[places], losses[places])
        if len(self.names) == 2:
            pair = self.between(int(lowest), 1 - lowest)
            assert isinstance(pair, Paired)
            return Standing(np.array([pair.prob_higher(), pair.prob_higher(False)]), pair.losses())
        mean = 1 - prior.mean() if lowest else prior.mean()
        return best.highest_paired(self.outcomes ^ lowest, self.arm.data.weight, mean, prior.ess(), DRAWS)

    @property
    def is_drawn(self) -> bool:
        return bool(self.keys.best) and self.is_paired and len(self.names) > 2

    @cached_property
    def ranking(self) -> list[int]:
        """The entries from the most probably best or, with no `best`, from the highest estimate."""
        means = self.beliefs.mean() * (-1 if self.keys.best == "lowest" else 1)
        order = np.lexsort([-means, -self.standing.chances.round(9)] if self.keys.best else [-means])
        return list(order.tolist())

    def error(self, path: str) -> float:
        """The Monte Carlo error of a value."""
        name, _, last = path.removeprefix("groups.").rpartition(".")
        if name not in self.names or last not in ("prob_best", "expected_loss"):
            return 0.0
        chance = self.standing.chances[self.names.index(name)]
        spread = (chance * (1 - chance)) ** 0.5 if last == "prob_best" else 2 * self.beliefs.sd().max()
        return float(spread / DRAWS**0.5)
