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

_DIAGNOSES: dict[Reading, str] = {
    "conflict": message("The prior and the data seem to pull the {label} in different directions."),
    "prior leads": message("The {label} rests more on the prior than on the data."),
    "prior counts": message("The {label} rests partly on the prior."),
    "data lead": message("The {label} rests mainly on the data."),
    "neither": message("A little more or less weight on the prior hardly moves the {label}."),
}


class _Said(NamedTuple):
    """What one method found. Page one takes all that warn, and the first that does not."""

    sentence: Text
    warns: bool


def findings(study: Study) -> Iterator[Finding]:
    target = study.target
    if study.is_standard and target.run.claims:
        yield from map(Finding, _standard(study))
        return
    said = [_sweep(sweep, target) for sweep in study.sweeps]
    trials = [*(tried.trial for tried in study.scenarios), *(study.grid.trials if study.grid else ())]
    if trials and not target.run.claims:
        said.append(_Said(_movement(trials, target), True))
    elif trials:
        said += [_scenarios(study)] if study.scenarios else []
        said += [_grid(study.grid, target)] if study.grid else []
    said += [_contamination(study.contamination, target)] if study.contamination else []
    said += [_scaling(study.scaling, target)] if study.scaling else []
    yield from (Finding(each.sentence) for each in said if each.warns)
    yield from [Finding(each.sentence) for each in said if not each.warns][:1]


def _standard(study: Study) -> Iterator[Text]:
    target = study.target
    overturning = [tried for tried in study.scenarios if target.overturns(tried.trial)]
    upsets = [upset for sweep in study.sweeps for upset in nearest.of_sweep(sweep, target)]
    upsets += map(nearest.of_scenario, overturning)
    closest = min(upsets, key=attrgetter("distance"), default=None)
    if closest:
        yield closest.sentence
    elif any(not sweep.is_clear for sweep in study.sweeps) or _is_noisy(study):
        yield Text("Simulation error leaves open what would change the verdict.")
        return
    else:
        yield Text("None of the changes that were tried would alter the verdict.")
    # The nearest change speaks for its kind. Of the other kinds, a warning comes before a comfort.
    others = [
        tried
        for tried in study.scenarios
        if not closest or nearest.subject(tried.scenario) != closest.subject
    ]
    if also := [nearest.of_scenario(tried) for tried in others if target.overturns(tried.trial)]:
        yield min(also, key=attrgetter("distance")).sentence
        return
    for tried in others:
        if (
            tried.scenario.sentence
            and tried.trial.holds == target.base.holds
            and target.is_clear(tried.trial)
        ):
            yield nearest.of_scenario(tried, changes=False).sentence
            return


def _is_noisy(study: Study) -> bool:
    """Whether some scenario has another outcome, though none overturns the verdict beyond doubt."""
    return any(tried.trial.holds != study.target.base.holds for tried in study.scenarios)


def _sweep(sweep: Sweep, target: Target) -> _Said:
    if not sweep.is_clear:
        return _Said(Text("Simulation error leaves open what would change the verdict."), True)
    upset = next(nearest.of_sweep(sweep, target), None)
    unmoved = Text(
        "The verdict is the same at every value of the {label} tried, from {low} to {high}.",
        label=sweep.search.label.removeprefix("the "),
        low=nearest.point(sweep.low, sweep),
        high=nearest.point(sweep.high, sweep),
    )
    proviso = (
        Text("That is with other settings ({settings}).", settings=sweep.proviso) if sweep.proviso else None
    )
    return _Said(sentences(upset.sentence if upset else unmoved, proviso), bool(upset))


def _scenarios(study: Study) -> _Said:
    if names := [tried.name for tried in study.scenarios if study.target.overturns(tried.trial)]:
        return _Said(Text("The verdict would change under {names}.", names=listed(names, 4)), True)
    if _is_noisy(study):
        return _Said(Text("Simulation error leaves open what would change the verdict."), True)
    names = [tried.name for tried in study.scenarios]
    return _Said(Text("The verdict is the same under {names}.", names=listed(names, 4)), False)


def _grid(grid: Grid, target: Target) -> _Said:
    keys = joined(key_name(target.run, axis.path) for axis in grid.axes)
    if count := sum(map(target.overturns, grid.trials)):
        changes = Text(
            "The verdict would change at {count:count} of the {total:count} settings tried for the {keys}.",
            count=count,
            total=len(grid.trials),
            keys=keys,
        )
        return _Said(changes, True)
    if any(trial.holds != target.base.holds for trial in grid.trials):
        return _Said(Text("Simulation error leaves open what would change the verdict."), True)
    return _Said(Text("The verdict is the same at every setting tried for the {keys}.", keys=keys), False)


def _movement(trials: list[Trial], target: Target) -> Text:
    moved = [each for each in target.track if any(target.differs(trial, each) for trial in trials)]
    if not moved:
        return Text(
            "The other assumptions tried move the results only within simulation error."
            if target.is_random
            else "The other assumptions tried leave the tracked results as they are."
        )
    path = next((each for each in moved if is_number(target.base.values[each])), moved[0])
    label = target.run.quantity(path).label
    numbers = [value for trial in [target.base, *trials] if is_number(value := trial.values[path])]
    if len(set(numbers)) < 2:
        return Text("Other assumptions would change this result: {label}.", label=label)
    low, high = (shown(target, path, end(numbers)) for end in (min, max))
    return Text(
        "Under the assumptions tried, the {label} runs from {low} to {high}.", label=label, low=low, high=high
    )


def _contamination(contamination: Contamination, target: Target) -> _Said:
    if contamination.reason:
        return _Said(Text("No bounds under a partly wrong prior could be given."), False)
    bounds, share = contamination.bounds, percent(contamination.share)
    claims = zip(target.run.claims, target.base.outcomes, strict=True)
    paths = [claim.path for claim in target.run.claims if claim.path in bounds]
    moved = [
        claim.path
        for claim, holds in claims
        if any(claim.holds(end) != holds for end in bounds.get(claim.path, ()))
    ]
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
    return _Said(Text("Changing the weight of the prior tells nothing here, either way."), False)
