"""Who may have which seat. `present` is always the seats whose person is connected."""

from collections.abc import Set
from hmac import compare_digest
from random import Random

from attrs import field, frozen

from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.events import BotSeated, Event, Seated
from boardsvc.games.okey.rules.table import SEATS, Table
from boardsvc.games.okey.rules.turns import shuffle_and_deal

MOST_BOTS = len(SEATS) - 1


@frozen
class Arrival:
    address: str = field(repr=False)
    token: str | None = field(repr=False)  # the one that they show
    new_token: str = field(repr=False)  # the one that they get if they show none
    at_random: bool = False  # a stranger, who may never have a seat in a running game


def no_such_room() -> Refusal:
    return Refusal("no-such-room", "no open room has that game_id; use the one in the room reply")


def open_seats(table: Table, present: Set[int]) -> list[int]:
    return [seat for seat in SEATS if seat not in present and seat not in table.bots]


def admit(table: Table, present: Set[int], arrival: Arrival, *, require_token: bool) -> Seated:
    if table.ending is not None or (arrival.at_random and table.deal is not None):
        raise no_such_room()
    if arrival.token is not None:
        if (own := seat_with(table, arrival.token)) is None:
            raise Refusal(
                "wrong-token", "no seat in this room has that token; send your latest one, or none"
            )
        return Seated(own, arrival.token, arrival.address)
    vacant = open_seats(table, present)
    if not vacant:
        raise Refusal("room-full", "the room is full; to take your own seat back, send its token")
    if table.deal is None:
        # Someone who is absent but never left was cut off by a restart, and may be on their way.
        expected = {seat for seat, person in table.people.items() if not person.left}
        seat = min(vacant, key=lambda seat: seat in expected)
    elif require_token:
        raise Refusal("token-needed", "the game has started; join with your seat's token")
    else:
        seat = _only_seat_for(table, vacant, arrival.address)
    return Seated(seat, arrival.new_token, arrival.address)


def seat_bots(count: int) -> list[Event]:
    """Bots for a new room. They sit last, so that friends get the seats that they expect."""
    return [BotSeated(seat) for seat in SEATS[len(SEATS) - count :]]


def deal_if_full(table: Table, present: Set[int], rng: Random) -> list[Event]:
    if table.deal is not None or open_seats(table, present):
        return []
    return [shuffle_and_deal(rng)]


def fill_with_bots(table: Table, present: Set[int], rng: Random) -> list[Event]:
    if table.deal is not None or table.ending is not None:
        return []
    return [*map(BotSeated, open_seats(table, present)), shuffle_and_deal(rng)]


def seat_with(table: Table, token: str | None) -> int | None:
    for seat, person in table.people.items():
        if token is not None and compare_digest(person.token.encode(), token.encode()):
            return seat
    return None


def _only_seat_for(table: Table, vacant: list[int], address: str) -> int:
    if len(vacant) > 1:
        vacant = [seat for seat in vacant if table.people[seat].address == address]
    if len(vacant) != 1:
        raise Refusal(
            "token-needed", "several seats are vacant; join with your token to show which is yours"
        )
    return vacant[0]
