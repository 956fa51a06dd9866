"""Validation of keys against a model, with pydantic's errors put in a spec writer's terms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bayesreport.base.errors import InputError, KeyPath, Problem, did_you_mean, excerpt

M = TypeVar("M", bound=BaseModel)

_SHAPES = {
    "model_type": "a mapping of keys",
    "dict_type": "a mapping",
    "list_type": "a list",
    "tuple_type": "a list",
    "string_type": "text",
    "float_type": "a number",
    "int_type": "a whole number",
    "bool_type": "true or false",
}
_MESSAGES = {
    "greater_than": "must be above {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be below {lt}",
    "less_than_equal": "must be at most {le}",
    "too_short": "must have at least {min_length} entries",
    "too_long": "must have no more than the limit of {max_length} entries",
    "string_too_short": "must not be empty",
    "bool_parsing": "must be true or false",
    "float_parsing": "must be a number",
    "int_parsing": "must be a whole number",
}


@dataclass(frozen=True)
class _Fault:
    """One of pydantic's errors, and the part of its location that has not been followed yet."""

    details: ErrorDetails
    rest: KeyPath

    @property
    def is_wrong_shape(self) -> bool:
        kind, given = self.details["type"], self.details["input"]
        return not self.rest and (kind in _SHAPES or (kind == "literal_error" and not isinstance(given, str)))


def validate(model: type[M], data: Any, other_keys: Iterable[str] = ()) -> M:
    """`data` as an instance of `model`. `other_keys` may stand beside the model's own, as hints know."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [_Fault(details, details["loc"]) for details in error.errors()[:200]]
        raise InputError(list(_explain(faults, data, (), _models_in(model), other_keys))[:50]) from None


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in _models_in(argument)]


def fields_of(models: Iterable[type[BaseModel]]) -> dict[str, list[type[BaseModel]]]:
    """The keys of some models, each with the models that may stand under it."""
    fields: dict[str, list[type[BaseModel]]] = defaultdict(list)
    for model in models:
        for name, info in model.model_fields.items():
            fields[info.alias or name] += _models_in(info.annotation)
    return dict(fields)


def _explain(
    faults: Sequence[_Fault],
    data: Any,
    at: KeyPath,
    models: list[type[BaseModel]],
    others: Iterable[str] = (),
) -> Iterator[Problem]:
    fields = fields_of(models)
    under: dict[str | int, list[_Fault]] = defaultdict(list)
    branches: dict[str | int, list[_Fault]] = defaultdict(list)
    missing: list[str | int] = []
    hints = ""
    for fault in faults:
        if not fault.rest:
            yield from _word(fault.details, data, at)
            continue
        step, kind, deeper = fault.rest[0], fault.details["type"], replace(fault, rest=fault.rest[1:])
        if kind == "missing" and not deeper.rest:
            missing.append(step)
        elif kind == "extra_forbidden" and not deeper.rest:
            hint = did_you_mean(str(step), [*(name for name in fields if name != step), *others])
            hints += hint if hint.endswith("?") else ""
            message = "does not go with the keys beside it" if step in fields else f"unknown key; {hint}"
            yield Problem(message, (*at, step))
        elif step == "[key]":
            yield from _word(fault.details, at[-1], at)
        elif (isinstance(data, dict) and step in data) or (isinstance(data, list) and isinstance(step, int)):
            under[step].append(deeper)
        else:
            branches[step].append(deeper)  # Not in the data, so pydantic's name for one form of a union.
    for step in missing:
        if repr(step) not in hints:
            yield Problem(f"needs {'more entries' if isinstance(step, int) else f'the key {step!r}'}", at)
    for step, inner in under.items():
        yield from _explain(inner, data[step], (*at, step), fields.get(str(step), models))
    if branches:
        yield from _explain_nearest_form(list(branches.values()), data, at, models)


def _explain_nearest_form(
    forms: list[list[_Fault]], data: Any, at: KeyPath, models: list[type[BaseModel]]
) -> Iterator[Problem]:
    def distance(faults: list[_Fault]) -> tuple[int, int]:
        strangers = sum(f.details["type"] == "extra_forbidden" and len(f.rest) == 1 for f in faults)
        return strangers, len(faults)

    if fitting := [faults for faults in forms if not faults[0].is_wrong_shape]:
        yield from _explain(min(fitting, key=distance), data, at, models)
    else:
        shapes = (_SHAPES.get(f.details["type"]) or f.details["ctx"]["expected"] for f, *_ in forms)
        yield Problem(f"must be {' or '.join(dict.fromkeys(shapes))}; got {excerpt(data)}", at)


def _word(details: ErrorDetails, given: Any, at: KeyPath) -> Iterator[Problem]:
    kind, context = details["type"], details.get("ctx", {})
    cause = context.get("error")
    if isinstance(cause, InputError):
        yield from (replace(problem, at=(*at, *problem.at)) for problem in cause.problems)
        return
    got = f"; got {excerpt(given)}"
    if kind == "value_error":
        message = f"{cause}{'' if isinstance(given, dict) else got}"
    elif kind == "literal_error":
        choices = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        message = f"cannot be {excerpt(given)}; {did_you_mean(str(given), choices)}"
    elif kind in _SHAPES:
        message = f"must be {_SHAPES[kind]}{got}"
    elif kind in _MESSAGES:
        message = (
            _MESSAGES[kind].format_map({name: f"{bound:,.15g}" for name, bound in _numbers(context)}) + got
        )
        if 1 in (context.get("lt"), context.get("le")) and str(given).isdecimal() and 1 < int(given) < 100:
            message += f"; did you mean {given}%?"
    else:
        message = details["msg"].replace("Input should", "must") + got
    yield Problem(message, at)


def _numbers(context: dict[str, Any]) -> Iterator[tuple[str, float]]:
    return ((name, bound) for name, bound in context.items() if isinstance(bound, int | float))
