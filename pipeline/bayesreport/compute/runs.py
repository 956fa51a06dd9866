"""One analysis under one set of keys: as the spec states it, or varied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from bayesreport.base import paths
from bayesreport.base.errors import InputError, PluginError, Problem, ReportError
from bayesreport.contract import labels
from bayesreport.contract.abilities import Checks, Densities, Event, Overrides, Unavailable
from bayesreport.contract.analysis import ABILITIES, Analysis
from bayesreport.contract.claims import Claim
from bayesreport.contract.context import Context
from bayesreport.contract.params import Params
from bayesreport.contract.result import Quantity, Result
from bayesreport.contract.values import plain
from bayesreport.spec.look_ups import LookUp, leading_id
from bayesreport.spec.model import slug
from bayesreport.spec.parsing import Entry, claim_texts, gathering, validate_params
from bayesreport.spec.source import Source
from bayesreport.spec.validation import fields_of
from bayesreport.text.lists import joined
from bayesreport.text.messages import say, translated
from bayesreport.text.numbers import Value

T = TypeVar("T")


@dataclass(eq=False, repr=False)
class AnalysisRun:
    """The `Run` that plugins see."""

    entry: Entry
    context: Context
    keys: dict[str, Any]
    params: Any
    sources: Mapping[str, "AnalysisRun"]
    """Each comes after those that it looks up."""
    spec: Source | None = None
    """Where its keys are typed. Varied keys have no line: whoever varied them knows where they belong."""
    changes: Sequence[Overrides] = ()
    _result: Result | None = field(default=None, init=False)

    @classmethod
    def stated(
        cls, entry: Entry, context: Context, direct: Mapping[str, "AnalysisRun"], spec: Source
    ) -> "AnalysisRun":
        """The run of the spec's own keys, started."""
        keys, params, problems = entry.keys, entry.params, list[Problem]()
        for look_up in entry.look_ups:
            with gathering(problems, spec, entry.at, *look_up.at):
                keys = _filled(keys, look_up, direct[look_up.source])
        if problems:
            raise InputError(problems)
        if entry.look_ups:
            keys, params = validate_params(entry.analysis, keys)
        sources = {name: run for each in direct.values() for name, run in each._with_sources.items()}
        run = cls(entry, context, keys, params, sources, spec)
        run.start()
        return run

    def check_claims(self, spec: Source) -> None:
        """Raise an InputError at each claim that does not fit its values."""
        entry, problems = self.entry, list[Problem]()
        for claim, (at, _) in zip(entry.claims, claim_texts(entry.common.claim), strict=True):
            with gathering(problems, spec, entry.at, *at):
                claim.holds(self.value(claim.path))
        if problems:
            raise InputError(problems)

    @property
    def _with_sources(self) -> dict[str, "AnalysisRun"]:
        return {**self.sources, self.id: self}

    @property
    def id(self) -> str:
        return self.entry.common.id

    @property
    def reference(self) -> str:
        return f"@sec-{slug(self.id)}"

    @property
    def analysis(self) -> Analysis[Any]:
        return self.entry.analysis

    @property
    def claims(self) -> tuple[Claim, ...]:
        return self.entry.claims

    @property
    def result(self) -> Result:
        return self._result or self.start()

    def start(self) -> Result:
        if self._result is None:
            self._result = self.guarded(self._run)
        return self._result

    def _run(self) -> Result:
        result = self.analysis.run(self.params, self.context)
        if not isinstance(result, Result):
            raise TypeError(f"run must return a Result, not {type(result).__name__}")
        return result

    def guarded(self, work: Callable[..., T], *arguments: Any) -> T:
        """Call the plugin's code, so that a crash names it and bad input points into its analysis."""
        try:
            return work(*arguments)
        except InputError as error:
            raise (
                InputError(self.spec.place(error.problems, self.entry.at)) if self.spec else error
            ) from None
        except (ReportError, Unavailable):
            raise
        except (Exception, SystemExit) as error:
            raise PluginError.within(self.analysis.name, self.id, error) from error

    def value(self, path: str) -> Any:
        values = self.result.values
        found = self.guarded(_plain_at, values, path)
        if found is paths.ABSENT:
            raise paths.unknown(values, path)
        return found

    def gives(self, path: str) -> bool:
        return self.guarded(paths.find, self.result.values, path) is not paths.ABSENT

    def shown(self, path: str) -> Value:
        quantity = self.quantity(path)
        sd = self.value(quantity.sd) if quantity.sd and self.gives(quantity.sd) else None
        return Value(self.value(path), quantity.kind, sd, per=quantity.per)

    def awaits(self, claim: Claim) -> bool:
        return bool(self.result.awaits and self.guarded(self.result.awaits, claim))

    def claim_holds(self) -> bool | None:
        claims = self.entry.claims
        return all(claim.holds(self.value(claim.path)) for claim in claims) if claims else None

    def with_result(self, result: Result) -> "AnalysisRun":
        """The same keys under another model, such as a repair."""
        other = replace(self)
        other._result = result
        return other

    def vary(self, overrides: Overrides, within: str | None = None) -> "AnalysisRun":
        if not self.sources:
            return self._varied(overrides, {})
        routed: dict[str, dict[str, Any]] = {self.id: {}}
        for path, value in overrides.items():
            owner, key = (self.sources[within], path) if within else self._owner(path)
            routed.setdefault(owner.id, {})[key] = value
        changed: dict[str, AnalysisRun] = {}
        for name, run in self._with_sources.items():
            if name in routed or not changed.keys().isdisjoint(run.entry.sources):
                changed[name] = run._varied(routed.get(name, {}), changed)
        return changed[self.id]

    def _owner(self, path: str) -> tuple["AnalysisRun", str]:
        """The analysis to which the key at `path` belongs, and its path there."""
        named = leading_id(path, self.sources)
        if named:
            source, first, second = self.sources[named[0]], *(p.partition(".")[0] for p in (path, named[1]))
            # An ID may also be a key, as `history` is. Then the next name tells which is meant.
            if first not in fields_of([self.analysis.params]) or (
                second in fields_of([source.analysis.params])
                and paths.find(self.keys, f"{first}.{second}") is paths.ABSENT
            ):
                return source, named[1]
        return self, path

    def _varied(self, overrides: Overrides, changed: Mapping[str, "AnalysisRun"]) -> "AnalysisRun":
        keys, sources, changes = self.keys, self.sources, [*self.changes, overrides]
        pending = changes[-1:]
        if not changed.keys().isdisjoint(self.entry.sources):
            sources = {name: changed.get(name, run) for name, run in sources.items()}
            keys, pending = self.entry.keys, changes
            for look_up in self.entry.look_ups:
                keys = _filled(keys, look_up, sources[look_up.source])
        for each in pending:
            for path, value in each.items():
                keys = paths.replaced(keys, path, value)
        kept = {
            name: part for name, part in self._validated_parts.items() if keys.get(name) is self.keys[name]
        }
        keys, params = validate_params(self.analysis, keys, kept)
        return AnalysisRun(self.entry, self.context, keys, params, sources, None, changes)

    @cached_property
    def _validated_parts(self) -> dict[str, Any]:
        """The nested models among the parameters. Pydantic takes them as they are, so re-runs skip them."""
        checks = type(self.params).__pydantic_decorators__
        validators = [*checks.field_validators.values(), *checks.model_validators.values()]
        if any(validator.info.mode != "after" for validator in validators):
            return {}  # Such a validator expects keys as typed.
        parts = {name: getattr(self.params, name, None) for name in self.keys}
        return {
            name: part
            for name, part in parts.items()
            if isinstance(part, Params)
            or (isinstance(part, list | tuple) and part and all(isinstance(item, Params) for item in part))
        }

    def key(self, path: str) -> Any:
        owner, key = self._owner(path)
        found = paths.find(owner.params.model_dump(by_alias=True, warnings=False), key)
        return None if found is paths.ABSENT else found

    @cached_property
    def terms(self) -> Mapping[str, Any]:
        return self.guarded(self.result.terms)

    def quantity(self, path: str) -> Quantity:
        declared = labels.quantity(self.analysis.quantities, path, self.terms, self.keys)
        return labels.in_units(declared, self.guarded(self.result.units), path)

    def key_label(self, path: str) -> str:
        owner, key = self._owner(path)
        label = labels.key_label(owner.analysis.key_labels, key, owner.terms, owner.keys)
        if owner is self:
            return label
        return path if label == key else say("{label} in “{analysis}”", label=label, analysis=owner.id)

    def monte_carlo_error(self, path: str) -> float:
        error = self.result.monte_carlo_error
        return self.guarded(error, path) if error else 0.0

    def standard_checks(self) -> Checks:
        checks: Checks = self._use("standard_checks")
        return checks

    def densities(self) -> Densities:
        densities: Densities = self._use("densities")
        return densities

    def power_scaled(self, prior_power: float, likelihood_power: float) -> "AnalysisRun":
        return self.with_result(self._use("power_scaling", prior_power, likelihood_power))

    def event(self, path: str) -> Event | None:
        event: Event | None = self._use("contamination", path)
        return event

    def _use(self, ability: str, *arguments: Any) -> Any:
        if work := getattr(self.analysis, ability):
            return self.guarded(work, self.params, self.context, *arguments)
        offered = joined(translated(ABILITIES[name]) for name in self.analysis.abilities)
        raise Unavailable(
            say(
                "The {plugin} plugin does not offer {ability}. It offers {offered}; "
                "scenarios, grids and tipping points work with any plugin.",
                plugin=self.analysis.name,
                ability=translated(ABILITIES[ability]),
                offered=offered or say("no optional ability"),
            )
        )


def _filled(keys: dict[str, Any], look_up: LookUp, source: AnalysisRun) -> dict[str, Any]:
    value = source.value(look_up.path)
    if value is None:
        raise InputError(f"{look_up.source!r} has no {look_up.path} to give: that value is null")
    filled: dict[str, Any] = paths.replaced_at(keys, look_up.at, value)
    return filled


def _plain_at(values: Any, path: str) -> Any:
    found = paths.find(values, path)
    return found if found is paths.ABSENT else plain(found, path)
