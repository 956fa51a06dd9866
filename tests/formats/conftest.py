import base64
import io

import PIL.Image
import pytest

import bayesreport
from bayesreport.spec.source import as_yaml

NAMES = [
    "a|b",
    "@octocat #12 GH-3",
    "*x* _y_ `z` ~~w~~",
    "$5$ <b>&amp;",
    "www.example.org :tada:",
    "[a](b)\\",
]

PROSE = """\
### Deep heading first

A [**bold** link with `code` and $x^2$](https://example.org/a?b=1&c=2), a [plain one](#sec-e) and @fig-line.
A [![picture](alpha.png)](https://example.org) in a link.

# Top heading

| Lot | $\\theta$ | |
|---|--:|:-:|
| A | 1.5 | *fine* |
| B | 10.25 | |

1. First
   - inner
   - ~~struck~~

   More of the first.
2. Second

Between.

- Tight
  ```
  code
  ```
- > quoted
-

> Quoted, with a break\\
> in it.

    code  block
      indented

---

$$\\sum_{i=1}^n \\frac{x_i}{n}$$

![Inks](inks.jpg) ![Grey](grey.png) ![Few colours](few.gif) ![Drawn](logo.svg)
"""

NOTES = """
## A heading with a note[^heading]

**Bold[^long]** and again[^long], and a short one.^[In line, with a [link](https://example.org).]

| Head[^head] |
|---|
| Cell[^cell] |

- An item[^item]

[^heading]: Of a heading.
[^long]: First paragraph, with $\\alpha$ and *stress*.

    Second paragraph, which refers to @tbl-names.
[^head]: Of a table's head.
[^cell]: Of a cell.
[^item]: Of an item.
"""


@pytest.fixture
def make(desk):
    """Builds a report of the echo plugin in one format, and gives its file."""

    def build(suffix, report=None, stem="report", **keys):
        spec = desk.write(f"{stem}.yaml", as_yaml(desk.echo(report, **keys)))
        bayesreport.build(spec, formats=suffix, plugins_dir="mine")
        return desk.folder / f"reports/{stem}.{suffix}"

    return build


@pytest.fixture
def awkward(desk):
    """The keys of an analysis with all that Markdown has, every kind of image and names full of markup."""
    PIL.Image.new("RGBA", (60, 30), (200, 0, 0, 90)).save("alpha.png")
    PIL.Image.new("CMYK", (60, 30), (255, 0, 0, 0)).save("inks.jpg")
    PIL.Image.new("I;16", (60, 30), 30_000).save("grey.png")
    PIL.Image.new("P", (60, 30), 3).save("few.gif", transparency=0)
    inner = io.BytesIO()
    PIL.Image.new("CMYK", (8, 8), (0, 255, 0, 0)).save(inner, "jpeg")
    embedded = base64.b64encode(inner.getvalue()).decode()
    desk.write(
        "logo.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 120 40" width="120" height="40">'
        '<linearGradient id="g"><stop stop-color="teal"/><stop offset="1" stop-color="white"/>'
        '</linearGradient><rect width="120" height="40" fill="url(#g)"/><g opacity=".8">'
        '<a href="https://example.org"><text x="40" y="26" font-size="18">ACME</text></a></g>'
        f'<image width="30" height="30" href="data:image/jpeg;base64,{embedded}"/>'
        "</svg>",
    )
    return {
        "text": PROSE + NOTES,
        "rationale": "## Why\n\n- One\n- Two",
        "names": NAMES,
        "x": 2,
        "claim": "x > 1",
    }


@pytest.fixture
def batch(desk):
    """A spec with a report for each of three rows, of which one fails its claim."""
    desk.write("rows.csv", "name,x\nfirst,2\n@second (b),0\nthird,5\n")
    keys = desk.echo({"for_each": {"file": "rows.csv", "name": "name"}}, x="{{ row.x }}", claim="x > 1")
    return desk.write("batch.yaml", as_yaml(keys))
