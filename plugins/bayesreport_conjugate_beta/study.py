"""The keys of an analysis turned into distributions, which the values and the report both read."""

from dataclasses import dataclass
from functools import cached_property

from bayesreport import Context
from bayesreport_conjugate_beta.design.trial import Trial
from bayesreport_conjugate_beta.keys import ArmKeys, BetaKeys
from bayesreport_conjugate_beta.maths.comparison import Comparison
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.observations import At, Observed, observe
from bayesreport_conjugate_beta.prior_keys import Parts, parts_of
from bayesreport_conjugate_beta.words import Words


def _borrowed(keys: ArmKeys) -> tuple[float, float]:
    history = keys.history
    return (history.weight * history.successes, history.weight * history.failures) if history else (0, 0)


@dataclass
class Arm:
    """One rate. `prior` includes the history and the robust component."""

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
        data = observe(keys.data, context, at)
        return cls(keys, data, prior, prior.updated(data.successes, data.failures) if data.trials else prior)

    @property
    def mle(self) -> float | None:
        return self.data.successes / self.data.trials if self.data.trials else None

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
        live = iter(parts)
        listed = (next(live) if used else (0, a + successes, b + failures) for used, a, b in self._stated)
        return [{"weight": weight, "alpha": a, "beta": b} for weight, a, b in listed]


class Study:
    """An arm, perhaps a control, and perhaps a design."""

    def __init__(self, keys: BetaKeys, arm: Arm, control: Arm | None, design: Trial | None = None) -> None:
        self.keys = keys
        self.arm = arm
        self.control = control
        self.design = design

    @classmethod
    def of(cls, keys: BetaKeys, context: Context) -> "Study":
        control = Arm.of(keys.control, context, ("control", "data")) if keys.control else None
        arm = Arm.of(keys, context, ("data",))
        return cls(keys, arm, control, Trial(keys, arm, control, context) if keys.design else None)

    @cached_property
    def words(self) -> Words:
        return Words.of(self.keys)

    @cached_property
    def comparison(self) -> Comparison:
        assert self.control
        return Comparison(self.arm.posterior, self.control.posterior)
