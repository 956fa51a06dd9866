"""Checks that most models with a prior need, so that they have one name and one wording everywhere."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from bayesreport.base.paths import look_up
from bayesreport.contract.checks import Check, Repair
from bayesreport.contract.claims import Claim
from bayesreport.kit.sides import Side
from bayesreport.text.messages import Plural, Text, message

TITLES = {
    "conflict": message("Prior and data agree"),
    "support": message("The data support the claim"),
    "blanks": message("Blank outcomes"),
}


def prior_conflict(
    agree: bool, evidence: Text, bears_on: Sequence[str], weak: Callable[[Text], Repair], claimed: bool
) -> Check:
    """`weak(name)` is the analysis under a weak prior, with findings. `claimed` tells if it has claims."""
    if agree:
        return Check("conflict", True, Text("The data are in line with the prior."), evidence=evidence)
    return Check(
        "conflict",
        False,
        Text("The data conflict with the prior belief."),
        bears_on,
        [weak(Text("Setting the prior belief aside"))],
        detail=None if claimed else Text("The findings set that belief aside."),
        cure=Text("Find out why they differ before relying on either."),
        evidence=evidence,
    )


def held_sides(
    claims: Iterable[Claim], values: Mapping[str, Any], side_of: Callable[[Claim], Side | None]
) -> dict[str, Side]:
    """By path, the claims that hold and put a quantity on one side of a value."""
    return {c.path: side for c in claims if (side := side_of(c)) and c.holds(look_up(values, c.path))}


def data_support(held: Mapping[str, Side], observed: Callable[[str], float | None]) -> Check | None:
    """`observed(subject)` is what the data alone make of a quantity, or None if they say nothing."""
    seen = {path: observed(side.subject) for path, side in held.items()}
    if against := [path for path, value in seen.items() if value is None or not held[path].agrees(value)]:
        sentence = Text("Only the prior belief speaks for the claim; the data do not.")
        return Check("support", False, sentence, against, cure=Text("More data are needed."))
    return (
        Check("support", True, Text("What was observed points the same way as the claim.")) if held else None
    )


def blanks(count: int, bears_on: Sequence[str], filled: Callable[[Text, bool], Repair] | None) -> Check:
    """For `count` blank outcomes. `filled(name, high)` is the analysis with all of them at one extreme."""
    names = Text("With the blanks at their lowest"), Text("With the blanks at their highest")
    return Check(
        "blanks",
        False,
        Text(Plural("{count} row has no outcome.", "{count} rows have no outcome.", count), count=count),
        bears_on if filled else (),
        [filled(name, bool(high)) for high, name in enumerate(names)] if filled and bears_on else [],
        cure=Text("Find out what they were."),
    )
