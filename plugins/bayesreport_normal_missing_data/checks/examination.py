"""What the checks share: the rows less any outliers, and the making of repairs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np

from bayesreport import Check, Claim, InputError, Repair, Text, look_up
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
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import ROOTS, Subject
from bayesreport_normal_missing_data.values import all_values, estimates

LEVEL = 0.004
"""How often each test fails data that fit the model. A repair clears most of those verdicts."""
ESTIMATES = (*ROOTS, "complete_case", "as_prior")
PLANS = ("mle", "recovery", "allocation")

_BATCH = 5
_COMPARED = 10
"""Of the subjects of page one, how many a repair is compared on."""


def holds(claim: Claim, values: object) -> bool:
    return claim.holds(look_up(values, claim.path))


class Examination:
    def __init__(self, work: Work) -> None:
        assert work.study.sample
        self.work, self.study, self.words = work, work.study, Wording(work.study)
        self.sample: Sample = work.study.sample
        self.focus = self.study.focus[:_COMPARED]
        self.has_claims = bool(self.study.context.claims)
        self._changes: list[tuple[Repair, dict[str, Any]]] = []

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

    @property
    def is_odd_batch(self) -> bool:
        """Whether the outliers are a run of neighbouring rows."""
        rows = np.flatnonzero(self.outliers.rows if self.outliers else [])
        return len(rows) >= _BATCH and int(rows[-1] - rows[0]) < len(rows)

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

    def without_outliers(self) -> dict[str, Any]:
        plan = self.work.recovery
        counts = plan and plan.keys.model_copy(update={"planned": plan.planned, "complete": plan.complete})
        return {"sample": self.clean, "recovery": counts}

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

    def repair(self, name: Text, trial: bool = False, **changes: Any) -> Repair | None:
        """The study with `changes`, or None if the data cannot bear them. It gives findings only if they
        would read differently. An `allowance` changes each belief by itself, and gives no joint values."""
        try:
            other = Work(self.study.changed(**changes))
            is_better = _differ(self.study, other.study, self.focus) and not trial
        except InputError:
            return None
        values = all_values(other)
        if "allowance" in changes:
            values = estimates(other.study) | (
                {key: values[key] for key in PLANS if key in values} if len(changes) > 1 else {}
            )
            del values["posterior"]["covariance"]
        repair = Repair(name, values, partial(findings, other, name) if is_better else None)
        self._changes += [(repair, changes)] * is_better
        return repair

    def jointly(self, checks: list[Check]) -> list[Check]:
        """Two faults can each hide what the other does, so the claims are also judged with both repaired."""
        if len(self._changes) < 2:
            return checks
        changes = {key: value for _, own in self._changes for key, value in own.items()}
        # In reverse, since a group's own spread replaces a belief and the rest only widen it.
        if allowances := [own["allowance"] for _, own in self._changes[::-1] if "allowance" in own]:
            changes["allowance"] = lambda subject, belief: reduce(
                lambda sofar, allow: allow(subject, sofar), allowances, belief
            )
        parts = {id(repair) for repair, _ in self._changes}
        if not (joint := self.repair(Text("Allowing for every fault found"), **changes)):
            return checks
        # A repair that overturns a claim by itself stays, unless the joint one does the same.
        return [
            replace(check, repairs=[joint])
            if check.repairs
            and id(own := check.repairs[0]) in parts
            and self._overturned(own) <= self._overturned(joint)
            else check
            for check in checks
        ]

    def _overturned(self, repair: Repair) -> set[str]:
        stated, values = all_values(self.work), repair.values
        return {
            claim.path
            for claim in self.study.context.claims
            if self.study.subjects.locate(claim.path) and holds(claim, values) != holds(claim, stated)
        }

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
