"""The number and anchor of every section, figure, table and formula, and references to them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bayesreport.base.errors import InputError, did_you_mean
from bayesreport.contract.blocks import Block, Figure, Formula, Heading, Table
from bayesreport.spec.model import slug
from bayesreport.text.messages import message, say

_PREFIXES = {Figure: "fig", Table: "tbl", Formula: "eq"}
_NAMES = {
    "sec": message("Section\u00a0{number}"),
    "fig": message("Figure\u00a0{number}"),
    "tbl": message("Table\u00a0{number}"),
    "eq": message("Equation\u00a0{number}"),
}


@dataclass(frozen=True)
class Label:
    prefix: str
    number: str

    @property
    def anchor(self) -> str:
        return f"{self.prefix}-{self.number}"

    def __str__(self) -> str:
        return say(_NAMES[self.prefix], number=self.number)


def _prefix(block: Figure | Table | Formula) -> str:
    return next(prefix for kind, prefix in _PREFIXES.items() if isinstance(block, kind))


class Numbering:
    """`@sec-ID` and `@fig-ID-NAME` work anywhere; `@fig-NAME` works within its own analysis.

    Numbers follow the order of reading: what is `leading` on page one, the `bodies` of the sections, and the
    `formulas` of the appendix, where equal ones share a number.
    """

    def __init__(
        self,
        bodies: Mapping[str, Sequence[Block]],
        formulas: Mapping[str, Sequence[Formula]],
        leading: Sequence[tuple[str, Table | Figure]],
    ) -> None:
        self.sections: dict[str, Label] = {}
        self.blocks: dict[tuple[str, int], Label] = {}
        self.formulas: dict[str, Label] = {}
        self._names: dict[str | None, dict[str, Label]] = {None: {}, **{name: {} for name in bodies}}
        self._counts: Counter[str] = Counter()
        early = {(name, id(block)): self.next(_prefix(block)) for name, block in leading}
        self.leading = [label.anchor for label in early.values()]
        for position, (name, blocks) in enumerate(bodies.items(), 1):
            self.sections[name] = self._names[None][f"sec-{slug(name)}"] = Label("sec", str(position))
            parts = 0
            for index, block in enumerate(blocks):
                if isinstance(block, Heading):
                    parts += 1
                    self.blocks[name, index] = Label("sec", f"{position}.{parts}")
                elif isinstance(block, Figure | Table | Formula):
                    label = early.get((name, id(block))) or self.next(_prefix(block))
                    self.blocks[name, index] = self._name(name, block, label)
        for name, own in formulas.items():
            for formula in own:
                label = self.formulas.get(formula.latex) or self.next("eq")
                self.formulas[formula.latex] = self._name(name, formula, label)

    def next(self, prefix: str) -> Label:
        self._counts[prefix] += 1
        return Label(prefix, str(self._counts[prefix]))

    def _name(self, analysis: str, block: Figure | Table | Formula, label: Label) -> Label:
        if block.name:
            self._names[analysis][f"{label.prefix}-{block.name}"] = label
            self._names[None][f"{label.prefix}-{slug(analysis)}-{block.name}"] = label
        return label

    def resolve(self, reference: str, within: str | None) -> Label:
        label = self._names[within].get(reference) or self._names[None].get(reference)
        if label is None:
            known = (f"@{name}" for name in [*self._names[within], *self._names[None]])
            alike = [name for name in known if name[1:3] == reference[:2]]
            hint = did_you_mean(f"@{reference}", alike)
            others = f" There are: {', '.join(alike[:20])}" if hint.endswith("?") and len(alike) > 1 else ""
            raise InputError(f"there is nothing called @{reference}; {hint}{others}")
        return label
