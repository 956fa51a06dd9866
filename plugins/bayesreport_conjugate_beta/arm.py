"""One rate: its prior, its data and its posterior."""

from dataclasses import dataclass
from functools import cached_property

from bayesreport import Context
from bayesreport_conjugate_beta.keys import ArmKeys
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.maths.proxy import Assisted
from bayesreport_conjugate_beta.maths.shape import ess_elir
from bayesreport_conjugate_beta.observations import Observed
from bayesreport_conjugate_beta.prior_keys import Parts, parts_of
from bayesreport_conjugate_beta.reading import At, observe


def _borrowed(keys: ArmKeys) -> tuple[float, float]:
    history = keys.history
    return (history.weight * history.successes, history.weight * history.failures) if history else (0, 0)


def _assisted(prior: Mixture, data: Observed) -> Assisted | None:
    if not (proxy := data.proxy):
        return None
    _, a, b = prior.components[0]
    return Assisted(a, b, proxy.successes, proxy.failures, proxy.unlabelled)


@dataclass
class Arm:
    """`prior` includes the history and the robust component."""

    keys: ArmKeys
    data: Observed
    prior: Mixture
    posterior: Mixture

    @classmethod
    def of(cls, keys: ArmKeys, context: Context, at: At) -> "Arm":
        parts = parts_of(keys.prior)
        prior = Mixture.beta(*parts[0][1:]) if len(parts) == 1 else Mixture.weighted(parts)
        if keys.history:
            prior = prior.updated(*_borrowed(keys))
        if keys.robust:
            prior = prior.with_uniform(keys.robust)
        return cls.updated(keys, observe(keys.data, context, at), prior)

    @classmethod
    def updated(cls, keys: ArmKeys, data: Observed, prior: Mixture) -> "Arm":
        if assisted := _assisted(prior, data):
            return cls(keys, data, prior, assisted.posterior())
        return cls(keys, data, prior, prior.updated(data.successes, data.failures) if data.trials else prior)

    def given(self, data: Observed) -> "Arm":
        return Arm.updated(self.keys, data, self.prior)

    def under_uniform(self) -> "Arm":
        keys = self.keys.model_copy(update={"prior": "uniform", "history": None, "robust": None})
        return Arm.updated(keys, self.data, Mixture.beta(1.0, 1.0))

    @property
    def assisted(self) -> Assisted | None:
        return _assisted(self.prior, self.data)

    @cached_property
    def worth(self) -> float:
        """How many trials the prior counts as.

        A mixture's tails swell its variance and hide how much its peak weighs, so it goes by local
        information. Where that breaks down, as for a part that peaks at 0 or 1, it goes by its parts' sizes.
        """
        prior = self.prior
        if prior.is_one_beta:
            return float(prior.ess())
        has_peaks = all(min(a, b) > 1 or a == b == 1 for _, a, b in prior.parts)
        if has_peaks and (local := ess_elir(prior)[0]) and local > 0:
            return local
        return float(sum(weight * (a + b) for weight, a, b in prior.parts))

    @property
    def mle(self) -> float | None:
        return self.data.successes / self.data.trials if self.data.trials else None

    @property
    def observed(self) -> float | None:
        """The rate that the data alone give. Costly labels are weighted by how common their cheap one is."""
        if not (proxy := self.data.proxy):
            return self.mle
        tried = proxy.successes + proxy.failures
        rows = (tried + proxy.unlabelled)[tried > 0]
        return float(rows @ (proxy.successes[tried > 0] / tried[tried > 0]) / rows.sum())

    @cached_property
    def _stated(self) -> list[tuple[bool, float, float]]:
        """Each component of the spec: whether it has any weight, and its alpha and beta after the history."""
        robust, (successes, failures) = self.keys.robust, _borrowed(self.keys)
        stated = [
            (w > 0 and robust != 1, a + successes, b + failures) for w, a, b in parts_of(self.keys.prior)
        ]
        return stated if robust is None else [*stated, (robust > 0, 1.0, 1.0)]

    def components(self, parts: Parts, successes: int, failures: int) -> list[dict[str, float]]:
        """The parts of a posterior after these counts, with those of no weight back in their places."""
        if len(parts) == sum(used for used, _, _ in self._stated):
            live = iter(parts)
            parts = [next(live) if used else (0, a + successes, b + failures) for used, a, b in self._stated]
        return [{"weight": weight, "alpha": a, "beta": b} for weight, a, b in parts]
