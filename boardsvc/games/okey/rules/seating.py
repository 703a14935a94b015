"""What a table's record says of those who sit down, leave, or are removed."""

from collections.abc import Sequence
from random import Random

from attrs import field, frozen

from boardsvc.core.refusal import Refusal
from boardsvc.core.turnrecord.seating import BotSeated, Left
from boardsvc.games.okey.rules.events import Event, Seated
from boardsvc.games.okey.rules.seats import SEATS, Person
from boardsvc.games.okey.rules.table import Table, apply
from boardsvc.games.okey.rules.turns import hand_to_bots, opt_in, shuffle_and_deal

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


def no_such_room() -> Refusal:
    return Refusal("no-such-room", "no open room has that game_id; use the one in the room reply")


def choose_seat(table: Table, free: Sequence[int], wanted: int | None) -> Sequence[int]:
    if wanted is None or not free:
        return free
    if wanted not in (*free, *table.seating.bots):
        choices = " or ".join(map(str, sorted(free)))
        raise Refusal("seat-taken", f"seat {wanted} is taken; ask for {choices}")
    return [wanted]


def take_seat(table: Table, seat: int, token: str, address: str, new: Wishes) -> list[Event]:
    """Someone who comes back keeps whatever they do not ask for anew."""
    former = table.people.get(seat)
    old = former if former is not None and former.has(token) else Person()
    seated = Seated(
        seat,
        token,
        old.address or address,
        name=old.name if old.player else new.name or old.name,
        declare=new.declare or old.declare,
        extended=new.extended or old.extended,
        hold=new.hold or old.hold,
        player=old.player,
    )
    return [] if apply(table, seated) == table else [seated]


def move_bot_from(table: Table, free: Sequence[int], seat: int) -> list[Event]:
    """Before the deal a bot gives way, so that two friends can sit opposite each other."""
    if seat not in table.seating.bots:
        return []
    return [BotSeated(free[0])] if free else []


def require_host(table: Table, seat: int) -> None:
    if table.deal is not None or table.ending is not None:
        raise Refusal("already-started", "the game has started, so the seats stay as they are")
    if table.room.public or table.room.reserved:
        raise Refusal("not-host", "only a room that was made with create has a host")
    if seat != (host := min(each for each, person in table.people.items() if not person.left)):
        raise Refusal("not-host", f"only the host, player {host}, may do that")


def remove(table: Table, host: int, seat: int) -> list[Event]:
    require_host(table, host)
    if seat == host or str(seat) not in [each.seat for each in table.seating.participants]:
        raise Refusal("bad-seat", "seat must be that of another person, or of a bot")
    return [*opt_in(table, host), Left(seat)]


def give_up(table: Table, seat: int) -> list[Event]:
    if table.ending is not None or table.room.reserved:
        return []
    return [Left(seat)] if table.deal is None else [Left(seat), *hand_to_bots(table, [seat])]


def seat_bots(count: int) -> list[Event]:
    """Bots for a new room. They sit last, so that friends get the seats that they expect."""
    return [BotSeated(seat) for seat in SEATS[len(SEATS) - count :]]


def next_deal(rng: Random) -> list[Event]:
    return [shuffle_and_deal(rng)]
