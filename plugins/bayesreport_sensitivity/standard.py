"""Standard checks: a plugin's own or, failing those, changes to its numeric prior keys."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Literal

from bayesreport import Checks, InputError, Run, Scenario, Search, Unavailable, leaves, say
from bayesreport.kit.wording import capitalised
from bayesreport_sensitivity.trials import is_number
from bayesreport_sensitivity.wording import key_kind, key_name

_KEYS_VARIED = 6
_VALUES_TRACKED = 3
_REACH = (100, 10, 4, 2, 1.5, 1.1, 1)


def checks(run: Run) -> Checks:
    with suppress(Unavailable):
        return run.standard_checks()
    scenarios, searches = {}, []
    keys = run.params.model_dump(by_alias=True, warnings=False)
    stated = leaves({name: value for name, value in keys.items() if "prior" in name})
    for path, value in islice(((path, value) for path, value in stated if is_number(value)), _KEYS_VARIED):
        for name, factor in (("halved", 0.5), ("doubled", 2)):
            if (changed := _first_valid(run, path, value, [factor])) != value:
                label = say("{key}: {value}", key=capitalised(key_name(run, path)), value=changed)
                scenario = Scenario({path: changed}, label)
                scenarios[f"{path} {name}" if value else f"{path} set to {changed:g}"] = scenario
        start = _first_valid(run, path, value, [1 / factor for factor in _REACH])
        stop = _first_valid(run, path, value, _REACH)
        if start != stop:
            searches.append(_search(run, path, value, start, stop))
    return Checks(_first_numbers(run), scenarios, searches)


def _first_valid(run: Run, path: str, value: float, factors: Iterable[float]) -> float:
    """The value times the first factor that the target accepts. Zero is moved, since it cannot be scaled."""
    for factor in factors:
        changed = value * factor if value else (factor - 1 if factor >= 1 else 1 - 1 / factor)
        changed = round(changed) if type(value) is int else changed
        with suppress(InputError):
            run.vary({path: changed}).start()
            return changed
    return value


def _search(run: Run, path: str, value: float, start: float, stop: float) -> Search:
    search = Search(path, key_name(run, path), lambda changed: {path: changed}, start, stop, stated=value)
    scale: Literal["log", "linear"] = "log" if min(start, stop) > 0 else "linear"
    return replace(search, scale=scale, whole=type(value) is int, kind=key_kind(run, path))


def _first_numbers(run: Run) -> list[str]:
    """The first few numbers among the values, the posterior's before the rest."""
    names = sorted(run.result.values, key=lambda name: name != "posterior")
    found = (path for name in names for path, value in leaves({name: run.value(name)}) if is_number(value))
    return list(islice(found, _VALUES_TRACKED))
