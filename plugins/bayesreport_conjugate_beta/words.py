"""The user's nouns and the names of the arms, or what the spec gives in their place."""

from dataclasses import dataclass
from pathlib import PurePath

from bayesreport import Plural, Text, say
from bayesreport.kit.wording import Noun, as_typed, quoted
from bayesreport_conjugate_beta.data_keys import Data, GroupedTable, OutcomeSequence, OutcomeTable
from bayesreport_conjugate_beta.keys import BetaKeys

_YES = frozenset({"1", "1.0", "y", "yes", "true"})
_NO = frozenset({"0", "0.0", "n", "no", "false"})


@dataclass(frozen=True)
class Words:
    """`rate` has no article. `name` and `control` stand alone, as in "higher for {name} than for {control}".

    `own_rate` is the rate of the first arm, with its name where that was given or there are two.
    """

    trial: Noun
    success: Noun
    failure: Noun
    rate: str
    own_rate: str
    name: str
    control: str

    @classmethod
    def of(cls, keys: BetaKeys) -> "Words":
        given, other = keys.words, keys.control.data if keys.control else None
        label = _success_label(keys.data)
        if other and _success_label(other) not in (label, None):
            label = None
        success = Noun.of(given.success or (label and (label, label)), Plural("success", "successes", 1))
        is_named = given.success or label
        rate = given.rate[0] if isinstance(given.rate, tuple) else given.rate
        rate = rate or (say("rate of {noun}", noun=success.many) if is_named else say("success rate"))
        name, control = _arm_names(keys.data, other)
        name = keys.name or name
        return cls(
            Noun.of(given.trial, Plural("trial", "trials", 1)),
            success,
            Noun.of(given.failure, Plural("failure", "failures", 1)),
            rate,
            say("{rate} for {name}", rate=rate, name=name) if keys.name or keys.control else rate,
            name,
            (keys.control and keys.control.name) or control,
        )

    def rate_for(self, name: str) -> str:
        return say("{rate} for {name}", rate=self.rate, name=name)

    def outcome(self, successes: float, trials: float) -> Text:
        """Such as "356 passes out of 360 seals"."""
        won, tried = self.success.counted(successes), self.trial.counted(trials)
        return Text("{successes} out of {trials}", successes=won, trials=tried)

    @property
    def terms(self) -> dict[str, str]:
        """The slots of labels."""
        return {
            "trial": self.trial.one,
            "trials": self.trial.many,
            "successes": self.success.many,
            "failures": self.failure.many,
            "rate": self.rate,
            "own_rate": self.own_rate,
            "name": self.name,
            "control_name": self.control,
            "control_rate": self.rate_for(self.control),
        }


def points(difference: float) -> str:
    """A difference of the spec, such as "10 percentage points"."""
    size = round(100 * difference, 12)
    return say(Plural("{size} percentage point", "{size} percentage points", size), size=as_typed(size))


def _success_label(data: Data) -> str | None:
    """What the data call a success. A bare yes or no says nothing without its column."""
    if isinstance(data, OutcomeTable | OutcomeSequence):
        label = data.success
        if not isinstance(label, str):
            return None
        if label.casefold() not in _YES | _NO:
            return quoted(label)
        if isinstance(data, OutcomeSequence):
            return None
        return quoted(data.column if label.casefold() in _YES else f"{data.column} = {label}")
    column = getattr(data, "successes", None)
    # A column called s or successes says no more than the usual word.
    is_telling = isinstance(column, str) and len(column) > 1 and column.casefold() != "successes"
    return quoted(str(column)) if is_telling else None


def _arm_names(data: Data, other: Data) -> tuple[str, str]:
    """What tells the tables of two arms apart: a filter, a column, a sheet or the file."""
    if isinstance(data, GroupedTable) and isinstance(other, GroupedTable):
        pairs = [(value, other.where.get(column)) for column, value in data.where.items()]
        pairs += [
            (getattr(data, key, ""), getattr(other, key, "")) for key in ("column", "successes", "sheet")
        ]
        for one, two in [*pairs, (PurePath(data.file).stem, PurePath(other.file).stem)]:
            if isinstance(one, str) and isinstance(two, str) and one and two and one != two:
                return quoted(one), quoted(two)
    return say("the test arm"), say("the control")
