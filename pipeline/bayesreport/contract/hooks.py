"""Every hook that a plugin may implement, in the order of the stages. Mark each with `@hookimpl`.

A plugin is a module named by an entry point, or a file in a `--plugins-dir` folder.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from bayesreport.contract.analysis import Analysis
    from bayesreport.contract.readers import Reader

hookimpl = pluggy.HookimplMarker("bayesreport")
hookspec = pluggy.HookspecMarker("bayesreport")


@hookspec
def bayesreport_analysis() -> "Analysis[Any]":
    """Return the plugin's `Analysis`. Called when a spec names it. Entry points: `bayesreport.analyses`."""
    raise NotImplementedError


@hookspec
def bayesreport_reader() -> "Reader":
    """Return the plugin's `Reader`. Called to open a data file. Entry points: `bayesreport.readers`."""
    raise NotImplementedError


@hookspec
def bayesreport_catalogues() -> Path:
    """Return a folder of `LANGUAGE.po` files. Called before a report that uses the plugin is computed."""
    raise NotImplementedError


@hookspec
def bayesreport_templates() -> Path:
    """Return a folder of Jinja templates. Called before a report that uses the plugin is laid out."""
    raise NotImplementedError


@hookspec
def bayesreport_format() -> object:
    """Return the plugin's `Format`. Called when `--format` names it. Entry points: `bayesreport.formats`."""
    raise NotImplementedError
