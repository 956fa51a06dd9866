"""The number and anchor of every section, figure, table and formula, and references to them."""

from collections import Counter
from dataclasses import dataclass

from bayesreport.base.errors import InputError, did_you_mean
from bayesreport.compute.results import Results
from bayesreport.contract.blocks import Figure, Formula, Heading, Table
from bayesreport.spec.model import slug

_PREFIXES = {Figure: "fig", Table: "tbl", Formula: "eq"}
_WORDS = {"sec": "Section", "fig": "Figure", "tbl": "Table", "eq": "Equation"}


@dataclass(frozen=True)
class Label:
    prefix: str
    number: str

    @property
    def anchor(self) -> str:
        return f"{self.prefix}-{self.number}"

    def __str__(self) -> str:
        return f"{_WORDS[self.prefix]}\u00a0{self.number}"


class Numbering:
    """`@sec-ID` and `@fig-ID-NAME` work anywhere; `@fig-NAME` works within its own analysis."""

    def __init__(self, results: Results) -> None:
        self.sections: dict[str, Label] = {}
        self.blocks: dict[tuple[str, int], Label] = {}
        self._names: dict[str | None, dict[str, Label]] = {None: {}}
        counts: Counter[str] = Counter()
        for position, (name, analysis) in enumerate(results.analyses.items(), 1):
            self.sections[name] = self._names[None][f"sec-{slug(name)}"] = Label("sec", str(position))
            local = self._names[name] = {}
            parts = 0
            for index, block in enumerate(analysis.blocks):
                if isinstance(block, Heading):
                    parts += 1
                    self.blocks[name, index] = Label("sec", f"{position}.{parts}")
                elif isinstance(block, Figure | Table | Formula):
                    prefix = next(prefix for kind, prefix in _PREFIXES.items() if isinstance(block, kind))
                    counts[prefix] += 1
                    label = self.blocks[name, index] = Label(prefix, str(counts[prefix]))
                    if block.name:
                        local[f"{prefix}-{block.name}"] = label
                        self._names[None][f"{prefix}-{slug(name)}-{block.name}"] = label

    def resolve(self, reference: str, within: str | None) -> Label:
        label = self._names[within].get(reference) or self._names[None].get(reference)
        if label is None:
            known = (f"@{name}" for name in [*self._names[within], *self._names[None]])
            alike = [name for name in known if name[1:3] == reference[:2]]
            hint = did_you_mean(f"@{reference}", alike)
            others = f" There are: {', '.join(alike[:20])}" if hint.endswith("?") and len(alike) > 1 else ""
            raise InputError(f"there is nothing called @{reference}; {hint}{others}")
        return label
