"""Carries out what the keys ask for, and gives the values."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bayesreport import Checks, Context, InputError, Overrides, Problem, Run
from bayesreport_sensitivity import grids, standard, tipping
from bayesreport_sensitivity.contamination import Contamination, contaminate
from bayesreport_sensitivity.keys import Keys
from bayesreport_sensitivity.scaling import Scaling, scale
from bayesreport_sensitivity.scanning import Sweep
from bayesreport_sensitivity.trials import Target, Trial, blamed_on


@dataclass(frozen=True)
class Scenario:
    name: str
    overrides: Overrides
    run: Run
    trial: Trial


@dataclass(frozen=True)
class Study:
    target: Target
    is_standard: bool
    scenarios: list[Scenario]
    refused: list[str]
    """Standard scenarios that the target could not be run under."""
    grid: grids.Grid | None
    sweeps: list[Sweep]
    scaling: Scaling | None
    contamination: Contamination | None

    @property
    def robust(self) -> bool | None:
        trials = [*(scenario.trial for scenario in self.scenarios), *(self.grid.trials if self.grid else ())]
        return not any(map(self.target.overturns, trials)) if trials and self.target.run.claims else None


def conduct(keys: Keys, context: Context) -> Study:
    run = context.study(keys.target)
    checks = standard.checks(run) if keys.asks_for_standard or not keys.track else Checks([])
    target = Target(run, _tracked(keys, run, checks))
    offered = {name: each.overrides for name, each in checks.described.items()}
    given = offered if keys.asks_for_standard else keys.scenarios or {}
    scenarios, problems = _try_scenarios(target, given, context)
    refused = [name for name in given if name not in {scenario.name for scenario in scenarios}]
    if keys.asks_for_standard:
        searches = checks.searches if run.claims else ()
        sweeps = [sweep for search in searches if (sweep := tipping.standard(target, search, context))]
        if not scenarios and not sweeps:
            message = (
                f"{run.id!r} has no standard checks and no numeric prior keys; add scenarios, grid or tipping"
            )
            raise InputError(message, at=("target",))
        return Study(target, True, scenarios, refused, None, sweeps, None, None)
    grid, sweeps = None, []
    try:
        sweeps = [tipping.asked_for(target, keys.tipping, context)] if keys.tipping else []
    except InputError as error:
        problems += error.problems
    try:
        grid = grids.explore(target, keys.grid, context) if keys.grid else None
    except InputError as error:
        problems += error.problems
    if problems:
        raise InputError(problems)
    scaling = scale(target) if keys.power_scaling else None
    contamination = contaminate(target, keys.contamination) if keys.contamination else None
    return Study(target, False, scenarios, [], grid, sweeps, scaling, contamination)


def _tracked(keys: Keys, run: Run, checks: Checks) -> list[str]:
    if not keys.track:
        return list(dict.fromkeys([*checks.track, *(claim.path for claim in run.claims)]))
    paths, problems = [keys.track] if isinstance(keys.track, str) else keys.track, list[Problem]()
    for index, path in enumerate(paths):
        try:
            with blamed_on("track", *([index] if isinstance(keys.track, list) else [])):
                if isinstance(value := run.value(path), dict):
                    raise InputError(f"{path} holds several values; add one of {', '.join(list(value)[:20])}")
        except InputError as error:
            problems += error.problems
    if problems:
        raise InputError(problems)
    return list(dict.fromkeys(paths))


def _try_scenarios(
    target: Target, given: Mapping[str, Overrides], context: Context
) -> tuple[list[Scenario], list[Problem]]:
    scenarios, problems = [], list[Problem]()
    for name in context.progress(given, "scenarios"):
        try:
            with blamed_on("scenarios", name):
                run = target.run.vary(given[name])
                scenarios.append(Scenario(name, given[name], run, target.measure(run)))
        except InputError as error:
            problems += error.problems
    return scenarios, problems


def values(study: Study) -> dict[str, Any]:
    target = study.target

    def tracked(trial: Trial) -> dict[str, Any]:
        return {path: trial.values[path] for path in target.track}

    found: dict[str, Any] = {"base": tracked(target.base), "robust": study.robust}
    if study.scenarios:
        found["scenarios"] = {
            scenario.name: {"tracked": tracked(scenario.trial), "claim_holds": scenario.trial.holds}
            for scenario in study.scenarios
        }
    if grid := study.grid:
        found["grid"] = {
            "points": len(grid.trials),
            "range": {path: grid.range_of(path) for path in target.track},
            "share_holding": grid.holding / len(grid.trials) if target.run.claims else None,
        }
    sweeps = {
        sweep.search.name: {
            "at": sweep.changes,
            "range": [sweep.low, sweep.high],
            "points": len(sweep.scanned),
        }
        for sweep in study.sweeps
    }
    found |= {"searches": sweeps} if study.is_standard else sweeps
    if scaling := study.scaling:
        found["power_scaling"] = {"prior": scaling.prior.by_path, "likelihood": scaling.likelihood.by_path}
    if contamination := study.contamination:
        found["contamination"] = {"bounds": contamination.bounds or None}
    return found
