"""What is stored of players and tournaments. All else is worked out from these events."""

from typing import TypeAlias

from msgspec import Struct, json
from msgspec.structs import asdict, force_setattr

from boardsvc.core.strategy import BotLevel
from boardsvc.core.text.json import encode_json
from boardsvc.tournaments.standings import Format

SECRETS = ("salt", "address", "key_hash")


class _Stored(Struct, frozen=True, tag=str.lower, gc=False):
    """An event's stored `type` is the name of its class, so none may be renamed.

    A start decodes them all, which takes several times as long with attrs classes.
    """

    def __repr__(self) -> str:
        shown = {name: value for name, value in asdict(self).items() if name not in SECRETS}
        return f"{type(self).__name__}({shown})"


class Salted(_Stored, frozen=True):
    """Every key is hashed with this."""

    salt: str


class Registered(_Stored, frozen=True):
    """A new player, or all of an old one anew. Whoever had its address or key loses that."""

    player: int
    name: str
    level: BotLevel | None = None
    address: str | None = None
    key_hash: str | None = None
    group: str = ""  # its class


class Erased(_Stored, frozen=True):
    """Their games stay. Their names are then taken out of all that was stored before."""

    players: tuple[int, ...]


class Relabelled(_Stored, frozen=True):
    """Stored matches have the names that players had after the first `until` events."""

    until: int


class Created(_Stored, frozen=True):
    tournament: int
    title: str
    kind: str
    seats: tuple[str, ...]
    format: Format
    rounds: int
    games: int
    entrants: tuple[int, ...]


class Paired(_Stored, frozen=True):
    """The next round."""

    tournament: int
    tables: tuple[tuple[int, ...], ...]
    byes: tuple[int, ...] = ()
    #: FIDE's rules left no pairing, so a rematch was allowed.
    relaxed: bool = False


class Entered(_Stored, frozen=True):
    """A latecomer. In a round robin, the games after number `kept` give way to new ones."""

    tournament: int
    player: int
    kept: int
    games: tuple[tuple[int, tuple[int, ...]], ...] = ()  # each with its round


class Began(_Stored, frozen=True):
    """It is stored before the match is, so no match is played that the tournament does not know."""

    tournament: int
    game: int
    match: int


class Played(_Stored, frozen=True):
    """A match of a registered player is over, in a tournament or not. Each tuple is by seat."""

    match: int
    kind: str
    players: tuple[int | None, ...]
    levels: tuple[BotLevel | None, ...]
    scores: tuple[float | bool, ...] | None  # None if it was broken off
    rated: bool = True
    #: Whether the match itself gave other scores, as to a seat that had been forfeited.
    overruled: bool = False
    #: The rest is kept for a tournament's games only.
    ending: str = ""
    illegal_moves: tuple[int, ...] | None = None
    seconds_a_move: tuple[float | None, ...] | None = None

    def __post_init__(self) -> None:
        if self.scores:  # a plugin may score with True and False, and format 2 stored those
            force_setattr(self, "scores", tuple(map(float, self.scores)))


class Forfeited(_Stored, frozen=True):
    tournament: int
    game: int
    player: int
    #: As in `Withdrew`.
    present: tuple[int, ...] | None = None


class Corrected(_Stored, frozen=True):
    tournament: int
    game: int
    scores: tuple[float, ...] | None  # None has it played again


class Withdrew(_Stored, frozen=True):
    tournament: int
    player: int
    #: The entrants who were there. The others' wins by this forfeit stand only if they turn up.
    #: It is None in format 2, where all such wins stood, and a table of four began anew.
    present: tuple[int, ...] | None = None


class Returned(_Stored, frozen=True):
    """A withdrawal is undone."""

    tournament: int
    player: int


class Paused(_Stored, frozen=True):
    tournament: int
    paused: bool


class Closed(_Stored, frozen=True):
    """The operator ended it with games still to play."""

    tournament: int
    #: Nothing of the last round was played, so its bye does not count either.
    without_bye: bool = False


TournamentEvent: TypeAlias = (
    Paired | Entered | Forfeited | Corrected | Withdrew | Returned | Paused | Closed
)
Event: TypeAlias = (
    Salted | Registered | Erased | Relabelled | Created | Began | Played | TournamentEvent
)

_decoder: json.Decoder[Event] = json.Decoder(Event)


def encode(event: Event) -> bytes:
    return encode_json({"type": event.__struct_config__.tag, **asdict(event)})


def decode(body: bytes) -> Event:
    return _decoder.decode(body)
