"""Whether, and with how many rows, the lost precision can be won back."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from bayesreport import (
    Answer,
    Block,
    Claim,
    Column,
    Figure,
    Finding,
    Heading,
    Observation,
    Plural,
    Table,
    Text,
    Value,
    say,
    sentences,
)
from bayesreport.kit.wording import joined
from bayesreport_normal_missing_data.maths.recovery import Recovery
from bayesreport_normal_missing_data.plans import RecoveryPlan, whole
from bayesreport_normal_missing_data.report import plan_figures
from bayesreport_normal_missing_data.report.wording import Wording, share_of_draws


def _slots(plan: RecoveryPlan) -> dict[str, Any]:
    words = Wording(plan.study)
    return {
        "targets": words.names(plan.keys.targets),
        "auxiliaries": words.names(plan.auxiliaries) if plan.auxiliaries else None,
        "planned": words.rows(plan.planned),
        "extra": words.rows((plan.required or 0) - plan.planned),
        "again": words.rows(plan.answer.complete_needed - plan.complete),
        "level": words.level,
    }


def _restored(plan: RecoveryPlan) -> dict[str, int]:
    """Where the targets cannot all be restored together: the extra rows for each that can be by itself."""
    each = {} if plan.required or not plan.auxiliaries else plan.required_each
    return {name: rows - plan.planned for name, rows in each.items() if rows}


def _possibility(plan: RecoveryPlan) -> Text:
    slots = _slots(plan)
    if plan.complete == plan.planned:
        return Text("No planned measurement of {targets} was lost.", **slots)
    if not plan.auxiliaries:
        return Text("Nothing else was measured that could make up for the loss of {targets}.", **slots)
    if plan.required:
        return Text("More readings of {auxiliaries} can make up for the loss of {targets}.", **slots)
    if len(_restored(plan)) == len(plan.targets):
        return Text(
            "More readings of {auxiliaries} can restore each mean, but not every combination of {targets}.",
            **slots,
        )
    return Text("More readings of {auxiliaries} cannot make up for the loss of {targets}.", **slots)


def conclusion(plan: RecoveryPlan, claim: Claim, holds: bool) -> Text | None:
    if claim.path == "recovery.feasible":
        return _possibility(plan)
    if claim.path not in ("recovery.extra", "recovery.required") or claim.operator[0] != "<":
        return None
    if not plan.required or plan.complete == plan.planned:
        return _possibility(plan)
    return Text(
        "The loss can be made up within the limit."
        if holds
        else "Making up for the loss takes more than the limit."
    )


def findings(plan: RecoveryPlan, leads: bool, brief: bool) -> Iterator[Finding]:
    slots, lost, words = _slots(plan), plan.planned - plan.complete, Wording(plan.study)
    claimed = {claim.path for claim in plan.study.context.claims}
    if lost and not brief:
        template = Plural(
            "Of {planned} planned, {lost:count} lacks {targets}.",
            "Of {planned} planned, {lost:count} lack {targets}.",
            lost,
        )
        yield Observation(template, lost=lost, **slots)
    if leads:
        yield Answer(_possibility(plan))
    elif not (
        claimed & {"recovery.feasible", "recovery.extra", "recovery.required"} or (lost and plan.required)
    ):
        yield Finding(_possibility(plan))
    if not (lost and plan.auxiliaries):
        return
    if plan.required and "recovery.extra" in claimed:
        yield Finding(
            "They need only {auxiliaries}, and bring the total to {total:count}.",
            total=plan.required,
            **slots,
        )
    elif plan.required:
        yield Finding(
            "Measuring {auxiliaries} alone on a further {extra} would restore the planned precision.", **slots
        )
    else:
        if restored := _restored(plan):
            each = joined(
                say("{rows} for {name}", rows=words.rows(rows), name=words.name(name))
                for name, rows in restored.items()
            )
            yield Finding("Taking each mean by itself, the extra readings needed are: {each}.", each=each)
        if not brief:
            yield Finding(_remedy(plan))
    if not brief and "recovery.prob_feasible" not in claimed and (doubt := _uncertainty(plan)):
        yield Finding(doubt)


def _remedy(plan: RecoveryPlan) -> Text:
    """The fewest to measure again can still need a great many readings."""
    needed = plan.answer.complete_needed
    readings = int(Recovery(plan.design, plan.planned, needed).required) - plan.planned
    if not readings:
        return Text("Full recovery takes measuring {targets} again wherever it was lost.", **_slots(plan))
    return Text(
        "Full recovery takes measuring {targets} again on at least {again}, and then {auxiliaries} on a "
        "further {readings}.",
        readings=Wording(plan.study).rows(readings),
        **_slots(plan),
    )


def _uncertainty(plan: RecoveryPlan) -> Text | None:
    study = plan.study
    if study.known is not None:
        return None
    required = plan.uncertain_required
    low, high = map(whole, required.interval(study.keys.level))
    chance = share_of_draws(required.share_below(math.inf), study.keys.draws, study.keys.level)
    own = Text(
        "As the correlations are uncertain, the chance that some number suffices is {chance}.", chance=chance
    )
    if not (low and plan.required):
        return own
    level = Wording(study).level
    if not high:
        return sentences(
            own,
            Text(
                "The {level} interval for the extra readings starts at {low:count} and has no end.",
                level=level,
                low=low - plan.planned,
            ),
        )
    return sentences(
        own,
        Text(
            "The {level} interval for the extra readings is {low:count} to {high:count}.",
            level=level,
            low=low - plan.planned,
            high=high - plan.planned,
        ),
    )


def section(plan: RecoveryPlan) -> Iterator[Block]:
    if plan.complete == plan.planned or not plan.auxiliaries:
        return
    slots, study = _slots(plan), plan.study
    yield Heading(say("Making up for lost measurements"))
    lead = Text(
        "Readings of {auxiliaries} sharpen what is known of {targets} through their correlation.", **slots
    )
    several = Text(
        "The precision must be restored for every combination of the targets, so the weakest decides."
    )
    rho, condition = float(plan.design.canonical_correlations[0]), None
    if not study.prior:
        condition = Text(
            "Recovery needs the share lost, here {share:percent}, to be below the squared "
            "correlation, here {bound:percent}.",
            share=1 - plan.complete / plan.planned,
            bound=round(rho**2, 15),
        )
    even = Text(
        "It breaks even at {a0} rows in all (@eq-break-even).",
        a0=Value(float(plan.answer.a0), uncertainty=0.2),
    )
    outcome = [even] if plan.required else list(_obstacle(plan))
    yield sentences(
        lead,
        several if len(plan.targets) > 1 else None,
        condition,
        *outcome,
        _uncertainty(plan),
        Text("@fig-recovery follows the precision, and @tbl-recovery weighs up measuring some again."),
    )
    if len(plan.targets) > 1:
        caption = Text(
            "The precision of the weakest combination of {targets} as readings are added.", **slots
        )
    else:
        caption = Text("The precision of the mean of {targets} as readings are added.", **slots)
    alt = Text(
        "A rising curve crosses the planned precision."
        if plan.required
        else "A curve levels off without passing the planned precision."
    )
    yield Figure("recovery", caption, alt, partial(plan_figures.recovery, plan), height=2.0)
    yield _trade_off(plan)


def _obstacle(plan: RecoveryPlan) -> Iterator[Text]:
    share = plan.answer.share_recoverable
    if len(plan.targets) > len(plan.auxiliaries):
        yield Text(
            "With more targets than auxiliary variables, some combination of the targets gains nothing."
        )
    elif share > 1 - 1e-6:
        yield Text("Extra readings come ever closer to the planned precision, but never reach it.")
    elif len(plan.targets) > 1:
        yield Text(
            "For the weakest combination, even endless readings would win back only {share:percent} "
            "of the lost precision.",
            share=share,
        )
    else:
        yield Text(
            "Even endless readings would win back only {share:percent} of the lost precision.", share=share
        )


def _trade_off(plan: RecoveryPlan) -> Table:
    start = max(plan.answer.complete_needed, plan.complete)
    counts = sorted({plan.complete, *(start + (plan.planned - start) * step // 4 for step in range(5))})
    rows = []
    for complete in counts:
        required = whole(Recovery(plan.design, plan.planned, complete).required)
        rows.append([complete - plan.complete, complete, required and required - plan.planned, required])
    headings = say("Measured again"), say("Complete rows"), say("Extra readings"), say("Rows in all")
    caption = sentences(
        Text("Ways to restore the planned precision, if some of the lost values can be measured again."),
        None if plan.required else Text("A dash means that no number suffices."),
    )
    return Table("recovery", caption, [Column(heading, "count") for heading in headings], rows)
