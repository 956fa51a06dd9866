"""`bayesreport new`: a spec or a plugin to start from."""

import re
import textwrap
from pathlib import Path
from string import Template
from typing import Any

from bayesreport.base.errors import InputError, PluginError
from bayesreport.building.files import write_all
from bayesreport.contract.analysis import Analysis
from bayesreport.spec.registry import Registry

_SPEC = """\
# Keys and values: bayesreport plugins {name}
title: My report            # also: subtitle, author, date, summary, paper, logo, accent, template
analyses:
"""
_ANALYSIS = """\
  - id: {id}            # also: title, text, claim, rationale
    plugin: {name}
{keys}
"""


def example_spec(name: str, registry: Registry) -> str:
    """A whole spec round a plugin's example."""
    analysis = registry.analysis(name)
    if not analysis.example:
        raise PluginError(f"plugin {name!r} has no example")
    entries = [_entry("example", analysis)]
    if analysis.example_target:
        others = [other for other in registry.load_all()[0] if other.example and not other.example_target]
        entries.insert(
            0, _entry(analysis.example_target, max(others, key=lambda other: len(other.abilities)))
        )
    return _SPEC.format(name=name) + "".join(entries)


def _entry(identifier: str, analysis: Analysis[Any]) -> str:
    keys = textwrap.indent(textwrap.dedent(analysis.example).strip("\n"), "    ")
    return _ANALYSIS.format(id=identifier, name=analysis.name, keys=keys)


def write_spec(plugin: str, file: Path | None, registry: Registry) -> str:
    text = example_spec(plugin, registry)
    file = file or Path(f"{plugin}.yaml")
    _write_new({file: text})
    options = "".join(f" --plugins-dir {folder}" for folder in registry.folders)
    return f"Wrote {file}. Next:\n  bayesreport build {file}{options}"


def write_plugin(name: str, folder: Path | None) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name):
        raise InputError(
            f"a plugin's name is lower-case words joined by hyphens, as in gamma-poisson; got {name!r}"
        )
    if name in Registry().names() or name == "templates":
        raise InputError(f"the name {name!r} is taken; choose another")
    folder, module = folder or Path(f"bayesreport-{name}"), f"bayesreport_{name.replace('-', '_')}"
    places = {
        "pyproject.toml": "pyproject.toml",
        "plugin.py": f"src/{module}/__init__.py",
        "test.py": "tests/test_plugin.py",
    }
    patterns = {file: Template((Path(__file__).parent / f"{file}.in").read_text("utf-8")) for file in places}
    _write_new(
        {
            folder / place: patterns[file].substitute(name=name, module=module)
            for file, place in places.items()
        }
    )
    return (
        f"Wrote {folder}. Next, in the environment that has bayesreport:\n"
        f"  pip install pytest -e {folder}\n  pytest {folder}\n  bayesreport new spec {name}"
    )


def _write_new(texts: dict[Path, str]) -> None:
    for file in texts:
        if file.exists():
            raise InputError(f"{file}: this file exists already; choose another name")
    write_all({file: text.encode() for file, text in texts.items()})
