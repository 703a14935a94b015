"""All that can happen at a table. Seats are numbered 1 to 4."""

from typing import TypeAlias

from attrs import field, frozen

from boardsvc.core.lifecycle import Stopped
from boardsvc.games.okey.rules.melds import Meld
from boardsvc.games.okey.rules.rack import Rack
from boardsvc.games.okey.rules.tiles import Tile


@frozen
class Opened:
    number: int = field(repr=False)
    public: bool  # made by `random`, and so open to strangers


@frozen
class Seated:
    """A person took a seat, or took it back with a new token or from a new address."""

    seat: int
    token: str = field(repr=False)
    address: str = field(repr=False)


@frozen
class BotSeated:
    seat: int


@frozen
class Left:
    """A person left before the deal, and so anyone may have the seat."""

    seat: int


@frozen
class Dealt:
    indicator: Tile
    hands: tuple[tuple[Tile, ...], ...]
    stock: tuple[Tile, ...]


@frozen
class TimedOut:
    """The server plays the rest of this turn."""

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


@frozen
class Won:
    seat: int
    points: int
    melds: tuple[Meld, ...]


@frozen
class Exhausted:
    """A player drew on the empty stock."""


Ending: TypeAlias = Won | Exhausted | Stopped
Event: TypeAlias = (
    Opened | Seated | BotSeated | Left | Dealt | TimedOut | Drew | Took | Threw | Ending
)
