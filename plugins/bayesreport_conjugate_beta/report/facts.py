"""The computed values, and the ways in which the report writes numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bayesreport import InputError, Text, Value, look_up, say
from bayesreport.kit.wording import localised, percent, quoted
from bayesreport_conjugate_beta.assertions import assertion, split_group
from bayesreport_conjugate_beta.maths.mixture import Mixture
from bayesreport_conjugate_beta.study import Study
from bayesreport_conjugate_beta.words import Words


class Contrast(NamedTuple):
    """Two things compared, as a sentence names them, and the path of their difference."""

    name: str
    other: str
    path: str


class Facts:
    """A study and its values. Each value is computed once, for the report and the JSON file alike."""

    def __init__(self, study: Study, values: dict[str, Any]) -> None:
        self.study, self.keys, self.arm, self.values = study, study.keys, study.arm, values
        self.claims = study.context.claims

    @cached_property
    def level(self) -> str:
        return percent(self.keys.level)

    @property
    def words(self) -> Words:
        return self.study.words

    def __getitem__(self, path: str) -> Any:
        return look_up(self.values, path)

    def lacks(self, path: str) -> bool:
        try:
            self[path]
        except InputError:
            return True
        return False

    def rate(self, belief: str, name: str) -> Value:
        """A summary of the prior or posterior at the path `belief`, to the digits that its sd supports."""
        return Value(self[f"{belief}.{name}"], "percent", self[f"{belief}.sd"])

    def points(self, difference: str, name: str) -> Value:
        """A summary of a difference in percentage points. Far tails may not cost it its digits."""
        low, high = self[f"{difference}.eti"]
        unit = min(self[f"{difference}.sd"], high - low)
        return Value(np.multiply(100, self[f"{difference}.{name}"]).tolist(), "number", 100 * unit)

    def is_claimed(self, *starts: str) -> bool:
        return any(claim.path.startswith(starts) for claim in self.claims)

    def is_said(self, start: str) -> bool:
        """Whether page one gives such a value already, for a claim or for the design."""
        design = self.study.design
        return self.is_claimed(start) or any(
            path.startswith(start) for path in (design.goal_paths if design else ())
        )

    @property
    def failure_labels(self) -> list[str]:
        return list(dict.fromkeys(label for arm in self.study.arms for label in arm.data.failure_labels))

    @property
    def counts_mishaps(self) -> bool:
        """Whether a low rate is wanted, as of deaths, so that "failure" is no word for the other outcome."""
        keys = self.keys
        wishes = [
            said.upper for claim in self.claims if (said := assertion(claim, keys)) and not said.is_of_league
        ]
        if keys.compare and keys.compare.best:
            wishes.append(keys.compare.best == "highest")
        if keys.design:
            wishes.append(keys.design.upper)
        return bool(wishes) and not any(wishes) and not keys.words.failure

    @cached_property
    def claimed_groups(self) -> list[str]:
        named = (split_group(claim.path)[0] for claim in self.claims)
        return list(dict.fromkeys(name for name in named if name is not None))

    @property
    def is_about_groups(self) -> bool:
        """Whether the question is about single groups, so that their total is of no interest."""
        if not self.claims:
            return self.study.league is not None
        return all(claim.path == "best" or claim.path.startswith("groups.") for claim in self.claims)

    @cached_property
    def rivals(self) -> tuple[int, int]:
        """In a league, the entry that page one is about, and the one that it is measured against."""
        league = self.study.league
        assert league
        claimed = [league.names.index(name) for name in self.claimed_groups if name in league.names]
        order = list(dict.fromkeys([*claimed, *league.ranking]))
        if league.baseline is None:
            return order[0], order[1]
        return next(entry for entry in order if entry != league.baseline), league.baseline

    def contrast(self, group: str | None = None) -> Contrast:
        """The two arms, overall or in a stratum; or a group and the baseline."""
        words, league = self.words, self.study.league
        if group is None:
            return Contrast(words.name, words.control, "difference")
        path = f"groups.{group}.difference"
        if league and league.baseline is not None:
            return Contrast(quoted(group), quoted(league.names[league.baseline]), path)
        return Contrast(say("{name} in “{group}”", name=words.name, group=group), words.control, path)

    def count_range(self, ends: Sequence[int]) -> Text:
        low, high = ends
        if (low, high) == (0, 1):
            return Text("at most {count}", count=self.words.success.counted(1))
        if low == high:
            return self.words.success.counted(low)
        return Text(
            "{low:count} to {high:count} {successes}", low=low, high=high, successes=self.words.success.many
        )

    def worth(self, trials: float) -> Text:
        """An effective sample size, which is never exact."""
        return self.words.trial.counted(round(float(trials), 0 if trials >= 10 else 1) or trials)


def share(successes: float, trials: float) -> Value:
    """An observed share, to a tenth of a percent if the trials are enough for that."""
    rate = successes / trials
    spread = (max(rate * (1 - rate), 1 / trials) / trials) ** 0.5
    return Value(rate, "percent", max(spread, min(rate, 1 - rate, 0.05)))


def _parameter(number: float) -> str:
    """A Beta's parameter, without the commas that would run into the one between the two."""
    if number < 1e-4:
        return str(Value(number))
    digits = np.format_float_positional(number, 4 if number < 100 else 1, fractional=number >= 100, trim="-")
    return localised(digits)


def belief_name(belief: Mixture) -> str:
    if not belief.is_one_beta:
        return say("a mixture of {count:count} Beta distributions", count=len(belief.components))
    _, a, b = belief.components[0]
    return say("Beta({alpha},\u00a0{beta})", alpha=_parameter(a), beta=_parameter(b))


def cell(value: Value) -> Value | None:
    """A table's cell: a dash where the value is undefined."""
    return None if value.raw is None else value
