"""What the standard sensitivity analysis of a conjugate model says, so that all such models say it alike.

`name` is that of the arm, where there are two.
"""

from bayesreport.kit.wording import Noun
from bayesreport.text.messages import Text


def ignoring_prior(name: str | None, changes: bool) -> Text:
    if name:
        return Text(
            "Ignoring the prior belief about {name} would change the verdict."
            if changes
            else "Ignoring the prior belief about {name} would not change the verdict.",
            name=name,
        )
    return Text(
        "Ignoring the prior belief would change the verdict."
        if changes
        else "Ignoring the prior belief would not change the verdict."
    )


def other_count(name: str | None, outcome: Noun, change: float) -> Text:
    """For the nearest count that changes the verdict, `change` away from the one that was seen."""
    slots = {"count": round(abs(change)), "outcomes": outcome.form(round(abs(change))), "name": name}
    if name:
        return Text(
            "{count:count} more {outcomes} for {name} would have changed the verdict."
            if change > 0
            else "{count:count} fewer {outcomes} for {name} would have changed the verdict.",
            **slots,
        )
    return Text(
        "{count:count} more {outcomes} would have changed the verdict."
        if change > 0
        else "{count:count} fewer {outcomes} would have changed the verdict.",
        **slots,
    )


def sceptical_prior(upward: bool, rate: str, centre: str, size: object, trials: str) -> Text:
    """For the worth, `size` `trials`, from which a prior at `centre` changes the verdict."""
    return Text(
        "A prior belief that the {rate} is about {centre} would change the verdict if it were worth "
        "more than {size} {trials}."
        if upward
        else "A prior belief that the {rate} is about {centre} would change the verdict if it were worth "
        "fewer than {size} {trials}.",
        rate=rate,
        centre=centre,
        size=size,
        trials=trials,
    )
