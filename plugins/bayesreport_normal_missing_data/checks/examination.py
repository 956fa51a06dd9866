"""What the checks share: the rows less any outliers, and the making of repairs."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from bayesreport import Check, InputError, Repair, Text
from bayesreport_normal_missing_data.maths.assumptions import is_skewed
from bayesreport_normal_missing_data.maths.linear import Floats, inverse
from bayesreport_normal_missing_data.maths.order import Influence
from bayesreport_normal_missing_data.maths.residuals import (
    Fit,
    Outliers,
    all_fits,
    find_outliers,
    within_groups,
)
from bayesreport_normal_missing_data.plans import Work
from bayesreport_normal_missing_data.report.page_one import findings
from bayesreport_normal_missing_data.report.wording import Wording
from bayesreport_normal_missing_data.sample import Sample
from bayesreport_normal_missing_data.study import Allowance, Study
from bayesreport_normal_missing_data.subjects import ROOTS, Subject
from bayesreport_normal_missing_data.values import all_values, estimates

LEVEL = 0.004
"""How often each test fails data that fit the model. A repair clears most of those verdicts."""
ESTIMATES = (*ROOTS, "complete_case", "as_prior")
PLANS = ("mle", "recovery", "allocation")

_COMPARED = 10
"""Of the subjects of page one, how many a repair is compared on."""


class Examination:
    def __init__(self, work: Work) -> None:
        assert work.study.sample
        self.work, self.study, self.words = work, work.study, Wording(work.study)
        self.sample: Sample = work.study.sample
        self.focus = self.study.focus[:_COMPARED]
        self.has_claims = bool(self.study.context.claims)

    @cached_property
    def all_fits(self) -> list[Fit]:
        return all_fits(self.sample.values, self.sample.codes)

    @cached_property
    def outliers(self) -> Outliers | None:
        values, codes, skipped = self.sample.values, self.sample.codes, self.study.two_valued
        found = find_outliers(values, codes, self.all_fits, skipped, LEVEL)
        return within_groups(found, values, codes, skipped) if found and codes.any() else found

    @cached_property
    def is_long_tail(self) -> bool:
        """Whether the outliers are only the far end of a skewed variable."""
        if not (found := self.outliers):
            return False
        if any(fit.variable == found.variable and is_skewed(fit.residuals) for fit in self._fits_without):
            return True
        column, codes = self.sample.values[:, [found.variable]], self.sample.codes
        if (
            not found.alone
            or np.nanmin(column) <= 0
            or self.study.names[found.variable] in self.study.keys.logged
        ):
            return False
        logs = np.log(column)
        return is_skewed(next(fit.residuals for fit in all_fits(column, codes))) and not find_outliers(
            logs, codes, all_fits(logs, codes), [], 10 * LEVEL
        )

    @cached_property
    def clean(self) -> Sample:
        """The sample less its outliers, so that one wrong value fails one check."""
        return self.sample.only(~self.outliers.rows) if self.outliers else self.sample

    @cached_property
    def _fits_without(self) -> list[Fit]:
        return all_fits(self.clean.values, self.clean.codes) if self.outliers else self.all_fits

    @cached_property
    def fits(self) -> list[Fit]:
        """Those of the `clean` sample, but for variables with two values."""
        return [fit for fit in self._fits_without if fit.variable not in self.study.two_valued]

    @cached_property
    def unselected_fits(self) -> list[Fit]:
        """Gaps that follow other variables narrow a variable's own spread, but not that of its residuals."""
        regressed = {fit.variable for fit in self.fits if fit.predictors}
        whole = self.clean.patterns.rows - self.clean.patterns.empty
        return [
            fit
            for fit in self.fits
            if fit.predictors or fit.variable not in regressed or len(fit.rows) == whole
        ]

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.sample.values, self.sample.codes, self.study.likelihoods, self.study.covariance)

    def without_outliers(self) -> Study:
        plan = self.work.recovery
        counts = plan and plan.keys.model_copy(update={"planned": plan.planned, "complete": plan.complete})
        return self.study.changed(self.clean, recovery=counts)

    def concerns(self, variables: Iterable[int]) -> bool:
        """Whether the chief estimate, or any that is claimed, is about one of these variables."""
        subjects = self.study.claimed or [self.study.main]
        return any(subject.estimand.weights[list(variables)].any() for subject in subjects)

    def paths_of(self, variables: Sequence[int]) -> list[str]:
        """The values that are about these variables."""
        keys, names = self.study.keys, [self.study.names[index] for index in variables]
        starts = "posterior.*", "complete_case.*", "groups.*", "geometric_mean"
        contrasts = [name for name, weights in keys.contrasts.items() if any(map(weights.get, names))]
        return [
            *(f"{start}.{name}" for start in starts for name in names),
            *(f"contrasts.{name}" for name in contrasts),
            *(
                ["regression", "groups.*.intercept"]
                if keys.regression and keys.regression.outcome in names
                else []
            ),
            "as_prior",
        ]

    def repair(self, name: Text, make: Callable[[], Study], trial: bool = False) -> Repair | None:
        """None if the data cannot bear it. It gives findings only if they would read differently."""
        try:
            other = Work(make())
            moved = _differ(self.study, other.study, self.focus)
        except InputError:
            return None
        return Repair(
            name, all_values(other), partial(findings, other, name) if moved and not trial else None
        )

    def allowing(self, name: Text, allowance: Allowance, trial: bool = False) -> Repair:
        """A repair that changes each belief by itself, and so gives no joint values."""
        other = self.study.changed(allowance=allowance)
        values = estimates(other)
        del values["posterior"]["covariance"]
        better = not trial and _differ(self.study, other, self.focus)
        return Repair(name, values, partial(findings, Work(other), name) if better else None)

    def failed(
        self, name: str, sentence: Text, repair: Repair | None, bears_on: Sequence[str], **texts: Text | None
    ) -> Check:
        """With no claim, a fault whose repair changes nothing is only a caution."""
        harmless = repair and not repair.findings and not self.has_claims
        return Check(
            name,
            False,
            sentence,
            () if harmless else bears_on,
            [repair] if repair else [],
            texts.get("detail"),
            texts.get("cure"),
            texts.get("evidence"),
            "normality" if name == "outliers" else None,
        )


def _differ(study: Study, other: Study, subjects: Sequence[Subject]) -> bool:
    """Whether a limit moves by a tenth of its interval, or the covariance of a plan by a tenth."""
    if (study.keys.recovery or study.keys.allocation) and _distance(study.covariance, other.covariance) > 0.1:
        other.posterior  # noqa: B018 - refuses data that cannot bear the repair.
        return True
    for subject in subjects:
        own, repaired = np.array(study.belief(subject).eti), np.array(other.belief(subject).eti)
        if np.abs(own - repaired).max() > 0.1 * np.ptp(repaired):
            return True
    return False


def _distance(covariance: Floats, other: Floats) -> float:
    return float(np.abs(np.linalg.eigvals(inverse(other) @ covariance) - 1).max())
