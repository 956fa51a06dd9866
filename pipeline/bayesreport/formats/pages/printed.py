"""The text that a page shows."""

import html
import re

_UNSEEN = re.compile(r"<(style|script|svg|title)\b.*?</\1>|<!--.*?-->|<[^>]*>", re.DOTALL | re.IGNORECASE)


def visible_text(page: str) -> str:
    return html.unescape(_UNSEEN.sub("", page))
