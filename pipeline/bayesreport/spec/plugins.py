"""Finds plugins by name, and imports only those that are asked for."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pluggy

from bayesreport.base.errors import InputError, PluginError, did_you_mean
from bayesreport.contract import hooks
from bayesreport.contract.readers import Reader

T = TypeVar("T")
Provider = EntryPoint | Path

_GROUPS = {"analysis": "analyses", "reader": "readers", "format": "formats"}
"""The kinds of plugin. Each has a hook `bayesreport_KIND`, and entry points in `bayesreport.GROUP`."""


class Plugins:
    """The plugins of one run: installed entry points, and the `.py` files of the folders given.

    A file's name is its plugin's name, with hyphens for underscores.
    """

    def __init__(self, folders: Iterable[Path] = ()) -> None:
        self.folders = tuple(dict.fromkeys(folders))
        self._hooks: dict[Provider, Any] = {}

    @cached_property
    def _providers(self) -> dict[str, dict[str, list[Provider]]]:
        installed = entry_points()
        found: dict[str, dict[str, list[Provider]]] = {kind: {} for kind in _GROUPS}
        for kind, group in _GROUPS.items():
            for entry_point in installed.select(group=f"bayesreport.{group}"):
                found[kind].setdefault(entry_point.name, []).append(entry_point)
        for file in (file for folder in self.folders for file in sorted(folder.glob("[!_.]*.py"))):
            # Read, not run: a broken file must not stop a build that does not need it.
            code = file.read_bytes()
            for kind in [kind for kind in _GROUPS if f"bayesreport_{kind}".encode() in code] or ["analysis"]:
                found[kind].setdefault(file.stem.replace("_", "-"), []).append(file)
        return found

    def names(self, kind: str = "analysis") -> list[str]:
        return sorted(self._providers[kind])

    def origin(self, name: str, kind: str = "analysis") -> str:
        """Where a plugin comes from: a package and its version, or a file and its hash."""
        return " and ".join(_origin(provider) for provider in self._providers[kind][name])

    def provided(self, kind: str, name: str, expected: type[T]) -> T:
        """What the plugin of that kind and name returns from its hook."""
        with self._hooks_of(kind, name) as hooks:
            answers = getattr(hooks, f"bayesreport_{kind}")()
            if not answers or not isinstance(answer := answers[0], expected):
                raise PluginError(
                    f"it needs a function bayesreport_{kind}, marked @hookimpl, "
                    f"that returns its {expected.__name__}"
                )
            return answer

    def readers(self) -> dict[str, Callable[[], Reader]]:
        """By name, a function that loads each reader."""
        return {name: partial(self.provided, "reader", name, Reader) for name in self.names("reader")}

    def resources(self, hook: str) -> list[Path]:
        """The folders that the plugins loaded so far return from a hook, such as `bayesreport_templates`."""
        return [Path(folder) for hooks in self._hooks.values() for folder in getattr(hooks, hook)()]

    @contextmanager
    def _hooks_of(self, kind: str, name: str) -> Iterator[Any]:
        """The hooks of one plugin. What fails in the block is told as a failure to load it."""
        if name not in self._providers[kind]:
            what = "plugin" if kind == "analysis" else kind
            raise InputError(f"there is no {what} {name!r}; {did_you_mean(name, self.names(kind))}")
        provider, *doubles = self._providers[kind][name]
        if doubles:
            raise PluginError(f"plugin {name!r} is provided twice, by {self.origin(name, kind)}; remove one")
        try:
            if provider not in self._hooks:
                manager = pluggy.PluginManager("bayesreport")
                manager.add_hookspecs(hooks)
                manager.register(_import_file(provider) if isinstance(provider, Path) else provider.load())
                manager.check_pending()
                self._hooks[provider] = manager.hook
            yield self._hooks[provider]
        except (Exception, SystemExit) as error:
            origin = provider if isinstance(provider, Path) else self.origin(name, kind)
            raise PluginError.because(f"plugin {name!r} ({origin}) cannot be loaded", error) from error


def _origin(provider: Provider) -> str:
    if isinstance(provider, Path):
        return f"{provider.name}, SHA-256 {hashlib.sha256(provider.read_bytes()).hexdigest()[:16]}"
    return f"{provider.dist.name} {provider.dist.version}" if provider.dist else provider.value


def _import_file(file: Path) -> ModuleType:
    module = ModuleType(f"bayesreport_loose_{file.stem.replace('-', '_')}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # Dataclasses and pydantic look their module up there.
    # Compiled from source each time: cached bytecode misses an edit made within the same second.
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), module.__dict__)
    return module
