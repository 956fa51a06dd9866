"""Bytes of a text file, however it was saved, as text."""

import json
import math
from typing import Any

from charset_normalizer import from_bytes

# Left to judge how much a text looks like prose, the library garbles or rejects tables full of symbols.
_NO_JUDGING: dict[str, Any] = {
    "steps": 1,
    "chunk_size": 1,
    "threshold": math.inf,
    "preemptive_behaviour": False,
}


def decode(raw: bytes) -> str | None:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, or None if it is none of these."""
    unicode = json.detect_encoding(raw).removesuffix("-sig")
    best = from_bytes(raw, cp_isolation=[unicode, "cp1252"], **_NO_JUDGING).best()
    return None if best is None else str(best)
