"""Legends stand above what they explain, so that they never cover data."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.offsetbox import DrawingArea
from matplotlib.transforms import Affine2D, Transform

from bayesreport.graphics.artists import titles
from bayesreport.graphics.measuring import TYPE_SIZE, Label, ems, fitted

# Lengths are in points.
LEGEND_LINE = 13
_SAMPLE, _INDENT, _GAP = 19, 23, 12
_UNLABELLED = re.compile(r"_(child|container|nolegend|no_legend|line|collection|image|indicate|secondary)|$")


class _Group(NamedTuple):
    """One legend: its title, and for each label an artist that shows its style."""

    title: str
    entries: dict[str, Any]


class _Sample(DrawingArea):
    """Holds the sample of one entry, at a place in the figure."""

    def __init__(self, place: Transform) -> None:
        super().__init__(_SAMPLE, 0.7 * TYPE_SIZE)
        self._place = place
        self.set_in_layout(False)

    def get_transform(self) -> Transform:
        return self._place


class Legends:
    """Takes over a figure's legends: the plugin's own and, for a panel with none, its labelled artists."""

    def __init__(self, canvas: Figure, panels: Sequence[Sequence[Axes]]) -> None:
        self._canvas, self._panels = canvas, panels
        self._by_panel = [_groups(panel) for panel in panels]
        if canvas.legends:
            everything = _labelled([axes for panel in panels for axes in panel])
            self._by_panel = [[_taken(legend, everything) for legend in list(canvas.legends)]]
        self.are_shared = _agree(self._by_panel)
        """Whether one legend is true of all panels. If not, each panel has its own."""
        merged: dict[str, dict[str, Any]] = {}
        for title, entries in (group for groups in self._by_panel for group in groups if self.are_shared):
            merged[title] = {**merged.get(title, {}), **entries}
        self._shared = [_Group(*group) for group in merged.items()]

    def height(self, width: float) -> float:
        return self._rows_height(self._rows(width, 1))

    def above(self, width: float, height: float, room: float) -> tuple[float, list[Label], list[Artist]]:
        """The shared legend at the top of the figure: the height that it takes, its text and its samples."""
        if not self._shared:
            return 0, [], []
        for columns in range(1, 6):
            rows = self._rows(width, columns)
            if self._rows_height(rows) <= room:
                break
        labels, samples, style = [], [], Legend(self._canvas, [], [])
        for index, row in enumerate(rows):
            x, y = (width - sum(entry[2] for entry in row) + _GAP) / 2, index * LEGEND_LINE + 9
            for text, handle, entry_width in row:
                labels.append(Label(text, x + _indent(handle), y, "start"))
                if handler := style.get_legend_handler(style.get_legend_handler_map(), handle):
                    place = (
                        Affine2D().translate(x - (_INDENT - _indent(handle)) / 2, height - y).scale(1 / 72)
                    )
                    samples.append(_Sample(place + self._canvas.dpi_scale_trans))
                    handler.legend_artist(style, handle, TYPE_SIZE, samples[-1])
                x += entry_width
        return self._rows_height(rows), labels, list(samples)

    def _rows(self, width: float, columns: int) -> list[list[tuple[str, Any, float]]]:
        """The text, handle and width of each entry, with labels cut so that `columns` fit in a row."""
        rows: list[list[tuple[str, Any, float]]] = []
        for title, entries in self._shared:
            texts = [label.replace("\n", " ") for label in (title, *entries)]
            texts = fitted(texts, (width / columns - _INDENT - _GAP) / TYPE_SIZE)
            rows.append([])
            for text, handle in list(zip(texts, (None, *entries.values()), strict=True))[not title :]:
                needed = ems(text) * TYPE_SIZE + _indent(handle) + _GAP
                if rows[-1] and sum(entry[2] for entry in rows[-1]) + needed > width + _GAP / 2:
                    rows.append([])
                rows[-1].append((text, handle, needed))
        return rows

    @staticmethod
    def _rows_height(rows: Sequence[object]) -> float:
        return len(rows) * LEGEND_LINE + 2 if rows else 0

    def put_on_panels(self, width: float) -> None:
        """Where the panels disagree, give each a legend of matplotlib's, between it and its title."""
        if self.are_shared:
            return
        for panel, groups in zip(self._panels, self._by_panel, strict=True):
            entries = {label: handle for group in groups for label, handle in group.entries.items()}
            if not entries:
                continue
            axes, title = panel[0], ", ".join(group.title for group in groups if group.title)
            labels = fitted(list(entries), (width - _INDENT) / TYPE_SIZE)
            columns = max(int(width / (max(map(ems, labels)) * TYPE_SIZE + _INDENT + _GAP)), 1)
            place: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "alignment": "left"}
            axes.legend(list(entries.values()), labels, ncols=columns, title=title, **place)
            rise = (math.ceil(len(labels) / columns) + bool(title)) * LEGEND_LINE / 72
            for text in titles(axes):
                text.set_transform(
                    text.get_transform()
                    + self._canvas.dpi_scale_trans.inverted()
                    + Affine2D().translate(0, rise)
                    + self._canvas.dpi_scale_trans
                )


def _indent(handle: Any) -> float:
    """The room for a sample. A lone marker takes little, or it would seem to belong to the label before."""
    if isinstance(handle, PathCollection) or (
        isinstance(handle, Line2D) and handle.get_linestyle() == "None"
    ):
        return 11
    return 0 if handle is None else _INDENT


def _labelled(panel: Sequence[Axes]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    handlers = Legend.get_default_handler_map()
    for axes in panel:
        artists: list[Any] = [*axes.get_children(), *axes.containers]
        for artist in artists:
            label = str(artist.get_label() or "") if Legend.get_legend_handler(handlers, artist) else ""
            if not _UNLABELLED.match(label):
                entries.setdefault(label, artist)
    return entries


def _taken(legend: Legend, labelled: dict[str, Any]) -> _Group:
    """A plugin's own legend, which is removed. It keeps only the first stroke of each of its samples."""
    entries: dict[str, Any] = {}
    for text, sample in zip(legend.get_texts(), legend.legend_handles, strict=False):
        label = text.get_text()
        original = labelled.get(label)
        while label in entries:
            label += " "
        # A container, such as that of error bars, is a tuple of several strokes.
        entries[label] = original if isinstance(original, tuple) else sample
    legend.remove()
    return _Group(legend.get_title().get_text(), entries)


def _groups(panel: Sequence[Axes]) -> list[_Group]:
    labelled = _labelled(panel)
    own = dict.fromkeys(child for axes in panel for child in axes.get_children() if isinstance(child, Legend))
    groups = [_taken(legend, labelled) for legend in own] or [_Group("", labelled)]
    return [group for group in groups if group.entries]


def _appearance(handle: Any) -> tuple[Any, ...]:
    if isinstance(handle, tuple) and handle:
        return _appearance(handle[0])
    if isinstance(handle, Line2D):
        return to_hex(handle.get_color()), handle.get_linestyle(), str(handle.get_marker())
    return (
        (str(handle.get_facecolor()), str(handle.get_edgecolor())) if hasattr(handle, "get_facecolor") else ()
    )


def _agree(by_panel: Sequence[Sequence[_Group]]) -> bool:
    """Whether each label has one appearance in all panels, and no two panels differ on what one means."""
    appearances: dict[str, tuple[Any, ...]] = {}
    meanings: dict[tuple[Any, ...], set[str]] = {}
    for groups in by_panel if len(by_panel) > 1 else ():
        here: dict[tuple[Any, ...], set[str]] = {}
        for label, handle in (entry for group in groups for entry in group.entries.items()):
            appearance = _appearance(handle)
            here.setdefault(appearance, set()).add(label)
            if appearances.setdefault(label, appearance) != appearance:
                return False
        if any(not meanings.setdefault(appearance, labels) & labels for appearance, labels in here.items()):
            return False
    return True
