"""The rule of who. A secret proves; an address proves nothing, as a classroom shares one.

These functions do no I/O.
"""

from collections.abc import Sequence
from enum import Enum, auto

from attrs import frozen

from boardsvc.core.host.players import Player, Players
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnrecord.seating import AnySeat, Seating


@frozen
class Claim:
    """That a client is a registered player: by its key, or only by the operator's word that the
    player is at that address."""

    player: Player
    by_key: bool


class Ruling(Enum):
    """What becomes of a claim to a player's place: its seat, or its wait for one."""

    GRANTED = auto()
    #: The holder is sent its position again, and keeps the place if it acknowledges that.
    ASK_HOLDER = auto()
    #: The client is a guest.
    DENIED = auto()


def identify(players: Players, address: str, key: str | None = None) -> Claim | None:
    """It raises a Refusal for a wrong key. That client is a guest, whatever its address."""
    player = players.identify(address, key)
    return None if player is None else Claim(player, by_key=bool(key))


def rule_on(claim: Claim, *, held: bool, taken_with_key: bool) -> Ruling:
    """`held` is whether another client is in that place now."""
    if claim.by_key:
        return Ruling.GRANTED
    if taken_with_key:
        return Ruling.DENIED
    return Ruling.ASK_HOLDER if held else Ruling.GRANTED


def seat_for(seating: Seating, token: str | None, free: Sequence[AnySeat]) -> AnySeat:
    """Only its token takes a seat back. Without one a client gets the first that is free."""
    if token is not None:
        if (seat := seating.seat_with(token)) is None:
            reason = "no seat in this room has that token; send your latest one, or none"
            raise Refusal("wrong-token", reason)
        return seat
    if not free:
        raise Refusal("room-full", "the room is full; to take your own seat back, send its token")
    return free[0]
