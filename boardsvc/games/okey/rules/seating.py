"""Who may have which seat. `present` is always the seats whose person is connected."""

from collections.abc import Set
from random import Random

from attrs import field, frozen

from boardsvc.core.refusal import Refusal
from boardsvc.core.turnrecord.seating import BotSeated, Left
from boardsvc.games.okey.rules.events import Event, Seated
from boardsvc.games.okey.rules.seats import SEATS, Person
from boardsvc.games.okey.rules.table import Table
from boardsvc.games.okey.rules.turns import hand_to_bots, shuffle_and_deal

MOST_BOTS = len(SEATS) - 1


@frozen
class Wishes:
    """What a person asks for themselves on entering. See Seated."""

    name: str = ""
    declare: bool = False
    extended: bool = False
    hold: bool = False
    seat: int | None = None
    player_key: str | None = field(default=None, repr=False)


NO_WISHES = Wishes()


@frozen
class Arrival:
    address: str = field(repr=False)
    token: str | None = field(repr=False)  # the one that they show
    new_token: str = field(repr=False)  # the one that they get if they show none
    wishes: Wishes = NO_WISHES
    at_random: bool = False  # a stranger, who may never have a seat in a running game
    player: int | None = None  # who they have proved to be


def no_such_room() -> Refusal:
    return Refusal("no-such-room", "no open room has that game_id; use the one in the room reply")


def absent_seats(table: Table, present: Set[int]) -> list[int]:
    """Those of people who are not connected, and may be on their way back."""
    people = table.people
    return [seat for seat in people if seat not in present and not people[seat].left]


def open_seats(table: Table, present: Set[int]) -> list[int]:
    """Those that a newcomer may have before the deal, in the order in which they are given."""
    if table.room.reserved:
        return []
    absent = absent_seats(table, present)
    held = [] if table.room.public else [seat for seat in absent if table.people[seat].hold]
    taken = {*present, *table.seating.bots, *held}
    return sorted((seat for seat in SEATS if seat not in taken), key=absent.__contains__)


def admit(table: Table, present: Set[int], arrival: Arrival, *, require_token: bool) -> Seated:
    if table.ending is not None or (arrival.at_random and table.deal is not None):
        raise no_such_room()
    if arrival.token is not None:
        if (seat := table.seating.seat_with(arrival.token)) is None:
            raise Refusal(
                "wrong-token", "no seat in this room has that token; send your latest one, or none"
            )
        return _seated(seat, arrival, table.people[seat])
    if table.deal is None:
        return _seated(_free_seat(table, present, arrival.wishes.seat), arrival)
    seat = _seat_by_address(table, present, arrival, require_token)
    return _seated(seat, arrival, table.people[seat])


def move_bot_from(table: Table, present: Set[int], seat: int) -> list[Event]:
    """Before the deal a bot gives way, so that two friends can sit opposite each other."""
    return [BotSeated(open_seats(table, present)[0])] if seat in table.seating.bots else []


def give_up(table: Table, seat: int) -> list[Event]:
    if table.ending is not None or table.room.reserved:
        return []
    return [Left(seat)] if table.deal is None else [Left(seat), *hand_to_bots(table, [seat])]


def seat_bots(count: int) -> list[Event]:
    """Bots for a new room. They sit last, so that friends get the seats that they expect."""
    return [BotSeated(seat) for seat in SEATS[len(SEATS) - count :]]


def next_deal(rng: Random) -> list[Event]:
    return [shuffle_and_deal(rng)]


def _seated(seat: int, arrival: Arrival, former: Person | None = None) -> Seated:
    """Someone who comes back keeps whatever they do not ask for anew."""
    new, old = arrival.wishes, former or Person()
    return Seated(
        seat,
        arrival.token or arrival.new_token,
        arrival.address,
        name=old.name if old.player else new.name or old.name,
        declare=new.declare or old.declare,
        extended=new.extended or old.extended,
        hold=new.hold or old.hold,
        used_token=arrival.token is not None,
        player=old.player or arrival.player,
    )


def _free_seat(table: Table, present: Set[int], wanted: int | None) -> int:
    free = open_seats(table, present)
    if not free:
        raise _room_full()
    if wanted is not None and wanted not in (*free, *table.seating.bots):
        choices = " or ".join(map(str, sorted(free)))
        raise Refusal("seat-taken", f"seat {wanted} is taken; ask for {choices}")
    return wanted or free[0]


def _seat_by_address(table: Table, present: Set[int], arrival: Arrival, require_token: bool) -> int:
    """The way back into a running game for a client that knows nothing of tokens."""
    people, vacant = table.people, absent_seats(table, present)
    if not vacant:
        raise _room_full()
    own = [seat for seat in vacant if people[seat].address == arrival.address]
    has_token = any(people[seat].hold or people[seat].used_token for seat in own)
    if require_token or arrival.wishes.hold or has_token or len(own) != 1:
        raise Refusal("token-needed", "the game has started; join with your seat's token")
    return own[0]


def _room_full() -> Refusal:
    return Refusal("room-full", "the room is full; to take your own seat back, send its token")
