"""Every hook of a plugin, in the order of the stages."""

from typing import Any

import pluggy

from bayesreport.contract.analysis import Analysis

hookimpl = pluggy.HookimplMarker("bayesreport")
hookspec = pluggy.HookspecMarker("bayesreport")


@hookspec
def bayesreport_analysis() -> Analysis[Any]:
    """Return the analysis that this plugin provides. Called when a spec names the plugin."""
    raise NotImplementedError
