"""What `bayesreport plugins` prints."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator

from pydantic import BaseModel

from bayesreport.cli.scaffold import example_spec
from bayesreport.spec.model import CORE_CHECKS, CommonKeys
from bayesreport.spec.registry import Registry
from bayesreport.spec.validation import fields_of


def of_all(registry: Registry) -> str:
    analyses, failures = registry.load_all()
    lines = [*_columns([(analysis.name, analysis.summary) for analysis in analyses])]
    lines += ["", *(f"{kind.title()}s: {', '.join(registry.names(kind))}" for kind in ("format", "reader"))]
    return "\n".join([*lines, *(f"\n{failure}" for failure in failures)])


def of_one(name: str, registry: Registry) -> str:
    analysis = registry.analysis(name)
    parts = {
        "Keys": _columns(list(_keys([analysis.params]))),
        "Keys of every analysis": _columns(list(_keys([CommonKeys]))),
        "Values": _columns([(path, quantity.template) for path, quantity in analysis.quantities.items()]),
        "Checks, as `accept` names them": _columns(list({**analysis.check_titles, **CORE_CHECKS}.items())),
        "Optional abilities": analysis.abilities,
        "Example": example_spec(name, registry).splitlines() if analysis.example else [],
    }
    sections = [
        f"{title}\n" + textwrap.indent("\n".join(lines), "  ") for title, lines in parts.items() if lines
    ]
    return "\n\n".join([f"{name} ({registry.origin(name)})\n{analysis.summary}".rstrip(), *sections])


def _keys(
    models: list[type[BaseModel]], depth: int = 0, shown: dict[object, str] | None = None
) -> Iterator[tuple[str, str]]:
    """Each key, indented under its parent. Keys that were listed once are not listed again."""
    shown = {} if shown is None else shown
    for name, inner in fields_of(models).items():
        info = next(
            info
            for model in models
            for key, info in model.model_fields.items()
            if (info.alias or key) == name
        )
        required = "Required. " if info.is_required() and len(set(models)) == 1 else ""
        earlier = shown.get(frozenset(inner))
        yield (
            "  " * depth + name,
            required + (info.description or "") + (f" Keys as for {earlier}." if earlier else ""),
        )
        if inner and not earlier:
            shown[frozenset(inner)] = name
            yield from _keys(inner, depth + 1, shown)


def _columns(pairs: list[tuple[str, str]]) -> Iterable[str]:
    indent = max((len(term) for term, _ in pairs), default=0) + 2
    width = max(shutil.get_terminal_size((110, 24)).columns - 2, indent + 40)
    return [
        textwrap.fill(text, width, initial_indent=term.ljust(indent), subsequent_indent=" " * indent) or term
        for term, text in pairs
    ]
