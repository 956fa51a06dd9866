"""Tokens of markdown-it, for words that were never Markdown."""

from markdown_it.token import Token


def text(content: str) -> Token:
    return Token("text", "", 0, content=content)


def link(address: str, *inner: Token) -> list[Token]:
    return [Token("link_open", "a", 1, {"href": address}), *inner, Token("link_close", "a", -1)]


def emphasised(*inner: Token) -> list[Token]:
    return [Token("em_open", "em", 1), *inner, Token("em_close", "em", -1)]


def line(*inner: Token) -> Token:
    return Token("inline", "", 0, children=list(inner))
