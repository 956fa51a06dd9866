"""Ordinary matplotlib figures, such as a plugin's author might draw, come out true."""

import datetime
import io
import itertools
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from mpl_toolkits.axes_grid1 import make_axes_locatable
from PIL import Image

from bayesreport import Figure
from bayesreport.graphics.drawing import Drawing
from bayesreport.graphics.figures import Picture

X = np.linspace(1, 10, 40)
GRID = np.arange(12.0).reshape(3, 4)


def image(axes):
    axes.figure.colorbar(axes.imshow(GRID, cmap="Greys"), ax=axes, label="Depth")
    axes.text(0, 0, "low", color="black")
    axes.text(3, 2, "high", color="white")
    axes.set(xlabel="Column", ylabel="Row", title="Image")


def divided(axes):
    bar = make_axes_locatable(axes).append_axes("right", size="5%", pad=0.05)
    axes.figure.colorbar(axes.pcolormesh(GRID * 1e5), cax=bar, label="Depth")
    axes.figure.tight_layout()


def equal(axes):
    axes.plot(np.cos(X), np.sin(X), label="Circle")
    axes.set_aspect("equal")


def own_legend(axes):
    axes.scatter(X, X**2, c=np.where(X > 5, "C1", "C0"))
    axes.legend(
        [Patch(color="C0"), Line2D([], [], color="C1")], ["Early", "Late"], title="Phase", loc="center"
    )


def twin(axes):
    axes.plot(X, X, label="Dose")
    other = axes.twinx()
    other.plot(X, 1e4 / X, color="C1", label="Cost")
    axes.set_ylabel("Dose, mg")
    other.set_ylabel("Cost, $ and $")


def logit(axes):
    axes.plot(X, 1 / (1 + np.exp(2 * (5 - X))))
    axes.set_yscale("logit")


def symlog(axes):
    axes.plot(X, (X - 5) ** 5)
    axes.set_yscale("symlog")


def dates(axes):
    axes.plot([datetime.date(2024, 1, 1) + datetime.timedelta(9 * day) for day in range(40)], X)


def inset(axes):
    axes.plot(X, np.log(X))
    small = axes.inset_axes((0.6, 0.15, 0.35, 0.35), xlim=(1, 2), ylim=(0, 0.7))
    small.plot(X, np.log(X))
    axes.indicate_inset_zoom(small)


def minor_ticks(axes):
    axes.errorbar(X[::5], X[::5], yerr=1, fmt="o", capsize=3, label="Mean")
    axes.minorticks_on()
    axes.grid()


def hatched(axes):
    bars = axes.bar(
        ["North-western region", "South", "East", "West"], [3, 4, 2, 5], hatch="//", label="Sales"
    )
    axes.bar_label(bars)
    axes.tick_params(axis="x", rotation=30)


def polar(axes):
    figure, place = axes.figure, axes.get_subplotspec()
    axes.remove()
    figure.add_subplot(place, projection="polar").plot(X, X)


def pie(axes):
    axes.pie([3, 2, 1], labels=["One", "Two", "Three"], autopct="%.0f%%")


def annotated(axes):
    axes.boxplot([X, X**1.2])
    axes.annotate("Outside the axes", (1, 1), (1.02, 0.9), textcoords="axes fraction")
    axes.set_xlabel(r"$\theta^2$", parse_math=True)


def secondary(axes):
    axes.plot(X, X)
    axes.secondary_xaxis("top", functions=(lambda x: 25.4 * x, lambda x: x / 25.4)).set_xlabel("Millimetres")
    axes.set(title="Lengths", xlabel="Inches")


def heat_map(axes):
    """As seaborn draws one: it measures the labels as it goes."""
    axes.figure.colorbar(axes.pcolormesh(GRID), ax=axes).outline.set_linewidth(0)
    axes.set_xticks(np.arange(4) + 0.5, ["alpha", "beta", "gamma", "a rather long name for a column"])
    axes.figure.canvas.draw()
    assert axes.get_xticklabels()[0].get_window_extent(axes.figure.canvas.get_renderer()).width > 0


def crowd(axes):
    axes.scatter(*np.random.default_rng(0).normal(size=(2, 20_000)), s=1)


NOT_PLAIN = [image, divided, equal, twin, logit, symlog, dates, inset, minor_ticks, hatched, polar, pie]
NOT_PLAIN += [annotated, secondary, heat_map]
PLAIN = [own_legend, crowd]

TEXT_BOXES = """[...document.querySelectorAll('text')].map(text => {
    const {left, top, right, bottom} = text.getBoundingClientRect(), matrix = text.getScreenCTM();
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(matrix.a, matrix.b);
    const slanted = Math.abs(matrix.a * matrix.b) > 0.01;
    return {text: text.textContent, left, top, right, bottom, size, slanted};
})"""


def picture(draw, **options):
    return Picture(Figure("f", "Caption.", "Alt.", draw, **options), "f")


def texts(svg):
    return {"".join(text.itertext()): text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")}


@pytest.mark.parametrize("draw", NOT_PLAIN + PLAIN)
def test_only_plain_figures_take_the_quick_layout(draw):
    with Drawing([draw], 1, 460, 170) as drawing:
        drawing.lay_out(460, 170)
        assert drawing.is_plain == (draw in PLAIN)


@pytest.mark.parametrize(
    "change",
    [
        lambda axes: axes.xaxis.tick_top(),
        lambda axes: axes.yaxis.set_label_position("right"),
        lambda axes: axes.spines["left"].set_position("center"),
        lambda axes: axes.set_xticks([1, 2], ["a", "b"], rotation=90),
        lambda axes: axes.get_yticklabels()[2].set_color("red"),
        lambda axes: axes.set_ylabel("Dose", color="C0"),
        lambda axes: axes.set_title("Dose", loc="right"),
        lambda axes: axes.figure.suptitle("Dose"),
        lambda axes: axes.set_axis_off(),
        lambda axes: axes.table([["a"]]),
        lambda axes: axes.text(0.5, 1.3, "Above"),
    ],
)
def test_any_setting_that_the_quick_layout_would_lose_rules_it_out(change):
    with Drawing([change], 1, 460, 170) as drawing:
        drawing.lay_out(460, 170)
        assert not drawing.is_plain


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (image, {"Depth", "Column", "Row", "Image", "low"}),
        (divided, {"Depth", "1,000,000"}),
        (own_legend, {"Phase", "Early", "Late"}),
        (twin, {"Dose", "Cost", "Dose, mg", "Cost, $ and $", "10,000"}),
        (logit, {"0.5"}),
        (symlog, {"−1,000", "1,000"}),
        (dates, {"2024", "Mar"}),
        (secondary, {"Millimetres", "Inches", "Lengths"}),
    ],
)
def test_nothing_is_lost_and_no_tex_is_printed(draw, expected):
    for svg in (picture(draw).svg(), picture(draw).narrow_svg()):
        assert expected <= texts(svg).keys()
        assert not any("\\" in text for text in texts(svg))


@pytest.mark.parametrize("aspect", ["auto", "equal"])
@pytest.mark.parametrize("form", ["svg", "narrow_svg"])
def test_a_tick_stands_where_its_value_is_drawn(aspect, form):
    def draw(axes):
        axes.plot([3, 3], [10, 12], color="red")
        axes.set(xlim=(0, 4), xticks=[1, 3], aspect=aspect)

    svg = getattr(picture(draw), form)()
    line = ElementTree.fromstring(svg).find(".//{*}path[@stroke='#ff0000']")
    assert float(texts(svg)["3"].get("x")) == pytest.approx(float(line.get("d").split()[1]), abs=0.05)


def test_a_colour_bar_and_a_legend_stand_clear_of_the_data():
    drawn = []

    def draw(axes):
        drawn.append(axes)
        image(axes)
        own_legend(axes)

    svg = picture(draw).svg()
    plot, bar = (axes.get_position() for axes in drawn[0].figure.axes)
    assert not plot.overlaps(bar)
    assert float(texts(svg)["Early"].get("y")) < (1 - plot.y1) * picture(draw).height


def test_panels_that_disagree_on_what_a_line_means_get_a_legend_each():
    def panel(name):
        return lambda axes: axes.plot(X, X, label=name)

    assert picture([panel("Men"), panel("Men")]).svg().count(">Men<") == 1
    labels = texts(picture([panel("Men"), panel("Women")]).svg())
    assert float(labels["Men"].get("x")) < 100 < 230 < float(labels["Women"].get("x"))


@pytest.mark.slow
@pytest.mark.parametrize("draw", [*NOT_PLAIN, *PLAIN, [image, twin, own_legend], [own_legend] * 4])
def test_on_a_phone_text_is_legible_within_the_figure_and_apart(show, draw):
    page = show(f"<figure>{picture(draw).narrow_svg()}</figure>")
    frame, boxes = page.locator("svg").bounding_box(), page.evaluate(TEXT_BOXES)
    assert min(box["size"] for box in boxes) >= 11
    for box in boxes:
        assert frame["x"] - 2 <= box["left"] and box["right"] <= frame["x"] + frame["width"] + 1, box
        assert frame["y"] - 4 <= box["top"] and box["bottom"] <= frame["y"] + frame["height"] + 4, box
    upright = [box for box in boxes if not box["slanted"] and draw is not polar]
    for a, b in itertools.combinations(upright, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) <= 6, (a, b)


@pytest.mark.slow
@pytest.mark.parametrize("forced_colors", ["none", "active"])
def test_in_the_dark_text_and_axes_turn_light_but_not_text_on_a_fill(show, forced_colors):
    page = show(picture(own_legend).svg() + picture(image).svg(), "dark", forced_colors)
    fills = dict(
        page.evaluate(
            "[...document.querySelectorAll('text')].map(t => [t.textContent, getComputedStyle(t).fill])"
        )
    )
    assert fills.pop("low") == "rgb(0, 0, 0)"
    assert set(fills.values()) == {"rgb(255, 255, 255)"}
    strokes = page.evaluate(
        "[...document.querySelectorAll('[stroke-width=\"0.6\"]')].map(p => getComputedStyle(p).stroke)"
    )
    assert set(strokes) == {"rgb(255, 255, 255)"}


def test_the_two_forms_share_no_id():
    both = picture(hatched)
    wide, narrow = (
        {each.get("id") for each in ElementTree.fromstring(svg).iter()}
        for svg in (both.svg(), both.narrow_svg())
    )
    assert wide & narrow == {None} != wide


def test_a_form_is_the_same_whichever_is_asked_for_first():
    first, second = picture([own_legend] * 2), picture([own_legend] * 2)
    first.svg()
    assert first.narrow_svg() == second.narrow_svg()


@pytest.mark.parametrize("draw", [own_legend, twin])
def test_a_png_is_sharp_on_white_and_has_its_labels(draw):
    drawn = picture(draw)
    png = Image.open(io.BytesIO(drawn.png()))
    assert png.size == pytest.approx((drawn.width * 300 / 72, drawn.height * 300 / 72), abs=1)
    assert png.getpixel((0, 0)) == (255, 255, 255, 255)
    assert png.crop((0, 0, 50, png.height)).convert("L").getextrema()[0] < 60


def test_a_crowd_of_points_stays_small():
    assert len(picture(crowd).svg()) < 200_000


def test_lines_across_a_colour_map_keep_their_colour_and_a_white_ground():
    def draw(axes):
        axes.contourf(GRID, levels=[0, 5], colors="#f6ddcc")
        axes.plot([0, 3], [0, 2], color="#222222")

    svg = picture(draw).svg()
    assert 'stroke="#222222"' in svg and 'fill="#ffffff"' in svg
