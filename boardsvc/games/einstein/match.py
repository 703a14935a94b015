"""EinStein's values for core's referee, and the events in which its record says each ruling."""

from collections.abc import Mapping, Sequence

from boardsvc.core.match import MatchContext
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import Forfeit, Player, TurnMatch, Venue
from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.einstein import options, rules
from boardsvc.games.einstein.rules import (
    Aborted,
    Dropped,
    Event,
    Game,
    Move,
    Moved,
    Side,
    Terms,
    Victory,
    Won,
)
from boardsvc.games.einstein.wire import MalformedMove

MAX_ILLEGAL_MOVES = 100


class EinsteinMatch(TurnMatch[Game]):
    """The wire has no tokens, so nothing is stored until both seats are taken, and only a
    registered player's board can come back."""

    has_tokens = False
    stand_in = False
    fatal_illegal_move = MAX_ILLEGAL_MOVES

    def __init__(self, context: MatchContext[Game, Event], venue: Venue) -> None:
        super().__init__(context, venue)
        is_mirrored = self.settings[options.VIEW] is options.View.MIRRORED
        self._mirrored = Side.BLUE if is_mirrored else None

    @property
    def grace(self) -> float:
        return self.state.terms.grace

    def may_return(self, seat: Side) -> bool:
        return self.counts and bool(self.seating.people[seat].player)

    def viewpoint(self, side: Side) -> rules.Viewpoint:
        return rules.MIRRORED if side is self._mirrored else rules.UPRIGHT

    def decide_start(self, state: Game, bots: Sequence[Side]) -> Sequence[Event]:
        started, rolled = rules.decide_start(
            self.settings[options.LAYOUT], self.random, tuple(bots)
        )
        grace = self.settings[options.GRACE]
        events = [started, Terms(grace)] if grace else [started]
        for side, arrival in self.arrivals.items():
            if arrival.name or arrival.claim:
                events += self.decide_identity(self.after(events, state), side, arrival)
        return [*events, rolled]

    async def decide_tournament_start(self, players: Mapping[Side, Player]) -> Sequence[Event]:
        bots = tuple(side for side in Side if players[side].level)
        started, rolled = rules.decide_start(self.settings[options.LAYOUT], self.random, bots)
        names = [Named(side, each.name, each.id, each.level) for side, each in players.items()]
        grace = self.settings[options.GRACE]
        terms = Terms(options.TOURNAMENT_GRACE if grace is None else grace, tournament=True)
        return [started, *names, terms, rolled]

    def decide_move(self, seat: Side, move: Move | MalformedMove) -> Sequence[Event]:
        if isinstance(move, MalformedMove):
            rules.open_roll(self.state, seat)
            raise Refusal("malformed-move", move.reason)
        return rules.decide_move(self.state, seat, move, self.random, self.viewpoint(seat))

    def decide_forfeit(self, seat: Side, cause: Forfeit) -> Sequence[Event]:
        return [Won(seat.opponent, Victory(cause))]

    def decide_walkout(self, seat: Side, refusal: Refusal | None) -> Sequence[Event]:
        return [Aborted(seat) if refusal is None else Dropped(seat, refusal.code)]

    def broadcast(self, event: Event) -> None:
        for client in tuple(self.clients.values()):
            client.tell(event, self.state)  # the game has no secrets

    def announce(self, event: Event) -> None:
        if type(event) is not Moved:  # boards hear of it with the roll or the win that follows
            super().announce(event)
