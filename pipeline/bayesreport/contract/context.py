"""What the core lends to a plugin while it runs."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, Protocol, TypeVar

from bayesreport.base.errors import KeyPath
from bayesreport.contract.abilities import Checks, Densities, Event, Overrides
from bayesreport.contract.claims import Claim
from bayesreport.contract.result import Quantity, Result
from bayesreport.contract.rows import Rows
from bayesreport.contract.table_keys import TableSource
from bayesreport.text.numbers import Value

T = TypeVar("T")


class Run(Protocol):
    """One analysis under one set of keys. Nothing is computed until it is asked for."""

    @property
    def id(self) -> str: ...

    @property
    def keys(self) -> dict[str, Any]:
        """The plugin's keys as typed, with look-ups filled in: text, lists and mappings."""

    @property
    def params(self) -> Any:
        """The same keys, validated."""

    @property
    def reference(self) -> str:
        """Markdown that refers to its section."""

    @property
    def analysis(self) -> Any:
        """The `Analysis` that its plugin declares."""

    @property
    def claims(self) -> tuple[Claim, ...]: ...

    @property
    def result(self) -> Result: ...

    @property
    def sources(self) -> Mapping[str, "Run"]:
        """The analyses that its keys look up, directly or through others, by ID."""

    def start(self) -> Result:
        """Call the plugin's `run`, unless that has been done."""

    def value(self, path: str) -> Any:
        """The value at `path`, as plain data. An unknown path is an InputError with no position."""

    def shown(self, path: str) -> Value:
        """The value at `path`, ready to print with the digits that suit it."""

    def awaits(self, claim: Claim) -> bool:
        """Whether a claim is about data that are still to come."""

    def claim_holds(self) -> bool | None:
        """Whether all the bare claims hold, with no checks, or None if there are none."""

    def vary(self, overrides: Overrides, within: str | None = None) -> "Run":
        """The same analysis with some keys replaced. Invalid keys raise an InputError with no position.

        A path that is no key of its own, and starts with the ID of one of its `sources`, changes that one.
        With such an ID as `within`, every path is a key of that one.
        """

    def key(self, path: str) -> Any:
        """The validated value of the key at `path`, which is read as by `vary`, or None if there is none."""

    def quantity(self, path: str) -> Quantity:
        """What the plugin calls the value at `path`."""

    def key_label(self, path: str) -> str:
        """What the plugin calls the key at `path`, which is read as by `vary`."""

    def monte_carlo_error(self, path: str) -> float:
        """The standard error of the value at `path`: 0 unless the analysis draws at random."""

    def standard_checks(self) -> Checks: ...

    def densities(self) -> Densities: ...

    def power_scaled(self, prior_power: float, likelihood_power: float) -> "Run": ...

    def event(self, path: str) -> Event | None: ...


class Context(Protocol):
    """A plugin's way to data files, to other analyses and to the user's terminal."""

    @property
    def claims(self) -> tuple[Claim, ...]:
        """The claims of this analysis, so that its findings and checks can speak to them."""

    @property
    def looked_up(self) -> Mapping[str, str]:
        """The path of each key whose value is a look-up, with the ID of the analysis that gave it."""

    def table(self, source: TableSource, at: tuple[str, ...] = ("data",)) -> Rows:
        """The rows of the table that the keys at `at` describe. A file is read once a run."""

    def file(self, path: str, at: KeyPath = ()) -> bytes:
        """The content of any other file, named at the key `at` and relative to the spec. It is hashed."""

    def analysis(self, name: str, at: tuple[str, ...] = ("target",)) -> Run:
        """The analysis whose ID is given at the key `at`, to use its values."""

    def study(self, name: str, at: tuple[str, ...] = ("target",)) -> Run:
        """As `analysis`, where this one is about that one: page one then adds its findings to the other's."""

    def once(self, key: Hashable, compute: Callable[[], T], size: int = 0) -> T:
        """`compute()`, kept for the re-runs of this report. `key` must hold all that it depends on.

        `size` is about how many numbers it holds, if they are many: what was used longest ago makes room.
        """

    def progress(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        """The items, with a progress bar on a terminal if they take long. Inner loops show none."""
