"""The best mix of complete and auxiliary rows."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

from bayesreport import (
    Answer,
    Block,
    Column,
    Figure,
    Finding,
    Heading,
    Observation,
    Table,
    Text,
    Value,
    say,
    sentences,
)
from bayesreport.kit.wording import as_typed, percent
from bayesreport_normal_missing_data.maths.allocation import NEAR_ENOUGH, Plan
from bayesreport_normal_missing_data.plans import AllocationPlan
from bayesreport_normal_missing_data.report import plan_figures
from bayesreport_normal_missing_data.report.wording import Wording, cost, measured, share_of_draws


def _largest_sd(plan: Plan) -> float:
    return math.sqrt(plan.variances.max())


def _slots(plan: AllocationPlan) -> dict[str, Any]:
    words, keys, best = Wording(plan.study), plan.keys, plan.best
    units = {
        None if name in plan.study.keys.logged else plan.study.keys.units.get(name) for name in keys.targets
    }
    unit = units.pop() if len(units) == 1 else None
    return {
        "targets": words.names(map(words.scaled, keys.targets)),
        "auxiliaries": words.names(plan.auxiliaries) if plan.auxiliaries else None,
        "complete": words.rows(best.complete),
        "others": words.rows(best.auxiliary),
        "cost": cost(best.cost),
        "sd": measured(as_typed(keys.sd) if keys.sd else Value(_largest_sd(best)), unit),
        "alone": cost(plan.complete_only.cost)
        if keys.sd
        else measured(Value(_largest_sd(plan.complete_only)), unit),
    }


def findings(plan: AllocationPlan, leads: bool, brief: bool) -> Iterator[Finding]:
    best, keys, slots = plan.best, plan.keys, _slots(plan)
    if keys.held and not brief:
        words = Wording(plan.study)
        yield Observation(
            "Already in hand: {complete} measured in full, and {others:count} in part.",
            complete=words.rows(plan.held[0]),
            others=plan.held[1],
        )
    if not (best.complete or best.auxiliary):
        mix = Text(
            "Nothing more need be measured." if keys.sd else "The budget buys nothing that would help."
        )
    elif not best.auxiliary:
        mix = Text(
            "Next, measure a further {complete} in full."
            if keys.held
            else "In a new study, measure {complete} in full.",
            **slots,
        )
    elif not best.complete:
        mix = Text("Next, measure only {auxiliaries}, on {others}.", **slots)
    elif keys.held:
        mix = Text(
            "Next, measure a further {complete} in full, and {auxiliaries} alone on {others}.", **slots
        )
    else:
        mix = Text(
            "In a new study, measure {complete} in full, and {auxiliaries} alone on a further {others}.",
            **slots,
        )
    yield Answer(mix) if leads else Finding(mix)
    if brief:
        return
    is_bound = keys.sd or len(keys.targets) > 1
    yield Finding(
        "For a cost of {cost}, the standard error for {targets} is then at most {sd}."
        if is_bound
        else "For a cost of {cost}, the standard error for {targets} is then {sd}.",
        **slots,
    )
    if best.auxiliary:
        yield Finding(
            "Measuring all in full would cost {alone}."
            if keys.sd
            else "Measuring all in full would give {alone}.",
            **slots,
        )
    if doubt := _assurance(plan):
        yield Finding(doubt)


def _assurance(plan: AllocationPlan) -> Text | None:
    if plan.study.known is not None or not plan.keys.sd:
        return None
    chance = share_of_draws(plan.uncertain_sd.share_below(plan.keys.sd), plan.study.keys.draws)
    return Text("The spread is only estimated, so the chance of meeting that aim is {chance}.", chance=chance)


def _explanation(plan: AllocationPlan) -> Iterator[Text]:
    keys, study, slots = plan.keys, plan.study, _slots(plan)
    yield Text(
        "A complete row costs {one}, and one without {targets} costs {other}.",
        one=cost(keys.cost.complete),
        other=cost(keys.cost.auxiliary),
        **slots,
    )
    if keys.sd:
        yield Text(
            "The plan is the cheapest that brings each target's standard error to {sd} or less.", **slots
        )
    else:
        yield Text(
            "Within the budget of {budget}, the plan has the least variance, summed over the targets.",
            budget=cost(keys.budget or 0),
        )
    if not (keys.cost.auxiliary or keys.sd):
        yield Text(
            "It takes free readings until endless ones would gain under {gain}.",
            gain=percent(round(NEAR_ENOUGH - 1, 9)),
        )
    if study.patterns and not keys.held:
        yield Text("The rows in hand do not count towards it.")
    if study.known is None:
        yield Text(
            "Allowing for the uncertain spread, the {level} interval for the standard error that it "
            "reaches is {interval}.",
            level=Wording(study).level,
            interval=Value(plan.uncertain_sd.interval(study.keys.level)),
        )


def section(plan: AllocationPlan) -> Iterator[Block]:
    yield Heading(say("The best mix of measurements"))
    is_drawn = plan.best.cost >= plan.keys.cost.complete and plan.auxiliaries
    table = Text("@tbl-allocation sets it beside complete rows alone.")
    yield sentences(
        *_explanation(plan), table, Text("@fig-frontier shows other budgets.") if is_drawn else None
    )
    columns = [
        Column(say("Plan"), "text"),
        Column(say("Complete rows"), "count"),
        Column(say("Auxiliary rows"), "count"),
        Column(say("Cost")),
        Column(say("Standard error" if len(plan.targets) == 1 else "Largest standard error")),
    ]
    rows = [
        [name, one.complete, one.auxiliary, cost(one.cost), _largest_sd(one)]
        for name, one in ((say("Best mix"), plan.best), (say("Complete rows alone"), plan.complete_only))
    ]
    caption = Text("Two plans for {targets}.", **_slots(plan))
    yield Table(
        "allocation",
        sentences(caption, Text("Both add to the rows in hand.") if plan.keys.held else None),
        columns,
        rows,
    )
    if is_drawn:
        alt = Text(
            "Two falling curves: the best mix lies at or below complete rows alone. A dot marks the plan."
        )
        caption = Text("The standard error for {targets} that each sum can buy.", **_slots(plan))
        yield Figure("frontier", caption, alt, partial(plan_figures.frontier, plan), height=1.9)
