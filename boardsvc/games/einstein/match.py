"""One running game: its two seats, whose turn it is, and what a turn may cost."""

from collections.abc import Callable, Sequence
from typing import Protocol

from boardsvc.core.flags import Settings
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnclock import TurnClock
from boardsvc.games.einstein import options, rules
from boardsvc.games.einstein.rules import Aborted, Event, Game, Move, Side, Victory, Viewpoint, Won

MAX_ILLEGAL_MOVES = 100


class Player(Protocol):
    def tell(self, event: Event, game: Game) -> None: ...


class EinsteinMatch(Match[Game, Event]):
    def __init__(self, context: MatchContext[Game, Event], settings: Settings) -> None:
        super().__init__(context)
        self.players: dict[Side, Player] = {}
        self._layout = settings[options.LAYOUT]
        self._turn_clock = TurnClock(self, settings[options.TURN_TIMEOUT], self._time_out)
        self._illegal_moves = 0

    def start(self) -> None:
        def decide() -> Sequence[Event]:
            waiting = self.phase is Phase.WAITING
            return rules.decide_start(self._layout, self.random) if waiting else []

        self.insist(decide)

    async def move(self, side: Side, move: Move, viewpoint: Viewpoint) -> None:
        await self._attempt(
            side, lambda: rules.decide_move(self.state, side, move, self.random, viewpoint)
        )

    async def fumble(self, side: Side, reason: str) -> None:
        """A move that could not be read, which costs as much as an illegal one."""

        def decide() -> Sequence[Event]:
            raise Refusal("malformed-move", reason)

        await self._attempt(side, decide)

    def abort(self, side: Side) -> None:
        self.players.pop(side, None)
        self.insist(lambda: [] if self.phase is Phase.FINISHED else [Aborted(side)])

    def announce(self, event: Event) -> None:
        if isinstance(event, rules.Rolled):
            self._illegal_moves = 0
            self._turn_clock.start()
        for player in list(self.players.values()):
            player.tell(event, self.state)

    def release(self) -> None:
        self._turn_clock.stop()

    async def _attempt(self, side: Side, decide: Callable[[], Sequence[Event]]) -> None:
        def decide_or_forfeit() -> Sequence[Event]:
            rules.open_roll(self.state, side)
            try:
                return decide()
            except Refusal:
                self._illegal_moves += 1
                if self._illegal_moves < MAX_ILLEGAL_MOVES:
                    raise
                return [Won(side.opponent, Victory.ILLEGAL_MOVES)]

        await self.submit(decide_or_forfeit)

    def _time_out(self) -> Sequence[Event]:
        turn = self.state.turn
        return [Won(turn.opponent, Victory.TIMEOUT)] if turn else []
