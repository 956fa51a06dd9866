"""The width of text in the report's font, known without laying it out."""

import json
from functools import cache

from bayesreport_templates import FONTS


@cache
def _advances() -> dict[str, int]:
    by_width = json.loads((FONTS / "widths.json").read_bytes())
    return {character: int(width) for width, characters in by_width.items() for character in characters}


def ems(text: str) -> float:
    """The width of the widest line. A character of another font counts as one em, as CJK ones are."""
    advances = _advances()
    return max(sum(advances.get(character, 100) for character in line) for line in text.split("\n")) / 100


def shortened(text: str, room: float) -> str:
    """As much of the text as fits in `room` ems."""
    while len(text) > 2 and (width := ems(text)) > max(room, 0):
        text = text[: max(int(len(text) * room / width) - 1, 1)].rstrip()[: len(text) - 2] + "…"
    return text


def wrapped(text: str, room: float) -> str:
    """The text on up to three lines of `room` ems."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and (len(lines) == 3 or ems(f"{lines[-1]} {word}") <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return "\n".join(shortened(line, room) for line in lines)
