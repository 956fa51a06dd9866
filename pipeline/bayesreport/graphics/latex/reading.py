"""Reads LaTeX into a tree of the elements in `nodes` and MathML's fractions, roots and tables.

Whatever it does not know is refused. The converter that ziamath uses passes over what it does not
understand, and so prints a wrong formula.
"""

import itertools
import re
import unicodedata
from collections.abc import Collection
from xml.etree.ElementTree import Element

from bayesreport.graphics.latex import make
from bayesreport.graphics.latex import vocabulary as known
from bayesreport.graphics.latex.tokens import COMMENT, Fault, Tokens, text_parts

_DEEPEST = 40
_ENDS = ("", "}", "&", "\\\\", "\\right", "\\end")
_INFIXES = ("\\over", "\\choose", "\\atop")
_STRAY = {
    "}": "a } has no {",
    "&": "an & stands outside a table; write \\&",
    "\\\\": "a line break stands inside braces",
    "\\right": "\\right has no \\left",
    "\\middle": "\\middle has no \\left",
    "\\end": "\\end has no \\begin",
    "#": "write \\# for #",
    "$": "write \\$ for $",
}


class Reader:
    def __init__(self, latex: str, depth: int = 0) -> None:
        self._tokens, self._depth = Tokens(latex), depth

    def formula(self, font: str = "") -> Element:
        rows = self._rows(font, "")
        if any(len(row) > 1 for row in rows):
            raise Fault(f"is not valid LaTeX: {_STRAY['&']}")
        return rows[0][0] if len(rows) == 1 else make.row([make.table(rows, "c", "0")])

    def _expect(self, end: str, opening: str) -> None:
        if (token := self._tokens.take()) != end:
            closes_another = end and token in ("", "}")
            raise Fault(
                f"is not valid LaTeX: {f'{opening} is never closed' if closes_another else _STRAY[token]}"
            )

    def _rows(self, font: str, end: str, opening: str = "") -> list[list[Element]]:
        rows = [[self._row(font)]]
        while self._tokens.peek() in ("&", "\\\\"):
            if self._tokens.take() == "\\\\":
                self._tokens.skip_row_length()
                rows.append([])
            rows[-1].append(self._row(font))
        self._expect(end, opening)
        return rows[:-1] if len(rows) > 1 and not any(map(len, rows[-1])) else rows

    def _row(self, font: str, ends: Collection[str] = ()) -> Element:
        row, tokens = Element("row"), self._tokens
        # A style or a colour lasts to the end of the group.
        rest = row
        while (token := tokens.peek()) not in _ENDS and token not in ends:
            if token in _INFIXES:
                tokens.take()
                below = self._row(font, (*ends, *_INFIXES))
                if tokens.peek() in _INFIXES:
                    raise Fault(f"is not valid LaTeX: {token} and {tokens.peek()} need braces between them")
                return make.row([make.fraction(token, row, below)])
            if token in known.FONT_SWITCHES:
                font = known.FONT_SWITCHES[tokens.take()]
            elif token in known.STYLES or token == "\\color":
                style = (rest.attrib if rest is not row else {}) | self._style(tokens.take())
                row.append(rest := Element("row", style))
            elif token in known.IGNORED:
                tokens.take()
            elif token == "\\label":
                tokens.raw(tokens.take())
            else:
                rest.append(self._scripted(font))
        return row

    def _style(self, command: str) -> dict[str, str]:
        if command in known.STYLES:
            return dict(zip(("displaystyle", "scriptlevel"), known.STYLES[command].split(","), strict=True))
        if not re.fullmatch("[a-z]+", colour := self._tokens.raw(command)):
            raise Fault(f"is not valid LaTeX: {command} needs the name of a colour, such as red")
        return {"mathcolor": colour}

    def _scripted(self, font: str) -> Element:
        tokens = self._tokens
        base = Element("row") if tokens.peek() in ("^", "_", "'") else self._atom(font)
        scripts: dict[str, Element] = {}
        while (token := tokens.peek()) in ("^", "_", "'", "\\limits", "\\nolimits"):
            tokens.take()
            place = "below" if token == "_" else "above"
            if token.endswith("limits"):
                if base.get("kind") != "op":
                    raise Fault(f"is not valid LaTeX: {token} must follow an operator")
                base.set("limits", "always" if token == "\\limits" else "")
            elif place in scripts:
                raise Fault(
                    f"is not valid LaTeX: a double {'sub' if token == '_' else 'super'}script needs braces"
                )
            elif token == "'":
                count = next(count for count in itertools.count(1) if not tokens.accept("'"))
                more = [self._argument("^", font)] if tokens.accept("^") else []
                scripts[place] = make.row([make.symbols("′" * count), *more], place=place)
            else:
                scripts[place] = make.row([self._argument(token, font)], place=place)
        if scripts and base.tag == "space":
            return make.row([base, make.element("scripts", [Element("row"), *scripts.values()])])
        return (
            make.element("scripts", [base, *scripts.values()], kind=base.get("kind", "ord"))
            if scripts
            else base
        )

    def _argument(self, command: str, font: str) -> Element:
        if self._tokens.peek() in (*_ENDS, "^", "_"):
            raise Fault(f"is not valid LaTeX: {command} lacks an argument")
        return make.row([self._atom(font)])

    def _optional(self, font: str) -> Element | None:
        if not self._tokens.accept("["):
            return None
        inside = self._row(font, ["]"])
        self._expect("]", "a [")
        return inside

    def _delimiter(self, command: str) -> str:
        token = self._tokens.take()
        character = {"<": "⟨", ">": "⟩", ".": ""}.get(token, token and (known.symbol(token) or "?")[0])
        if token in ("", "{", "}") or character not in known.DELIMITERS:
            raise Fault(f"is not valid LaTeX: {command} needs a bracket after it")
        return character

    def _atom(self, font: str) -> Element:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Fault("is nested too deeply")
        token = self._tokens.take()
        for read in (self._group, self._decoration, self._words, self._symbol):
            if (atom := read(token, font)) is not None:
                self._depth -= 1
                return atom
        if token in known.UNAVAILABLE:
            raise Fault(f"has {token}, which is not available in formulas")
        raise Fault(f"has the unknown command {token}")

    def _group(self, token: str, font: str) -> Element | None:
        tokens = self._tokens
        if token == "{":
            group = self._row(font)
            self._expect("}", "a {")
            return group
        if token == "\\left":
            left, inside = self._delimiter(token), list(self._row(font, ["\\middle"]))
            while tokens.accept("\\middle"):
                inside += [
                    make.symbols(self._delimiter("\\middle"), fence="yes"),
                    *self._row(font, ["\\middle"]),
                ]
            self._expect("\\right", token)
            return make.fenced(left, inside, self._delimiter("\\right"))
        if token == "\\begin":
            return self._environment(font)
        if token == "\\substack" and tokens.accept("{"):
            return make.table(self._rows(font, "}", "a {"), "c", "0", tight=True)
        if token in known.FRACTIONS:
            return make.fraction(token, self._argument(token, font), self._argument(token, font))
        if token == "\\sqrt":
            degree, base = self._optional(font), self._argument(token, font)
            return make.element("msqrt", [base]) if degree is None else make.element("mroot", [base, degree])
        if token in known.FONTS:
            return self._argument(token, known.FONTS[token])
        if token in known.CLASSES:
            return make.row([self._argument(token, font)], kind=known.CLASSES[token], limits="display")
        if token == "\\textcolor":
            style = self._style(token)
            return make.row([self._argument(token, font)], **style)
        if token in ("\\phantom", "\\hphantom", "\\vphantom"):
            return make.row([self._argument(token, font)], phantom=token[1])
        return None

    def _environment(self, font: str) -> Element:
        name = self._tokens.raw("\\begin")
        if (plain := name.removesuffix("*")) not in known.ENVIRONMENTS:
            raise Fault(f"has the unknown environment {name}")
        columns, left, right = known.ENVIRONMENTS[plain]
        if name == "array" and not re.fullmatch("[lcr]+", columns := self._tokens.raw(name).replace(" ", "")):
            raise Fault("has an array whose columns are not all l, c or r; lines are not available")
        rows = self._rows(font, "\\end", f"\\begin{{{name}}}")
        if self._tokens.raw("\\end") != name:
            raise Fault(f"is not valid LaTeX: \\begin{{{name}}} is closed by another \\end")
        is_aligned = known.ENVIRONMENTS[plain][0] == "rl"
        for cell in (cell for row in rows for cell in row[1::2] if is_aligned):
            cell.insert(0, Element("row"))  # So that a relation at its start has space before it.
        small = name == "smallmatrix"
        table = make.table(rows, columns, "0 1.5em" if is_aligned else "0.3em" if small else "0.7em", small)
        is_displayed = is_aligned or plain in ("gathered", "gather", "equation", "dcases")
        table.attrib |= {"displaystyle": str(is_displayed).lower(), **({"scriptlevel": "1"} if small else {})}
        return make.fenced(left, [table], right) if left else table

    def _decoration(self, token: str, font: str) -> Element | None:
        """Something above, below or round an argument."""
        if token in known.ENCLOSURES:
            return make.element("menclose", [self._argument(token, font)], notation=known.ENCLOSURES[token])
        if (
            token in known.ACCENTS
            or token in known.WIDE_ABOVE
            or token in ("\\overline", "\\underline", "\\underbrace")
        ):
            mark = {**known.ACCENTS, **known.WIDE_ABOVE, "\\underbrace": "⏟"}.get(token, "")
            marked = make.element("marked", [self._argument(token, font)], mark=mark)
            marked.set("place", "below" if token.startswith("\\under") else "above")
            marked.set("wide", "" if token in known.ACCENTS else "yes")
            return make.row([marked], limits="always" if token.endswith("brace") else "")
        if token in ("\\overset", "\\underset", "\\stackrel"):
            script = make.row([self._argument(token, font)], place="below" if "under" in token else "above")
            base = inner = self._argument(token, font)
            while inner.tag == "row" and len(inner) == 1:
                inner = inner[0]
            base.set("limits", "always")
            return make.element(
                "scripts", [base, script], kind="rel" if "rel" in token else inner.get("kind", "ord")
            )
        if token in known.ARROWS:
            places = {"below": self._optional(font), "above": self._argument(token, font)}
            scripts = [make.row([part], place=place) for place, part in places.items() if part is not None]
            return make.element(
                "scripts",
                [make.symbols(known.ARROWS[token], limits="always", wide="yes"), *scripts],
                kind="rel",
            )
        return None

    def _words(self, token: str, font: str) -> Element | None:
        tokens = self._tokens
        if token in known.TEXT_FONTS or token == "\\tag":
            text = f"\u2003\u2003({tokens.raw(token)})" if token == "\\tag" else tokens.raw(token)
            parts = (
                Reader(part, self._depth).formula()
                if index % 2
                else make.symbols(part, known.TEXT_FONTS.get(token, "upright"))
                for index, part in enumerate(text_parts(text))
            )
            return make.row(parts)
        if token == "\\operatorname":
            limits = "display" if tokens.accept("*") else ""
            name = Reader(tokens.raw(token).replace("-", "‐"), self._depth).formula("upright")
            return make.row([name], kind="op", limits=limits)
        if token in known.FUNCTIONS:
            return make.symbols(known.FUNCTIONS[token], kind="op")
        if token in known.FUNCTIONS_WITH_LIMITS:
            return make.symbols(known.FUNCTIONS_WITH_LIMITS[token], kind="op", limits="display")
        if token == "\\bmod":
            return make.symbols("mod", kind="bin")
        if token in ("\\mod", "\\pmod"):
            left, right = "()" if token == "\\pmod" else ("", "")
            return make.row(
                [
                    make.space(0.6),
                    make.symbols(f"{left}mod "),
                    self._argument(token, font),
                    make.symbols(right),
                ]
            )
        return None

    def _symbol(self, token: str, font: str) -> Element | None:
        tokens = self._tokens
        if token == "%":
            raise Fault(COMMENT)
        if token in _STRAY:
            raise Fault(f"is not valid LaTeX: {_STRAY[token]}")
        if token in known.SPACES:
            return make.space(int(known.SPACES[token]) / 18)
        if token in ("\\hspace", "\\mspace", "\\kern", "\\mkern"):
            return make.space(tokens.length(token, "}" if tokens.accept("{") else ""))
        if token in known.BIG:
            height, kind = known.BIG[token]
            return make.symbols(self._delimiter(token), kind=kind, height=str(height))
        if token == "\\not":
            negated = known.symbol(tokens.take() or "}")
            if not negated or negated[1] != "rel":
                raise Fault("is not valid LaTeX: \\not must stand before a relation, such as =")
            struck = unicodedata.normalize("NFC", negated[0] + "\u0338")
            return (
                make.symbols(struck, kind="rel")
                if len(struck) == 1
                else make.element("marked", [make.symbols(negated[0])], mark="/", place="across", kind="rel")
            )
        if not (found := known.symbol(token)):
            return None
        character, kind = found
        is_integral = "INTEGRAL" in unicodedata.name(character, "")
        large = {"large": "yes", "limits": "" if is_integral else "display"} if kind == "op" else {}
        return make.symbols(character, font, kind=kind, **large)
