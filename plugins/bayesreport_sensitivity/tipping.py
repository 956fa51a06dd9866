"""Tipping points: the search that the keys ask for, and those that the target's plugin supplies."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bayesreport import Context, InputError, Run, Search, Text, Unavailable, leaves
from bayesreport_sensitivity.keys import Tipping
from bayesreport_sensitivity.scanning import Sweep, sweep
from bayesreport_sensitivity.trials import Target, Trial, blame, blamed_on, is_number
from bayesreport_sensitivity.wording import key_name, typed


def asked_for(target: Target, keys: Tipping, context: Context) -> Sweep:
    if not target.run.claims:
        raise InputError(f"needs a claim to overturn; add one to {target.run.id!r}", at=("tipping",))

    def overrides(value: float) -> dict[str, Any]:
        return {**{path: v for path, v in keys.fixed.items() if path != keys.vary}, keys.vary: value}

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
    )
    settings = [
        str(Text("{key} set to {value}", key=key_name(target.run, path), value=typed(value)))
        for path, value in leaves(keys.fixed)
        if path != keys.vary
    ]
    if twin := _standard_twin(target.run, search):
        search = replace(search, label=twin.label, stated=twin.stated, condition=twin.condition)
        search = replace(search, sentence=twin.sentence)
    found = sweep(target, search, attempt, context, keys.steps)
    assert found
    return replace(found, proviso=", ".join(settings)) if settings and not twin else found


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


def standard(target: Target, search: Search, context: Context) -> Sweep | None:
    """A plugin's own search. Where its range is not valid for these keys, only the valid part is reported."""

    def attempt(value: float) -> Trial | None:
        with suppress(InputError):
            return target.trial(search.overrides(value))
        return None

    return sweep(target, search, attempt, context)
