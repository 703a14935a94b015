"""Class lists as they are saved, pasted and uploaded, and the tables that are written of them."""

import csv
import io
import re
import zipfile
from functools import cache
from types import SimpleNamespace

from twisted.web.http import parse_qs

from boardsvc.core.text import is_readable, table
from boardsvc.tournaments import class_list, entries, register_api, sheets
from tests.fuzz.target import Target, lines_of, saved_by_notepad, unless_refused

_SHEET = "xl/worksheets/sheet1.xml"
_XML = b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>'


def _entries(data, *choices):
    found = unless_refused(class_list.read_entries, data, *choices)
    for entry in found or ():
        assert entry.name and is_readable(f"{entry.name}{entry.address}{entry.key}{entry.group}")
    return found


def check_text(data):
    _entries(data)


def check_text_however_saved(data):
    if saved := saved_by_notepad(data):
        assert _entries(saved) == _entries(data)


def _uploaded(query, body):
    media = b"multipart/form-data; boundary=b" if body.startswith(b"--") else b"text/csv"
    request = SimpleNamespace(body=body, args=parse_qs(query, 1), getHeader=lambda name: media)
    upload = unless_refused(register_api._upload, request)
    return upload and _entries(*upload[:2])


def _form(file):
    return b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n%s\r\n--b--\r\n' % file


def check_upload(data):
    """The first line is the query."""
    query, _, body = data.partition(b"\n")
    found = _uploaded(query, body)
    if b"--" not in body:
        assert _uploaded(query, _form(body)) == found, "a form made a difference"


@cache
def _other_parts():
    """Of a workbook, less the styles, which take most of the time to read."""
    import openpyxl

    openpyxl.Workbook().save(saved := io.BytesIO())
    book = zipfile.ZipFile(saved)
    kept = (name for name in book.namelist() if not re.search("styles|theme|docProps|sheet1", name))
    return {name: book.read(name) for name in kept}


def _workbook(rows):
    parts = {**_other_parts(), _SHEET: _XML + rows + b"</sheetData></worksheet>"}
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as book:
        for name, part in parts.items():
            book.writestr(name, part)
    return saved.getvalue()


def check_workbook(data):
    """The input is a sheet's XML. Or it is cells as they are pasted, which give the same list."""
    if not re.fullmatch(rb"[\w\t\n .:@#*()-]+", data) or data.count(b"\t") >= sheets.MAX_COLUMNS:
        _entries(_workbook(data))
        return
    cell = b'<c t="str"><v>%s</v></c>'
    rows = [line.rstrip(b"\t").split(b"\t") for line in data.split(b"\n")]
    sheet = b"".join(b"<row>%s</row>" % b"".join(cell % each for each in row) for row in rows)
    width = max(map(len, rows))
    pasted = b"\n".join(b"\t".join(row) + b"\t" * (width - len(row)) for row in rows)
    assert _entries(_workbook(sheet)) == _entries(pasted)


def check_table(data):
    cells = data.decode(errors="replace").split("|")
    rows = [(cell, "end") for cell in cells]
    lines = table.aligned(rows)
    assert len(lines) == len(rows) and all(map(is_readable, lines))
    assert len({table._width(line) for line in lines}) == 1, "the last column is ragged"
    saved = io.StringIO(table.as_csv(rows).decode("utf-8-sig"), newline="")
    for cell, (read, end) in zip(cells, csv.reader(saved), strict=True):
        assert read in (cell, f"'{cell}") and end == "end"
        assert not re.match(r"[-=+@\t\r]", read), "a spreadsheet would run that"


TEXT = Target(
    check_text,
    lines_of(r"""
        name,key\nAda,k1\n
        sep=;\nTeam;IP\n"A; B";10.0.0.7
        List\nname\tbot\nB\teasy\nname\tbot
        Ada\nBo|::ffff:1.2.3.4
        name,key\nAda,1.2E+15
        \xff\xfeA\0d\0a\0
        1. Smith, Mary\n2. Li, Bo
        |Nom|Prénom|\n|---|---|\n|A|B|
        7B\n\nAda\nBo\nCy
        name,address,class\nA,1 Elm St,7b
        Student\nPoints Possible\nA
        name,ip\nA,fe80::1%eth0
    """),
    (class_list, sheets, entries),
    check_text_however_saved,
    longest=40,
)
UPLOAD = Target(
    check_upload,
    (
        *lines_of(r"""
            encoding=windows-1254&class=7b\nAy\xfee
            columns=surname,-,name,key&first-line=2\nT\nA,1,B,k
            encoding=utf-16&update=on\nA\0
            encoding=unicode_escape\nA\\u00e9
        """),
        b"\n" + _form(b"Ada"),
    ),
    (register_api._upload, register_api._parts, register_api._columns, class_list, sheets._text),
    longest=80,
)
WORKBOOK = Target(
    check_workbook,
    lines_of(r"""
        name\tkey\nAda\t007\n\nBo
        1\tAda\tLi\t10.0.0.7
        <row r="2"><c r="B2" t="inlineStr"><is><t>Ada</t></is></c></row>
        <row r="100000"><c t="b"><v>1</v></c><c><f>A1</f><v>1.5</v></c></row>
        <row><c t="d"><v>2020-01-01</v></c><c t="s"><v>0</v></c></row>
    """),
    (sheets.sheets, sheets._workbook, sheets._rows_of, sheets._cells, sheets._kept, class_list),
    longest=80,
    slow=True,
)
TABLE = Target(
    check_table,
    lines_of(r"""
        Ada|=1+1|a,"b"\r\n
        漢字|e\xcc\x81|\x1b[2J|a\xe2\x80\x8db
    """),
    (table,),
    longest=24,
)
