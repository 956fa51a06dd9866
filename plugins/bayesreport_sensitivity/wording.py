"""Keys and values as a sentence or a table names them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any

from bayesreport import InputError, Kind, Overrides, Run, Value, look_up, read_number, say
from bayesreport.kit.wording import apart, capitalised, joined, localised
from bayesreport_sensitivity.trials import Target, is_number


def key_name(run: Run, path: str) -> str:
    label = run.key_label(path)
    return path.replace(".", " ").replace("_", " ") if label == path else label.removeprefix("the ")


def within(label: object, analysis: str | None) -> str:
    """A row's name, with the analysis that it changes if that is not the target."""
    return capitalised(
        say("{label} (in “{analysis}”)", label=label, analysis=analysis) if analysis else label
    )


def key_kind(run: Run, path: str) -> Kind:
    """A key that the spec gives as a percentage stays one."""
    with suppress(InputError):
        if str(look_up(run.keys, path)).endswith("%"):
            return "percent"
    return "number"


def value_name(target: Target, path: str) -> str:
    """What heads the column or the axis of a value, with its unit."""
    quantity = target.run.quantity(path)
    name = path if quantity.label == path else capitalised(quantity.label)
    return quantity.per.after(name) if quantity.per else name


def scaled(target: Target, path: str, raw: Any) -> Any:
    """A raw value in the unit that `value_name` gives."""
    return per.times(raw) if (per := target.run.quantity(path).per) else raw


def shown(target: Target, path: str, raw: Any) -> Value:
    """A value at `path`, printed like the stated one, and visibly on its own side of any threshold."""
    stated = target.stated[path]
    kind: Kind = "chance" if stated.kind == "probability" else stated.kind
    if kind == "chance" and any(0 < bar < 1e-3 for bar in target.thresholds(path)):
        kind = stated.kind
    if not is_number(raw):
        return replace(stated, raw=raw, kind=kind)
    value = apart(raw, *target.thresholds(path), kind=kind, uncertainty=stated.uncertainty)
    return replace(value, per=stated.per)


def setting(value: Any) -> str:
    """A value of a key, as a cell prints it. A fraction becomes a decimal, like the numbers round it."""
    if isinstance(value, Mapping):
        return joined(f"{name} {setting(inner)}" for name, inner in value.items())
    if isinstance(value, list | tuple):
        return f"({'; '.join(map(setting, value[:6]))}{'; …' * (len(value) > 6)})"
    if value is None:
        return say("none")
    if isinstance(value, bool):
        return str(Value(value))
    with suppress(ValueError):
        number = read_number(value)
        is_decimal = isinstance(value, str) and "/" not in value
        return localised(value) if is_decimal else str(Value(number))
    # A report keeps no folders of the machine that made it.
    file = PureWindowsPath(str(value))
    return file.name if file.suffix and (file.anchor or str(value).startswith("~")) else str(value)


def settings(run: Run, overrides: Overrides) -> str:
    """Such as "prior mean: 0.3; prior strength: 10"."""
    named = ((key_name(run, path), setting(value)) for path, value in _single_keys(overrides))
    return "; ".join(say("{key}: {value}", key=key, value=value) for key, value in named)


def _single_keys(overrides: Overrides, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in overrides.items():
        if isinstance(value, Mapping) and 0 < len(value) <= 4:
            yield from _single_keys(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value
