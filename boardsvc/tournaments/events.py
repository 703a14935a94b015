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
    group: str = ""  # its class


@frozen
class Erased:
    """Their games stay. Their names are then taken out of all that was stored before."""

    players: tuple[int, ...]


@frozen
class Relabelled:
    """Stored matches have the names that players had after the first `until` events."""

    until: int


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
    #: FIDE's rules left no pairing, so a rematch was allowed.
    relaxed: bool = False


@frozen
class Entered:
    """A latecomer. In a round robin, the games after number `kept` give way to new ones."""

    tournament: int
    player: int
    kept: int
    games: tuple[tuple[int, tuple[int, ...]], ...] = ()  # each with its round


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
    rated: bool = True
    #: Whether the match itself gave other scores, as to a seat that had been forfeited.
    overruled: bool = False
    #: The rest is kept for a tournament's games only.
    ending: str = ""
    illegal_moves: tuple[int, ...] | None = None
    seconds_a_move: tuple[float | None, ...] | None = None


@frozen
class Forfeited:
    tournament: int
    game: int
    player: int
    #: As in `Withdrew`.
    present: tuple[int, ...] | None = None


@frozen
class Corrected:
    tournament: int
    game: int
    scores: tuple[float, ...] | None  # None has it played again


@frozen
class Withdrew:
    tournament: int
    player: int
    #: The entrants who were there. The others' wins by this forfeit stand only if they turn up.
    #: It is None in format 2, where all such wins stood, and a table of four began anew.
    present: tuple[int, ...] | None = None


@frozen
class Returned:
    """A withdrawal is undone."""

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
    #: Nothing of the last round was played, so its bye does not count either.
    without_bye: bool = False


TournamentEvent: TypeAlias = (
    Paired | Entered | Began | Forfeited | Corrected | Withdrew | Returned | Paused | Closed
)
Event: TypeAlias = Salted | Registered | Erased | Relabelled | Created | Played | TournamentEvent

EVENTS: dict[str, type[Event]] = {
    "salted": Salted,
    "registered": Registered,
    "erased": Erased,
    "relabelled": Relabelled,
    "created": Created,
    "paired": Paired,
    "entered": Entered,
    "began": Began,
    "played": Played,
    "forfeited": Forfeited,
    "corrected": Corrected,
    "withdrew": Withdrew,
    "returned": Returned,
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
