"""The keys of an analysis, and the checks that span several of them."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bayesreport import InputError, Name, NonNegative, Number, Params, Probability, Problem
from bayesreport_discrete_hypothesis.evidence import Observation, Step
from bayesreport_discrete_hypothesis.naming import check_members, check_names, check_sum, outcomes_of

MAX_HYPOTHESES = 100_000
MAX_STEPS = 10_000
MAX_GROUPS = 1_000
MAX_ACTIONS = 1_000
MAX_OUTCOMES = 1_000
MAX_LOSS = 1e300


class Keys(Params):
    """Rival hypotheses, the evidence on them, and what to do about it."""

    prior: dict[Name, Probability] | Literal["uniform"] | None = Field(
        None, description="The probability of each hypothesis, adding up to 1; or uniform."
    )
    prior_odds: dict[Name, NonNegative] | None = Field(
        None, description="In place of prior: a weight for each hypothesis, on any scale."
    )
    hypotheses: list[Name] | None = Field(
        None, description="The names of the hypotheses, for a uniform prior."
    )
    evidence: list[Step] = Field(
        default_factory=list, max_length=MAX_STEPS, description="What was seen, applied in order."
    )
    groups: dict[Name, Annotated[list[Name], Field(min_length=1)]] = Field(
        default_factory=dict, max_length=MAX_GROUPS, description="Named sets of hypotheses."
    )
    loss: dict[Name, dict[Name, Number]] | None = Field(
        None, max_length=MAX_ACTIONS, description="For each action, its loss under each hypothesis."
    )
    next: Observation | None = Field(None, description="One more observation that could be made.")

    @cached_property
    def weights(self) -> Mapping[str, float]:
        """The prior weight of each hypothesis, in the order of the spec."""
        if self.prior != "uniform":
            return self.prior if isinstance(self.prior, dict) else self.prior_odds or {}
        if self.hypotheses is None and self.evidence:
            return dict.fromkeys(next(iter(self.evidence[0].evidence.by_hypothesis().values())), 1.0)
        return dict.fromkeys(self.hypotheses or (), 1.0)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(self.weights)

    @cached_property
    def order(self) -> str:
        """The names as one key. Unlike a tuple, text keeps its hash."""
        return repr(self.names)

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_hypotheses()
        if problems := list(islice(self._problems(), 20)):
            raise InputError(problems)
        return self

    def _check_hypotheses(self) -> None:
        if self.prior is None and self.prior_odds is None:
            raise InputError(
                "needs the key 'prior', such as {a: 0.9, b: 0.1} or uniform, or else 'prior_odds'"
            )
        if self.prior is not None and self.prior_odds is not None:
            raise InputError(
                "does not go with `prior`; remove one of the two, or set it to null", ("prior_odds",)
            )
        key = "prior_odds" if self.prior is None else "prior"
        if self.prior == "uniform" and self.hypotheses is not None:
            key = "hypotheses"
        elif self.prior == "uniform" and not self.evidence:
            raise InputError("a uniform prior needs the key 'hypotheses', a list of their names", (key,))
        if len(self.weights) < 2:
            raise InputError(f"needs at least two hypotheses to compare; got {len(self.weights)}", (key,))
        if len(self.weights) > MAX_HYPOTHESES:
            raise InputError(f"is past the limit of {MAX_HYPOTHESES:,} hypotheses", (key,))

    def _problems(self) -> Iterator[Problem]:
        weights = self.weights
        if isinstance(self.prior, dict):
            yield from check_sum(weights.values(), ("prior",), ", or give weights as `prior_odds`")
        elif not any(weights.values()):
            yield Problem("must give some hypothesis a weight above 0", ("prior_odds",))
        if self.hypotheses is not None:
            yield from check_members(self.hypotheses, weights, ("hypotheses",))
            if len(self.hypotheses) < len(weights):
                yield Problem("must list the same hypotheses as the prior, or be left out", ("hypotheses",))
        for index, step in enumerate(self.evidence):
            if self.order not in step.scores:  # Else an earlier run has checked it.
                for at, given in step.evidence.by_hypothesis().items():
                    yield from check_names(given, weights, ("evidence", index, step.kind, *at))
        for group, members in self.groups.items():
            yield from check_members(members, weights, ("groups", group))
        if self.loss is not None and len(self.loss) < 2:
            yield Problem(f"needs at least two actions to choose from; got {len(self.loss)}", ("loss",))
        for action, losses in (self.loss or {}).items():
            yield from check_names(losses, weights, ("loss", action))
            if max(map(abs, losses.values()), default=0) > MAX_LOSS:
                yield Problem("is past the limit of 1e300 for a loss", ("loss", action))
        if self.next:
            yield from check_names(self.next.probabilities, weights, ("next", "probabilities"))
            if len(outcomes_of(self.next.probabilities)) > MAX_OUTCOMES:
                yield Problem(f"is past the limit of {MAX_OUTCOMES:,} outcomes", ("next", "probabilities"))
