"""The user's names, nouns and units, and what each estimate is called."""

from collections.abc import Iterable
from typing import Any

from bayesreport import Plural, Text, Value, message, say
from bayesreport.kit.wording import Noun, apart, as_typed, joined, localised, percent, quoted
from bayesreport_normal_missing_data.beliefs import Belief
from bayesreport_normal_missing_data.key_parts import FileData
from bayesreport_normal_missing_data.study import Study
from bayesreport_normal_missing_data.subjects import Subject
from bayesreport_normal_missing_data.values import exponential

_LABELS = {
    "mean": message("mean of {name}"),
    "contrast": message("contrast {contrast}"),
    "group": message("mean of {name} in {group}"),
    "adjusted": message("adjusted mean of {name} in {group}"),
    "difference": message("difference in {name} ({group} minus {baseline})"),
    "intercept": message("intercept of {name}"),
    "slope": message("slope of {outcome} on {name}"),
}
_NATURAL_LABELS = {
    "mean": message("geometric mean of {name}"),
    "contrast": message("ratio {contrast}"),
    "group": message("geometric mean of {name} in {group}"),
    "adjusted": message("adjusted geometric mean of {name} in {group}"),
    "difference": message("ratio of {name} ({group} to {baseline})"),
}
RELATIVE = ("contrast", "difference", "slope")
"""The kinds of subject for which zero, or a ratio of 1, means something."""


class Wording:
    """Numbers come on the model's scale. Those of a logged subject are printed as their exponentials."""

    def __init__(self, study: Study) -> None:
        self._study, self._keys = study, study.keys
        self.row = Noun.of(study.keys.words.row, Plural("row", "rows", 1))
        self.level = percent(study.keys.level)

    def rows(self, count: float) -> Text:
        return self.row.counted(count)

    def name(self, variable: str) -> str:
        """A column that `wide` made from a number says little by itself."""
        if variable in self._keys.words.variables:
            return self._keys.words.variables[variable]
        wide = isinstance(self._keys.data, FileData) and self._keys.data.wide
        if wide and not variable[0].isalpha():
            return say("{values} at {names} {name}", values=wide.values, names=wide.names, name=variable)
        return variable

    def scaled(self, variable: str) -> str:
        """The name of what is modelled."""
        name = self.name(variable)
        return say("log {name}", name=name) if variable in self._keys.logged else name

    def within(self, variable: str, group: str | None) -> str:
        """What is modelled, in one group or in all."""
        name = self.scaled(variable)
        return say("{name} in {group}", name=name, group=quoted(group)) if group else name

    def names(self, variables: Iterable[str]) -> str:
        return joined(map(self.name, variables))

    def with_unit(self, text: object, unit: str | None) -> str:
        """For a heading or an axis."""
        return f"{text} ({unit})" if unit else str(text)

    def heading(self, variable: str, natural: bool = True) -> str:
        if variable in self._keys.logged and not natural:
            return self.scaled(variable)
        return self.with_unit(self.name(variable), self._keys.units.get(variable))

    def terms(self) -> dict[str, Any]:
        """For the labels of values."""
        keys = self._keys
        return {
            "named": {name: self.heading(name) for name in keys.names},
            "scaled": {name: self.heading(name, natural=False) for name in keys.names},
            "called": {name: self.name(name) for name in keys.names},
            "plain": {name: self.scaled(name) for name in keys.names},
            "shifted": lambda: {
                f"{name}.{group}" if group else name: self.within(name, group)
                for name in keys.names
                for group in ("", *self._study.subjects.groups)
            },
            "outcome": keys.regression and self.scaled(keys.regression.outcome),
            "baseline": self._study.subjects.baseline,
            "rows": self.row.many,
            "level": self.level,
        }

    def label(self, subject: Subject, natural: bool = True) -> str:
        natural, line = natural and subject.logged, self._keys.regression
        return say(
            (_NATURAL_LABELS if natural else _LABELS)[subject.kind],
            name=(self.name if natural else self.scaled)(subject.name),
            contrast=quoted(subject.name),
            group=subject.group,
            baseline=self._study.subjects.baseline,
            outcome=line and self.scaled(line.outcome),
        )

    def unit(self, subject: Subject) -> str | None:
        keys, estimand = self._keys, subject.estimand
        variables = [name for name, weight in zip(keys.names, estimand.weights, strict=True) if weight]
        units = {keys.units.get(name) for name in variables}
        if subject.logged:
            return None if subject.kind in RELATIVE else units.pop()
        if len(units) > 1 or set(keys.logged) & {subject.name, *variables}:
            return None
        unit = units.pop()
        if subject.kind == "slope":
            per = keys.units.get(subject.name)
            return say("{unit} per {per}", unit=of_change(unit), per=per) if unit and per else None
        is_change = subject.kind == "difference" or abs(estimand.weights.sum()) < 1e-9
        return of_change(unit) if is_change else unit

    def value(self, subject: Subject, number: Any, belief: Belief | None = None) -> Value:
        """A number or an interval, with the digits of the belief and enough for any claim's threshold."""
        belief = belief or self._study.belief(subject)
        scale, near = (
            belief.scale,
            [
                aim.threshold
                for aim in self._study.aims
                if aim.place.subject.estimand.key == subject.estimand.key
            ],
        )
        if subject.logged:
            number, near, scale = (
                exponential(number),
                exponential(near),
                min(scale, 0.3) * exponential(belief.median),
            )
        return (
            apart(number, *near, uncertainty=scale)
            if isinstance(number, float)
            else Value(number, uncertainty=scale)
        )

    def estimate(self, subject: Subject, belief: Belief) -> float:
        return belief.median if subject.logged else belief.estimate

    def amount(self, subject: Subject, number: float, belief: Belief | None = None) -> str:
        return measured(self.value(subject, number, belief), self.unit(subject))

    def threshold(self, subject: Subject, number: float, natural: bool) -> str:
        return measured(
            as_typed(number), self.unit(subject) if number and natural == subject.logged else None
        )


def of_change(unit: str | None) -> str | None:
    """The unit of a difference. One of “4%” would read as a share of the value."""
    return say("percentage points") if unit == "%" else unit


def measured(number: object, unit: str | None) -> str:
    if unit and unit[0] == "%":
        return f"{number}{localised('%')}{unit[1:]}"
    return f"{number}{'' if unit[0] == '°' else chr(0xA0)}{unit}" if unit else str(number)


def cost(amount: float) -> Value:
    """With every digit that was typed."""
    decimals = len(f"{amount:.6f}".rstrip("0").partition(".")[2])
    return Value(amount, uncertainty=2 * 10.0 ** (1 - decimals) if amount >= 1 else None)


def share_of_draws(share: float, draws: int, *beside: float) -> Text:
    """A chance counted over draws. When all or none agree, they show only that it is near the end."""
    unseen = next(bound for bound in (0.001, 0.01, 0.05) if 3 / draws <= bound)
    if share > 1 - unseen:
        return Text("over {limit}", limit=percent(1 - unseen))
    if share < unseen:
        return Text("under {limit}", limit=percent(unseen))
    shown = apart(share, *beside, kind="percent", uncertainty=0.1 if 0.015 < share < 0.985 else 0.01)
    return Text("about {share}", share=shown)
