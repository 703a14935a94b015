"""A list of players, as a school's system exports it, a spreadsheet saves it, or it is pasted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum

from attrs import evolve, frozen

from boardsvc.core.refusal import Refusal, quote
from boardsvc.tournaments.entries import Entry, read_entry, searchable
from boardsvc.tournaments.sheets import Row, bad_list, sheets


class Role(StrEnum):
    """What a column holds. A name may be in several, and the surname is put last."""

    NAME = "name"
    SURNAME = "surname"
    ADDRESS = "address"
    KEY = "key"
    BOT = "bot"
    CLASS = "class"
    UNUSED = "-"


# Headings, as `_plain` leaves them. Where a list has several of one kind, the first here wins.
#: Each of these is the whole name, unless the list has a column for a part of it too.
NAME = "name nom nombre nome naam"
WHOLE_NAME = """fullname player playername team teamname student studentname pupil pupilname names
    players teams students pupils participant participants displayname firstnamelastname
    firstnamesurname nameandsurname adisoyadi adsoyad adisoyad isimsoyisim öğrenci öğrenciadisoyadi
    takim nomprénom prénomnom nometprénom nomcomplet élève élèves étudiant équipe schüler
    schülerin vollständigername teilnehmer nombrecompleto nombreyapellidos alumno estudiante"""
GIVEN_NAME = "firstname givenname forename first prénom vorname voornaam adi ad isim öğrenciadi"
SURNAME = """lastname surname familyname last nomdefamille nachname familienname achternaam soyadi
    soyad soyisim apellido apellidos cognome sobrenome"""
OTHER_HEADINGS = {
    Role.ADDRESS: "ipaddress ip address adresseip ipadresse ipadresi",
    Role.KEY: "key playerkey secret password clé anahtar schlüssel",
    Role.BOT: "bot",
    Role.CLASS: """class classe klasse clase sinif sinifi section form group groups groupe groupes
        gruppe gruppen grupo grupos gruplar""",
}
#: Canvas puts rows of its own above the pupils, of which this is the last, and a mock pupil below.
CANVAS_LAST_HEADING, CANVAS_MOCK_PUPIL = "pointspossible", "studenttest"
#: A title may stand above the header.
HEADER_WITHIN = 10
ADDRESS_LIKE = re.compile(r"[0-9]+(\.[0-9]+){2,}|[0-9a-fA-F]*:[0-9a-fA-F:.]*:[0-9a-fA-F.]*")
ROUNDED_NUMBER = re.compile(r"[0-9][.,][0-9]+E\+[0-9]+")
LIST_MARK = re.compile(r"([0-9]+[.)]|[-*\N{BULLET}])\s+(?=\S)")
COLUMNS_NAMED = 12


@frozen(kw_only=True)
class Choices:
    """What the operator says of a list. The rest is read from its headings."""

    encoding: str | None = None
    columns: Sequence[Role] = ()
    first_line: int | None = None
    group: str = ""


@frozen
class Pupil:
    """One row. It has an entry, or a problem."""

    line: int
    entry: Entry | None
    problem: str = ""


@frozen
class ClassList:
    #: The first few, from the very top.
    top: Sequence[Row]
    #: Empty if it is not known which hold the name.
    columns: Sequence[Role]
    first_line: int
    pupils: Iterable[Pupil]

    def entries(self) -> list[Entry]:
        """All of them, or a Refusal that names the first problem."""
        if self.top and not self.columns:
            widest = max(self.top, key=lambda row: len(row.cells))
            found = ", ".join(quote(cell, 24) for cell in widest.cells[:COLUMNS_NAMED])
            raise bad_list(
                f"no column is headed as a name, and line {widest.line} has {found}; begin with a "
                "header, such as name,key, or say what each holds in `columns`, such as "
                "name,surname,-,key, and where the players begin in `first-line`"
            )
        for pupil in self.pupils:
            if pupil.problem:
                raise bad_list(f"on line {pupil.line}, {pupil.problem}")
        if not (entries := [pupil.entry for pupil in self.pupils if pupil.entry]):
            raise bad_list("it names no player")
        return entries


def read_class_list(data: bytes, choices: Choices = Choices()) -> ClassList:
    found = [(ways, _headers(ways)) for ways in sheets(data, choices.encoding)]
    ways, headers = max(found, key=lambda sheet: bool(sheet[1]))
    if headers:  # the one that names the most columns, as the right delimiter gives that
        roles, header, rows = max(headers, key=lambda it: (_used(it[0]), len(it[0])))
        first, width = _first_pupil(rows, header), len(roles)
        roles = _without_postal_address(roles, [row for row in rows if row.line >= first])
    else:
        rows = max(ways, key=lambda rows: sum(len(row.cells) > 1 for row in rows))
        first, width = choices.first_line or 1, None
        roles = _roles_without_header([row for row in rows if row.line >= first])
    first, columns = choices.first_line or first, choices.columns or roles
    listed = [
        row
        for row in (rows if {Role.NAME, Role.SURNAME} & set(columns) else ())
        if row.line >= first and not (headers and _is_no_pupil(row, header))
    ]
    pupils = [_pupil(row, columns, width, choices.group) for row in _without_marks(listed)]
    if not (headers or choices.first_line) and (title := _title_length(listed)):
        cure = f"give `first-line`: {listed[title].line} if it is a title, or else {first}"
        problem = f"the row stands apart from the list; {cure}"
        pupils[:title] = [Pupil(row.line, None, problem) for row in listed[:title]]
    return ClassList(rows[:HEADER_WITHIN], columns, first, pupils)


def read_entries(data: bytes, choices: Choices = Choices()) -> list[Entry]:
    return read_class_list(data, choices).entries()


def _plain(text: str) -> str:
    return "".join(filter(str.isalpha, searchable(text)))


def _headings(text: str) -> list[str]:
    return [_plain(word) for word in text.split()]


_NAME, _WHOLE, _GIVEN, _SURNAME = map(_headings, (NAME, WHOLE_NAME, GIVEN_NAME, SURNAME))
_OTHERS = {role: _headings(known) for role, known in OTHER_HEADINGS.items()}


def _roles(cells: Sequence[str]) -> list[Role]:
    # `Team 1` and `Player 2` are names, and no headings.
    headings = ["" if re.search("[0-9]", cell) else _plain(cell) for cell in cells]

    def find(known: Sequence[str]) -> int | None:
        return next((headings.index(each) for each in known if each in headings), None)

    name, whole, given, surname = map(find, (_NAME, _WHOLE, _GIVEN, _SURNAME))
    if name is not None and (given is None) != (surname is None):
        given, surname = (name, surname) if given is None else (given, name)
    elif name is not None or whole is not None:
        given, surname = whole if name is None else name, None
    elif given is None:
        given, surname = surname, None
    found = {find(known): role for role, known in _OTHERS.items()}
    found |= {surname: Role.SURNAME, given: Role.NAME}
    return [found.get(index, Role.UNUSED) for index in range(len(cells))]


def _headers(ways: Sequence[list[Row]]) -> list[tuple[list[Role], Row, list[Row]]]:
    """Each row that could be the header, with what it says, and all the rows that it is one of."""
    return [
        (roles, row, rows)
        for rows in ways
        for row in rows[:HEADER_WITHIN]
        if Role.NAME in (roles := _roles(row.cells))
    ]


def _without_postal_address(roles: list[Role], rows: Sequence[Row]) -> list[Role]:
    """In a school's export, Address is where the pupil lives."""
    if Role.ADDRESS in roles:
        at = roles.index(Role.ADDRESS)
        cells = [cell for row in rows for cell in row.cells[at : at + 1]]
        if any(" " in cell for cell in cells) and not any(map(ADDRESS_LIKE.search, cells)):
            return [*roles[:at], Role.UNUSED, *roles[at + 1 :]]
    return roles


def _without_marks(rows: Sequence[Row]) -> Sequence[Row]:
    """A list that is pasted from a document has a number or a bullet before every row."""
    if len(rows) < 2 or not all(LIST_MARK.match(row.cells[0]) for row in rows):
        return rows
    return [
        evolve(row, cells=(LIST_MARK.sub("", row.cells[0], count=1), *row.cells[1:]))
        for row in rows
    ]


def _title_length(rows: Sequence[Row]) -> int:
    """How many rows stand above the only empty line of a list, if they are the fewer."""
    gaps = [index for index in range(1, len(rows)) if rows[index].line > rows[index - 1].line + 1]
    return gaps[0] if len(gaps) == 1 and gaps[0] < min(len(rows) / 2, HEADER_WITHIN) else 0


def _used(roles: Sequence[Role]) -> int:
    return len(roles) - roles.count(Role.UNUSED)


def _first_pupil(rows: Sequence[Row], header: Row) -> int:
    above = [row for row in rows[:HEADER_WITHIN] if _plain(row.cells[0]) == CANVAS_LAST_HEADING]
    return max(row.line for row in (header, *above)) + 1


def _is_no_pupil(row: Row, header: Row) -> bool:
    return row.cells == header.cells or _plain(row.cells[0]) == CANVAS_MOCK_PUPIL


def _roles_without_header(rows: Sequence[Row]) -> list[Role]:
    """A name, in one column or two, and perhaps an address. Any other cell could be a key."""
    roles: list[Role] = []
    for index in range(max((len(row.cells) for row in rows), default=0)):
        cells = [cell for row in rows for cell in row.cells[index : index + 1] if cell]
        if not cells:
            roles.append(Role.UNUSED)
        elif Role.NAME not in roles:
            if all(map(str.isdigit, cells)) and any(len(row.cells) > index + 1 for row in rows):
                roles.append(Role.UNUSED)  # the rows' numbers
            else:
                roles.append(Role.NAME)
        elif Role.ADDRESS not in roles and all(map(ADDRESS_LIKE.fullmatch, cells)):
            roles.append(Role.ADDRESS)
        elif roles.count(Role.NAME) == 1 and _are_names(cells):
            roles.append(Role.NAME)
        else:
            return []
    return roles


def _are_names(cells: Sequence[str]) -> bool:
    in_lower_case = sum(map(str.islower, cells))
    return 2 * in_lower_case < len(cells) and not re.search("[0-9@_]", "".join(cells))


def _pupil(row: Row, columns: Sequence[Role], width: int | None, group: str) -> Pupil:
    cells: defaultdict[Role, list[str]] = defaultdict(list)
    for role, cell in zip(columns, row.cells, strict=False):
        if cell:
            cells[role].append(cell)

    def text(role: Role) -> str:
        return " ".join(cells[role])

    if width is not None and any(row.cells[width:]):
        if width > 1 or not row.typed_comma:
            return Pupil(row.line, None, "there are more cells than headings; quote the name")
        return _pupil(row, [Role.NAME] * len(row.cells), None, group)
    if ROUNDED_NUMBER.fullmatch(text(Role.KEY)):
        return Pupil(row.line, None, "the spreadsheet rounded the key; make that column text")
    as_typed = row.typed_comma and width is None and Role.SURNAME not in columns
    name = (", " if as_typed else " ").join(cells[Role.NAME] + cells[Role.SURNAME])
    try:
        address, key, bot = map(text, (Role.ADDRESS, Role.KEY, Role.BOT))
        return Pupil(row.line, read_entry(name, address, key, bot, group or text(Role.CLASS)))
    except Refusal as refusal:
        return Pupil(row.line, None, refusal.reason)
