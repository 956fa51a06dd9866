"""Several names in a sentence."""

from collections.abc import Iterable

from bayesreport.text import language
from bayesreport.text.messages import say


def joined(names: Iterable[object], most: int = 5) -> str:
    """Such as "A, B and C" or, past `most` names, "A, B, C, D and 7 more"."""
    items = list(map(str, names))
    if len(items) < 2:
        return "".join(items)
    from babel.lists import format_list

    if len(items) > most:
        items[most - 1 :] = [say("{count:count} more", count=len(items) - most + 1)]
    return format_list(items, locale=language.current().locale)
