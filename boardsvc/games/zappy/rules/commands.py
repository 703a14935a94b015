"""What a player can ask for, and how many ticks each takes."""

from typing import ClassVar, TypeAlias

from attrs import frozen

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules.resources import Resource


@frozen
class Forward:
    ticks: ClassVar[int] = 7


@frozen
class Right:
    ticks: ClassVar[int] = 7


@frozen
class Left:
    ticks: ClassVar[int] = 7


@frozen
class Look:
    ticks: ClassVar[int] = 7


@frozen
class Inventory:
    ticks: ClassVar[int] = 1


@frozen
class Broadcast:
    ticks: ClassVar[int] = 7
    text: bytes


@frozen
class ConnectNbr:
    ticks: ClassVar[int] = 0


@frozen
class Fork:
    ticks: ClassVar[int] = 42


@frozen
class Eject:
    ticks: ClassVar[int] = 7


@frozen
class Take:
    ticks: ClassVar[int] = 7
    resource: Resource


@frozen
class Set:
    ticks: ClassVar[int] = 7
    resource: Resource


@frozen
class Incantation:
    ticks: ClassVar[int] = 300


@frozen
class Invalid:
    """A line that is no command. It waits its turn like one, so that replies stay in order."""

    refusal: Refusal
    ticks: int = 0


Command: TypeAlias = (
    Forward
    | Right
    | Left
    | Look
    | Inventory
    | Broadcast
    | ConnectNbr
    | Fork
    | Eject
    | Take
    | Set
    | Incantation
    | Invalid
)
