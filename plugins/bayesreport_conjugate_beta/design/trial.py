"""A design with its arms: its plan, and where the data stand under it."""

from functools import cached_property

import numpy as np

from bayesreport import Claim, Context, InputError
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.design.course import Course
from bayesreport_conjugate_beta.design.maths.hits import Counts, reaches
from bayesreport_conjugate_beta.design.phrases import Phrases
from bayesreport_conjugate_beta.design.planning import Planning
from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.words import Words


class Trial:
    """Making one refuses a design that does not go with the other keys or with the data."""

    def __init__(self, keys: BetaKeys, arm: Arm, control: Arm | None, context: Context) -> None:
        assert keys.design
        self.design = design = keys.design
        self.keys, self.claims = keys, context.claims
        self.arms = [arm, control] if control else [arm]
        self.has_data = any(each.data.trials for each in self.arms)
        self.threshold = None if control else design.threshold
        """The rate that one arm is to beat. None if it is to beat a control."""
        self.upper = design.upper
        self._refuse_other_arms()
        priors = tuple(each.prior.components for each in self.arms)
        self.planning = context.once(
            ("design", design.model_dump_json(), priors),
            lambda: Planning(design, arm.prior, control.prior if control else None, context),
            min((design.trials or 1000) * (design.control_trials or 1000), 2_000_000) if control else 1000,
        )
        if not design.trials:
            self.refuse_a_prior_that_passes()
        self.plan = self.planning.plan
        self._refuse_too_many_trials()

    def _refuse_other_arms(self) -> None:
        if self.design.has_two_arms and len(self.arms) == 1:
            at = ("control_trials",) if self.design.trials else ("power", "rate")
            raise InputError(
                "is for two arms, so the analysis needs a control with its prior", ("design", *at)
            )
        if len(self.arms) == 2 and not self.design.has_two_arms:
            raise InputError(
                "is a rule for one arm, but the analysis has a control. Add control_trials, or a pair of "
                "rates under power, to make it a rule on the difference; or move it to an analysis with no "
                "control",
                ("design",),
            )

    @property
    def passing_prior(self) -> float | None:
        """The prior probability of the goal, if it meets a stated rule."""
        if not self.design.probability:
            return None
        doubt = self.planning.rule.doubt(Counts(0), Counts(0))
        return 1 - doubt if reaches(doubt, self.design.probability) else None

    def refuse_a_prior_that_passes(self) -> None:
        if chance := self.passing_prior:
            raise InputError(
                f"is met by the prior alone, which gives the goal a probability of {chance:.6g}, so no study "
                f"would be needed; got {self.design.probability:g}. Weaken the prior, as with history.weight "
                "or robust, or give false_positive_limit in place of this key",
                ("design", "probability"),
            )

    def _refuse_too_many_trials(self) -> None:
        # One arm that runs past the size found for it can still be judged: its rule fits any size.
        if self.planning.is_simple and not self.design.trials:
            return
        for key, planned, arm in zip(("trials", "control_trials"), self.plan.size, self.arms, strict=False):
            if (seen := arm.data.trials) > planned:
                raise InputError(
                    f"must be at least the {seen} trials that the data already hold; got {planned}"
                    if self.design.trials
                    else f"gives {planned} as {key}, but the data hold {seen}; state the size in its place",
                    ("design", key if self.design.trials else "power"),
                )

    @property
    def trials(self) -> int:
        return self.plan.size.arm

    @cached_property
    def course(self) -> Course:
        data = [arm.data for arm in self.arms]
        hits = Counts(*(each.successes if self.upper else each.failures for each in data))
        # The rows of a table may be in any order; only a sequence says what came first.
        first, *second = (
            np.equal(np.asarray(arm.data.order), self.upper) if hasattr(arm.keys.data, "sequence") else None
            for arm in self.arms
        )
        orders = first, second[0] if second else None
        return Course(self.plan, hits, Counts(*(each.trials for each in data)), orders)

    @property
    def foregone(self) -> bool | None:
        """Whether the study will succeed, if the trials still to come cannot change that."""
        may_stop_early = (self.plan.early_success or 1) < self.plan.probability
        prospect = self.course.prospect
        return bool(prospect) if isinstance(prospect, int) and not may_stop_early else None

    @property
    def goal_paths(self) -> list[str]:
        """The values that are the very probability that the rule is about."""
        keys, design = self.keys, self.design
        paths = ["design.posterior_probability"]
        if keys.control and keys.margin == design.threshold:
            paths.append(f"difference.prob_{design.side}_margin")
        if keys.control and not design.threshold:
            paths.append("difference.prob_positive" if design.upper else "difference.prob_negative")
        if not keys.control and keys.test and keys.test.value == design.threshold:
            paths.append(f"test.prob_{design.side}")
        return paths

    @property
    def claims_of_the_goal(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.path in self.goal_paths and claim.constant != "null"]

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases(self.design, Words.of(self.keys))
