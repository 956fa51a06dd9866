"""Tipping points: the search that the keys ask for, and those that the target's plugin supplies."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bayesreport import Context, InputError, Overrides, Run, Search, Unavailable
from bayesreport_sensitivity.keys import Tipping
from bayesreport_sensitivity.scanning import Sweep, sweep
from bayesreport_sensitivity.trials import Target, Trial, blame, blamed_on, is_number
from bayesreport_sensitivity.wording import key_kind, key_name, settings

_POINTS_THROUGH_A_CHAIN = 21
"""Each point runs several analyses, so fewer are scanned."""


def asked_for(target: Target, keys: Tipping, context: Context) -> Sweep:
    if not target.run.claims:
        raise InputError(f"needs a claim to overturn; add one to {target.run.id!r}", at=("tipping",))

    fixed = _without(keys.fixed, keys.vary)

    def overrides(value: float) -> dict[str, Any]:
        return {**fixed, keys.vary: value}

    def attempt(value: float) -> Trial:
        try:
            return target.trial(overrides(value))
        except InputError as error:
            raise blame(error, ("tipping",), f"at {keys.vary} = {value:g}: ") from None

    attempt(keys.start)
    attempt(keys.stop)
    with blamed_on("tipping"):
        whole = type(target.run.vary(overrides(keys.start)).key(keys.vary)) is int
    low, high = sorted((keys.start, keys.stop))
    stated = None if keys.fixed else target.run.key(keys.vary)
    search = Search(
        "tipping",
        key_name(target.run, keys.vary),
        overrides,
        keys.start,
        keys.stop,
        keys.scale or ("log" if low > 0 and high >= 100 * low else "linear"),
        whole,
        stated if is_number(stated) else None,
        kind=key_kind(target.run, keys.vary),
    )
    if twin := _standard_twin(target.run, search):
        ours = {name: getattr(search, name) for name in ("name", "overrides", "start", "stop", "scale")}
        search = replace(twin, **ours)
    found = sweep(target, search, attempt, context, keys.steps or search.points)
    assert found
    return found if twin else replace(found, proviso=settings(target.run, fixed))


def _without(overrides: Overrides, path: str) -> dict[str, Any]:
    """The overrides less the key at `path`, however deep it stands."""
    return {
        name: _without(value, path.removeprefix(f"{name}."))
        if isinstance(value, dict) and path.startswith(f"{name}.")
        else value
        for name, value in overrides.items()
        if name != path
    }


def _standard_twin(run: Run, search: Search) -> Search | None:
    """The plugin's own search that makes the same changes, if any. It has better words for them."""

    def keys_at_the_ends(of: Search) -> list[Any]:
        return [
            run.vary(of.overrides(end)).params.model_dump(warnings=False)
            for end in (search.start, search.stop)
        ]

    wanted = keys_at_the_ends(search)
    with suppress(Unavailable):
        for other in run.standard_checks().searches:
            with suppress(InputError):
                if other.whole == search.whole and keys_at_the_ends(other) == wanted:
                    return other
    return None


def standard(target: Target, search: Search, context: Context, within: str | None = None) -> Sweep | None:
    """A plugin's own search. Where its range is not valid for these keys, only the valid part is reported."""
    reaches_target = not within

    def attempt(value: float) -> Trial | None:
        nonlocal reaches_target
        with suppress(InputError):
            run = target.vary(search.overrides(value), within)
            reaches_target = reaches_target or target.is_changed(run)
            return target.measure(run)
        return None

    # One that gives another verdict at the stated value has changed more than its number.
    if search.stated is not None and (stated := attempt(search.stated)) and target.overturns(stated):
        return None
    found = sweep(target, search, attempt, context, _POINTS_THROUGH_A_CHAIN if within else search.points)
    return replace(found, within=within) if found and reaches_target else None
