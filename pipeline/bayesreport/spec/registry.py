"""The plugins of one build, with their analyses held to the contract."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bayesreport.base.errors import PluginError
from bayesreport.contract.analysis import Analysis
from bayesreport.contract.params import Params
from bayesreport.spec.model import CommonKeys
from bayesreport.spec.plugins import Plugins


class Registry(Plugins):
    def __init__(self, folders: Iterable[Path] = ()) -> None:
        super().__init__(folders)
        self._analyses: dict[str, Analysis[Any]] = {}

    def analysis(self, name: str) -> Analysis[Any]:
        if name not in self._analyses:
            analysis: Analysis[Any] = self.provided("analysis", name, Analysis)
            with self._hooks_of("analysis", name):
                _check(analysis, name)
            self._analyses[name] = analysis
        return self._analyses[name]

    def load_all(self) -> tuple[list[Analysis[Any]], list[PluginError]]:
        """The analyses that load, and why the others do not."""
        analyses, failures = [], []
        for name in self.names():
            try:
                analyses.append(self.analysis(name))
            except PluginError as error:
                failures.append(error)
        return analyses, failures


def _check(analysis: Analysis[Any], name: str) -> None:
    if analysis.name != name:
        raise PluginError(f"its Analysis is named {analysis.name!r}; the file or entry point must match")
    if not (isinstance(analysis.params, type) and issubclass(analysis.params, Params)):
        raise PluginError("the model of its keys must derive from bayesreport.Params")
    if taken := sorted(analysis.params.model_fields.keys() & CommonKeys.model_fields.keys()):
        raise PluginError(f"the key {taken[0]!r} belongs to every analysis; give it another name")
