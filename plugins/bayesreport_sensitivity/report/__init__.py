"""The blocks of a sensitivity analysis."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bayesreport import Block, Checks, Methods, Run, Text, Unavailable, Verbatim, leaves, sentences
from bayesreport_sensitivity.report import sections
from bayesreport_sensitivity.report.findings import findings
from bayesreport_sensitivity.study import Study
from bayesreport_sensitivity.trials import NOISE_WIDTH


def blocks(study: Study) -> Iterator[Block]:
    target = study.target
    yield from findings(study)
    yield Text(
        "What would change the verdict of {section}? Each re-run applies the rule, with no checks."
        if target.has_verdict
        else "How far do the results of {section} depend on its assumptions?",
        section=Verbatim(target.run.reference),
    )
    if study.sweeps:
        yield from sections.sweeps(study.sweeps, target)
    if study.scenarios:
        yield from sections.scenarios(study)
    if study.grid:
        yield from sections.grid(study.grid, target)
    if study.scaling:
        yield from sections.power_scaling(study.scaling, target)
    if study.contamination:
        yield from sections.contamination(study.contamination, target)
    search = Text("A search can miss a change that is undone between two neighbouring points of its scan.")
    noise = Text(
        "Re-runs keep the seed, and differences under {width} Monte Carlo standard errors do not count.",
        width=NOISE_WIDTH,
    )
    yield Methods(
        method=sentences(
            Text("The analysis is repeated under each change."), search if study.sweeps else None
        ),
        error=noise if target.is_random else None,
        covers=["sensitivity"] if _varies_the_prior(study) else [],
    )


def _varies_the_prior(study: Study) -> bool:
    run = study.target.run
    if (study.scaling and not study.scaling.prior.reason) or (
        study.contamination and study.contamination.bounds
    ):
        return True
    # A plugin's own checks show which other keys, such as a weight of earlier data, belong to its prior.
    checks = Checks([])
    with suppress(Unavailable):
        checks = run.standard_checks()
    changes = [each.overrides for each in checks.described.values() if each.subject == "prior"]
    changes += [each.overrides(each.start) for each in checks.searches if each.subject == "prior"]
    starts = tuple(f"{path}." for overrides in changes for path in overrides)

    def prior_of(varied: Run) -> dict[str, Any]:
        keys = leaves(varied.params.model_dump(by_alias=True, warnings=False))
        return {path: value for path, value in keys if "prior" in path or f"{path}.".startswith(starts)}

    pairs = [(run, tried.run) for tried in study.scenarios]
    for sweep in study.sweeps:
        low, high = (run.vary(sweep.search.overrides(end), sweep.within) for end in (sweep.low, sweep.high))
        pairs.append((low, high))
    if study.grid:
        first, last = (run.vary({axis.path: axis.values[end] for axis in study.grid.axes}) for end in (0, -1))
        pairs += [(first, last), (run, first)]
    return any(prior_of(one) != prior_of(other) for one, other in pairs)
