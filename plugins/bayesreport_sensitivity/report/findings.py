"""What page one says: the nearest thing that would overturn the verdict and, briefly, what would not."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple, get_args

from bayesreport import Finding, Text, message, sentences
from bayesreport.kit.wording import joined, listed, percent
from bayesreport_sensitivity.contamination import Contamination
from bayesreport_sensitivity.grids import Grid
from bayesreport_sensitivity.report import nearest
from bayesreport_sensitivity.scaling import Reading, Scaling
from bayesreport_sensitivity.scanning import Sweep
from bayesreport_sensitivity.study import Study
from bayesreport_sensitivity.trials import Target, Trial, is_number
from bayesreport_sensitivity.wording import key_name, shown

_OPEN = message("Simulation error leaves open what would change the verdict.")
_DIAGNOSES: dict[Reading, str] = {
    "conflict": message("The prior and the data seem to pull the {label} in different directions."),
    "prior leads": message("The {label} rests more on the prior than on the data."),
    "prior counts": message("The {label} rests partly on the prior."),
    "data lead": message("The {label} rests mainly on the data."),
    "neither": message("A little more or less weight on the prior hardly moves the {label}."),
}


class _Said(NamedTuple):
    """What one method found. Page one takes all that warn and, if there is room, one that does not."""

    sentence: Text
    warns: bool


def findings(study: Study) -> Iterator[Finding]:
    target = study.target
    if study.is_standard and target.has_verdict:
        yield from map(Finding, _standard(study))
        return
    said = [_sweep(sweep, target) for sweep in study.sweeps]
    if study.trials and not target.has_verdict:
        said.append(_Said(_movement(study.trials, target), True))
    else:
        said += [_scenarios(study)] if study.scenarios else []
        said += [_grid(study.grid, target)] if study.grid else []
    said += [_contamination(study.contamination, target)] if study.contamination else []
    said += [_scaling(study.scaling, target)] if study.scaling else []
    said.sort(key=attrgetter("warns"), reverse=True)
    warnings = sum(each.warns for each in said)
    yield from (Finding(each.sentence) for each in said[: warnings + (warnings < 2)])


def _standard(study: Study) -> Iterator[Text]:
    target = study.target
    overturning = [tried for tried in study.scenarios if target.overturns(tried.trial)]
    upsets = [upset for sweep in study.sweeps for upset in nearest.of_sweep(sweep, target)]
    closest = min([*upsets, *map(nearest.of_scenario, overturning)], key=attrgetter("distance"), default=None)
    if not closest:
        yield _unmoved(study)
        return
    yield closest.sentence
    # A scenario that changes nothing must not seem to speak for others of its kind that do.
    shaken = {closest.subject, *(nearest.subject(tried.scenario) for tried in overturning)}
    own = [tried for tried in study.scenarios if tried.scenario.sentence and not tried.within]
    worded = [(tried, nearest.subject(tried.scenario)) for tried in own]
    warnings = [tried for tried, subject in worded if subject != closest.subject and tried in overturning]
    comforts = [tried for tried, subject in worded if subject not in shaken and target.agrees([tried.trial])]
    for tried in (warnings or comforts)[:1]:
        yield nearest.of_scenario(tried, changes=bool(warnings)).sentence


def _unmoved(study: Study) -> Text:
    """It says what was tried, since surviving a few changes is no proof of surviving all."""
    if not (all(sweep.is_clear for sweep in study.sweeps) and study.target.agrees(study.trials)):
        return Text(_OPEN)
    if labels := [sweep.search.label for sweep in study.sweeps if nearest.subject(sweep.search) != "prior"]:
        return Text("The verdict is the same at every setting tried for the {keys}.", keys=joined(labels, 3))
    if all(nearest.subject(tried.scenario) == "prior" for tried in study.scenarios):
        return Text("The other priors that were tried give the same verdict.")
    return Text("The other assumptions that were tried give the same verdict.")


def _sweep(sweep: Sweep, target: Target) -> _Said:
    if not sweep.is_clear:
        return _Said(Text(_OPEN), True)
    upset = next(nearest.of_sweep(sweep, target), None)
    unmoved = Text(
        "The verdict is the same at every value of the {label} tried, from {low} to {high}.",
        **nearest.slots(sweep, sweep.low, sweep.high),
    )
    proviso = Text("That is with other settings ({settings}).", settings=sweep.proviso)
    return _Said(
        sentences(upset.sentence if upset else unmoved, proviso if sweep.proviso else None), bool(upset)
    )


def _scenarios(study: Study) -> _Said:
    if names := [tried.name for tried in study.scenarios if study.target.overturns(tried.trial)]:
        return _Said(Text("The verdict would change under {names}.", names=listed(names, 4)), True)
    if not study.target.agrees(tried.trial for tried in study.scenarios):
        return _Said(Text(_OPEN), True)
    names = [tried.name for tried in study.scenarios]
    return _Said(Text("The verdict is the same under {names}.", names=listed(names, 4)), False)


def _grid(grid: Grid, target: Target) -> _Said:
    count = sum(map(target.overturns, grid.trials))
    if not count and not target.agrees(grid.trials):
        return _Said(Text(_OPEN), True)
    sentence = Text(
        "The verdict would change at {count:count} of the {total:count} settings tried for the {keys}."
        if count
        else "The verdict is the same at every setting tried for the {keys}.",
        count=count,
        total=len(grid.trials),
        keys=joined(key_name(target.run, axis.path) for axis in grid.axes),
    )
    return _Said(sentence, bool(count))


def _movement(trials: list[Trial], target: Target) -> Text:
    """The range of the first tracked value that moves by enough to show."""
    for path in (each for each in target.track if any(target.differs(trial, each) for trial in trials)):
        label, values = (
            target.run.quantity(path).label,
            [each.values[path] for each in (target.base, *trials)],
        )
        if len(numbers := set(filter(is_number, values))) < 2:
            return Text("Other assumptions would change this result: {label}.", label=label)
        ends = {"low": shown(target, path, min(numbers)).bare, "high": shown(target, path, max(numbers))}
        if str(ends["low"]) != str(ends["high"].bare):
            return Text(
                "Under the assumptions tried, the {label} runs from {low} to {high}.", label=label, **ends
            )
    return Text("The other assumptions that were tried make no clear difference.")


def _contamination(contamination: Contamination, target: Target) -> _Said:
    if contamination.reason:
        return _Said(Text("No bounds under a partly wrong prior could be given."), False)
    bounds, share = contamination.bounds, percent(contamination.share)
    claims = [claim for claim in target.run.claims if claim.path in bounds]
    paths = [claim.path for claim in claims]
    moved = [claim.path for claim in claims if len(set(map(claim.holds, bounds[claim.path]))) > 1]
    path = next(iter(moved or paths or bounds))
    low, high = (shown(target, path, end) for end in bounds[path])
    sentence = Text(
        "Were {share} of the prior any other belief, the {label} would be {low}."
        if str(low) == str(high)
        else "Were {share} of the prior any other belief, the {label} would lie between {low} and {high}.",
        share=share,
        label=target.run.quantity(path).label,
        low=low,
        high=high,
    )
    could = Text("That could change the verdict.") if moved and target.base.holds else None
    return _Said(sentences(sentence, could), bool(moved))


def _scaling(scaling: Scaling, target: Target) -> _Said:
    """The worst reading of any value."""
    for reading in get_args(Reading):
        for path in (path for path, found in scaling.readings.items() if found == reading):
            sentence = Text(_DIAGNOSES[reading], label=target.run.quantity(path).label)
            return _Said(sentence, reading not in ("data lead", "neither"))
    return _Said(Text("How much rests on the prior could not be judged."), False)
