"""Joins the keys to the mathematics. Whatever is costly is computed on demand and shared among re-runs."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from bayesreport import Context, InputError
from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.keys import Keys
from bayesreport_normal_missing_data.maths.assumptions import ChiSquare, little_test, two_valued
from bayesreport_normal_missing_data.maths.known import KnownPosterior, Likelihood, NormalPosterior
from bayesreport_normal_missing_data.maths.linear import Floats
from bayesreport_normal_missing_data.maths.marginals import Normal
from bayesreport_normal_missing_data.maths.model import Model
from bayesreport_normal_missing_data.maths.patterns import Patterns
from bayesreport_normal_missing_data.maths.sampling import Draws, NotConverged, prior_covariances
from bayesreport_normal_missing_data.maths.unknown import UnknownPosterior
from bayesreport_normal_missing_data.sample import Sample, fit, read, require_every_variable, too_little
from bayesreport_normal_missing_data.shifts import jumps, stated_shifts
from bayesreport_normal_missing_data.subjects import Aim, Subject, Subjects

Posterior = KnownPosterior | UnknownPosterior
Allowance = Callable[[Subject, Belief], Belief]


class Study:
    """One set of keys with its data. `powers` raise the prior and the likelihood of a known covariance.

    A repair gives a `sample` of its own, or an `allowance` that changes each belief.
    """

    def __init__(
        self,
        keys: Keys,
        context: Context,
        sample: Sample | None = None,
        allowance: Allowance | None = None,
        powers: tuple[float, float] = (1.0, 1.0),
    ) -> None:
        self.keys, self.context, self.names = keys, context, keys.names
        self._allowance, self._powers = allowance, powers
        self.known, self.prior = keys.known_covariance(), keys.mean_prior()
        if (data := keys.data) and not sample:
            # Re-runs reuse the validated `data`. It is kept beside its sample so that its id stays its own.
            logged = list(keys.positions(keys.logged))
            _, sample = context.once((id(data), keys.logged), lambda: (data, read(data, logged, context)))
        self.sample, self.patterns = sample, sample.patterns if sample else None
        if sample:
            require_every_variable(keys, sample)
        self.subjects, self.gap_shifts = Subjects(keys, sample), stated_shifts(keys, sample)
        self.model = self._model(sample.patterns) if sample and self.known is None else None

    def changed(
        self, sample: Sample | None = None, allowance: Allowance | None = None, **keys: Any
    ) -> "Study":
        return Study(self.keys.model_copy(update=keys), self.context, sample or self.sample, allowance)

    def _model(self, patterns: Patterns, plain: bool = False) -> Model:
        keys = self.keys.model_copy(update={"compare": None, "regression": None}) if plain else self.keys
        key = "model", patterns, keys.covariance_prior, keys.adjust, keys.regression
        return self.context.once(key, lambda: fit(keys, patterns, self.context), patterns.observed.size * 20)

    def _likelihoods(self, patterns: Patterns) -> list[Likelihood]:
        groups = range(len(patterns.origin))
        return self.context.once(
            ("likelihood", patterns, self.keys.covariance, self.model),
            lambda: [Likelihood.of(patterns, self.covariance, group) for group in groups],
            2 * len(groups) * len(self.names) ** 2,
        )

    def posterior_of(self, patterns: Patterns, plain: bool = False) -> Posterior:
        """That of any rows, under these keys. If `plain`, no variable is set apart as a regressor."""
        keys, once, size = self.keys, self.context.once, len(self.names)
        if (known := self.known) is not None:
            likelihoods = self._likelihoods(patterns)
            return once(
                ("posterior", likelihoods[0], keys.prior, self._powers),
                lambda: KnownPosterior(
                    [one.posterior(self.prior, *self._powers) for one in likelihoods], known
                ),
                patterns.origin.size * size,
            )
        model = self._model(patterns, plain)
        spreads = patterns.origin.size if self.prior else 0
        numbers = keys.draws * (size * (size + spreads) + 4 * patterns.origin.size)
        return once(("draws", model, keys.prior, keys.draws, keys.seed), lambda: self._sample(model), numbers)

    def _sample(self, model: Model) -> UnknownPosterior:
        posterior = UnknownPosterior(model, self.prior, self.keys.draws, self.keys.seed)
        if model.starts is None or not posterior.is_exact:
            # The products are small: a second thread only waits, which is much slower on a busy machine.
            with threadpool_limits(1, "blas"):
                posterior.draws  # noqa: B018 - these draws may fail, and the caller explains why.
        return posterior

    @cached_property
    def covariance(self) -> Floats:
        """The stated covariance or, for plans and checks, the estimate of an unknown one."""
        if self.known is not None:
            return self.known
        if not self.model:
            wishart = self.keys.wishart()
            return wishart.scale / wishart.df
        if not self.model.estimate.regular:
            raise too_little(self.keys, self.model.patterns, "its estimate is singular", slow=True)
        return self.model.estimate.covariance

    @cached_property
    def likelihoods(self) -> list[Likelihood]:
        """That of each group's means, given `covariance`."""
        return self._likelihoods(self.patterns) if self.patterns else []

    @cached_property
    def posterior(self) -> Posterior | None:
        if not self.patterns:
            return self.prior_belief
        self.covariance  # noqa: B018 - refuses data on which EM fails.
        try:
            return self.posterior_of(self.patterns)
        except NotConverged as error:
            if (conflict := self.conflict) and conflict.p < 1e-6:
                raise InputError(
                    f"lies so far from the data that {error}; check its mean and its units, widen it, or "
                    "state the covariance",
                    ("prior",),
                ) from None
            raise too_little(self.keys, self.patterns, str(error), slow=True) from None

    @property
    def unknown(self) -> UnknownPosterior | None:
        return self.posterior if self.model and isinstance(self.posterior, UnknownPosterior) else None

    @property
    def draws(self) -> Draws | None:
        return self.unknown.draws if self.unknown else None

    @cached_property
    def covariance_of_means(self) -> Floats:
        assert self.posterior
        return self.posterior.covariance(self.subjects.overall)

    def covariance_draws(self) -> Iterator[Floats]:
        """Of an unknown covariance, in parts: from the posterior or, with no data, from the prior."""
        keys = self.keys
        parts = (
            self.unknown.covariances()
            if self.unknown
            else [prior_covariances(keys.wishart(), keys.draws, keys.seed)]
        )
        # A draw from a heavy tail can be singular to rounding.
        return (part * (1 + 1e-13 * np.eye(len(self.names))) for part in parts)

    @property
    def conflict(self) -> ChiSquare | None:
        """How far the data lie from what the prior predicts."""
        informed = [each for each in self.likelihoods if each.informed.any()] if self.prior else []
        if not (self.prior and informed):
            return None
        distance = sum(each.against(self.prior)[0] for each in informed)
        return ChiSquare(distance, sum(int(each.informed.sum()) for each in informed))

    @property
    def gaps_test(self) -> ChiSquare | None:
        return little_test(self.patterns, self.likelihoods) if self.patterns else None

    @cached_property
    def prior_belief(self) -> KnownPosterior | None:
        if not (prior := self.prior):
            return None
        each = NormalPosterior(prior.mean, 0 * prior.mean, prior.covariance / self._powers[0])
        return KnownPosterior([each] * len(self.subjects.overall), self.covariance)

    def data_alone(self, subject: Subject) -> Normal | None:
        """The likelihood of a subject, given `covariance`, or None if a mean in it was not observed."""
        estimand = subject.estimand
        if not (
            self.patterns and self.patterns.group_seen[np.ix_(estimand.groups != 0, estimand.used)].all()
        ):
            return None
        return KnownPosterior([each.scaled for each in self.likelihoods], self.covariance).marginal(estimand)

    @cached_property
    def complete_case(self) -> Posterior | None:
        """The posterior under the same priors from the complete rows alone, if they give one."""
        if not (self.patterns and self.patterns.complete):
            return None
        if not self.has_partial_rows:
            return self.posterior
        try:
            return self.posterior_of(self.patterns.complete_cases, plain=True)
        except NotConverged:
            return None

    @property
    def is_estimating(self) -> bool:
        """A plan made before any data estimates nothing, unless the spec asks what its prior implies."""
        keys = self.keys
        wanted = self.patterns or keys.contrasts or self.claimed or not (keys.recovery or keys.allocation)
        return bool(wanted and (self.patterns or self.prior))

    @property
    def has_partial_rows(self) -> bool:
        return bool(self.patterns and self.patterns.complete + self.patterns.empty < self.patterns.rows)

    @cached_property
    def shifts(self) -> Floats:
        """How far `shift`, and dropouts who jump to the reference, move each group's means."""
        if not (self.patterns and self.posterior):
            return self.gap_shifts
        shifts = self.gap_shifts * self.patterns.share_missing
        if self.keys.jumps:
            shifts += jumps(self.keys, self.patterns, self.subjects, self.posterior.marginal)
        return shifts

    def belief(self, subject: Subject) -> Belief:
        assert self.posterior, "there are neither data nor a proper prior"
        estimand = subject.estimand
        shift = float(estimand.groups @ self.shifts @ estimand.weights)
        belief = Belief(self.posterior.marginal(estimand), self.keys.level, shift)
        return self._allowance(subject, belief) if self._allowance else belief

    def complete_case_belief(self, subject: Subject) -> Belief | None:
        """Of an overall mean or a contrast."""
        if not (self.patterns and self.complete_case):
            return None
        rows = (self.patterns.complete_cases if self.has_partial_rows else self.patterns).group_rows
        return Belief(
            self.complete_case.marginal(replace(subject.estimand, groups=rows / rows.sum())), self.keys.level
        )

    def precision_gain(self, subject: Subject) -> float | None:
        """How much more precise all the rows are than the complete ones, as a share of the latter."""
        alone, sd = self.complete_case_belief(subject), self.belief(subject).sd
        return round((alone.sd / sd) ** 2 - 1, 12) if alone and alone.sd and sd else None

    @cached_property
    def missing_information(self) -> list[float | None]:
        assert self.unknown
        shares = self.unknown.missing_information(self.subjects.overall).tolist()
        return [share if tail > 2 else None for share, tail in zip(shares, self.unknown.tails, strict=True)]

    @cached_property
    def two_valued(self) -> list[int]:
        """The variables that take only two values."""
        if not (sample := self.sample):
            return []
        return self.context.once(("two values", sample), lambda: two_valued(sample.values))

    @cached_property
    def claimed(self) -> list[Subject]:
        places = (self.subjects.locate(claim.path) for claim in self.context.claims)
        return [place.subject for place in places if place]

    @cached_property
    def aims(self) -> list[Aim]:
        return [aim for claim in self.context.claims if (aim := self.subjects.aim(claim))]

    @cached_property
    def focus(self) -> list[Subject]:
        """What page one is about, the chief thing first: what is claimed, or else what the keys ask for."""
        return self.claimed or self.subjects.asked(self.two_valued)

    @property
    def main(self) -> Subject:
        return self.focus[0]
