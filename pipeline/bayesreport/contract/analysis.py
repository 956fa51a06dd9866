"""How a plugin declares a kind of analysis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Generic, TypeVar

from bayesreport.contract.abilities import Checks, Densities, Event, Overrides
from bayesreport.contract.context import Context
from bayesreport.contract.params import Params
from bayesreport.contract.result import Quantity, Result
from bayesreport.text.messages import message

P = TypeVar("P", bound=Params)


@dataclass(frozen=True)
class Change:
    """What a `version` of the plugin does otherwise than before, for `verify` to tell of older reports.

    `description` is a sentence, and `affects` holds the starts of the paths whose values may differ.
    `restore(keys)` gives the overrides, if any, under which an older spec means what it did. If such a spec
    may now be refused, `refuses` is true.
    """

    version: str
    description: str
    affects: Sequence[str] = ()
    restore: Callable[[Mapping[str, Any]], Overrides] | None = None
    refuses: bool = False


@dataclass(frozen=True)
class Analysis(Generic[P]):
    """A kind of analysis: its name in a spec, the model of its keys, and a pure function of them.

    `title` heads a section that the spec gives no title. `example` is YAML for the plugin's own keys; if
    they name another analysis, `example_target` is that ID. `quantities` and `key_labels` put values and
    keys into words, by path; `*` stands for a name or a position, and the first path that fits is used.
    `check_titles` names every `Check` that it may make, each with a few words for the report.
    `free_keys` are the paths of the keys that hold data or wording, and so may differ from a `plan`.

    The rest are optional abilities, each of which may raise `Unavailable`:

    - `standard_checks`: what a sensitivity analysis tries when the spec asks for nothing in particular.
    - `densities`: curves of the prior, likelihood and posterior.
    - `power_scaling(params, context, prior_power, likelihood_power)`: the values, or some of them, with
      the prior density and the likelihood raised to those powers.
    - `contamination(params, context, path)`: the event whose probability is at `path`, or None.
    """

    name: str
    params: type[P]
    run: Callable[[P, Context], Result]
    title: str = ""
    summary: str = ""
    example: str = ""
    example_target: str | None = None
    quantities: Mapping[str, Quantity] = field(default_factory=dict)
    key_labels: Mapping[str, str] = field(default_factory=dict)
    standard_checks: Callable[[P, Context], Checks] | None = field(
        default=None, metadata={"ability": message("standard checks")}
    )
    densities: Callable[[P, Context], Densities] | None = field(
        default=None, metadata={"ability": message("densities")}
    )
    power_scaling: Callable[[P, Context, float, float], Result] | None = field(
        default=None, metadata={"ability": message("power scaling")}
    )
    contamination: Callable[[P, Context, str], Event | None] | None = field(
        default=None, metadata={"ability": message("contamination bounds")}
    )
    check_titles: Mapping[str, str] = field(default_factory=dict)
    changes: Sequence[Change] = ()
    free_keys: Sequence[str] = ("data", "words", "name", "units")

    @property
    def abilities(self) -> list[str]:
        """The names of the optional abilities that this analysis has."""
        return [name for name in ABILITIES if getattr(self, name)]


ABILITIES: dict[str, str] = {
    each.name: each.metadata["ability"] for each in fields(Analysis) if "ability" in each.metadata
}
"""What each optional ability is called in a sentence."""
