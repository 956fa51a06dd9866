"""The precision of the targets' means from r complete rows and t auxiliary rows, which lack the targets.

With K = Σ⁻¹, Λ the prior precision, block 1 the auxiliary variables and block 2 the targets, it is

    P = D − Aᵀ (C + tΣ₁₁⁻¹)⁻¹ A,    C = rK₁₁ + Λ₁₁,  A = rK₁₂ + Λ₁₂,  D = rK₂₂ + Λ₂₂.

Each block of means is measured in units that make Σ₁₁ and K₂₂ the identity, so scales drop out.
"""

from dataclasses import dataclass

import numpy as np

from bayesreport_normal_missing_data.maths.linear import Floats, NormalPrior, matvec


@dataclass(frozen=True)
class Variances:
    """The targets' posterior variances as a function of t: floor + Σᵢ weightsᵢ / (offsetsᵢ + t)."""

    floor: Floats
    weights: Floats
    offsets: Floats

    def at(self, auxiliary: Floats | float) -> Floats:
        above: Floats = matvec(self.weights, 1 / (self.offsets + np.asarray(auxiliary)[..., None]))
        return self.floor + above

    def needed(self, wanted: Floats | float) -> Floats:
        """The t at which each comes down to `wanted`, or infinity.

        By Newton's method on one over the variance above the floor, which is concave and nearly straight.
        """
        slack = wanted - self.floor
        room, needed = np.where(slack > 0, slack, np.inf), np.zeros_like(slack)
        for _ in range(100):
            distances = self.offsets[..., None, :] + needed[..., None]
            terms = self.weights / distances
            above = terms.sum(axis=-1)
            short = above > room * (1 + 1e-14)
            if not short.any():
                break
            needed[short] += (
                (above / room - 1)[short] * above[short] / (terms / distances).sum(axis=-1)[short]
            )
        return np.where(slack > 0, needed, np.inf)


class Design:
    """`covariance` may be a stack of matrices, or else the numbers of rows may be arrays.

    `variances` adds the complete and auxiliary rows that are `held` to those that it is given.
    """

    def __init__(
        self,
        covariance: Floats,
        prior: NormalPrior | None,
        targets: list[int],
        held: tuple[int, int] = (0, 0),
    ) -> None:
        size = covariance.shape[-1]
        order = np.array([*(index for index in range(size) if index not in targets), *targets])
        self.auxiliaries = split = size - len(targets)
        self._held, self.needs_a_row = held, prior is None and not held[0]
        units = np.linalg.cholesky(covariance[..., order[:, None], order])
        self.target_variances: Floats = covariance[..., targets, targets]
        self._target_units = units[..., split:, split:]
        self._slopes: Floats = np.linalg.inv(self._target_units) @ units[..., split:, :split]
        whitener = np.broadcast_to(np.eye(size), units.shape).copy()
        whitener[..., split:, :split] = -self._slopes
        self._per_row = whitener.mT @ whitener
        units[..., split:, :split] = 0
        self._prior = units.mT @ prior.precision[order[:, None], order] @ units if prior else 0.0

    def blocks(self, complete: Floats | float) -> tuple[Floats, Floats, Floats]:
        """C, A and D."""
        joint, split = np.asarray(complete)[..., None, None] * self._per_row + self._prior, self.auxiliaries
        return joint[..., :split, :split], joint[..., :split, split:], joint[..., split:, split:]

    def leak(self, complete: float, auxiliary: Floats | float) -> Floats:
        """D − P: the precision that is lost because the auxiliary means are uncertain."""
        own, shared, _ = self.blocks(complete)
        added = np.asarray(auxiliary)[..., None, None] * np.eye(self.auxiliaries)
        return shared.mT @ np.linalg.solve(own + added, shared)

    def precision(self, complete: float, auxiliary: Floats | float) -> Floats:
        return self.blocks(complete)[2] - self.leak(complete, auxiliary)

    def variances(self, complete: Floats | float) -> Variances:
        own, shared, target = self.blocks(complete := complete + self._held[0])
        # With no complete rows, a very vague prior on one target leaves this singular but for rounding.
        rounding = 1e-14 * np.linalg.trace(target)[..., None, None] * np.eye(target.shape[-1])
        floor = np.linalg.inv(target + rounding)
        slopes = floor @ shared.mT
        offsets, axes = np.linalg.eigh(own - shared @ slopes)
        units = self._target_units
        # Each complete row tells at least as much of the auxiliary means as an auxiliary row does.
        offsets = np.maximum(offsets, np.maximum(complete, 1e-60)[..., None]) + self._held[1]
        return Variances(np.vecdot(units @ floor, units), (units @ slopes @ axes) ** 2, offsets)

    @property
    def canonical_correlations(self) -> Floats:
        """One for each target, from the least; zero for those beyond the number of auxiliary variables."""
        odds: Floats = np.maximum(np.linalg.eigvalsh(self._slopes @ self._slopes.mT), 0)
        odds[..., : max(odds.shape[-1] - self.auxiliaries, 0)] = 0
        return np.sqrt(odds / (1 + odds))
