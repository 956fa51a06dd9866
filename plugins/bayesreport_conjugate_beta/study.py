"""The keys of an analysis turned into distributions, which the values, checks and report all read."""

from functools import cached_property

import numpy as np

from bayesreport import Context, InputError
from bayesreport.kit.numerics import Array
from bayesreport_conjugate_beta.arm import Arm
from bayesreport_conjugate_beta.data_keys import STRATA_LIMIT
from bayesreport_conjugate_beta.design.trial import Trial
from bayesreport_conjugate_beta.keys import BetaKeys
from bayesreport_conjugate_beta.league import League
from bayesreport_conjugate_beta.maths.comparison import Comparison
from bayesreport_conjugate_beta.maths.pairs import Paired, joint_counts, joint_prior
from bayesreport_conjugate_beta.observations import Tally
from bayesreport_conjugate_beta.strata import Strata
from bayesreport_conjugate_beta.words import Words


class Study:
    """An arm; perhaps a control, or its groups as a league; and perhaps a design."""

    def __init__(self, keys: BetaKeys, arm: Arm, control: Arm | None, context: Context) -> None:
        self.keys, self.arm, self.control, self.context = keys, arm, control, context
        self.design: Trial | None = None
        self.league = League(keys.compare, arm) if keys.compare else None
        self.strata: Strata | None = None
        if control and arm.data.groups and control.data.groups:
            self.strata = Strata.of(arm.data.groups, control.data.groups, (arm.prior, control.prior))
            if (count := len(self.strata.names)) > STRATA_LIMIT:
                raise InputError(f"makes {count:,} strata, past the limit of {STRATA_LIMIT:,}", ("data",))
            if not self.strata.in_both.any():
                raise InputError(
                    "no stratum has trials in both arms; check their spelling", ("control", "data")
                )

    @classmethod
    def of(cls, keys: BetaKeys, context: Context) -> "Study":
        control = Arm.of(keys.control, context, ("control", "data")) if keys.control else None
        study = cls(keys, Arm.of(keys, context, ("data",)), control, context)
        if (league := study.league) and league.baseline is not None:
            baseline = league.names[league.baseline]
            if any(claim.path.startswith(f"groups.{baseline}.difference.") for claim in context.claims):
                raise InputError(
                    f"{baseline!r} is the baseline, so it has no difference to claim", ("claim",)
                )
        if keys.design:
            study.design = Trial(keys, study.arm, control, context)
        return study

    def with_arms(self, arm: Arm, control: Arm | None = None) -> "Study":
        """The same questions of other arms, without the design."""
        return Study(self.keys, arm, control, self.context)

    @property
    def arms(self) -> list[Arm]:
        return [self.arm, self.control] if self.control else [self.arm]

    @cached_property
    def words(self) -> Words:
        return Words.of(self.keys)

    @cached_property
    def pairs(self) -> Array | None:
        """Where two arms have outcomes of the same item: its row in the first, and in the second."""
        if not (self.control and self.keys.is_paired):
            return None
        one, other = self.arm.data.rows, self.control.data.rows
        assert one
        assert other
        if one.items:
            key = "pairs", self.keys.model_dump_json(include={"data": True, "control": {"data"}})
            rows = self.context.once(key, lambda: _matched(one, other), len(one.successes))
        else:
            rows = np.tile(np.arange(len(one.successes)), (2, 1))
        rows = rows[:, (one.trials[rows[0]] > 0) & (other.trials[rows[1]] > 0)]
        if not rows.size and one.items:
            raise InputError("no item has an outcome in both arms", ("data", "pair"))
        return rows if rows.size else None

    def joint_counts(self, stratum: str | None = None) -> Array:
        """Of pairs: the items by their two outcomes, in all or in one stratum."""
        rows, one, other = self.pairs, *(arm.data.rows for arm in self.arms)
        assert rows is not None and one and other
        if stratum is not None and one.group is not None:
            rows = rows[:, one.group[rows[0]] == (one.names.index(stratum) if stratum in one.names else -2)]
        return joint_counts(one.successes[rows[0]] > 0, other.successes[rows[1]] > 0)

    def paired(self, stratum: str | None = None) -> Paired:
        counts = self.joint_counts(stratum)
        share = counts.sum() / self.joint_counts().sum() or 1
        return Paired(share * joint_prior(*(arm.prior for arm in self.arms)) + self.arm.data.weight * counts)

    @cached_property
    def comparison(self) -> Comparison:
        assert self.control
        if self.pairs is not None:
            return self.paired()
        return (
            self.strata.comparison if self.strata else Comparison(self.arm.posterior, self.control.posterior)
        )

    @property
    def is_plain(self) -> bool:
        """Whether every result follows from each arm's two totals."""
        has_proxy = any(arm.data.proxy for arm in self.arms)
        return not (self.league or self.strata or has_proxy) and self.pairs is None


def _matched(one: Tally, other: Tally) -> Array:
    def labels(rows: Tally) -> list[tuple[str, str | None]]:
        assert rows.items
        items = [rows.items.names[code] for code in rows.items.codes.tolist()]
        if rows.group is None or not (one.names and other.names):
            return [(item, None) for item in items]
        names = [*rows.names, None]
        return [(item, names[code]) for item, code in zip(items, rows.group.tolist(), strict=True)]

    places = {label: row for row, label in enumerate(labels(other))}
    found = [(row, places.pop(label)) for row, label in enumerate(labels(one)) if label in places]
    return np.array(found, np.intp).reshape(-1, 2).T
