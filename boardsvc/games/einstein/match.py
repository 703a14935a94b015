"""What an EinStein match adds to core's: forfeits, and an end when a board goes."""

from collections.abc import Sequence

from boardsvc.core.host import Host
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import MatchContext
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnmatch import Client, TurnMatch
from boardsvc.games.einstein import options, rules
from boardsvc.games.einstein.bot.brain import STRATEGY
from boardsvc.games.einstein.rules import Aborted, Dropped, Event, Game, Move, Side, Victory, Won
from boardsvc.games.einstein.wire import MalformedMove

MAX_ILLEGAL_MOVES = 100


class EinsteinMatch(TurnMatch[Game, Event]):
    """It stores nothing until both seats are taken, as a board cannot rejoin."""

    def __init__(self, context: MatchContext[Game, Event], host: Host) -> None:
        super().__init__(context, host, STRATEGY, host.settings[options.TURN_TIMEOUT])
        self._layout = host.settings[options.LAYOUT]
        self._view = host.settings[options.VIEW]
        self._illegal_moves = 0

    def viewpoint(self, side: Side) -> rules.Viewpoint:
        mirrored = side is Side.BLUE and self._view is options.View.MIRRORED
        return rules.MIRRORED if mirrored else rules.UPRIGHT

    def decide_start(self, state: Game, bots: Sequence[Side]) -> Sequence[Event]:
        return rules.decide_start(self._layout, self.random, tuple(bots))

    def decide_move(self, seat: Side, move: Move | MalformedMove) -> Sequence[Event]:
        rules.open_roll(self.state, seat)
        try:
            if isinstance(move, MalformedMove):
                raise Refusal("malformed-move", move.reason)
            return rules.decide_move(self.state, seat, move, self.random, self.viewpoint(seat))
        except Refusal:
            self._illegal_moves += 1
            if self._illegal_moves < MAX_ILLEGAL_MOVES:
                raise
            return [Won(seat.opponent, Victory.ILLEGAL_MOVES)]

    def decide_timeout(self) -> Sequence[Event]:
        turn = self.state.turn
        return [Won(turn.opponent, Victory.TIMEOUT)] if turn else []

    def turn_changed(self, seat: Side | None) -> None:
        self._illegal_moves = 0

    def break_off(self, client: Client, ending: Aborted | Dropped) -> None:
        self.leave(client)
        self.insist(lambda: [] if self.phase is Phase.FINISHED else [ending])
