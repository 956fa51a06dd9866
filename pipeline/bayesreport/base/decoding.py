"""Bytes of a text file, however it was saved, as text."""

import chardet

# With every encoding allowed, a short table is often taken for a rare one.
_USUAL = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "gb18030", "cp949"),
)
# A few accented names score about alike in several code pages, and this one is much the commonest.
_ODDS: dict[str | None, float] = {"cp1252": 1.6}
# The library knows prose, where spaces end words, and takes a stray control character for binary.
_AS_PROSE = bytes.maketrans(bytes([*b",;", *range(1, 10), *range(14, 32)]), b" " * 29)


def encoding_of(raw: bytes) -> str | None:
    """The most probable encoding, or None if the bytes are not text."""
    guesses = chardet.detect_all(
        raw.translate(_AS_PROSE),
        ignore_threshold=True,
        include_encodings=_USUAL,
        max_bytes=len(raw) + 1,
        compat_names=False,
        no_match_encoding=None,
    )
    return max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"], 1))["encoding"]


def decode(raw: bytes, encoding: str | None = None) -> str | None:
    """The text, or None if the bytes are not text, or not in the encoding given."""
    encoding = encoding or encoding_of(raw)
    try:
        return raw.decode(encoding).removeprefix("\ufeff") if encoding else None
    except UnicodeError:
        return None
