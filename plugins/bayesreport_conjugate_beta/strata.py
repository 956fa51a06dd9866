"""The counts of two arms within the same strata."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.maths.strata import Stratified, shared_out
from bayesreport_conjugate_beta.observations import Groups


@dataclass(frozen=True)
class Strata:
    """Counts have a row for each arm and a column for each name, then one for the rows with no stratum."""

    column: str | None
    names: Sequence[str]
    successes: Array
    failures: Array
    priors: tuple[Mixture, Mixture]

    @classmethod
    def of(cls, first: Groups, second: Groups, priors: tuple[Mixture, Mixture]) -> "Strata":
        places = {name: index for index, name in enumerate(dict.fromkeys([*first.names, *second.names]))}
        counts = np.zeros((2, 2, len(places) + 1), np.result_type(first.successes, second.successes))
        for arm, groups in enumerate((first, second)):
            counts[:, arm, [places[name] for name in groups.names]] = groups.successes, groups.failures
            counts[:, arm, -1] = groups.ungrouped
        return cls(first.column, list(places), counts[0], counts[1], priors)

    @property
    def trials(self) -> Array:
        return np.asarray(self.successes + self.failures)

    @property
    def weights(self) -> Array:
        return np.asarray(self.trials.sum(0) / self.trials.sum())

    @property
    def in_both(self) -> Array:
        return np.asarray(self.trials.all(0))

    def only(self, kept: Array) -> "Strata":
        return replace(self, successes=self.successes * kept, failures=self.failures * kept)

    @cached_property
    def posteriors(self) -> list[Mixture]:
        """For each arm. An empty stratum has no weight, and keeps the whole prior."""
        shares = np.where(self.weights > 0, self.weights, 1)
        arms = zip(self.priors, self.successes, self.failures, strict=True)
        return [shared_out(prior, shares).updated(won, lost) for prior, won, lost in arms]

    @cached_property
    def comparison(self) -> Stratified:
        used = self.weights > 0
        first, second = (posterior.take(used) for posterior in self.posteriors)
        return Stratified(first, second, self.weights[used])

    @property
    def is_reversed(self) -> bool:
        """Whether the totals point one way, and the arms at the same mix the other."""
        one, other = self.successes.sum(1) / self.trials.sum(1)
        return bool((one - other) * np.subtract(*self.observed()) < 0)

    def observed(self) -> tuple[float, float]:
        """Each arm's observed rate at the common mix of the strata that hold both."""
        both = self.in_both
        one, other = np.average(self.successes[:, both] / self.trials[:, both], 1, self.weights[both])
        return float(one), float(other)
