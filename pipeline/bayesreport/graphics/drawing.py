"""Runs a plugin's drawing in the report's style, and lays it out at a size."""

import io
import math
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from bayesreport.contract.blocks import Draw
from bayesreport.graphics import artists, frames, general, plainness
from bayesreport.graphics.legends import LEGEND_LINE, Legends
from bayesreport.graphics.measuring import TYPE_SIZE, Label
from bayesreport.graphics.svg import slim
from bayesreport.graphics.ticks import use_our_numbers
from bayesreport_templates import FIGURE_STYLE, FONTS

_IMAGE_DPI, _PNG_DPI = 200, 300
_OTHER_SCRIPTS = ("DejaVu Sans", "Noto Serif CJK JP", "Noto Sans CJK JP", "Hiragino Sans", "Microsoft YaHei")
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
_one_at_a_time = threading.Lock()


@cache
def _style() -> dict[Any, Any]:
    """Matplotlib's defaults under our style, so that a user's own settings change nothing."""
    for font in sorted(FONTS.glob("ReportSerif-*.ttf")):
        fontManager.addfont(font)
    ours = matplotlib.rc_params_from_file(FIGURE_STYLE, use_default_template=False)
    style = {key: value for key, value in {**matplotlib.rcParamsDefault, **ours}.items() if key != "backend"}
    installed = set(fontManager.get_font_names())
    style["font.family"] = [*ours["font.family"], *(name for name in _OTHER_SCRIPTS if name in installed)]
    return style


@contextmanager
def _styled() -> Iterator[None]:
    with _one_at_a_time, matplotlib.rc_context(_style()), warnings.catch_warnings():
        # Text stays text, so the page's fonts draw it; the PDF writer reports characters that have none.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        yield


class _Canvas(Figure):
    """The margins are the core's to set."""

    def tight_layout(self, **_: Any) -> None:
        pass

    def subplots_adjust(self, *_: Any, **__: Any) -> None:
        pass


class Drawing:
    """Drawn on first entering a `with` block, and of use only within one."""

    def __init__(self, panels: Sequence[Draw], across: int, width: float, height: float) -> None:
        self._draws, self._across, self._size = panels, across, (width, height)
        self._labels: list[Label] = []
        self._added: list[Artist] = []
        self._is_drawn = False
        self.is_plain = False
        """Whether `frames` can lay it out. Matplotlib's own layout takes several times as long."""

    def __enter__(self) -> "Drawing":
        with ExitStack() as stack:
            stack.enter_context(_styled())
            if not self._is_drawn:
                self._draw()
                self._is_drawn = True
            self._leave = stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._leave()

    def _draw(self) -> None:
        width, height = self._size
        self._canvas = canvas = _Canvas(figsize=(width / 72, height / 72), dpi=72, layout="constrained")
        FigureCanvasAgg(canvas)
        grid = canvas.add_gridspec(math.ceil(len(self._draws) / self._across), self._across)
        self._main = [canvas.add_subplot(grid[index]) for index in range(len(self._draws))]
        untouched = plainness.settings(self._main[0])
        # A panel may gain twins, insets and colour bars, or replace its axes.
        self._panels: list[list[Axes]] = []
        for draw, axes in zip(self._draws, self._main, strict=True):
            others = set(canvas.axes) - {axes}
            draw(axes)
            self._panels.append(artists.with_insets(each for each in canvas.axes if each not in others))
        self._legends = Legends(canvas, self._panels)
        self.is_plain = self._legends.are_shared and plainness.is_plain(canvas, self._main, untouched)
        for axes in artists.with_insets(canvas.axes):
            use_our_numbers(axes)
            artists.simplify(axes)

    def stack(self, width: float, row_height: float) -> None:
        """Lay the panels out one below another, with no text smaller than that of the axes."""
        for text in artists.texts(self._canvas, with_ticks=not self.is_plain):
            text.set_fontsize(max(float(text.get_fontsize()), TYPE_SIZE))
        legend = self._legends.height(width)
        # A row's height allows for one line of the legend.
        height = len(self._main) * (row_height - LEGEND_LINE * bool(legend)) + legend
        self._across = 1
        self.lay_out(width, round(height), legend)

    def lay_out(self, width: float, height: float, legend_room: float | None = None) -> None:
        canvas, self._size = self._canvas, (width, height)
        canvas.set_size_inches(width / 72, height / 72)
        canvas.set_dpi(72)
        for artist in self._added:
            artist.remove()
        top, self._labels, self._added = self._legends.above(width, height, legend_room or 0.4 * height)
        if self.is_plain:
            canvas.set_layout_engine("none")
            labels, tick_marks = frames.lay_out(self._main, self._across, width, height, top)
            self.is_plain = all(map(plainness.stays_inside, self._main))
            if self.is_plain:
                self._labels += labels
                self._added.append(tick_marks)
        if not self.is_plain:
            general.lay_out(canvas, self._panels, self._across, top, self._legends)
        for artist in self._added:
            canvas.add_artist(artist)

    @contextmanager
    def _printing(self, dpi: int) -> Iterator[None]:
        """A plain figure's ticks, labels and titles are among our own labels."""
        framed = self._main if self.is_plain else []
        replaced = [part for axes in framed for part in (axes.xaxis, axes.yaxis, *artists.titles(axes))]
        for part in replaced:
            part.set_visible(False)
        self._canvas.set_dpi(dpi)
        yield
        for part in replaced:
            part.set_visible(True)
        FigureCanvasAgg(self._canvas)

    def svg(self, prefix: str) -> str:
        for axes in artists.with_insets(self._canvas.axes):
            artists.mark_fixed_colours(axes)
        svg, no_metadata = io.StringIO(), dict.fromkeys(("Date", "Creator", "Format", "Type"))
        with self._printing(_IMAGE_DPI):
            FigureCanvasSVG(self._canvas).print_svg(svg, metadata=no_metadata)  # type: ignore[no-untyped-call]
        return slim(svg.getvalue(), self._labels, prefix)

    def png(self) -> bytes:
        (width, height), png = self._size, io.BytesIO()
        for text, x, y, anchor, angle in self._labels:
            style: dict[str, Any] = {"ha": _ALIGNMENTS[anchor], "rotation": -angle, "rotation_mode": "anchor"}
            self._added.append(self._canvas.text(x / width, 1 - y / height, text, **style))
        self._canvas.set(frameon=True, facecolor="white")
        with self._printing(_PNG_DPI):
            self._canvas.savefig(png, format="png", metadata={"Software": None}, dpi=_PNG_DPI)
        return png.getvalue()
