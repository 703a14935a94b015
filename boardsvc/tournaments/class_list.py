"""A list of players, as a spreadsheet saves it or as it is pasted from one."""

import csv
import io
import re
from collections.abc import Iterator

from boardsvc.core.refusal import Refusal
from boardsvc.core.text import decode, fold
from boardsvc.tournaments.entries import Entry, read_entry

DELIMITERS = "\t;,|"
#: The headings of each column. Where a list has several of one kind, the first here wins.
HEADINGS = {
    "name": ("name", "player", "playername", "team", "teamname", "student"),
    "address": ("address", "ip", "ipaddress"),
    "key": ("key", "playerkey", "secret", "password"),
    "bot": ("bot",),
}
ADDRESS_LIKE = re.compile(r"[0-9]+(\.[0-9]+){2,}|[0-9a-fA-F]*:[0-9a-fA-F:.]*:[0-9a-fA-F.]*")
ROUNDED_NUMBER = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+")

Rows = list[tuple[int, list[str]]]  # with their line numbers


def read_class_list(data: bytes) -> list[Entry]:
    try:
        text = decode(data)
    except UnicodeDecodeError as error:
        raise _bad(f"byte {error.start} is not UTF-8; save the list as CSV UTF-8") from None
    try:
        readings = [_rows(text, delimiter) for delimiter in DELIMITERS]
    except csv.Error as error:
        raise _bad(f"it is not CSV: {error}") from None
    entries = [_entry(line, fields) for line, fields in _records(readings)]
    if not entries:
        raise _bad("it names no player")
    return entries


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    return [(line, row) for line, row in rows if any(row) and not row[0].startswith("sep=")]


def _records(readings: list[Rows]) -> Iterator[tuple[int, dict[str, str]]]:
    """By the header that names the most columns, which may have a title above it."""
    headers = [
        (columns, len(row), rows[index + 1 :])
        for rows in readings
        for index, (_, row) in enumerate(rows[:10])
        if "name" in (columns := _columns(row))
    ]
    if not headers:
        yield from _without_header(readings)
        return
    columns, width, rows = max(headers, key=lambda header: (len(header[0]), header[1]))
    for line, row in rows:
        if any(row[width:]):
            raise _bad(f"line {line} has more cells than the header; put its name in quotes")
        if _columns(row) != columns:  # a header that is repeated
            yield line, {name: row[index] for name, index in columns.items() if index < len(row)}


def _columns(row: list[str]) -> dict[str, int]:
    headings = [re.sub(r"[\W_]", "", fold(cell)) for cell in row]
    return {
        column: found[0]
        for column, known in HEADINGS.items()
        if (found := [headings.index(heading) for heading in known if heading in headings])
    }


def _without_header(readings: list[Rows]) -> Iterator[tuple[int, dict[str, str]]]:
    """Names, each perhaps with an address. Any other cell could be a key, or half of a name."""
    rows = max(readings, key=lambda rows: sum(len(row) > 1 for _, row in rows))
    for line, row in rows:
        name, *rest = [cell for cell in row if cell]
        if len(rest) > 1 or (rest and not ADDRESS_LIKE.fullmatch(rest[0])):
            raise _bad(f"line {line} is more than a name; begin with a header, such as name,key")
        yield line, {"name": name, "address": rest[0] if rest else ""}


def _entry(line: int, fields: dict[str, str]) -> Entry:
    if ROUNDED_NUMBER.fullmatch(fields.get("key", "")):
        raise _bad(f"the spreadsheet rounded the key on line {line}; make that column text")
    try:
        return read_entry(fields)
    except Refusal as refusal:
        raise _bad(f"on line {line}, {refusal.reason}") from None


def _bad(cause: str) -> Refusal:
    return Refusal("bad-class-list", f"the class list cannot be read: {cause}")
