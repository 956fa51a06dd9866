"""The keys of a normal-missing-data analysis."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from bayesreport import (
    Count,
    InputError,
    Name,
    NumberOrGap,
    OpenProbability,
    Params,
    PositiveCount,
    Problem,
    TableSource,
    did_you_mean,
)

from . import limits
from .maths.linear import Floats, InverseWishart, NormalPrior
from .matrices import Matrix, Measure, Size, Spread, covariance_matrix, vector


def _distinct(names: tuple[str, ...]) -> tuple[str, ...]:
    if not names:
        raise InputError("must name at least one variable")
    if len(names) > limits.VARIABLES:
        raise InputError(f"names {len(names):,} variables; the limit is {limits.VARIABLES}")
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise InputError(f"names {name!r} more than once")
    return names


Names = Annotated[tuple[Name, ...], AfterValidator(_distinct)]


class FileData(TableSource):
    """Data in a file, one row for each unit."""

    columns: Names = Field(description="The columns to model.")


class InlineData(Params):
    """Data written in the spec."""

    columns: Names = Field(description="The names of the variables.")
    rows: list[list[NumberOrGap]] = Field(min_length=1, description="One list for each unit; null is a gap.")

    @field_validator("rows")
    @classmethod
    def _rows_are_whole(
        cls, rows: list[list[float | None]], info: ValidationInfo
    ) -> list[list[float | None]]:
        size = len(info.data.get("columns", ()))
        for index, row in enumerate(rows):
            if size and len(row) != size:
                hint = "write null for a gap" if len(row) < size else "a decimal comma splits a number in two"
                problem = f"must have one entry for each column, which makes {size}; got {len(row)}: {hint}"
                raise InputError(problem, (index,))
        return rows


class MeanPrior(Params):
    """A normal prior on the means."""

    mean: tuple[Measure, ...] | Measure = Field(description="The centre for each variable, or one for all.")
    covariance: Matrix | Spread = Field(description="How uncertain those means are.")
    variables: Names | None = Field(None, description="Their names, if they are in another order or more.")


class CovariancePrior(Params):
    """An inverse Wishart prior on the covariance of p variables, with mean scale / (df − p − 1)."""

    df: Size = Field(description="The degrees of freedom; the prior is proper above p − 1.")
    scale: Matrix | Spread | Size = Field(description="The scale matrix, or a multiple of the identity.")


class Targeted(Params):
    target: Names | Name = Field(description="The costly variables. All the others are auxiliary.")

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target,) if isinstance(self.target, str) else self.target


class RecoveryKeys(Targeted):
    """How many auxiliary rows make up for lost measurements of the target."""

    planned: PositiveCount | None = Field(None, description="The complete rows that were planned.")
    complete: Count | None = Field(None, description="The rows that kept the target.")

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if (self.planned or 0) > limits.PLANNED_ROWS:
            raise InputError(f"is past the limit of {limits.PLANNED_ROWS:,} rows", ("planned",))
        return self


class Cost(Params):
    """What one row costs."""

    complete: Size = Field(description="A row with every variable.")
    auxiliary: Size = Field(description="A row that lacks the target.")


class AllocationKeys(Targeted):
    """The best mix of complete and auxiliary rows for a new study."""

    cost: Cost = Field(description="What one row of each kind costs.")
    budget: Size | None = Field(None, description="The most that may be spent.")
    sd: Size | None = Field(None, description="The posterior sd to reach for each target's mean.")

    @model_validator(mode="after")
    def _has_one_aim(self) -> Self:
        if (self.budget is None) == (self.sd is None):
            raise InputError("needs exactly one of the keys 'budget' and 'sd'")
        cheapest = min(self.cost.complete, self.cost.auxiliary)
        if max(self.budget or 0, self.cost.complete) > cheapest * limits.PLANNED_ROWS:
            raise InputError(
                f"makes a row so cheap that a plan may pass the limit of {limits.PLANNED_ROWS:,}", ("cost",)
            )
        return self


class Keys(Params):
    """The means of normal variables with gaps, and plans to make up for lost measurements."""

    data: FileData | InlineData | None = Field(None, description="The measurements, with their gaps.")
    variables: Names | None = Field(None, description="The variables, in place of data, for a plan.")
    covariance: Literal["unknown"] | Matrix | Spread = Field(description="That of the variables in one row.")
    prior: Literal["diffuse"] | MeanPrior = Field(description="The prior on the means.")
    covariance_prior: Literal["jeffreys"] | CovariancePrior = Field(
        "jeffreys", description="The prior on an unknown covariance."
    )
    contrasts: dict[Name, dict[Name, Measure]] = Field(
        {}, max_length=limits.CONTRASTS, description="Named weighted sums of the means."
    )
    shift: dict[Name, Measure] = Field(
        {}, description="How far a variable's missing values lie from what the observed values predict."
    )
    recovery: RecoveryKeys | None = Field(None, description="Plan how to make up for lost measurements.")
    allocation: AllocationKeys | None = Field(None, description="Plan the best mix of rows to buy.")
    level: OpenProbability = Field(0.95, description="The probability in every interval.")
    draws: PositiveCount = Field(4000, description="Posterior draws to keep, for an unknown covariance.")
    seed: Count = Field(1, description="The seed of those draws.")

    @property
    def names(self) -> tuple[str, ...]:
        return self.data.columns if self.data else self.variables or ()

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

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if (self.data is None) == (self.variables is None):
            raise InputError("needs exactly one of the keys 'data' and 'variables'")
        problems = [*self._misnamed(), *self._misfits()]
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
        uses: list[tuple[str, tuple[str, ...]]] = [(name, ("shift", name)) for name in self.shift]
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
            if self.covariance_prior != "jeffreys":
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
            if self.shift:
                yield Problem("applies only to the missing values of 'data'", ("shift",))
            if diffuse and self.contrasts:
                yield Problem("cannot be estimated with no 'data' and a diffuse prior", ("contrasts",))
            if diffuse and not (self.recovery or plan):
                yield Problem("leaves nothing to report; add 'recovery' or 'allocation'", ("variables",))
        if diffuse and plan and plan.budget and plan.budget * (1 + 1e-12) < plan.cost.complete:
            yield Problem(
                f"must buy at least one complete row, which costs {plan.cost.complete:g}; got "
                f"{plan.budget:g}",
                ("allocation", "budget"),
            )
