"""Each change that would overturn the verdict, as a sentence, and how far it is from the stated analysis."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from bayesreport import Overrides, Scenario, Search, Text, message, sentences
from bayesreport.kit.wording import apart, quoted
from bayesreport_sensitivity.scanning import Span, Sweep
from bayesreport_sensitivity.scenarios import Tried
from bayesreport_sensitivity.trials import Target

_AT = message("The verdict would change if the {label} were {low}.")
_WITHIN = message("The verdict would change if the {label} were anywhere from {low} to {high}.")
# By whether the number is whole, and whether the stretch goes on upward.
_BEYOND = {
    (True, True): message("The verdict would change if the {label} were {low} or more."),
    (True, False): message("The verdict would change if the {label} were {high} or less."),
    (False, True): message("The verdict would change if the {label} were above {low}."),
    (False, False): message("The verdict would change if the {label} were below {high}."),
}


class Upset(NamedTuple):
    distance: float
    sentence: Text
    subject: str


def subject(change: Scenario | Search) -> str:
    overrides: Overrides = change.overrides(change.start) if isinstance(change, Search) else change.overrides
    return change.subject or ("prior" if any("prior" in path for path in overrides) else "model")


def _placed(sentence: Text, within: str | None) -> Text:
    return sentences(sentence, Text("That concerns the analysis “{name}”.", name=within) if within else None)


def of_scenario(tried: Tried, changes: bool = True) -> Upset:
    scenario = tried.scenario
    sentence = Text("The verdict would change under {names}.", names=quoted(str(scenario.label)))
    said = _placed(scenario.sentence(changes) if scenario.sentence else sentence, tried.within)
    return Upset(scenario.distance, said, subject(scenario))


def of_sweep(sweep: Sweep, target: Target) -> Iterator[Upset]:
    """The nearest comes first."""
    contrary = [span for span in sweep.spans if span.holds != target.base.holds and sweep.is_clear]
    for span in sorted(contrary, key=lambda span: _distance(sweep.search, span)):
        sentence = _placed(_sentence(sweep, span, bool(target.base.holds)), sweep.within)
        yield Upset(_distance(sweep.search, span), sentence, subject(sweep.search))


def distance(sweep: Sweep, target: Target) -> float:
    return next((upset.distance for upset in of_sweep(sweep, target)), math.inf)


def _distance(search: Search, span: Span) -> float:
    origin = search.start if search.stated is None else search.stated
    nearest = min(max(origin, span.low), span.high)
    if search.distance:
        return min(map(search.distance, (span.low, nearest, span.high)))
    if search.scale == "log" and origin > 0:
        return abs(math.log(nearest / origin, 4))
    return 10 * abs((nearest - origin) / (search.stop - search.start))


def slots(sweep: Sweep, low: float, high: float) -> dict[str, Any]:
    """A stretch of a search. Its ends have digits that tell them from the stated value and each change."""
    search = sweep.search
    marks = [*sweep.changes, *([] if search.stated is None else [search.stated])]
    kind = "count" if search.whole and search.kind == "number" else search.kind
    low_end, high_end = (
        apart(float(f"{end:.14g}"), *(mark for mark in marks if not math.isclose(mark, end)), kind=kind)
        for end in (low, high)
    )
    return {"label": search.label, "low": low_end, "high": high_end}


def _sentence(sweep: Sweep, span: Span, holds: bool) -> Text:
    search, upward, downward = sweep.search, span is sweep.spans[-1], span is sweep.spans[0]
    if search.stated is not None and not sweep.low <= search.stated <= sweep.high:
        # Nothing is known between the range and the stated value.
        upward = downward = False
    edge = span.low if upward else span.high
    if search.stated is not None and math.isclose(edge, search.stated, rel_tol=1e-9) and not search.whole:
        edge = search.stated  # The stated result is on the threshold itself.
    if upward != downward and search.sentence:
        return search.sentence(edge, upward, holds)
    if upward != downward and search.condition:
        return Text("The verdict would change if {condition}.", condition=search.condition(edge, upward))
    form = _WITHIN if span.low < span.high else _AT
    if upward != downward and span.low < span.high:
        form = _BEYOND[search.whole, upward]
    return Text(form, **slots(sweep, span.low, span.high))
