"""The keys of an analysis joined to the mathematics. Each part is computed when it is first wanted."""

import math
from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from bayesreport import InputError
from bayesreport.kit.wording import joined
from bayesreport_discrete_hypothesis.evidence import Rational
from bayesreport_discrete_hypothesis.keys import Keys
from bayesreport_discrete_hypothesis.maths import fractions, likelihoods
from bayesreport_discrete_hypothesis.maths.belief import Belief, normalised, probabilities
from bayesreport_discrete_hypothesis.maths.decision import Decision
from bayesreport_discrete_hypothesis.maths.fit import Fit, Observed, fit
from bayesreport_discrete_hypothesis.maths.likelihoods import Floats
from bayesreport_discrete_hypothesis.naming import chance_matrix, in_order, outcomes_of

# Past this much work a fraction is all but sure to be long.
_EXACT_FACTORS = 2_500
_EXACT_FACTORS_OF_ALL = 10_000
_SHORT_DENOMINATOR = 10**12


class Outcome(NamedTuple):
    """One outcome of the next observation. `log_posterior` is None if it cannot happen."""

    name: str
    probability: float
    log_posterior: Floats | None


class Study:
    """One analysis. `belief` replaces the one that the keys give, as power scaling needs."""

    def __init__(self, keys: Keys, belief: Belief | None = None) -> None:
        self.keys = keys
        self.names = keys.names
        self.scores = [step.score(self.names, keys.order) for step in keys.evidence]
        self.belief = belief or self._belief()
        self._fits: dict[int, Fit | None] = {}

    @np.errstate(divide="ignore", over="ignore", invalid="ignore")
    def _belief(self) -> Belief:
        log_prior = normalised(np.log(in_order(self.keys.weights, self.names)))
        log_likelihood = sum(self.scores, np.zeros(len(self.names)))
        if not np.maximum.reduce(log_prior + log_likelihood) > -math.inf:
            self._refuse_step(log_prior)
        return Belief(log_prior, log_likelihood)

    def _refuse_step(self, log_prior: Floats) -> NoReturn:
        greatest = (log_prior + np.cumsum(self.scores, axis=0)).max(axis=1)
        index = int(np.argmin(greatest > -math.inf))
        step, log = self.keys.evidence[index], self.scores[index]
        which = f"step {index + 1} of the evidence" + (f" ({step.name})" if step.name else "")
        allowed = [name for name, value in zip(self.names, log, strict=True) if value > -math.inf]
        if np.isnan(log).any() or step.normal:
            cause = "has numbers past the limit of what can be computed; check their units"
        elif allowed:
            cause = (
                f"is impossible under every hypothesis that is left: only {joined(allowed)} could explain "
                "it, which the prior or earlier evidence ruled out"
            )
        else:
            cause = "is impossible under every hypothesis; correct it, or add a hypothesis that allows it"
        raise InputError(f"{which} {cause}", ("evidence", index))

    @cached_property
    def prior(self) -> list[float]:
        weights, rounded = self.keys.weights.values(), probabilities(self.belief.log_prior)
        if self.keys.prior is None or self.keys.prior == "uniform" or math.fsum(weights) != 1:
            return rounded
        # As typed, unless the prior was scaled: exp(log(0.1)) is not 0.1.
        pairs = zip(weights, rounded, strict=True)
        return [
            typed if isinstance(p, float) and math.isclose(typed, p, rel_tol=1e-13) else p
            for typed, p in pairs
        ]

    @cached_property
    def posterior(self) -> list[float]:
        return probabilities(self.belief.log_posterior)

    @cached_property
    def focus(self) -> int:
        """The hypothesis to speak of: the most probable or, of just two, the one that the evidence favours.

        After a positive test it is the rare disease that matters, even while health stays more probable.
        """
        ranking = self.belief.ranking
        if len(ranking) > 2 or isinstance(self.posterior[0], int):
            return ranking[0]
        return max(ranking, key=self.belief.log_likelihood.__getitem__)

    @cached_property
    def log_path(self) -> list[Floats]:
        """The log-probabilities before any evidence, and after each step."""
        path, total = [self.belief.log_prior], np.zeros(len(self.names))
        for score in self.scores:
            total = total + score
            path.append(normalised(self.belief.log_prior + total))
        return path

    @cached_property
    def path(self) -> list[list[float]]:
        return [self.prior, *map(probabilities, self.log_path[1:])]

    @cached_property
    def exact_path(self) -> list[list[Fraction | None]]:
        """The same as fractions, where they are known and short."""
        known: list[list[Fraction | None]] = [
            [p if p.denominator < _SHORT_DENOMINATOR else None for p in belief]
            for belief in self._fractions()
        ]
        return known + [
            [Fraction(p) if isinstance(p, int) else None for p in row] for row in self.path[len(known) :]
        ]

    def _fractions(self) -> list[list[Fraction]]:
        """The exact path, as far as the evidence is rational and the work is small."""
        budget = min(_EXACT_FACTORS, _EXACT_FACTORS_OF_ALL // len(self.names))
        if not budget:
            return []
        steps = []
        for step in self.keys.evidence:
            evidence = step.evidence
            if not isinstance(evidence, Rational):
                break
            budget -= max(evidence.factors(), 1) * max(step.times, 1)
            if budget < 0:
                break
            steps.append([evidence.fraction(name) ** step.times for name in self.names])
        return fractions.beliefs([fractions.typed(weight) for weight in self.keys.weights.values()], steps)

    @cached_property
    def log10_bayes_factors(self) -> list[float | None]:
        return [in_log10(factor) for factor in self.belief.log_bayes_factors().tolist()]

    def members(self, names: list[str]) -> NDArray[np.bool_]:
        wanted = set(names)
        return np.array([name in wanted for name in self.names])

    def fit(self, index: int) -> Fit | None:
        """How well one hypothesis fits the evidence, if it predicts anything that can be tested."""
        if index not in self._fits:
            name, steps = self.names[index], defaultdict[Observed, int](int)
            for step in self.keys.evidence:
                if step.times and (observed := step.evidence.observed(name)):
                    steps[observed] += step.times
            self._fits[index] = fit(steps)
        return self._fits[index]

    def event(self, path: str) -> NDArray[np.bool_] | None:
        """The hypotheses whose probability, or its logarithm, is the value at `path`."""
        kind, _, name = path.partition(".")
        if kind in ("posterior", "log10_posterior") and name in self.keys.weights:
            return self.members([name])
        return self.members(self.keys.groups[name]) if kind == "groups" and name in self.keys.groups else None

    @cached_property
    def is_informed(self) -> bool:
        """Whether anything was seen that could have told the hypotheses apart."""
        return any(
            score.min() < score.max() or (step.times and step.kind != "likelihood" and score.any())
            for step, score in zip(self.keys.evidence, self.scores, strict=True)
        )

    @cached_property
    def actions(self) -> list[str]:
        return list(self.keys.loss or ())

    @cached_property
    def loss(self) -> Floats:
        return np.array([in_order(losses, self.names) for losses in (self.keys.loss or {}).values()])

    @cached_property
    def decision(self) -> Decision:
        return Decision(self.loss, np.exp(self.belief.log_posterior))

    def action_under(self, log_belief: Floats) -> str:
        return self.actions[Decision(self.loss, np.exp(log_belief)).best[0]]

    @cached_property
    def chances(self) -> Floats:
        assert self.keys.next
        return chance_matrix(self.keys.next.probabilities, self.names)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        assert self.keys.next
        joint = self.belief.log_posterior + likelihoods.stated(self.chances.T)
        predictive = probabilities(normalised(np.logaddexp.reduce(joint, axis=1)))
        return [
            Outcome(name, probability, normalised(logs) if logs.max() > -math.inf else None)
            for name, probability, logs in zip(
                outcomes_of(self.keys.next.probabilities), predictive, joint, strict=True
            )
        ]

    @cached_property
    def value_of_next(self) -> float | None:
        return self.decision.value_of_observation(self.chances) if self.keys.loss and self.keys.next else None


def in_log10(logarithm: float) -> float | None:
    return None if math.isnan(logarithm) else logarithm / math.log(10)
