"""Drawing a game in turns, for `render_mode="rgb_array"`."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

TABLE, INK, PAPER = "#1c2420", "#202020", "#f4efe0"


class Picture:
    """A grid of square cells. Its size is fixed, as a video's frames must all have one."""

    def __init__(self, columns: int, rows: int, cell: int) -> None:
        self._cell = cell
        self._image = Image.new("RGB", (columns * cell, rows * cell), TABLE)
        self._draw = ImageDraw.Draw(self._image)

    def tile(self, column: int, row: int, color: str, label: str = "", ink: str = INK) -> None:
        cell = self._cell
        left, top = column * cell, row * cell
        self._draw.rounded_rectangle((left + 2, top + 2, left + cell - 3, top + cell - 3), 4, color)
        self._draw.text((left + cell / 2, top + cell / 2), label, ink, _font(cell // 2), "mm")

    def line(self, row: int, text: str) -> None:
        cell = self._cell
        self._draw.text((4, (row + 0.5) * cell), text, PAPER, _font(min(cell - 4, 16)), "lm")

    def array(self) -> NDArray[np.uint8]:
        return np.array(self._image)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
