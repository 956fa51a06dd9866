"""The model of one analysis, fitted when it is first needed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bayesreport import Context, InputError
from bayesreport_hierarchical_pooling.groups import Groups, read
from bayesreport_hierarchical_pooling.keys import GROUP_LIMIT, RATE_PRIOR_LIMITS, PoolingKeys
from bayesreport_hierarchical_pooling.maths import marginals, stand_ins
from bayesreport_hierarchical_pooling.maths.blend import Blend
from bayesreport_hierarchical_pooling.maths.likelihoods import Array, Binomial, Likelihood, Poisson
from bayesreport_hierarchical_pooling.maths.posterior import Posterior, fit
from bayesreport_hierarchical_pooling.maths.slices import Model, Prior

WEAK = Prior(0.0, 2.0, 1.0)
_MANY = 20
"""With more distinct groups than this, re-runs reweigh one fit in place of fitting again."""


@dataclass(frozen=True)
class Study:
    keys: PoolingKeys
    context: Context
    groups: Groups
    prior: Prior

    @classmethod
    def of(cls, keys: PoolingKeys, context: Context) -> "Study":
        groups = read(keys, context)
        data = groups.data
        if (
            keys.test
            and data.bend
            and not 0 < keys.test.value < (1 if isinstance(data, Binomial) else np.inf)
        ):
            allowed = "between 0 and 1" if isinstance(data, Binomial) else "above 0"
            raise InputError(f"must be a rate {allowed}; got {keys.test.value:g}", ("test", "value"))
        study = cls(keys, context, groups, _prior(keys, data))
        study._refuse_if_unbounded()
        return study

    def _refuse_if_unbounded(self) -> None:
        """Where no group bounds its rate, the work grows with the square of the prior's reach."""
        data, (_, sd, scale) = self.kind, self.prior
        is_full = data.observed == data.size if isinstance(data, Binomial) else False
        most = max(20, int(GROUP_LIMIT * (7 / (sd + 5 * scale)) ** 2))
        if data.bend and ((data.observed == 0) | is_full).all() and len(self._distinct[0]) > most:
            raise InputError(
                f"is too wide where no group shows a rate: it allows {most:,} groups of different "
                f"sizes, and there are {len(self._distinct[0]):,}. Narrow centre.sd or spread.half_normal",
                ("prior",),
            )

    @property
    def kind(self) -> Likelihood:
        return self.groups.data

    @cached_property
    def _distinct(self) -> tuple[Likelihood, Array]:
        """The different data that groups have, and each group's position among them."""
        data, positions = self.groups.data, np.full(len(self.kind), -1)
        has_data = data.size > 0
        pairs, positions[has_data] = np.unique(
            (data.observed + 1j * data.size)[has_data], return_inverse=True
        )
        return type(data)(pairs.real.copy(), pairs.imag.copy()), positions

    @property
    def positions(self) -> Array:
        return self._distinct[1]

    @cached_property
    def posterior(self) -> Posterior:
        data, positions = self._distinct
        model = Model(
            data, np.bincount(positions[self.groups.used], minlength=len(data)).astype(float), self.prior
        )
        if len(data) > _MANY:
            # One fit that does not depend on the scale or on what is left out, so all re-runs share it.
            scale = 1.0 if data.bend else float(np.hypot(np.std(data.observed), np.median(data.size)))
            whole = Model(
                data, np.bincount(positions[positions >= 0]).astype(float), self.prior._replace(scale=scale)
            )
            if reweighted := self._fitted(whole).reweighted(model):
                return reweighted
        return self._fitted(model)

    def _fitted(self, model: Model, with_average: bool = False) -> Posterior:
        arrays = model.data.observed, model.data.size, model.counts
        key = (
            "pooling",
            type(model.data).__name__,
            with_average,
            model.prior,
            *(each.tobytes() for each in arrays),
        )
        try:
            return self.context.once(key, lambda: fit(model, with_average), 250 * len(model.data) + 5000)
        except ArithmeticError:
            message = "is too far from the data to compute with; check its scale, and widen it"
            raise InputError(message, ("prior",)) from None

    @cached_property
    def new_group(self) -> Blend:
        return marginals.new_group(self.posterior)

    def average(self) -> Blend | None:
        posterior = self.posterior
        if not posterior.resolves_average:
            posterior = self._fitted(posterior.model, with_average=True)
        return marginals.average(posterior) if posterior.resolves_average else None

    @cached_property
    def stand_in(self) -> stand_ins.StandIn:
        if isinstance(self.kind, Binomial):
            return stand_ins.beta_mixture(self.new_group)
        return (stand_ins.gamma if isinstance(self.kind, Poisson) else stand_ins.normal)(self.new_group)

    def without(self, *names: str) -> "Study":
        return replace(self, groups=self.groups.without(*names))

    @cached_property
    def rough(self) -> tuple[Array, Array]:
        """Of the groups that are used: an estimate of η, and its variance."""
        return self.kind.take(self.groups.used).rough()

    def widened(self) -> "Study":
        """Under a prior that leaves the data to speak: wide, and centred on them."""
        estimate, variance = self.rough
        if self.kind.bend:
            data = self.kind.take(self.groups.used)
            total = type(data)(data.observed.sum(keepdims=True), data.size.sum(keepdims=True))
            telling = estimate[variance < 1.5]
            centre, reach = (
                float(total.rough()[0][0]),
                max(1.0, float(np.std(telling)) if telling.size else 0),
            )
        else:
            centre, reach = (
                float(np.median(estimate)),
                float(np.hypot(np.std(estimate), np.median(variance) ** 0.5)),
            )
        return replace(self, prior=Prior(centre, max(self.prior.sd, 4 * reach), max(self.prior.scale, reach)))


def _prior(keys: PoolingKeys, data: Likelihood) -> Prior:
    if isinstance(keys.prior, str):
        if isinstance(data, Binomial):
            return WEAK
        advice = (
            "such as {centre: {mean: 0, sd: 10}, spread: {half_normal: 1}}, on the log of the rate"
            if data.bend
            else "as {centre: {mean: 0, sd: …}, spread: {half_normal: …}}, in the units of the estimates"
        )
        raise InputError(
            f"weak is for successes in trials; these data have units, so state a prior {advice}", ("prior",)
        )
    prior = Prior(keys.prior.centre.mean, keys.prior.centre.sd, keys.prior.spread.half_normal)
    for (name, limit), value in zip(RATE_PRIOR_LIMITS.items(), prior, strict=True):
        least = -limit if name == "mean" else 1e-6
        if data.bend and not least <= value <= limit:
            scale = "logit" if isinstance(data, Binomial) else "log"
            at = "prior", "spread" if name == "half_normal" else "centre", name
            raise InputError(
                f"is past the limit of {least:g} to {limit:g} on the {scale} scale; got {value:g}", at
            )
    return prior
