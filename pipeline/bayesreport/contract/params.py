"""The base of a plugin's keys, and the types of the numbers and names that people type."""

import math
import re
from fractions import Fraction
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, GetPydanticSchema
from pydantic_core import PydanticCustomError

_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?"
_WRITTEN = re.compile(rf"({_DECIMAL})\s*(?:(%)|/\s*({_DECIMAL}))?")
_GAPS = frozenset({"", ".", "na", "n/a", "nan", ".nan", "null"})


class Params(BaseModel):
    """Keys of a spec. Unknown keys, NaN and infinity are refused."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )


def _written_number(text: str) -> float:
    written = _WRITTEN.fullmatch(text.strip().replace("−", "-"))
    if not written:
        if re.fullmatch(r"[-+]?[\d.]+(,[\d.]+)+\s*%?", text):
            raise ValueError("a comma cannot stand in a number: write 0.5 for a half and 1000 for a thousand")
        raise ValueError("must be a number, such as 0.25, 25% or 1/4")
    numerator, percent, denominator = written.groups()
    try:
        # Exact division, so that 7% and 0.07 are the same number.
        return float(Fraction(numerator) / Fraction(100 if percent else denominator or 1))
    except (ZeroDivisionError, OverflowError):
        raise ValueError("must be a finite number") from None


def read_number(value: Any) -> float:
    """The number that `0.25`, `25%`, `1/4` or `2.5e-1` stands for; ValueError for anything else."""
    if isinstance(value, str):
        try:
            number = float(value)
        except ValueError:
            number = _written_number(value)
    elif isinstance(value, bool) or not hasattr(value, "__float__"):
        raise PydanticCustomError("float_type", "must be a number")
    else:
        number = float(value)
    if not math.isfinite(number):
        raise ValueError("must be a finite number")
    return number


def _read_whole(value: Any) -> int:
    number = read_number(value)
    if not number.is_integer():
        raise ValueError("must be a whole number")
    if abs(number) >= 2**53:
        raise ValueError("is past the limit of 9e15 for a whole number")
    return int(number)


def _read_number_or_gap(value: Any) -> float | None:
    if value is None or (isinstance(value, str) and value.casefold() in _GAPS):
        return None
    return read_number(value)


def _read_name(value: Any) -> Any:
    # YAML's null is a fine name too, as in `hypotheses: [null, alternative]`.
    return "null" if value is None else value


def _schema(*types: str) -> GetPydanticSchema:
    """Editors read a spec as ordinary YAML, where `1/2` is a string and the name `10` a number."""
    # A new dict for each key: pydantic writes the key's default into it.
    return GetPydanticSchema(get_pydantic_json_schema=lambda *_: {"type": list(types)})


_NUMBER = BeforeValidator(read_number), _schema("number", "string")
_WHOLE = BeforeValidator(_read_whole), _schema("number", "string")

Number = Annotated[float, *_NUMBER]
Positive = Annotated[float, Field(gt=0), *_NUMBER]
NonNegative = Annotated[float, Field(ge=0), *_NUMBER]
Probability = Annotated[float, Field(ge=0, le=1), *_NUMBER]
OpenProbability = Annotated[float, Field(gt=0, lt=1), *_NUMBER]
Count = Annotated[int, Field(ge=0), *_WHOLE]
PositiveCount = Annotated[int, Field(ge=1), *_WHOLE]
NumberOrGap = Annotated[
    float | None, BeforeValidator(_read_number_or_gap), _schema("number", "string", "null")
]
Name = Annotated[
    str, Field(min_length=1), BeforeValidator(_read_name), _schema("string", "number", "boolean", "null")
]
Word = Name | tuple[Name, Name]
"""A noun of the user's: one word, or its singular and plural."""
