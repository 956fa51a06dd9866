"""Claims: `PATH OP CONSTANT`, compared and never evaluated."""

import math
import operator
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bayesreport.base.errors import InputError, excerpt
from bayesreport.contract.params import read_number

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
_OPERATOR = "|".join(_COMPARISONS)
# Spaces round the operator come first, since names such as `>65` hold operators too.
_FORMS = re.compile(rf"(.+?) ({_OPERATOR}) (.+)"), re.compile(rf"(.+?)({_OPERATOR})(.+)")


@dataclass(frozen=True)
class Claim:
    """A statement about one value of an analysis. `constant` is as typed."""

    path: str
    operator: str
    constant: str

    @classmethod
    def parse(cls, text: str) -> "Claim":
        typed = text.strip().replace("≥", ">=").replace("≤", "<=").replace("≠", "!=")
        parts = len(typed) < 1000 and (_FORMS[0].fullmatch(typed) or _FORMS[1].fullmatch(typed))
        if not parts:
            raise InputError(
                f"must be PATH OP CONSTANT, such as posterior.mean > 0.5, with one of "
                f"{' '.join(_COMPARISONS)}; got {excerpt(text)}"
            )
        path, comparison, constant = (part.strip() for part in parts.groups())
        if len(constant) > 1 and constant[0] == constant[-1] and constant[0] in "'\"":
            constant = constant[1:-1]
        return cls(path, comparison, constant)

    def __str__(self) -> str:
        return f"{self.path} {self.operator} {self.constant}"

    @cached_property
    def threshold(self) -> float:
        """The constant as a number."""
        try:
            return read_number(self.constant)
        except ValueError as error:
            raise InputError(
                f"{self.path} is a number, and its constant {error}; got {excerpt(self.constant)}. "
                "Write several claims as a list"
            ) from None

    def holds(self, value: Any) -> bool:
        """Whether the claim is true of `value`. Of an undefined value, only `== null` is."""
        compare = _COMPARISONS[self.operator]
        if value is None:
            return self.constant == "null" and self.operator == "=="
        if isinstance(value, dict | list):
            part = next(iter(value), "") if isinstance(value, dict) else 0
            raise InputError(f"{self.path} holds several values; name one, such as {self.path}.{part}")
        if isinstance(value, str | bool) or self.constant == "null":
            if self.operator not in ("==", "!="):
                raise InputError(f"only == and != apply here: {self.path} is {excerpt(value)}")
            return bool(compare(value, self.truth if isinstance(value, bool) else self.constant))
        # A value that equals the threshold but for rounding must not pass a strict comparison.
        return bool(compare(self.threshold if self.is_tied(value) else value, self.threshold))

    def is_tied(self, value: float) -> bool:
        return self.threshold != 1 and math.isclose(value, self.threshold, rel_tol=1e-14)

    @property
    def truth(self) -> bool:
        """The constant as true or false."""
        word = self.constant.casefold()
        if word not in ("true", "false", "yes", "no"):
            raise InputError(f"{self.path} is true or false; got {excerpt(self.constant)}")
        return word in ("true", "yes")
