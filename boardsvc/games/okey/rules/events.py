"""All that can happen at a table. Seats are numbered 1 to 4."""

from typing import TypeAlias

from attrs import field, frozen

from boardsvc.core.lifecycle import Stopped
from boardsvc.core.turnrecord.seating import Absent, BotSeated, Erred, Keyed, Left, Named
from boardsvc.core.turnrecord.seating import TimedOut as TimedOut
from boardsvc.games.okey.rules.melds import Meld
from boardsvc.games.okey.rules.rack import Rack
from boardsvc.games.okey.rules.tiles import Tile


@frozen
class Choices:
    """What a room's first player asked for. The defaults give one deal, each for themselves."""

    points: int = 0  # with which everyone starts a match
    partners: bool = False
    turn_seconds: int = 0


NO_CHOICES = Choices()


@frozen
class Opened:
    number: int = field(repr=False)
    public: bool  # made by `random`, and so open to strangers
    choices: Choices = NO_CHOICES
    reserved: bool = False  # a tournament's, whose seats are given out in advance


@frozen
class Seated:
    """A person took a seat, or took it back and something about them has changed."""

    seat: int
    token: str = field(repr=False)
    address: str = field(repr=False)
    name: str = ""
    declare: bool = False  # wins only by saying so
    extended: bool = False  # has asked for more than the original protocol has
    hold: bool = False  # will come back with the token, so it keeps its seat before the deal
    player: int | None = None  # if it has proved to be a registered one


@frozen
class OptedIn:
    """A seated person made their first request that the original protocol lacks."""

    seat: int


@frozen
class Dealt:
    indicator: Tile
    hands: tuple[tuple[Tile, ...], ...]
    stock: tuple[Tile, ...]


@frozen
class Showed:
    """The gösterge: a player showed the indicator's twin."""

    seat: int


@frozen
class Drew:
    seat: int
    tile: Tile


@frozen
class Took:
    seat: int
    tile: Tile


@frozen
class Threw:
    seat: int
    tile: Tile
    rack: Rack
    wins: bool  # Won follows, and so the next seat gets no turn
    last: bool = False  # Exhausted follows


@frozen
class Won:
    seat: int
    points: int
    melds: tuple[Meld, ...]


@frozen
class Exhausted:
    """A player drew on the empty stock, or everyone has had their last turn."""


PLAYS = (Drew, Took, Threw)

#: What closes a deal. A gösterge does so only by ending the match.
Ending: TypeAlias = Won | Exhausted | Showed | Stopped
SeatEvent: TypeAlias = Seated | OptedIn | BotSeated | Left | Named | Keyed | Erred | Absent
TurnEvent: TypeAlias = TimedOut | Drew | Took | Threw
Event: TypeAlias = Opened | SeatEvent | Dealt | TurnEvent | Ending
