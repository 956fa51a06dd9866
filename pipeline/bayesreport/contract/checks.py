"""Checks of an analysis's assumptions. One that fails can withhold the verdict."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bayesreport.contract.blocks import Finding
from bayesreport.text.messages import Text


@dataclass(frozen=True)
class Repair:
    """The analysis again, with a fault allowed for. The claims are judged on its `values`.

    `name` opens a sentence, as in "Allowing for the spread between lots". `values` has the paths of the
    result, with functions for costly entries; a claim on a path that it lacks cannot be judged.
    With `findings`, it is the better estimate, and page one gives them in place of the analysis's own.
    With none it is only a trial, such as the worst case. `terms` replace those of the result.
    """

    name: Text
    values: Mapping[str, Any]
    findings: Callable[[], Iterable[Finding]] | None = None
    terms: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Check:
    """One assumption, and whether the data bear it out. `name` is what `accept` takes.

    `sentence` says in a few plain words what was found; if the verdict is withheld, it is the reason on
    page one. `detail` follows it there, `cure` says what to do, and `figure` names the figure that shows
    it. `evidence`, such as a test and its p-value, is for the analysis's own section.

    `bears_on` lists the values that a failure puts in doubt, by path or by the start of one; `*` stands
    for any names. A claim about one of them is undecided, unless there are `repairs` and all give it the
    same outcome. With no claim, page one leaves out the estimates. A failure that bears on nothing is
    printed as a caution.
    """

    name: str
    passed: bool
    sentence: Text
    bears_on: Sequence[str] = ("*",)
    repairs: Sequence[Repair] = ()
    detail: Text | None = None
    cure: Text | None = None
    evidence: Text | None = None
    figure: str | None = None

    @property
    def is_for_borrowers(self) -> bool:
        """One that bears on `as_prior` alone reaches only the page one of an analysis that looks that up."""
        return tuple(self.bears_on) == ("as_prior",)
