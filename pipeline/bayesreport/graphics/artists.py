"""Finding and preparing what a plugin has drawn."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, QuadMesh, TriMesh
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.text import Text

from bayesreport.graphics.svg import FIXED_COLOURS

_MOST_SHAPES = 2500
"""An artist of more shapes than this becomes an image, since each shape slows the PDF."""


def with_insets(all_axes: Iterable[Any]) -> list[Axes]:
    return [each for axes in all_axes for each in (axes, *with_insets(axes.child_axes))]


def titles(axes: Axes) -> list[Text]:
    """The three places for a title, filled or not."""
    own = set(axes.texts)
    return [child for child in axes.get_children() if isinstance(child, Text) and child not in own]


def contents(axes: Axes) -> list[Artist]:
    return [
        *axes.lines,
        *axes.patches,
        *axes.collections,
        *axes.texts,
        *axes.images,
        *axes.artists,
        *axes.tables,
    ]


def texts(canvas: Figure, with_ticks: bool) -> Iterable[Text]:
    if with_ticks:
        return canvas.findobj(Text)
    return [text for axes in canvas.axes for text in axes.texts]


def simplify(axes: Axes) -> None:
    """Turn into images what a PDF would draw slowly, or cannot draw, as with smoothly shaded meshes."""
    for line in axes.lines:
        if line.get_marker() not in ("None", "none", "", " ") and np.size(line.get_xdata()) > _MOST_SHAPES:
            line.set_rasterized(True)
    for each in axes.collections:
        is_mesh = isinstance(each, QuadMesh | TriMesh)
        if is_mesh or max(len(each.get_paths()), np.size(each.get_offsets()) // 2) > _MOST_SHAPES:
            each.set_rasterized(True)


def mark_fixed_colours(axes: Axes) -> None:
    """On a dark page, black turns light; but not where it stands for a value, or lies on a fill."""
    fixed: list[Artist] = [each for each in axes.collections if _shows_values(each)]
    maps = (each for each in axes.collections if isinstance(each, QuadMesh | ContourSet))
    if (axes.images or any(map(_is_opaque, maps))) and not _is_opaque(axes.patch):
        axes.set_facecolor("white")  # Lines that cross a map must show both on it and beside it.
    has_background = _is_opaque(axes.patch) and axes.patch.get_visible() and axes.axison
    if has_background or axes.images:
        fixed += [artist for artist in contents(axes) if not isinstance(artist, Text)]
    for text in axes.texts:
        x, y = text.get_window_extent().get_points().mean(axis=0)
        is_on_fill = axes.bbox.contains(x, y) and (
            has_background or axes.images or any(_fills_at(axes, x, y))
        )
        if text.get_bbox_patch() or is_on_fill:
            fixed.append(text)
    for artist in (*fixed, *axes.tables):
        artist.set_gid(FIXED_COLOURS)


def _shows_values(collection: Collection) -> bool:
    return collection.get_array() is not None and getattr(collection, "filled", True)


def _fills_at(axes: Axes, x: float, y: float) -> Iterator[bool]:
    for patch in filter(_is_opaque, axes.patches):
        yield patch.contains_point((x, y), radius=0)
    for each in filter(_is_opaque, axes.collections):
        yield any(path.contains_point((x, y), each.get_transform()) for path in each.get_paths())


def _is_opaque(artist: Patch | Collection) -> bool:
    return bool((np.reshape(artist.get_facecolor(), (-1, 4))[:, 3] > 0.6).any())
