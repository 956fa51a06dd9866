import itertools
import random
import re
import time
import unicodedata
from typing import NamedTuple

import pytest
from ziamath.drawable import Glyph
from ziamath.zmath import Math

from bayesreport import InputError
from bayesreport.base import limits
from bayesreport.document.prose import parser
from bayesreport.graphics.latex import outlines
from bayesreport.graphics.latex.reading import Reader
from bayesreport.graphics.maths import literal, typeset


class Ink(NamedTuple):
    """A glyph's place, in ems from the start of the baseline, upwards."""

    character: str
    origin: float
    advance: float
    left: float
    right: float
    bottom: float
    top: float


def inks(latex, inline=True):
    def walk(node, x, y):
        if isinstance(node, Glyph):
            box = node.bbox
            places = x, node.xadvance(), x + box.xmin, x + box.xmax, y + box.ymin, y + box.ymax
            yield Ink(node.char, *(place / 100 for place in places))
        for child, (across, down) in zip(node.nodes, getattr(node, "nodexy", ()), strict=False):
            yield from walk(child, x + across, y - down)

    tree = Reader(latex).formula()
    tree.set("displaystyle", str(not inline).lower())
    return list(walk(Math(tree, size=100).node, 0, 0))


def plain(text):
    return unicodedata.normalize("NFKC", text)


@pytest.mark.parametrize(
    ("latex", "printed"),
    [
        (r"\operatorname*{arg\,max}_a U(a)", "argmaxaU(a)"),
        (r"a \not= b \not\in C", "a≠b∉C"),
        (r"n!=3, a:=b, a==b, ||x||", "n!=3,a:=b,a==b,||x||"),
        (r"n \bmod 2 \pmod n", "nmod2(mod n)"),
        (r"a-b \sim 2in", "a−b∼2in"),
        (r"\binom{n_{1}}{k}", "(n1k)"),
        (r"\text{50\% < a\_b \& \{c\} {d} $\mu$}", "50% < a_b & {c} d μ"),
        (literal("< 0.01% & \\x{}#~^$-"), "< 0.01% & \\x{}#~^$-"),
        (r"\begin{pmatrix}1&2\end{pmatrix}^{3}", "(12)3"),
        (r"\begin{align}a&=b\\[2pt] &=c\\\end{align}", "a=b=c"),
    ],
)
def test_every_character_is_printed_and_no_other(latex, printed):
    assert plain("".join(ink.character for ink in inks(latex))) == plain(printed)


def test_letters_take_their_fonts():
    latex = r"x\Gamma\theta\mathrm{d}\mathbf{x}\boldsymbol\beta\mathbb{E}\mathcal N\mathbb1{\rm e}h"
    assert "".join(ink.character for ink in inks(latex)) == "𝑥Γ𝜃d𝐱𝜷𝔼𝒩𝟙eℎ"


@pytest.mark.parametrize(
    ("latex", "eighteenths"),
    [("1=2", [5, 5]), ("1+2", [4, 4]), ("-1", [0]), ("(-1)", [0, 0, 0]), ("1,2", [0, 3]), ("1{,}2", [0, 0]),
     ("1=-2", [5, 5, 0]), (r"1\,2\!3", [3, -3]), (r"1\perp\!\!\!\perp 2", [5, -9, 5]),
     (r"1\bmod 2", [4, 0, 0, 4]), (r"2\ln(3)", [3, 0, 0, 0, 0])],
)  # fmt: skip
def test_spaces_are_those_of_tex(latex, eighteenths):
    found = inks(latex)
    gaps = [18 * (b.origin - a.origin - a.advance) for a, b in itertools.pairwise(found)]
    assert gaps == pytest.approx(eighteenths, abs=0.4)


def test_a_script_with_no_braces_is_one_token():
    _, two, three = inks("x^23")
    assert two.bottom > 0.3 and abs(three.bottom) < 0.03


@pytest.mark.parametrize("latex", [r"\operatorname*{arg\,max}_a", r"\max_a", r"\sum_a"])
def test_limits_stand_below_in_a_display_and_beside_in_a_line(latex):
    *name, limit = inks(latex, inline=False)
    assert limit.top < min(ink.bottom for ink in name) and name[0].left < limit.left < name[-1].right
    *name, limit = inks(latex)
    assert limit.left > name[-1].right - 0.1


@pytest.mark.parametrize("inline", [True, False])
def test_subscripts_and_superscripts_never_meet(inline):
    bases = [r"\Sigma", "x", r"\hat\theta", r"\mathbf{J}", r"\int", "{}", r"\left(x\right)"]
    scripts = ["oo", "-1", "j", r"\top", "(k)", r"\frac{1}{g}", "i_j", "l^2", r"\sqrt{y}"]
    for base in bases:
        for below in scripts:
            for above in scripts:
                found = inks(f"{base}^{{{above}}}_{{{below}}}", inline)[len(inks(base)) :]
                count = len(inks(above))
                assert min(ink.bottom for ink in found[:count]) > max(ink.top for ink in found[count:]) + 0.1


def test_brackets_cover_what_they_hold():
    left, *inside, right = inks(r"\left(\frac{\frac{a}{b}}{y}\right)", inline=False)
    assert left.top == right.top > max(ink.top for ink in inside) - 0.25
    assert left.bottom < min(ink.bottom for ink in inside) + 0.25


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        ("95% of it", r"write \%"),
        (r"\text{95%}", r"write \%"),
        (r"\frac{a}{b", "a { is never closed"),
        (r"\frac{a}", r"\frac lacks an argument"),
        ("a}", "a } has no {"),
        ("x^", "^ lacks an argument"),
        ("x_1_2", "double subscript"),
        ("a & b", "outside a table"),
        ("#1", r"write \#"),
        (r"\left(x", r"\left is never closed"),
        (r"x\right)", r"\right has no \left"),
        (r"\left x\right)", "needs a bracket"),
        (r"\begin{cases}a\end{matrix}", "closed by another"),
        (r"\begin{tabular}a\end{tabular}", "unknown environment"),
        (r"\begin{array}{c|c}a&b\end{array}", "lines are not available"),
        (r"\mathfoo{x}", r"unknown command \mathfoo"),
        (r"\text{\alpha}", r"\alpha inside \text"),
        (r"\def\a{b}", "not available"),
        ("合", "font of formulas has no"),
        ("{" * 500 + "}" * 500, "nested too deeply"),
        ("x" * (limits.FORMULA_SYMBOLS + 1), "past the limit"),
    ],
)
def test_what_cannot_be_printed_rightly_is_refused_with_its_cause(latex, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        typeset(latex, True)


def test_any_string_of_tokens_is_set_or_refused():
    tokens = r"""x 1 + = ( ) [ ] { } {} {} {x} ^ _ ' & \\ \frac \sqrt \left( \right) \middle| \hat \overline
        \text{} \sum \limits \not \, \quad \big \over \choose \mathop \underbrace \overset \xrightarrow
        \boxed \substack \begin{cases} \end{cases} \color{red} \displaystyle \operatorname \phantom
        \pmod \hspace \widehat . \ """
    chance, accepted = random.Random(0), 0
    for _ in range(1000):
        try:
            typeset(" ".join(chance.choices(tokens.split(), k=chance.randint(1, 6))), chance.random() < 0.5)
        except InputError:
            continue
        accepted += 1
    assert accepted > 50


@pytest.mark.slow
@pytest.mark.parametrize(
    "latex",
    [
        "g" * limits.FORMULA_SYMBOLS,
        r"\left(" * 39 + "x" + r"\right)" * 39,
        r"\sqrt{" * 19 + "x" * 500 + "}" * 19,
        r"\begin{pmatrix}" * 39 + "x" + r"\end{pmatrix}" * 39,
        "{}" * (limits.FORMULA_CHARACTERS // 2),
        r"\sqrt\," * (limits.FORMULA_CHARACTERS // 7),
    ],
    ids=range(6),
)
def test_the_limits_bound_the_time(latex, printed):
    printed("<svg/>")
    start = time.process_time()
    shapes = "".join(piece.shapes for piece in outlines.pieces(latex, False))
    printed(f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{shapes}</svg>')
    assert time.process_time() - start < 3


@pytest.mark.slow
@pytest.mark.parametrize("forced_colors", ["none", "active"])
def test_on_a_dark_screen_a_formula_is_light_and_keeps_its_name(show, forced_colors):
    latex = r"\boxed{\frac{a}{b}} < \overline{x}"
    page = show(f"<p>So {typeset(latex, True).screen}.</p>", "dark", forced_colors)
    assert page.get_by_role("img", name=latex).count() == page.get_by_role("img").count() == 1
    paints = "[...document.querySelectorAll('svg *')].map(getComputedStyle).flatMap(s => [s.fill, s.stroke])"
    assert set(page.evaluate(paints)) == {"rgb(255, 255, 255)", "none"}


@pytest.mark.slow
def test_on_a_phone_a_long_formula_breaks_at_its_wide_spaces(show):
    latex = r",\qquad".join([r"\theta \mid s \sim \mathrm{Beta}(\alpha + s, \beta + n - s)"] * 3)
    page = show(f"<p>{typeset(latex, False).screen}</p>")
    scales = page.evaluate("[...document.querySelectorAll('svg')].map(svg => svg.getScreenCTM().a)")
    assert len(scales) == 3 and min(scales) * outlines.EM > 16


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"Within 2$\sigma$, $\pm$3, 10$^6$ or 2$n$.", [r"\sigma", r"\pm", "^6", "n"]),
        ("From $5-$10, or $5 and $10.", []),
        ("From 5$/10$ or 5$US and 6$US.", []),
    ],
)
def test_a_formula_may_touch_a_digit_but_a_price_is_none(text, formulas):
    (line,) = parser().parseInline(text)
    assert [token.content for token in line.children if token.type == "math_inline"] == formulas
