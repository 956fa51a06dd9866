"""The width of text in the report's font, known without laying it out; and labels cut to fit."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from os.path import commonprefix
from typing import Literal, NamedTuple

from bayesreport_templates import FONTS

TYPE_SIZE = 8.5
LINE = 10.5
"""The size of a figure's text and the distance between its lines, in points."""

Anchor = Literal["start", "middle", "end"]
_WORD = re.compile(r"[^\W_]+")


class Label(NamedTuple):
    """A line of text in a figure. `y` is its baseline, in points from the top, and `angle` is clockwise."""

    text: str
    x: float
    y: float
    anchor: Anchor
    angle: int = 0


class _Advances(dict[str, int]):
    def __missing__(self, character: str) -> int:
        """A guess for a character of another font."""
        if unicodedata.category(character) in ("Mn", "Cf"):
            return 0
        return 68 if _is_right_to_left(character) else 100


@cache
def _advances() -> _Advances:
    by_width = json.loads((FONTS / "widths.json").read_bytes())
    return _Advances({each: int(width) for width, characters in by_width.items() for each in characters})


def _is_right_to_left(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("R", "AL")


def ems(text: str) -> float:
    """The width of the widest line."""
    advance = _advances().__getitem__
    return max(sum(map(advance, line)) for line in text.split("\n")) / 100


def _broken(text: str, room: float, most: int) -> list[str]:
    lines: list[str] = []
    for paragraph in text.split("\n"):
        for index, word in enumerate(paragraph.split(" ")):
            if index and (len(lines) >= most or ems(f"{lines[-1]} {word}") <= room):
                lines[-1] += f" {word}"
            else:
                lines.append(word)
    return lines


def wrapped(text: str, room: float) -> str:
    """The text on up to four even lines of `room` ems, and cut if it is still too long."""
    lines, narrower = _broken(text, room, 4), room
    while len(lines) > text.count("\n") + 1 and (narrower := narrower - 1) > 0:
        evener = _broken(text, narrower, 5)
        if len(evener) > len(lines):
            break
        lines = evener
    return "\n".join(_cut(line, [], room) for line in lines)


def fitted(labels: Sequence[str], room: float, lines: int = 1) -> list[str]:
    """Each label within `room` ems: on several lines if that is enough, or else cut. No two become alike."""
    fits = {label: "\n".join(_broken(label, room, lines)) for label in labels}
    forks = {label: _forks(label, fits) for label, broken in fits.items() if ems(broken) > room}
    fits |= {label: _cut(label.replace("\n", " "), forks[label], room) for label in forks}
    counts = Counter(fits.values())
    for number, label in enumerate(fits, 1):
        if label in forks and counts[fits[label]] > 1:
            fits[label] = f"{_cut(label, forks[label], room - 2.5)} ({number})"
    return [fits[label] for label in labels]


def _forks(label: str, others: Iterable[str]) -> list[int]:
    """The places at which the label first differs from each of the others, the latest first."""
    places = {len(commonprefix([label, other])) for other in others if other != label}  # noqa: RUF071
    return sorted({min(place, len(label) - 1) for place in places}, reverse=True)


def _cut(text: str, forks: Sequence[int], room: float) -> str:
    """As much as fits, in order of need: the forks, the words that they are in, and then the start."""
    if not text or ems(text) <= room:
        return text
    words = [
        word.span() for word in _WORD.finditer(text) if any(word.start() <= at < word.end() for at in forks)
    ]
    near = {at for start, end in words for at in range(start, end)}
    near_first = sorted(near, key=lambda at: min(abs(at - fork) for fork in forks))
    kept: set[int] = set()
    for at in dict.fromkeys([*forks, *near_first[: 6 * len(forks) + 6], *range(len(text))]):
        if kept and ems(_elided(text, kept | {at})) > room:
            break
        kept.add(at)
    return _elided(text, kept)


def _elided(text: str, kept: set[int]) -> str:
    parts = [text[at] if at == 0 or at - 1 in kept else "…" + text[at] for at in sorted(kept)]
    short = re.sub(" ?… ?", "…", "".join(parts) + ("" if len(text) - 1 in kept else "…"))
    # Marks keep an ellipsis at the right end of text that runs from right to left.
    return f"\u200f{short}\u200f" if _is_right_to_left(text[0]) else short
