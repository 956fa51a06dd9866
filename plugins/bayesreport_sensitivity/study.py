"""Carries out what the keys ask for, and gives the values."""

from dataclasses import dataclass, field
from typing import Any

from bayesreport import Checks, Context, InputError, Problem, Run, Scenario
from bayesreport_sensitivity import grids, standard, tipping
from bayesreport_sensitivity.contamination import Contamination, contaminate
from bayesreport_sensitivity.keys import Keys
from bayesreport_sensitivity.scaling import Scaling, scale
from bayesreport_sensitivity.scanning import Sweep
from bayesreport_sensitivity.scenarios import Tried, attempt
from bayesreport_sensitivity.trials import Target, Trial, blamed_on


@dataclass
class Study:
    target: Target
    is_standard: bool
    scenarios: list[Tried] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """The labels of standard scenarios that the target could not be run under."""
    grid: grids.Grid | None = None
    sweeps: list[Sweep] = field(default_factory=list)
    scaling: Scaling | None = None
    contamination: Contamination | None = None

    @property
    def trials(self) -> list[Trial]:
        return [*(tried.trial for tried in self.scenarios), *(self.grid.trials if self.grid else ())]


def conduct(keys: Keys, context: Context) -> Study:
    run = context.study(keys.target)
    checks = standard.checks(run) if keys.asks_for_standard or not keys.track else Checks([])
    study = Study(Target(run, _tracked(keys, run, checks), keys.asks_for_standard), keys.asks_for_standard)
    if not study.is_standard:
        _add_chosen(study, keys, context)
        return study
    _add_standard(study, checks, context)
    for name, source in reversed(list(run.sources.items())):
        _add_standard(study, standard.checks(source), context, name)
    if not study.scenarios and not study.sweeps:
        lack = f"{run.id!r} has no standard checks and no numeric prior keys; add scenarios, grid or tipping"
        raise InputError(lack, at=("target",))
    return study


def _add_standard(study: Study, checks: Checks, context: Context, within: str | None = None) -> None:
    given = {name: each for name, each in checks.described.items() if each.downstream or not within}
    tried, problems = attempt(study.target, given, context, within)
    study.scenarios += tried
    study.refused += [str(given[name].label) for name in problems]
    for search in checks.searches if study.target.has_verdict else ():
        if (search.downstream or not within) and (
            sweep := tipping.standard(study.target, search, context, within)
        ):
            study.sweeps.append(sweep)


def _add_chosen(study: Study, keys: Keys, context: Context) -> None:
    target = study.target
    given = {name: Scenario(overrides, name) for name, overrides in (keys.scenarios or {}).items()}
    study.scenarios, faults = attempt(target, given, context)
    problems = [problem for each in faults.values() for problem in each]
    try:
        study.sweeps = [tipping.asked_for(target, keys.tipping, context)] if keys.tipping else []
    except InputError as error:
        problems += error.problems
    try:
        study.grid = grids.explore(target, keys.grid, context) if keys.grid else None
    except InputError as error:
        problems += error.problems
    if problems:
        raise InputError(problems)
    study.scaling = scale(target) if keys.power_scaling else None
    study.contamination = contaminate(target, keys.contamination) if keys.contamination else None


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


def values(study: Study) -> dict[str, Any]:
    target = study.target

    def tracked(trial: Trial) -> dict[str, Any]:
        return {path: trial.values[path] for path in target.track}

    robust = not any(map(target.overturns, study.trials)) if study.trials and target.run.claims else None
    found: dict[str, Any] = {"base": tracked(target.base), "robust": robust}
    if study.scenarios:
        found["scenarios"] = {
            scenario.name: {"tracked": tracked(scenario.trial), "claim_holds": scenario.trial.holds}
            for scenario in study.scenarios
        }
    if grid := study.grid:
        found["grid"] = {
            "points": len(grid.trials),
            "range": {path: grid.range_of(path) for path in target.track},
            "share_holding": sum(trial.holds is True for trial in grid.trials) / len(grid.trials)
            if target.run.claims
            else None,
        }
    sweeps = {
        s.name: {"at": s.changes, "range": [s.low, s.high], "points": len(s.scanned)} for s in study.sweeps
    }
    found |= {"searches": sweeps} if study.is_standard else sweeps
    if scaling := study.scaling:
        found["power_scaling"] = {
            name: {path: slopes.by_path[path] for path in target.track}
            for name, slopes in (("prior", scaling.prior), ("likelihood", scaling.likelihood))
        } | {"prior_share": scaling.prior_shares}
    if contamination := study.contamination:
        found["contamination"] = {"bounds": contamination.bounds or None}
    return found
