"""Rows in aligned columns."""

from collections.abc import Iterable, Sequence

from boardsvc.core.text.table import aligned


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(*aligned([header, *rows]), sep="\n")
