"""What is stored of players and tournaments. All else is worked out from these events."""

from typing import TypeAlias

import orjson
from attrs import field, frozen
from cattrs.preconf.json import make_converter

from boardsvc.core.strategy import BotLevel
from boardsvc.core.text.json import encode_json
from boardsvc.tournaments.standings import Format


@frozen
class Salted:
    """Every key is hashed with this."""

    salt: str = field(repr=False)


@frozen
class Registered:
    """A new player, or all of an old one anew. Whoever had its address or key loses that."""

    player: int
    name: str
    level: BotLevel | None = None
    address: str | None = field(default=None, repr=False)
    key_hash: str | None = field(default=None, repr=False)


@frozen
class Created:
    tournament: int
    title: str
    kind: str
    seats: tuple[str, ...]
    format: Format
    rounds: int
    games: int
    entrants: tuple[int, ...]


@frozen
class Paired:
    """The next round."""

    tournament: int
    tables: tuple[tuple[int, ...], ...]
    byes: tuple[int, ...] = ()


@frozen
class Began:
    """It is stored before the match is, so no match is played that the tournament does not know."""

    tournament: int
    game: int
    match: int


@frozen
class Played:
    """A match of a registered player is over, in a tournament or not. Each tuple is by seat."""

    match: int
    kind: str
    players: tuple[int | None, ...]
    levels: tuple[BotLevel | None, ...]
    scores: tuple[float, ...] | None  # None if it was broken off


@frozen
class Forfeited:
    tournament: int
    game: int
    player: int


@frozen
class Corrected:
    tournament: int
    game: int
    scores: tuple[float, ...] | None  # None has it played again


@frozen
class Withdrew:
    tournament: int
    player: int


@frozen
class Paused:
    tournament: int
    paused: bool


@frozen
class Closed:
    """The operator ended it with games still to play."""

    tournament: int


TournamentEvent: TypeAlias = Paired | Began | Forfeited | Corrected | Withdrew | Paused | Closed
Event: TypeAlias = Salted | Registered | Created | Played | TournamentEvent

EVENTS: dict[str, type[Event]] = {
    "salted": Salted,
    "registered": Registered,
    "created": Created,
    "paired": Paired,
    "began": Began,
    "played": Played,
    "forfeited": Forfeited,
    "corrected": Corrected,
    "withdrew": Withdrew,
    "paused": Paused,
    "closed": Closed,
}

_NAMES = {event_class: name for name, event_class in EVENTS.items()}
_converter = make_converter()


def encode(event: Event) -> bytes:
    return encode_json({"type": _NAMES[type(event)], **_converter.unstructure(event)})


def decode(body: bytes) -> Event:
    fields = orjson.loads(body)
    return _converter.structure(fields, EVENTS[fields["type"]])
