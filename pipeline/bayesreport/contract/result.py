"""What a run of an analysis returns, and what its values are called."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bayesreport.contract.blocks import Block
from bayesreport.contract.checks import Check
from bayesreport.contract.claims import Claim
from bayesreport.text.messages import Text, translated
from bayesreport.text.numbers import Kind, Per


@dataclass(frozen=True)
class Result:
    """What `run` returns. Its functions are called only for a report, so re-runs do not pay for them.

    `values` is nested dicts and lists of numbers, text, booleans and None, never NaN. A function of no
    arguments may stand for any entry of a dict: it is called once, and only if that entry is wanted.
    An analysis that draws at random gives `monte_carlo_error`, the standard error of the value at a path.

    `terms` fills the slots of labels, with the user's own words for example.
    `conclusion(claim, holds)` is the outcome of a claim as a plain sentence about the world, such as
    "The pass rate is above 97%.", or None. It heads page one, unless the spec gives an `answer`.
    `files` gives any files that the keys ask for, by the end of their names: with "rows.csv", a build
    writes `NAME.ID.rows.csv`. No report carries them.
    `units` is for values whose way of printing follows the data. By path, or the start of one, it gives a
    kind or a `Per`, which comes before the kind of the `Quantity`.
    `awaits(claim)` tells whether a claim is about data that are still to come, as in a plan. It is then
    undecided, and page one keeps the analysis's own answer.
    """

    values: Mapping[str, Any]
    blocks: Callable[[], Iterable[Block]] = tuple
    monte_carlo_error: Callable[[str], float] | None = None
    checks: Callable[[], Iterable[Check]] = tuple
    terms: Callable[[], Mapping[str, Any]] = dict
    conclusion: Callable[[Claim, bool], Text | None] | None = None
    files: Callable[[], Mapping[str, bytes]] = dict
    units: Callable[[], Mapping[str, Kind | Per]] = dict
    awaits: Callable[[Claim], bool] | None = None


@dataclass(frozen=True)
class Quantity:
    """What a value is called and how it is printed.

    `label` is a noun phrase with no article or, for a boolean, a clause that starts with "whether".
    In it, `{0}` is what the first `*` of the path matched, `{rate}` is that entry of the result's `terms`,
    and `{test.value}` is that key as the spec gives it. In `{doses.*}`, the `*` is the last match.
    `sd` is the path of the value's posterior sd. `of` is a second label, which fills `{quantity}` in the
    first, so that one pattern serves many values. `per` comes from the result's `units`.
    """

    label: str
    kind: Kind = "number"
    sd: str | None = None
    of: str = ""
    per: Per | None = None

    @property
    def template(self) -> str:
        """The whole label in the report's language, with its slots still to fill."""
        label = translated(self.label)
        return label.replace("{quantity}", translated(self.of)) if self.of else label
