"""Checks that most models with a prior need, so that they have one name and one wording everywhere."""

from collections.abc import Callable, Collection, Sequence

from bayesreport.contract.checks import Check, Repair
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


def data_support(held: Collection[str], against: Sequence[str]) -> Check | None:
    """`held` has the paths of the claims that hold, and `against` those that the data do not point to."""
    if against:
        sentence = Text("Only the prior belief speaks for the claim: what was observed does not.")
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
