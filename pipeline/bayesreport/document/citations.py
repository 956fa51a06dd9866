"""The syntax of citations, which is Pandoc's: `[see @key, p. 3; @other]`, `[-@key]` and `@key`."""

import re

from markdown_it import MarkdownIt
from markdown_it.helpers import parseLinkLabel
from markdown_it.rules_inline import StateInline

# What starts with the prefix of a section, figure, table or formula is a cross reference.
_KEY = re.compile(
    r"(?<![\w/\\.-])(-?)@(?!(?:sec|fig|tbl|eq)-\w)(?:(\w+(?:[:.#%&+?~/-]+\w+)*)|\{([^{}\s]+)\})"
)


def citations_plugin(parser: MarkdownIt) -> None:
    """A key becomes a `citation` token whose `info` is "running", "bracketed" or "year".

    Unless the environment has `has_bibliography`, only brackets that open with a key hold citations.
    """
    parser.inline.ruler.push("citations", _brackets)
    parser.inline.ruler.push("citation", _key)


def _brackets(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] != "[" or state.linkLevel or state.env.get("in_brackets"):
        return False
    end, most = parseLinkLabel(state, state.pos), state.posMax
    find = _KEY.search if state.env.get("has_bibliography") else _KEY.match
    if end < 0 or not find(state.src, state.pos + 1, end):
        return False
    state.pending += "("
    state.pos, state.posMax, state.env["in_brackets"] = state.pos + 1, end, True
    state.md.inline.tokenize(state)
    state.pos, state.posMax, state.env["in_brackets"] = end + 1, most, False
    state.pending += ")"
    return True


def _key(state: StateInline, silent: bool) -> bool:
    found = None if silent or state.linkLevel else _KEY.match(state.src, state.pos, state.posMax)
    # After an escaped bracket it is text.
    if (
        not found
        or state.src.endswith("\\[", 0, state.pos)
        or (found[1] and not state.env.get("in_brackets"))
    ):
        return False
    token = state.push("citation", "", 0)
    token.content = found[2] or found[3]
    token.info = "year" if found[1] else "bracketed" if state.env.get("in_brackets") else "running"
    state.pos = found.end()
    return True
