"""A plugin's figure as a picture of known size. Matplotlib is imported only when one is drawn."""

import logging
from typing import TYPE_CHECKING

from bayesreport.contract.blocks import Figure

if TYPE_CHECKING:
    from bayesreport.graphics.drawing import Drawing

# Lengths are in points.
WIDTH = 460
NARROW_WIDTH = 250
_TALLEST = 600


class Picture:
    """Each form is drawn when it is first asked for. `anchor` keeps the IDs in its SVG apart from others'."""

    def __init__(self, figure: Figure, anchor: str) -> None:
        self._panels = [figure.draw] if callable(figure.draw) else list(figure.draw)
        self._across = min(figure.panels_across, len(self._panels))
        self._row_height = 72 * figure.height
        self._anchor = anchor
        self._svg = self._narrow_svg = ""
        self._kept: Drawing | None = None
        self.width: int = WIDTH
        self.height: int = min(round(self._row_height * -(-len(self._panels) // self._across)), _TALLEST)

    def svg(self, hurry: bool = False) -> str:
        """The picture at `width` by `height`. Inline in a page, its text and axes take the text's colour.

        In a `hurry`, the narrow form is left for later, at the cost of keeping the drawing in memory.
        """
        if not self._svg:
            with self._drawing(self._across, self.width, self.height) as drawing:
                drawing.lay_out(self.width, self.height)
                self._svg = drawing.svg(self._anchor)
            # Moving the same artists costs a fraction of drawing them afresh.
            if drawing.is_plain and not self._narrow_svg:
                self._kept = drawing
                if not hurry:
                    self.narrow_svg()
        return self._svg

    def narrow_svg(self) -> str:
        """For a phone: `NARROW_WIDTH` wide with the panels stacked, and as tall as that takes."""
        if not self._narrow_svg:
            kept, self._kept = self._kept, None
            with kept or self._drawing(1, NARROW_WIDTH, self._row_height * len(self._panels)) as drawing:
                drawing.stack(NARROW_WIDTH, min(self._row_height, _TALLEST))
                self._narrow_svg = drawing.svg(f"{self._anchor}-narrow")
        return self._narrow_svg

    def png(self) -> bytes:
        """The picture at `width` by `height`, on white, sharp enough to print."""
        with self._drawing(self._across, self.width, self.height) as drawing:
            drawing.lay_out(self.width, self.height)
            return drawing.png()

    def _drawing(self, across: int, width: float, height: float) -> "Drawing":
        # On its first import, matplotlib logs notes on its font cache that call for nothing from a user.
        log = logging.getLogger("matplotlib")
        level = log.level
        log.setLevel(logging.ERROR)
        try:
            from bayesreport.graphics.drawing import Drawing
        finally:
            log.setLevel(level)
        return Drawing(self._panels, across, width, height)
