"""The keys of a normal-missing-data analysis, and how they must fit together."""

from collections.abc import Callable, Iterable
from typing import Literal, Self

from pydantic import Field, model_validator

from bayesreport import Count, InputError, Name, OpenProbability, Params, PositiveCount, Problem, did_you_mean
from bayesreport_normal_missing_data import limits
from bayesreport_normal_missing_data.key_parts import (
    AllocationKeys,
    Compare,
    CovariancePrior,
    FileData,
    InlineData,
    MeanPrior,
    Names,
    RecoveryKeys,
    Regression,
    Words,
    several,
)
from bayesreport_normal_missing_data.maths.linear import Floats, InverseWishart, NormalPrior
from bayesreport_normal_missing_data.maths.model import Matching
from bayesreport_normal_missing_data.matrices import Matrix, Measure, Spread, covariance_matrix, vector


class Keys(Params):
    """The means of normal variables with gaps, and plans to make up for lost measurements."""

    data: FileData | InlineData | None = Field(None, description="The measurements, with their gaps.")
    variables: Names | None = Field(None, description="The variables, in place of data, for a plan.")
    covariance: Literal["unknown"] | Matrix | Spread = Field(description="That of the variables in one row.")
    prior: Literal["diffuse"] | MeanPrior = Field(description="The prior on the means.")
    covariance_prior: Literal["matching", "jeffreys"] | CovariancePrior = Field(
        "matching", description="The prior on an unknown covariance."
    )
    contrasts: dict[Name, dict[Name, Measure]] = Field(
        {}, max_length=limits.CONTRASTS, description="Named weighted sums of the means."
    )
    compare: Compare | None = Field(None, description="Compare the groups with a baseline.")
    regression: Regression | None = Field(None, description="Regress one variable on others.")
    log: Names | Name | None = Field(None, description="The variables to model as their natural logarithms.")
    shift: dict[Name, Measure | dict[Name, Measure]] = Field(
        {}, description="How far a variable's missing values lie from their prediction, or in some groups."
    )
    imputations: PositiveCount | None = Field(None, description="Write this many completed data sets.")
    words: Words = Field(Words(row=None, variables={}), description="The user's own nouns.")
    units: dict[Name, Name] = Field({}, description="The unit of each variable.")
    recovery: RecoveryKeys | None = Field(None, description="Plan how to make up for lost measurements.")
    allocation: AllocationKeys | None = Field(None, description="Plan the best mix of rows to buy.")
    level: OpenProbability = Field(0.95, description="The probability in every interval.")
    draws: PositiveCount = Field(4000, description="Posterior draws to keep, for an unknown covariance.")
    seed: Count = Field(1, description="The seed of those draws.")

    @property
    def names(self) -> tuple[str, ...]:
        return self.data.columns if self.data else self.variables or ()

    @property
    def adjust(self) -> tuple[str, ...]:
        return several(self.compare.adjust) if self.compare else ()

    @property
    def predictors(self) -> tuple[str, ...]:
        return several(self.regression.predictors) if self.regression else ()

    @property
    def logged(self) -> tuple[str, ...]:
        return several(self.log)

    @property
    def jumps(self) -> bool:
        return bool(self.compare and self.compare.dropouts == "jump-to-reference")

    def positions(self, names: Iterable[str]) -> tuple[int, ...]:
        return tuple(map(self.names.index, names))

    def known_covariance(self) -> Floats | None:
        if isinstance(self.covariance, str):
            return None
        return covariance_matrix(self.covariance, len(self.names), ("covariance",))

    def mean_prior(self) -> NormalPrior | None:
        if isinstance(self.prior, str):
            return None
        own = self.prior.variables or self.names
        if len(own) == len(self.names) and set(own).isdisjoint(self.names):
            own = self.names  # The same variables under other names.
        if lacking := [name for name in self.names if name not in own]:
            raise InputError(f"says nothing of the variable {lacking[0]!r}", ("prior",))
        mean = vector(self.prior.mean, len(own), ("prior", "mean"))
        covariance = covariance_matrix(self.prior.covariance, len(own), ("prior", "covariance"))
        order = [own.index(name) for name in self.names]
        return NormalPrior(mean[order], covariance[order][:, order])

    def wishart(self) -> InverseWishart:
        given, size = self.covariance_prior, len(self.names)
        if isinstance(given, str):
            return InverseWishart.jeffreys(size)
        return InverseWishart(given.df, covariance_matrix(given.scale, size, ("covariance_prior", "scale")))

    def belief_in_covariance(self) -> InverseWishart | Matching:
        if self.covariance_prior == "matching":
            outcome = self.names.index(self.regression.outcome) if self.regression else None
            return Matching(self.positions(self.adjust), self.positions(self.predictors), outcome)
        return self.wishart()

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if (self.data is None) == (self.variables is None):
            raise InputError("needs exactly one of the keys 'data' and 'variables'")
        problems = [*self._misnamed(), *self._misfits(), *self._misfit_models()]
        matrices: list[Callable[[], object]] = [self.known_covariance, self.mean_prior, self.wishart]
        for build in matrices:
            try:
                build()
            except InputError as error:
                problems += error.problems
        if problems:
            raise InputError(problems)
        return self

    def _misnamed(self) -> Iterable[Problem]:
        uses: list[tuple[str, tuple[str, ...]]] = [
            *((name, ("shift", name)) for name in self.shift),
            *((name, ("units", name)) for name in self.units),
            *((name, ("words", "variables", name)) for name in self.words.variables),
            *((name, ("log",)) for name in self.logged),
            *((name, ("compare", "adjust")) for name in self.adjust),
            *((name, ("regression", "predictors")) for name in self.predictors),
            *([(self.regression.outcome, ("regression", "outcome"))] if self.regression else []),
        ]
        for contrast, weights in self.contrasts.items():
            uses += [(name, ("contrasts", contrast, name)) for name in weights]
            if not any(weights.values()):
                yield Problem("needs a variable with a weight other than 0", ("contrasts", contrast))
        for key, plan in (("recovery", self.recovery), ("allocation", self.allocation)):
            uses += [(name, (key, "target")) for name in plan.targets] if plan else []
        names = self.names
        for name, at in uses:
            if name not in names:
                yield Problem(f"there is no variable {name!r}; {did_you_mean(name, names)}", at)

    def _misfits(self) -> Iterable[Problem]:
        size, diffuse, plan = len(self.names), self.prior == "diffuse", self.allocation
        if self.covariance != "unknown":
            if not isinstance(self.covariance_prior, str):
                yield Problem("applies only with 'covariance: unknown'", ("covariance_prior",))
        else:
            most = min(limits.DRAWS, limits.DRAWN_NUMBERS // size**2)
            if not 100 <= self.draws <= most:
                allowed = f"from 100 to the limit of {most:,} for this many variables"
                yield Problem(f"must be {allowed}; got {self.draws:,}", ("draws",))
            if not self.data and (isinstance(self.covariance_prior, str) or self.covariance_prior.df < size):
                yield Problem(
                    "cannot be unknown with no data to learn it from; state it, give pilot 'data', "
                    f"or give a 'covariance_prior' with a df of at least {size}",
                    ("covariance",),
                )
        if not self.data:
            for key in ("shift", "imputations", "regression"):
                if getattr(self, key):
                    yield Problem("applies only to 'data'", (key,))
            if plan and plan.held is True:
                yield Problem("needs 'data', or the counts {complete, auxiliary}", ("allocation", "held"))
            if diffuse and self.contrasts:
                yield Problem("cannot be estimated with no 'data' and a diffuse prior", ("contrasts",))
            if diffuse and not (self.recovery or plan):
                yield Problem("leaves nothing to report; add 'recovery' or 'allocation'", ("variables",))
        if (
            diffuse
            and plan
            and not plan.held
            and plan.budget
            and plan.budget * (1 + 1e-12) < plan.cost.complete
        ):
            yield Problem(
                f"must buy at least one complete row, which costs {plan.cost.complete:g}; got "
                f"{plan.budget:g}",
                ("allocation", "budget"),
            )

    def _misfit_models(self) -> Iterable[Problem]:
        if not (self.data and (self.data.by if isinstance(self.data, FileData) else self.data.groups)):
            needs = "needs groups: name their column as 'by' in 'data'"
            if self.compare:
                yield Problem(needs, ("compare",))
            yield from (
                Problem(needs, ("shift", name)) for name, by in self.shift.items() if isinstance(by, dict)
            )
        if set(self.adjust) == set(self.names):
            yield Problem("leaves no variable to compare", ("compare", "adjust"))
        regressed = set(self.adjust)
        if line := self.regression:
            regressed |= {line.outcome, *self.predictors}
            if line.outcome in self.predictors:
                yield Problem(f"{line.outcome!r} cannot predict itself", ("regression", "predictors"))
            if self.covariance != "unknown":
                yield Problem("needs 'covariance: unknown': a stated one fixes the slopes", ("regression",))
            if self.jumps:
                yield Problem("must be at-random beside a 'regression'", ("compare", "dropouts"))
        for name in sorted(regressed & set(self.shift)):
            yield Problem("cannot move a variable of 'adjust' or of the 'regression'", ("shift", name))
