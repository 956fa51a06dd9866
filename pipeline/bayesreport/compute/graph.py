"""The analyses of one report, each run after those that it draws on, and the context that each is lent."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sized
from graphlib import TopologicalSorter
from operator import itemgetter
from typing import Any, TypeVar

from cachetools import LRUCache

from bayesreport.base.errors import InputError, KeyPath, did_you_mean
from bayesreport.base.progress import progress
from bayesreport.compute.runs import AnalysisRun
from bayesreport.contract.claims import Claim
from bayesreport.contract.rows import Rows
from bayesreport.contract.table_keys import TableSource
from bayesreport.data.files import DataFiles
from bayesreport.spec.look_ups import circle_message
from bayesreport.spec.parsing import Entry, Spec

T = TypeVar("T")

# `Context.once` counts in numbers: it keeps 128 small results, and never fewer than 8 of the largest.
_KEPT = 32_000_000
_SMALLEST, _LARGEST = _KEPT // 128, _KEPT // 8


class Graph:
    """What the analyses of one report share."""

    def __init__(self, spec: Spec, data_files: DataFiles) -> None:
        self.spec = spec
        self.data_files = data_files
        self.memory: LRUCache[Hashable, tuple[Any, int]] = LRUCache(_KEPT, itemgetter(1))
        self.showing_progress = False
        self.studied: dict[str, str] = {}
        self._runs: dict[str, AnalysisRun | InputError] = {}
        self._under_way: list[str] = []

    @property
    def order(self) -> list[str]:
        """The valid analyses, each after those that it looks up."""
        entries = self.spec.entries
        sources = {name: entry.sources for name, entry in entries.items()}
        return [name for name in TopologicalSorter(sources).static_order() if name in entries]

    def run(self, name: str) -> AnalysisRun:
        """The analysis as the spec states it, started. Its faults are raised."""
        if name in self.spec.invalid_ids:
            raise InputError(self.spec.problems)
        if name in self._under_way:
            raise InputError(circle_message(self._under_way[self._under_way.index(name) :]))
        if name not in self._runs:
            self._under_way.append(name)
            entry = self.spec.entries[name]
            try:
                sources = {source: self.run(source) for source in entry.sources}
                self._runs[name] = AnalysisRun.stated(
                    entry, RunContext(self, entry), sources, self.spec.source
                )
            except InputError as error:
                self._runs[name] = InputError(self.spec.source.place(error.problems, entry.at))
            finally:
                self._under_way.pop()
        if isinstance(run := self._runs[name], InputError):
            raise run
        return run


class RunContext:
    """The `Context` of one analysis."""

    def __init__(self, graph: Graph, entry: Entry) -> None:
        self._graph = graph
        self._entry = entry

    @property
    def claims(self) -> tuple[Claim, ...]:
        return self._entry.claims

    @property
    def looked_up(self) -> Mapping[str, str]:
        return {".".join(map(str, look_up.at)): look_up.source for look_up in self._entry.look_ups}

    def table(self, source: TableSource, at: tuple[str, ...] = ("data",)) -> Rows:
        return self._graph.data_files.rows(source, at)

    def file(self, path: str, at: KeyPath = ()) -> bytes:
        return self._graph.data_files.content(path, at)

    def analysis(self, name: str, at: tuple[str, ...] = ("target",)) -> AnalysisRun:
        graph, own = self._graph, self._entry.common.id
        if name not in graph.spec.entries and name not in graph.spec.invalid_ids:
            others = (other for other in graph.spec.entries if other != own)
            raise InputError(f"there is no analysis {name!r}; {did_you_mean(name, others)}", at)
        try:
            run = graph.run(name)
        except InputError as error:
            raise (error if error.problems[0].position else InputError(str(error), at)) from None
        run.check_claims(graph.spec.source)
        return run

    def study(self, name: str, at: tuple[str, ...] = ("target",)) -> AnalysisRun:
        run = self.analysis(name, at)
        self._graph.studied.setdefault(self._entry.common.id, name)
        return run

    def once(self, key: Hashable, compute: Callable[[], T], size: int = 0) -> T:
        memory, owned = self._graph.memory, (self._entry.analysis.name, key)
        if (kept := memory.get(owned)) is None:
            kept = memory[owned] = compute(), min(max(size, _SMALLEST), _LARGEST)
        value: T = kept[0]
        return value

    def progress(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        graph = self._graph
        if graph.showing_progress:
            yield from items
            return
        graph.showing_progress = True
        try:
            total = len(items) if isinstance(items, Sized) else total
            yield from progress(items, total, f"{self._entry.common.id}: {label}")
        finally:
            graph.showing_progress = False
