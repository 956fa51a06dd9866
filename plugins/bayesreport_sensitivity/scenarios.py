"""The target under named sets of other keys."""

from collections.abc import Mapping
from dataclasses import dataclass

from bayesreport import Context, InputError, Problem, Run, Scenario
from bayesreport_sensitivity.trials import Target, Trial, blamed_on


@dataclass(frozen=True, eq=False)
class Tried:
    """`within` is the analysis whose keys were changed, if that is one that the target draws on."""

    name: str
    scenario: Scenario
    run: Run
    trial: Trial
    within: str | None = None


def attempt(
    target: Target, given: Mapping[str, Scenario], context: Context, within: str | None = None
) -> tuple[list[Tried], dict[str, list[Problem]]]:
    """The scenarios that could be run, and the problems of each of the others."""
    tried, problems = [], {}
    for name, scenario in context.progress(given.items(), "scenarios"):
        try:
            with blamed_on("scenarios", name):
                run = target.vary(scenario.overrides, within)
                if not within or target.is_changed(run):
                    key = f"{within}: {name}" if within else name
                    tried.append(Tried(key, scenario, run, target.measure(run), within))
        except InputError as error:
            problems[name] = list(error.problems)
    return tried, problems
