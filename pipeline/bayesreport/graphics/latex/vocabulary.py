"""The commands that a formula may use. Symbols come from the Unicode table that latex2mathml carries."""

import unicodedata
from functools import cache
from pathlib import Path

from latex2mathml.symbols_parser import SYMBOLS, SYMBOLS_FILE


def _pairs(text: str) -> dict[str, str]:
    words = text.split()
    return {f"\\{name}": value for name, value in zip(words[::2], words[1::2], strict=True)}


_FUNCTIONS = "arccos arcsin arctan arg cos cosh cot coth csc deg dim exp ker lg ln log sec sin sinh tan tanh"
FUNCTIONS = {f"\\{name}": name for name in (*_FUNCTIONS.split(), "hom")}
FUNCTIONS_WITH_LIMITS = {
    **{f"\\{name}": name for name in ("det", "gcd", "inf", "lim", "max", "min", "plim", "Pr", "sup")},
    **{f"\\{name.replace(' ', '')}": name for name in ("arg max", "arg min", "lim inf", "lim sup")},
}
SPACES = {
    **_pairs(", 3 thinspace 3 : 4 > 4 medspace 4 ; 5 thickspace 5 ! -3 enspace 9 quad 18 qquad 36 space 5"),
    **_pairs("negthinspace -3 negmedspace -4 negthickspace -5"),
    **dict.fromkeys(("\\ ", "\\\n", "~"), "5"),
}
"""In eighteenths of an em."""
EMS_IN = {"em": 1, "ex": 0.43, "mu": 1 / 18, "pt": 0.1, "mm": 0.285, "cm": 2.85, "in": 7.23}
FONTS = _pairs(
    "mathrm upright mathup upright mathit italic mathbf bold boldsymbol bold-italic bm bold-italic "
    "pmb bold-italic mathsf sans mathtt mono mathcal script mathscr script mathfrak fraktur mathbb double "
    "Bbb double mathbbm double mathds double"
)
FONT_SWITCHES = _pairs("rm upright it italic bf bold sf sans tt mono cal script")
TEXT_FONTS = _pairs(
    "text upright textrm upright textnormal upright textup upright mbox upright hbox upright textit italic "
    "emph italic textbf bold textsf sans texttt mono"
)
STYLES = _pairs("displaystyle true,0 textstyle false,0 scriptstyle false,1 scriptscriptstyle false,2")
"""Whether each is a display style, and its level of script."""
CLASSES = _pairs(
    "mathord ord mathop op mathbin bin mathrel rel mathopen open mathclose close mathpunct punct"
)
ACCENTS = _pairs(
    "hat \u0302 check \u030c tilde \u0303 acute \u0301 grave \u0300 dot \u0307 ddot \u0308 dddot \u20db "
    "breve \u0306 bar \u0304 vec \u20d7 mathring \u030a"
)
WIDE_ABOVE = _pairs("widehat \u0302 widetilde \u0303 overrightarrow \u20d7 overleftarrow \u20d6 overbrace ⏞")
WIDE_ABOVE |= _pairs("overleftrightarrow \u20e1 widecheck \u030c")
ARROWS = _pairs("xrightarrow → xleftarrow ← xleftrightarrow ↔ xRightarrow ⇒ xLeftarrow ⇐ xmapsto ↦")
ENCLOSURES = _pairs("boxed box cancel updiagonalstrike bcancel downdiagonalstrike")
FRACTIONS = _pairs("frac - dfrac true cfrac true tfrac false binom - dbinom true tbinom false")
"""Whether each is in display style, if it says."""
BIG = {
    f"\\{name}{side}": (height, kind)
    for name, height in (("big", 1.15), ("Big", 1.65), ("bigg", 2.3), ("Bigg", 2.9))
    for side, kind in (("", "ord"), ("l", "open"), ("r", "close"), ("m", "rel"))
}
IGNORED = ("\\nonumber", "\\notag", "\\allowbreak", "\\nobreak", "\\/")
UNAVAILABLE = ("\\def", "\\newcommand", "\\renewcommand", "\\DeclareMathOperator", "\\hline", "\\cline")
DELIMITERS = "()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧/\\↑↓"
ENVIRONMENTS = {
    **{
        f"{letter}matrix": ("c", *ends)
        for letter, ends in zip("pbBvV", ("()", "[]", "{}", "||", "‖‖"), strict=True)
    },
    **dict.fromkeys(("matrix", "smallmatrix", "array", "gathered", "gather", "equation"), ("c", "", "")),
    **dict.fromkeys(("aligned", "align", "split"), ("rl", "", "")),
    **dict.fromkeys(("cases", "dcases"), ("l", "{", "")),
}
"""The alignment of each one's columns, and the brackets on its left and right."""

# Where TeX and the table differ.
_SYMBOLS = {
    **{token: (symbol, "bin") for token, symbol in {"-": "−", "*": "∗", "\\setminus": "∖"}.items()},
    **{token: (token, "close") for token in "!?"},
    **{f"\\dots{kind}": ("⋯", "inner") for kind in "bim"},
    **dict.fromkeys(("\\dots", "\\ldots", "\\dotsc", "\\dotso", "…"), ("…", "inner")),
    **{token: (symbol, "open") for token, symbol in _pairs("lvert | lVert ‖").items()},
    **{token: (symbol, "close") for token, symbol in _pairs("rvert | rVert ‖").items()},
    **{token: (symbol, "rel") for token, symbol in _pairs("sim ∼ iff ⟺ implies ⟹ impliedby ⟸").items()},
    **{token: (symbol, "ord") for token, symbol in _pairs("vdots ⋮ ddots ⋱ triangle △ surd √").items()},
    ":": (":", "rel"),
    "\\colon": (":", "punct"),
    "\\cdots": ("⋯", "inner"),
    "\\bullet": ("•", "bin"),
}


@cache
def _classes() -> dict[str, str]:
    rows = (line.split("^") for line in Path(SYMBOLS_FILE).read_text("utf-8").splitlines() if line[0] != "#")
    return {chr(int(row[0], 16)): row[5].removeprefix("math") for row in rows}


def symbol(token: str) -> tuple[str, str] | None:
    """The character that a token prints, and its class in TeX, which decides the space round it."""
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    if token.startswith("\\") and token not in SYMBOLS:
        return None
    character = chr(int(SYMBOLS[token], 16)) if token.startswith("\\") else token
    kind = _classes().get(character, "ord")
    if kind in ("accent", "over", "under", "radical") or unicodedata.category(character).startswith("M"):
        return None
    return character, kind if kind in CLASSES.values() else "ord"
