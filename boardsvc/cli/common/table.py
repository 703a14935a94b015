"""Rows in aligned columns."""

from collections.abc import Iterable, Sequence

from boardsvc.cli.common.terminal_text import printable


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[_text(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


def _text(cell: object) -> str:
    return f"{cell:g}" if isinstance(cell, float) else printable(str(cell))
