"""One running game: its two seats, whose turn it is, and what a turn may cost."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from boardsvc.core.flags import Settings
from boardsvc.core.flags.server import BOT_LEVEL, bots_after
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.turnclock import TurnClock
from boardsvc.core.workers import WorkerPool
from boardsvc.games.einstein import options, rules
from boardsvc.games.einstein.bot.thinker import Thinker
from boardsvc.games.einstein.rules import Aborted, Event, Game, Move, Side, Victory, Viewpoint, Won

MAX_ILLEGAL_MOVES = 100
# Before each move of a game between two bots, so that a person can follow it.
SPECTATOR_PAUSE = 1.5


class Player(Protocol):
    def tell(self, event: Event, game: Game) -> None: ...


class EinsteinMatch(Match[Game, Event]):
    def __init__(
        self, context: MatchContext[Game, Event], settings: Settings, workers: WorkerPool
    ) -> None:
        super().__init__(context)
        #: Turns false when both seats are taken, which is before the start is committed.
        self.has_room = True
        self._players: dict[Side, Player] = {}
        self._layout = settings[options.LAYOUT]
        self._turn_clock = TurnClock(self, settings[options.TURN_TIMEOUT], self._time_out)
        self._illegal_moves = 0
        self._bots_after = bots_after(settings)
        self._bot_call = Timer(self.clock, self.fill_with_bots)
        self._thinker = Thinker(workers, settings[BOT_LEVEL], self.random)
        self._bot_turn: Deferred[Any] | None = None

    def seat(self, player: Player) -> Side:
        """Whoever is given blue calls `start`, once it is ready to be told of it."""
        side = Side.BLUE if self._players else Side.RED
        self._players[side] = player
        if side is Side.RED and self._bots_after is not None:
            self._bot_call.start(self._bots_after)
        return side

    def fill_with_bots(self) -> None:
        """Give each empty seat to a bot, and start. With no empty seat it does nothing."""
        if self.has_room:
            self.start(bots=tuple(side for side in Side if side not in self._players))

    def start(self, bots: tuple[Side, ...] = ()) -> None:
        def decide() -> Sequence[Event]:
            waiting = self.phase is Phase.WAITING
            return rules.decide_start(self._layout, self.random, bots) if waiting else []

        self._close_seats()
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
        self._players.pop(side, None)
        self.insist(lambda: [] if self.phase is Phase.FINISHED else [Aborted(side)])

    def announce(self, event: Event) -> None:
        for player in list(self._players.values()):
            player.tell(event, self.state)
        if isinstance(event, rules.Rolled):
            self._open_turn(event)

    def release(self) -> None:
        self._close_seats()
        self._turn_clock.stop()
        if self._bot_turn is not None:
            self._bot_turn.cancel()

    def _close_seats(self) -> None:
        self.has_room = False
        self._bot_call.cancel()

    def _open_turn(self, roll: rules.Rolled) -> None:
        self._illegal_moves = 0
        if roll.side in self.state.bots:
            self._turn_clock.stop()
            self._bot_turn = spawn(self._play_for_bot(self.state, roll))
        else:
            self._turn_clock.start()

    async def _play_for_bot(self, game: Game, roll: rules.Rolled) -> None:
        # It thinks outside the queue of commands, so that its opponent is answered meanwhile.
        if roll.side.opponent in game.bots:
            await deferLater(self.clock, SPECTATOR_PAUSE)
        move = await self._thinker.choose(game.cells, rules.legal_moves(game.cells, roll))

        def decide() -> Sequence[Event]:
            overtaken = self.state != game
            return [] if overtaken else rules.decide_move(game, roll.side, move, self.random)

        self.insist(decide)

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
