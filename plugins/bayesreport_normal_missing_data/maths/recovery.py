"""Capéraà and Côté's question: n complete rows were planned and r kept. How many rows a of the auxiliary
variables give the targets' means the planned precision in every direction?

In the terms of `design`, let B = D − P(n, n). An answer exists when B is positive definite. By a Schur
complement, B − Aᵀ(C + tI)⁻¹A is positive semidefinite exactly when C + tI − AB⁻¹Aᵀ is, so a₀ − r is the
largest eigenvalue of AB⁻¹Aᵀ − C.
"""

import math
from functools import cached_property

import numpy as np

from bayesreport_normal_missing_data.maths.design import Design
from bayesreport_normal_missing_data.maths.linear import Floats

_MARGIN = 1e-9
"""B must exceed this share of the planned precision, or rounding would decide the boundary."""


class Recovery:
    """`a0` and `required` have an entry for each covariance of the design, infinite where none suffices."""

    def __init__(self, design: Design, planned: int, complete: int) -> None:
        self.design, self.planned, self.complete = design, planned, complete
        self._leak = design.leak(planned, 0)
        self._goal = design.blocks(planned)[2] - self._leak
        self.bearable_loss: Floats = np.linalg.eigvalsh(self._leak - _MARGIN * self._goal)[..., 0]
        """Recovery is possible when fewer rows than this lost their targets."""
        self.feasible = (planned - complete < self.bearable_loss) | (planned == complete)

    @cached_property
    def a0(self) -> Floats:
        lost = self.planned - self.complete
        if not lost or not self.feasible.any():
            return np.where(self.feasible, float(self.planned), math.inf)
        own, shared, _ = self.design.blocks(self.complete)
        identity = np.eye(shared.shape[-1])
        room = np.where(self.feasible[..., None, None], self._leak - lost * identity, identity)
        auxiliary = np.linalg.eigvalsh(shared @ np.linalg.solve(room, shared.mT) - own)[..., -1]
        return np.where(self.feasible, np.maximum(self.complete + auxiliary, self.planned), math.inf)

    @cached_property
    def required(self) -> Floats:
        required: Floats = np.maximum(_whole(self.a0), self.planned + (self.complete < self.planned))
        return required

    @property
    def required_each(self) -> Floats:
        """The rows that restore the variance of each target's mean, if not that of their combinations."""
        if self.complete == self.planned or (self.design.needs_a_row and not self.complete):
            return np.full(len(self._goal), self.planned if self.complete else math.inf)
        goal, kept = self.design.variances(self.planned).at(0), self.design.variances(self.complete)
        rows = self.complete + np.where(kept.floor < goal * (1 - _MARGIN), kept.needed(goal), math.inf)
        return np.maximum(_whole(rows), self.planned + 1)

    @property
    def complete_needed(self) -> int:
        """The fewest complete rows from which recovery is possible."""
        return min(max(math.floor(self.planned - float(self.bearable_loss)) + 1, 0), self.planned)

    @property
    def share_recoverable(self) -> float:
        """How much of the lost precision endless auxiliary rows win back, in the worst direction."""
        if self.feasible:
            return 1.0
        lost = self.planned - self.complete
        gain = self.design.leak(self.complete, lost)
        loss = gain - self._leak + lost * np.eye(len(gain))
        share = float(_least_ratio(gain, loss))
        return min(share, 1.0) if share > 1e-12 else 0.0

    def relative_precision(self, rows: Floats | float) -> Floats:
        """The precision with `rows` in all, as a share of the planned one, in the worst direction."""
        return _least_ratio(self.design.precision(self.complete, rows - self.complete), self._goal)

    @property
    def limit(self) -> float:
        """The relative precision with endless auxiliary rows."""
        return float(_least_ratio(self.design.blocks(self.complete)[2], self._goal))


def _whole(rows: Floats) -> Floats:
    whole: Floats = np.ceil(rows - np.minimum(1e-9 * rows, 0.01))  # Rounding error must not add a row.
    return whole


def _least_ratio(matrices: Floats, reference: Floats) -> Floats:
    scales, axes = np.linalg.eigh(reference)
    whitening = axes / np.sqrt(np.maximum(scales, 1e-15 * abs(scales[-1]) + 1e-300))
    return np.maximum(np.linalg.eigvalsh(whitening.T @ matrices @ whitening)[..., 0], 0)
