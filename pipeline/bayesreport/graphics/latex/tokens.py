"""The tokens of a formula, and the arguments that are not mathematics: names, lengths and text."""

import re

from bayesreport.graphics.latex.vocabulary import EMS_IN

_TOKEN = re.compile(r"\s*(\\[a-zA-Z]+|\\.|\S|$)", re.DOTALL)
_LENGTH = re.compile(rf"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*({'|'.join(EMS_IN)})")
_IN_TEXT = re.compile(r"\$(?:\\.|[^$\\])*\$|\\[a-zA-Z]+ ?|\\.|.", re.DOTALL)
_TEXT_SYMBOLS = {
    **{f"\\{character}": character for character in "%&#$_{} "},
    **dict.fromkeys(("~", "\n", "\t", "\\,", "\\;", "\\:"), " "),
    **{"\\textbackslash": "\\", "\\textasciitilde": "~", "\\textasciicircum": "^", "{": "", "}": ""},
    **{"\\ldots": "…", "\\dots": "…", "\\quad": "\u2003", "'": "’", "`": "‘"},
}
COMMENT = "has a %, which would hide the rest of the line; write \\%"


class Fault(Exception):
    """The message ends a sentence that starts "the formula …"."""


class Tokens:
    def __init__(self, latex: str) -> None:
        self._latex, self._at = latex, 0

    def _next(self) -> re.Match[str]:
        found = _TOKEN.match(self._latex, self._at)
        assert found
        return found

    def peek(self) -> str:
        """The next token, which at the end is empty."""
        return self._next()[1]

    def take(self) -> str:
        found = self._next()
        self._at = found.end()
        return found[1]

    def accept(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def raw(self, command: str) -> str:
        """The next argument as it was typed."""
        if not self.accept("{"):
            if self.peek() in ("", "}"):
                raise Fault(f"is not valid LaTeX: {command} lacks an argument")
            return self.take()
        start, depth = self._at, 1
        while depth:
            if not (token := self.take()):
                raise Fault("is not valid LaTeX: a { is never closed")
            depth += (token == "{") - (token == "}")
        return self._latex[start : self._at - 1]

    def length(self, command: str, closing: str = "") -> float:
        """A length such as 2pt, in ems."""
        if found := _LENGTH.match(self._latex, self._at):
            self._at = found.end()
            if not closing or self.accept(closing):
                return float(found[1]) * EMS_IN[found[2]]
        raise Fault(f"is not valid LaTeX: {command} needs a length, such as 1em")

    def skip_row_length(self) -> None:
        """The optional length after a line break. A bracket after a space starts the next row."""
        if self._latex.startswith("[", self._at):
            self.take()
            self.length("\\\\[", "]")


def text_parts(text: str) -> list[str]:
    """What the argument of \\text prints: words, and between them the LaTeX that stood in dollar signs."""
    parts = [""]
    for token in _IN_TEXT.findall(text):
        name = token.rstrip() if len(token) > 2 else token
        if len(token) > 1 and token.startswith("$"):
            parts += [token[1:-1], ""]
        elif name in _TEXT_SYMBOLS:
            parts[-1] += _TEXT_SYMBOLS[name]
        elif name == "%":
            raise Fault(COMMENT)
        elif name[0] in "\\$":
            raise Fault(f"has {name} inside \\text, where it is not available")
        else:
            parts[-1] += token
    return parts
