"""What page one says: what would overturn the claim, and no more than was tried."""

from collections.abc import Iterator

from bayesreport import Finding, Text, Value
from bayesreport_sensitivity.contamination import Contamination
from bayesreport_sensitivity.grids import Grid
from bayesreport_sensitivity.report import diagnosis
from bayesreport_sensitivity.scanning import Span, Sweep
from bayesreport_sensitivity.study import Study
from bayesreport_sensitivity.trials import Target, Trial, is_number
from bayesreport_sensitivity.wording import joined, key_name, listed

_SPANS_TOLD = 2
# By whether the claim holds as stated.
_WOULD = {True: "The claim would fail if {condition}.", False: "The claim would hold if {condition}."}
_WOULD_ALSO = {True: "It would also fail if {condition}.", False: "It would also hold if {condition}."}


def findings(study: Study) -> Iterator[Finding]:
    target = study.target
    yield from _sweeps(study.sweeps, target)
    if study.scenarios:
        yield _scenarios(study)
    if study.grid:
        yield _grid(study.grid, target)
    if study.contamination:
        yield _contamination(study.contamination, target)
    if study.scaling:
        yield Finding("{diagnosis}", diagnosis=diagnosis.plain(study.scaling, target))


def _sweeps(sweeps: list[Sweep], target: Target) -> Iterator[Finding]:
    holds, told = bool(target.base.holds), False
    unmoved = []
    for sweep in sweeps:
        contrary = [span for span in sweep.spans if span.holds != holds]
        if not sweep.is_clear:
            yield Finding(
                "Simulation error leaves open how the claim depends on {label}.", label=sweep.search.label
            )
        elif not contrary:
            unmoved.append(sweep)
        for span in _nearest_first(contrary, sweep)[:_SPANS_TOLD]:
            upward, downward = span is sweep.spans[-1], span is sweep.spans[0]
            if sweep.search.sentence and upward != downward:
                yield Finding(sweep.search.sentence(span.low if upward else span.high, upward, holds))
                continue
            yield Finding((_WOULD_ALSO if told else _WOULD)[holds], condition=_condition(sweep, span))
            told = True
        if len(contrary) > _SPANS_TOLD:
            yield Finding(
                "Its outcome changes {count} times in the range searched.", count=len(sweep.changes)
            )
    for sweep in unmoved:
        label = _with_proviso(
            Text("{label} from {low} to {high}", label=sweep.search.label, **_ends(sweep)), sweep
        )
        if holds:
            yield Finding("The claim held at every value tried for {range}.", range=label)
        else:
            yield Finding("The claim failed at every value tried for {range}.", range=label)


def _ends(span: Span | Sweep) -> dict[str, float]:
    return {"low": span.low, "high": span.high}


def _nearest_first(spans: list[Span], sweep: Sweep) -> list[Span]:
    origin = sweep.search.start if sweep.search.stated is None else sweep.search.stated
    return sorted(spans, key=lambda span: min(abs(span.low - origin), abs(span.high - origin)))


def _condition(sweep: Sweep, span: Span) -> Text:
    search = sweep.search
    to_top, to_bottom = span is sweep.spans[-1], span is sweep.spans[0]
    edge = span.low if to_top else span.high
    if search.condition and to_top != to_bottom:
        return search.condition(edge, to_top)
    if search.whole and span.low == span.high:
        template = "{label} were {low}"
    elif to_top == to_bottom:
        template = "{label} were anywhere from {low} to {high}"
    elif search.whole:
        template = "{label} were {edge} or more" if to_top else "{label} were {edge} or less"
    else:
        template = "{label} were above {edge}" if to_top else "{label} were below {edge}"
    ends = {name: precise(end, sweep, span) for name, end in {**_ends(span), "edge": edge}.items()}
    return _with_proviso(Text(template, label=search.label, **ends), sweep)


def precise(point: float, sweep: Sweep, span: Span) -> Value:
    """A point with enough digits to tell it from the other end of its span, and from the stated value."""
    others = [span.low, span.high, *([] if sweep.search.stated is None else [sweep.search.stated])]
    gap = min((abs(point - other) for other in others if other != point), default=abs(point))
    return Value(point, uncertainty=gap if not sweep.search.whole and gap < 0.05 * abs(point) else None)


def _with_proviso(clause: Text, sweep: Sweep) -> Text:
    return (
        Text("{clause}, with {settings}", clause=clause, settings=sweep.proviso) if sweep.proviso else clause
    )


def _scenarios(study: Study) -> Finding:
    target, count = study.target, len(study.scenarios)
    trials = [scenario.trial for scenario in study.scenarios]
    tried = Text("the one scenario tried") if count == 1 else Text("the {count} scenarios tried", count=count)
    if not target.run.claims:
        return _movement(trials, tried, target)
    names = [scenario.name for scenario in study.scenarios if target.overturns(scenario.trial)]
    if not names:
        return _unchanged(trials, tried, target)
    if count == 1:
        template = {
            True: "The claim fails in {tried}, {names}.",
            False: "The claim holds in {tried}, {names}.",
        }
    else:
        template = {
            True: "The claim fails in {some} of {tried}: {names}.",
            False: "The claim holds in {some} of {tried}: {names}.",
        }
    return Finding(template[bool(target.base.holds)], some=len(names), tried=tried, names=listed(names))


def _grid(grid: Grid, target: Target) -> Finding:
    count = len(grid.trials)
    template = "the one setting tried for {keys}" if count == 1 else "the {count} settings tried for {keys}"
    tried = Text(template, count=count, keys=joined([key_name(target.run, axis.path) for axis in grid.axes]))
    if not target.run.claims:
        return _movement(grid.trials, tried, target)
    if not any(map(target.overturns, grid.trials)):
        return _unchanged(grid.trials, tried, target)
    return Finding("The claim holds in {some} of {tried}.", some=grid.holding or "none", tried=tried)


def _unchanged(trials: list[Trial], tried: Text, target: Target) -> Finding:
    if any(trial.holds != target.base.holds for trial in trials):
        return Finding(
            "Across {tried}, the claim's outcome changes only within simulation error.", tried=tried
        )
    where = tried if len(trials) == 1 else Text("each of {tried}", tried=tried)
    return Finding(
        "The claim holds in {where}." if target.base.holds else "The claim fails in {where}.", where=where
    )


def _movement(trials: list[Trial], tried: Text, target: Target) -> Finding:
    path = next((path for path in target.track if is_number(target.base.values[path])), None)
    if path is None:
        return Finding("The analysis was repeated across {tried}.", tried=tried)
    label, stated = target.run.quantity(path).label, target.run.shown(path)
    if not any(target.differs(trial, path) for trial in trials):
        if target.is_random:
            return Finding(
                "Across {tried}, the {label} moves only within simulation error.", tried=tried, label=label
            )
        return Finding("Across {tried}, the {label} does not move.", tried=tried, label=label)
    numbers = [value for trial in [target.base, *trials] if is_number(value := trial.values[path])]
    return Finding(
        "Across the stated analysis and {tried}, the {label} runs from {span}.",
        tried=tried,
        label=label,
        span=Value([min(numbers), max(numbers)], stated.kind, stated.uncertainty),
    )


def _contamination(contamination: Contamination, target: Target) -> Finding:
    if contamination.reason:
        return Finding(
            "No bounds for a partly wrong prior could be given. {reason}", reason=contamination.reason
        )
    claims = [claim for claim in target.run.claims if claim.path in contamination.bounds]
    overturned = [
        claim
        for claim in claims
        if claim.holds(target.base.values[claim.path])
        and not all(map(claim.holds, contamination.bounds[claim.path]))
    ]
    path = next((claim.path for claim in overturned or claims), next(iter(contamination.bounds)))
    template = "If {share} of the prior were replaced by any other belief, the {label} would be {span}."
    if overturned and target.base.holds:
        template = (
            "If {share} of the prior were replaced by any other belief, the {label} would be {span}, "
            "so the claim could fail."
        )
    low, high = (str(Value(end, "chance")) for end in contamination.bounds[path])
    span = Text("{low}" if low == high else "from {low} to {high}", low=low, high=high)
    share = Value(contamination.share, "percent")
    return Finding(template, share=share, label=target.run.quantity(path).label, span=span)
