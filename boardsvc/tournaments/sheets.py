"""The rows of a class list's file: text with one of the usual delimiters, or a workbook."""

import csv
import io
import re
import warnings
import zipfile
from itertools import islice
from typing import Any

from attrs import frozen

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import decode

DELIMITERS = "\t;,|"
MAX_ROWS = 20_000
MAX_COLUMNS = 64  # a gradebook has hundreds, after those that name the pupil
LAST_SHEET_ROW = 1_048_576
MAX_UNPACKED = 64 * 1024 * 1024
ZIP, OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
#: What Excel's plain CSV may be saved in. It depends on the language of the computer.
CODE_PAGES = {
    "windows-1252": "Western European",
    "windows-1254": "Turkish",
    "windows-1250": "Central European",
    "windows-1257": "Baltic",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1256": "Arabic",
    "windows-1255": "Hebrew",
    "macintosh": "Mac",
}
#: Lines that are no part of the table: Excel's hint, a comment, a code fence, and Markdown's rule.
NO_ROW = re.compile(r"sep=|# |```|~~~|:?---+:?$")


class NotUnicode(Refusal):
    """Nothing is guessed, as detectors misread short lists."""


@frozen
class Row:
    line: int
    cells: tuple[str, ...]
    #: Whether a comma and a space part its cells, as in `Smith, Mary`.
    typed_comma: bool = False


def sheets(data: bytes, encoding: str | None) -> list[list[list[Row]]]:
    """For each sheet, and each way in which it might be divided, the rows that are not empty."""
    if data.startswith(OLD_WORKBOOK):
        raise bad_list("it is an old or a locked workbook; save it as .xlsx, or as CSV UTF-8")
    if data.startswith(ZIP):
        return [[_kept(rows)] for rows in _workbook(data) if rows] or [[[]]]
    text = _text(data, encoding)
    # All the delimiters that it lacks would divide it in the same way.
    distinct = {each if each in text else None: each for each in DELIMITERS}.values()
    try:
        return [[_kept(_text_rows(text, delimiter)) for delimiter in distinct]]
    except csv.Error as error:
        raise bad_list(f"it is not CSV: {error}") from None


def _text(data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff") if encoding else decode(data)
    except LookupError:
        raise bad_list(f"there is no `encoding` called {quote(encoding or '')}") from None
    except ValueError:
        if encoding:
            raise bad_list(f"it is not in {quote(encoding)}") from None
        cure = "save it as CSV UTF-8, or give its `encoding`, such as windows-1252 or windows-1254"
        raise NotUnicode("bad-class-list", bad_list(f"it is not UTF-8; {cure}").reason) from None


def _text_rows(text: str, delimiter: str) -> list[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return [
        Row(
            reader.line_num,
            tuple(map(str.strip, cells[:MAX_COLUMNS])),
            delimiter == "," and lines[reader.line_num - 1].count(", ") == len(cells) - 1 > 0,
        )
        for cells in islice(filter(any, reader), MAX_ROWS + 1)
    ]


def _workbook(data: bytes) -> list[list[Row]]:
    """The sheet that was open when it was saved comes first."""
    import openpyxl  # type: ignore[import-untyped]

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist)
            > MAX_UNPACKED
        ):
            raise bad_list("the workbook is too large; copy the list into a new one")
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [
                _rows_of(sheet) for sheet in sorted(shown, key=lambda it: it is not book.active)
            ]
    except Refusal:
        raise
    except Exception:  # a damaged workbook can surface as any error
        raise bad_list("it is no .xlsx workbook; save it as one, or as CSV UTF-8") from None


def _rows_of(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs write them wrongly
    rows: list[Row] = []
    for line, cells in enumerate(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), 1):
        # openpyxl gives an empty row for each number that is skipped, however many those are.
        if line > LAST_SHEET_ROW:
            raise ValueError("no sheet has such a row")
        if cells.count(None) < len(cells):
            rows.append(Row(line, _cells(cells)))
        if len(rows) > MAX_ROWS:
            break
    # As in the sheet's CSV, a column with no heading has an empty one.
    width = max((len(row.cells) for row in rows), default=0)
    return [Row(row.line, row.cells + ("",) * (width - len(row.cells))) for row in rows]


def _cells(values: tuple[object, ...]) -> tuple[str, ...]:
    last = max(index for index, value in enumerate(values) if value is not None)
    return tuple("" if value is None else str(value).strip() for value in values[: last + 1])


def _kept(rows: list[Row]) -> list[Row]:
    if len(rows) > MAX_ROWS:
        raise bad_list(f"it has over {MAX_ROWS:,} rows")
    return [
        row for row in rows if any(row.cells) and not NO_ROW.match(next(filter(None, row.cells)))
    ]


def bad_list(cause: str) -> Refusal:
    return Refusal("bad-class-list", f"the class list cannot be read: {cause}")
