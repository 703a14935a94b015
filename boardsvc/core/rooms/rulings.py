"""The referee's decisions, which apply the rules of who and absence to one match.

Each looks at the match, changes nothing, and gives events or raises a Refusal.
"""

from collections.abc import Mapping
from typing import Any, TypeAlias

from attrs import evolve
from twisted.logger import Logger

from boardsvc.core.bots.player import BotPlayer, NoMove
from boardsvc.core.flags.server import BOT_LEVEL
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import absence, admission
from boardsvc.core.rooms.absence import Forfeit, Penalty
from boardsvc.core.rooms.admission import Claim, Ruling
from boardsvc.core.rooms.client import Arrival
from boardsvc.core.rooms.house_rules import Events, HouseRules
from boardsvc.core.strategy import BotLevel
from boardsvc.core.turnrecord.seating import (
    Absent,
    AnySeat,
    Bot,
    BotSeated,
    Erred,
    Keyed,
    Left,
    Named,
    TimedOut,
)
from boardsvc.core.turnrules import WIN

AnyMatch: TypeAlias = HouseRules[Any]

log = Logger()


class Contested(Refusal):
    def __init__(self) -> None:
        super().__init__("seat-held", "another connection has that player's seat")


def rule_on(match: AnyMatch, claim: Claim) -> tuple[Ruling, Arrival | None]:
    """For a player who has a seat there. The second value is whoever is in it now."""
    seat = match.seating.seat_of(claim.player.id)
    holder = match.arrivals.get(seat)
    keyed = match.seating.people[seat].keyed or (holder is not None and holder.by_key)
    return admission.rule_on(claim, held=holder is not None, taken_with_key=keyed), holder


def seat_for(match: AnyMatch, state: Any, arrival: Arrival) -> AnySeat:
    seating = match.turn_record.seating(state)
    if arrival.expected and arrival.player is not None:
        return seating.seat_of(arrival.player.id)
    if (seat := seating.seat_with(arrival.new_token)) is not None:
        return seat
    free = match.seats_for(state, arrival) if arrival.token is None else ()
    return admission.seat_for(seating, arrival.token, free)


async def entry(match: AnyMatch, arrival: Arrival) -> Events:
    _require_welcome(match, arrival)
    opening = [] if match.row.event_count else await match.decide_opening(arrival)
    return [*opening, *_seating(match, match.after(opening, match.state), arrival)]


def may_enter_unrecorded(match: AnyMatch, arrival: Arrival) -> bool:
    """A player gets back into a running game even while the journal cannot write."""
    if match.phase is not Phase.PLAYING or not (arrival.token or arrival.expected):
        return False
    _require_welcome(match, arrival)
    events = _seating(match, match.state, arrival)
    return not any(isinstance(event, Keyed) and event.token for event in events)


def late_entry(match: AnyMatch, arrival: Arrival) -> Events:
    """What is stored of such a player, once the journal can write."""
    is_here = arrival.match is match and match.phase is Phase.PLAYING and not match.released
    return _seating(match, match.state, arrival) if is_here else []


def identity(match: AnyMatch, arrival: Arrival) -> Events:
    is_here = arrival.match is match and match.phase is not Phase.FINISHED
    return match.decide_identity(match.state, arrival.seat, arrival) if is_here else []


def is_full(match: AnyMatch) -> bool:
    return not (match.absent_seats if match.tournament else match.open_seats(match.state))


def start(match: AnyMatch, *, with_bots: bool) -> Events:
    deserted = match.recorded and not match.attended
    if match.released or deserted or match.phase is not Phase.WAITING:
        return []
    if with_bots:
        return match.decide_start(match.state, match.open_seats(match.state))
    return match.decide_start(match.state, ()) if is_full(match) else []


def one_bot(match: AnyMatch) -> Events:
    seats = [] if match.released else match.open_seats(match.state)
    if len(seats) <= 1:
        return start(match, with_bots=True) if seats else []
    # The last that is empty, so that friends get the seats that they expect.
    absent = match.absent_seats
    return [BotSeated(max(reversed(seats), key=lambda seat: seat not in absent))]


def substitution(match: AnyMatch, player_id: int) -> Events:
    seat = match.seating.seat_of(player_id)
    if seat is None or match.phase is Phase.FINISHED:
        return []
    return [Left(seat), BotSeated(seat), Named(seat, "Substitute", level=BotLevel.NORMAL)]


def departure(
    match: AnyMatch, seat: AnySeat, refusal: Refusal | None, *, for_good: bool, is_kept: bool
) -> Events:
    """`is_kept` is whether, before the start, its seat stays its own."""
    if match.released or match.phase is Phase.FINISHED:
        return []
    if match.phase is Phase.WAITING:
        return [Left(seat)] if seat in match.absent_seats and not is_kept else []
    if for_good and match.tournament:
        return with_notes(match, match.decide_forfeit(seat, Forfeit.RESIGNATION))
    goes_on = seat in match.seating.bots or (match.may_return(seat) and not for_good)
    return [] if goes_on else match.decide_walkout(seat, refusal)


def end_of_grace(match: AnyMatch, seat: AnySeat) -> Events:
    if match.released or match.phase is not Phase.PLAYING or seat in match.clients:
        return []
    excused = match.attendance.is_excused(seat)
    penalty = absence.for_staying_away(excused=excused, opponent_is_there=_anyone_there(match))
    return _ending(match, penalty, seat, Forfeit.ABSENCE)


async def timeout(match: AnyMatch) -> Events:
    seat = match.rules.to_move(match.state)
    penalty = absence.for_timeout(
        counts=match.counts,
        excused=match.attendance.is_excused(seat),
        seats=len(match.rules.seats),
        stand_in=match.stand_in,
    )
    if penalty in (Penalty.STAND_IN, Penalty.PASS):
        return with_notes(match, await played_turn(match, match.state))
    if penalty is Penalty.FORFEIT:  # nobody wins by being away
        is_there = _anyone_there(match) and not _others_never_came(match, seat)
        penalty = absence.for_staying_away(excused=False, opponent_is_there=is_there)
    return _ending(match, penalty, seat, Forfeit.TIMEOUT)


async def played_turn(match: AnyMatch, state: Any) -> Events:
    """What the server does with the rest of the present turn, which may be several moves."""
    venue, rules = match.venue, match.rules
    bot = BotPlayer(venue.strategy, venue.host.workers, match.settings[BOT_LEVEL], match.random)
    seat = rules.to_move(state)
    holder = match.turn_record.seating(state).holders[seat]
    events: list[Any] = [] if isinstance(holder, Bot) else [TimedOut(seat)]
    if isinstance(holder, Bot) and holder.level is not None:
        bot = evolve(bot, level=holder.level)
    thinks = isinstance(holder, Bot) or not match.counts  # nobody wins by a bot's play
    state = match.after(events, state)
    while match.record.phase(state) is Phase.PLAYING and rules.to_move(state) == seat:
        try:
            played = await bot.play(rules, state, seat, thinks=thinks)
        except NoMove:
            log.failure("Match {id} is stopped, as its rules allow no move", id=match.id)
            return [Stopped(StopReason.INTERRUPTED)]
        state = match.after(played, state)
        events += played
    return events


def with_notes(match: AnyMatch, events: Events) -> Events:
    """A tournament's record also says who made illegal moves, and who was away at the end."""
    if not match.turn_record.tournament(match.state):
        return events
    people, refused = match.seating.people, match.attendance.refused
    notes: list[Any] = [
        Erred(seat, moves)
        for seat, moves in refused.items()
        if seat in people and moves > people[seat].illegal_moves
    ]
    if len(match.rules.seats) > 2:
        result = match.turn_record.result(match.after(events, match.state))
        notes += [
            Absent(seat) for seat in people if result and _scores_0(match, seat, result, events)
        ]
    return [*notes, *events]


def _scores_0(
    match: AnyMatch, seat: AnySeat, result: Mapping[AnySeat, float], last: Events
) -> bool:
    if seat not in match.clients and not match.attendance.is_excused(seat):
        return True
    return result[seat] == WIN and TimedOut(seat) in last


def _require_welcome(match: AnyMatch, arrival: Arrival) -> None:
    if match.phase is Phase.FINISHED or match.released:
        raise Refusal("game-over", "this game is over; enter another room")
    if arrival.expected and arrival.claim is not None:
        has_seat = match.seating.seat_of(arrival.claim.player.id) is not None
        if not has_seat or rule_on(match, arrival.claim)[0] is not Ruling.GRANTED:
            raise Contested()


def _seating(match: AnyMatch, state: Any, arrival: Arrival) -> Events:
    seat, token = seat_for(match, state, arrival), arrival.token or arrival.new_token
    if arrival.expected:
        token = match.turn_record.seating(state).people[seat].token
    seated = match.decide_seating(state, seat, token, arrival) if match.has_tokens else []
    return [*seated, *match.decide_identity(match.after(seated, state), seat, arrival)]


def _anyone_there(match: AnyMatch) -> bool:
    return bool(match.clients or match.seating.bots)


def _others_never_came(match: AnyMatch, seat: AnySeat) -> bool:
    others = (each for each in match.rules.seats if each != seat)
    return all(each not in match.clients and match.attendance.is_excused(each) for each in others)


def _ending(match: AnyMatch, penalty: Penalty, seat: AnySeat, cause: Forfeit) -> Events:
    if penalty is Penalty.FORFEIT:
        return with_notes(match, match.decide_forfeit(seat, cause))
    return [Stopped(StopReason.INTERRUPTED if penalty is Penalty.REPLAY else StopReason.ABANDONED)]
