"""Rows in aligned columns for a terminal, and as CSV for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from unicodedata import combining, east_asian_width

from boardsvc.core.text import escaped, without_joiners

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def aligned(rows: Iterable[Sequence[object]]) -> list[str]:
    """A line for each row. A character that would not show, or would drive a terminal, is
    escaped."""
    lines = [[_text(cell) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    return ["  ".join(map(_padded, line, widths)).rstrip() for line in lines]


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """Text that a spreadsheet would run as a formula stays text."""
    file = io.StringIO()
    csv.writer(file).writerows(map(_csv_cell, row) for row in rows)
    return file.getvalue().encode("utf-8-sig")  # by the mark, Excel knows that it is UTF-8


def _csv_cell(value: object) -> object:
    if isinstance(value, str) and value.startswith(FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _text(cell: object) -> str:
    return escaped(f"{cell:.10g}" if isinstance(cell, float) else str(cell))


def _width(text: str) -> int:
    shown = (each for each in without_joiners(text) if not combining(each))
    return sum(1 + (east_asian_width(each) in "WF") for each in shown)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))
