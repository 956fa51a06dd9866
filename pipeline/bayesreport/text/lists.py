"""Several names in a sentence."""

from collections.abc import Iterable

from bayesreport.text.messages import say


def joined(names: Iterable[object], most: int = 5) -> str:
    """Such as "A, B and C" or, past `most` names, "A, B, C, D and 7 more"."""
    items = list(map(str, names))
    if len(items) < 2:
        return "".join(items)
    if len(items) > most:
        items[most - 1 :] = [say("{count:count} more", count=len(items) - most + 1)]
    # Babel's lists would add a thirtieth of a second to every report, to load a locale.
    return say("{first} and {second}", first=", ".join(items[:-1]), second=items[-1])
