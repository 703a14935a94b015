"""A match's row as the columns of `matches`, and back. What is read is checked for damage."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any
from unicodedata import normalize

import orjson
from attrs import evolve, fields

from boardsvc.core.interfaces.rows import MatchRow, Participant, Query
from boardsvc.core.lifecycle import Phase
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.text import fold, is_readable
from boardsvc.storage.store import OnDamage

#: In the order of the columns.
NAMES = [column.name for column in fields(MatchRow)]
WRITTEN = [*NAMES, "names"]
LATEST_TIME = 32_000_000_000  # the year 2984, which every system's clock functions can show

_PARTICIPANTS = NAMES.index("participants")
_values = attrgetter(*NAMES)
_PARTICIPANT = [each.name for each in fields(Participant)]
_fields = attrgetter(*_PARTICIPANT)


def to_columns(row: MatchRow) -> tuple[object, ...]:
    """The values of WRITTEN."""
    values = list(_values(row))
    values[_PARTICIPANTS], names = participant_columns(row)
    return *values, names


def participant_columns(row: MatchRow) -> tuple[str | None, str | None]:
    """The values of `participants` and `names`."""
    if row.participants is None:
        return None, None
    listed = [dict(zip(_PARTICIPANT, _fields(each), strict=True)) for each in row.participants]
    names = "\n".join(searchable(each.name) for each in row.participants)
    return orjson.dumps(listed).decode(), names


def searchable(name: str) -> str:
    """A name as it is compared, with no character that a database would refuse."""
    if not is_readable(name):
        name = "".join(each if is_readable(each) else " " for each in name)
    return fold(normalize("NFC", name))


def from_columns(values: Sequence[Any]) -> MatchRow:
    """Raises UnreadableMatch."""
    row = MatchRow(*values)
    try:
        row.phase = Phase(row.phase)
        sound = (
            all(0 <= time <= LATEST_TIME for time in (row.started, row.updated))
            and isinstance(row.event_count, int)
            and isinstance(row.expires, float | None)
            and all(isinstance(text, str) for text in (row.kind, row.headline))
            and all(isinstance(text, str | None) for text in (row.winner, row.stopped))
            and all(isinstance(key, str | None) for key in (row.key, row.second_key))
        )
    except (TypeError, ValueError):
        sound = False
    if not sound:
        raise UnreadableMatch(row.id, "its row is damaged")
    row.participants = _participants(values[_PARTICIPANTS])
    return row


def sound_rows(
    select: Callable[[Query], Sequence[Sequence[Any]]], query: Query, on_damage: OnDamage
) -> list[MatchRow]:
    """The rows that `select` finds. Older ones take the place of any that are damaged, as a short
    page would be taken for the last."""
    rows = []
    while True:
        found, damaged = select(query), 0
        for values in found:
            try:
                rows.append(from_columns(values))
            except UnreadableMatch as damage:
                damaged += 1
                on_damage(damage)
        if not damaged or len(found) != query.limit:
            return rows
        query = evolve(query, before=found[-1][0], limit=damaged)


def ignore(damage: UnreadableMatch) -> None:
    pass


def _participants(text: str | None) -> tuple[Participant, ...] | None:
    try:
        return None if text is None else tuple(Participant(**each) for each in orjson.loads(text))
    except (TypeError, ValueError):
        return None  # so they are worked out from the events again
