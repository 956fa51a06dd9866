"""Live values: `{{ ID.PATH }}` and `{{ ID.PATH:FORMAT }}` in users' text. They are look-ups, never code."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import cast, get_args

from bayesreport.base.errors import InputError, Problem
from bayesreport.compute.graph import Graph
from bayesreport.compute.runs import AnalysisRun
from bayesreport.spec.look_ups import split
from bayesreport.text.messages import Text, Verbatim, say
from bayesreport.text.numbers import Kind, Value, localised, series, show, span

# `{{x}}`, with no dot and no spaces, is left to LaTeX.
_LOOK_UP = re.compile(r"\{\{(?=\s|[^{}]*\.)([^{}]{1,500})\}\}")
_FORMAT = re.compile(r"[+ -]?\d{0,2},?(\.\d{1,2})?[dfeEgG%]?")
_SHARES = ("rate", "percent", "probability", "chance")


def with_live_values(typed: str, graph: Graph, is_withheld: Callable[[str, str], bool] | None = None) -> Text:
    """The text, with a slot for each look-up. `is_withheld(id, path)` tells which must not be printed."""
    slots: dict[str, str] = {}
    problems: list[Problem] = []

    def to_slot(found: re.Match[str]) -> str:
        name = f"_live_{len(slots)}"
        try:
            slots[name] = _look_up(found[1].strip(), graph, is_withheld)
        except InputError as error:
            problems.extend(error.problems)
        return f"{{{name}}}"

    template = _LOOK_UP.sub(to_slot, typed)
    if problems:
        raise InputError(problems)
    return Verbatim(template, **slots)


def _look_up(request: str, graph: Graph, is_withheld: Callable[[str, str], bool] | None) -> str:
    spec = graph.spec
    if spec.row and request.startswith("row."):
        return spec.row.cell(request.removeprefix("row."))
    name, path = split(request, [*spec.entries, *spec.invalid_ids])
    run = graph.run(name)
    try:
        value, form = _shown(run, path), ""
    except InputError:
        if ":" not in path:
            raise
        path, _, form = path.rpartition(":")
        value = _shown(run, path.strip())
    printed = _formatted(value, form.strip()) if form else str(value)
    return say("[withheld]") if is_withheld and is_withheld(name, path.strip()) else printed


def _shown(run: AnalysisRun, path: str) -> Value:
    value = run.shown(path)
    if isinstance(value.raw, dict):
        raise InputError(f"{path} holds several values; add one of {', '.join(list(value.raw)[:20])}")
    # Whoever asks for a logarithm by its path means the logarithm.
    return Value(value.raw) if value.kind == "log10" else value


def _formatted(value: Value, form: str) -> str:
    raw = value.raw
    if form in get_args(Kind):
        return show(raw, cast(Kind, form), value.uncertainty)
    if isinstance(raw, list):
        parts = [_formatted(replace(value, raw=item), form) for item in raw]
        return span(*parts) if len(raw) == 2 and not isinstance(raw[0], list) else series(parts)
    if not _FORMAT.fullmatch(form):
        raise InputError(f"{form!r} is no format; write one such as .2f, .0%, .3g or ,d")
    if raw is None or isinstance(raw, str | bool) or math.isinf(raw):
        return str(value)
    text = format(round(raw) if form.endswith("d") else float(raw), re.sub(r"\.\d+d", "d", form))
    percent = form.endswith("%")
    printed = float(text.replace(",", "").removesuffix("%")) / (100 if percent else 1)
    if printed in (0, 1) and 0 <= raw <= 1 and (percent or value.kind in _SHARES):
        if value.kind in ("probability", "chance"):
            return show(raw, "chance" if percent else "probability")
        if raw != printed:
            return show(raw, "percent" if percent else "rate")
    return localised(text)
