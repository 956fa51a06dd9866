"""A plugin's figure as a picture of known size. Matplotlib is imported only when one is drawn."""

from bayesreport.contract.blocks import Figure

# Lengths are in points.
WIDTH = 460
NARROW_WIDTH = 260
_TALLEST = 600


class Picture:
    """Each form is drawn when it is first asked for. `anchor` keeps the IDs in its SVG apart from others'."""

    def __init__(self, figure: Figure, anchor: str) -> None:
        self._panels = [figure.draw] if callable(figure.draw) else list(figure.draw)
        self._across = min(figure.panels_across, len(self._panels))
        self._anchor = anchor
        self.width: int = WIDTH
        self.height: int = min(round(72 * figure.height * -(-len(self._panels) // self._across)), _TALLEST)
        self._row = 72 * figure.height
        self._made: dict[str, str] = {}

    def svg(self) -> str:
        """The picture at `width` by `height`. Inline in a page, its text and axes take the text's colour."""
        from bayesreport.graphics.drawing import draw

        if "wide" not in self._made:
            self._made["wide"] = draw(self._panels, self._across, self.width, self.height, self._anchor)
        return self._made["wide"]

    def narrow_svg(self) -> str:
        """For a phone: `NARROW_WIDTH` wide with the panels stacked, and as tall as that takes."""
        from bayesreport.graphics.drawing import draw

        if "narrow" not in self._made:
            height = round(self._row * len(self._panels))
            self._made["narrow"] = draw(self._panels, 1, NARROW_WIDTH, height, f"{self._anchor}-narrow")
        return self._made["narrow"]

    def png(self) -> bytes:
        """The picture at `width` by `height`, on white, sharp enough to print."""
        from bayesreport.graphics.drawing import draw_png

        return draw_png(self._panels, self._across, self.width, self.height)
