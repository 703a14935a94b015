"""One running game: the person's move and the engine's reply are decided, and kept, together."""

from collections.abc import Sequence

import chess
from attrs import frozen

from boardsvc.core.match import Match, MatchContext
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.games.chessrobot.engines.engine import Engine, Position
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.game import Ended, Event, Game
from boardsvc.games.chessrobot.rules.referee import Answer, OutOfStep, Play


@frozen
class _Thinking:
    """The person has made `move` in `game`, and its answer is on the way."""

    game: Game
    move: chess.Move
    shared: SharedResult[Game]


class ChessMatch(Match[Game, Event]):
    """Each command gives the game as it left it, from which a retry gets the same reply."""

    def __init__(self, context: MatchContext[Game, Event], opponent: Engine) -> None:
        super().__init__(context)
        self._opponent = opponent
        self._thinking: _Thinking | None = None

    async def play(self, play: Play) -> Game:
        self.touch()
        if thinking := self._thinking:
            if referee.plays(thinking.game, play, thinking.move):
                return await thinking.shared.outcome()
            raise OutOfStep(
                "engine-thinking",
                f"the reply to {thinking.move} is on its way; send that move again to wait for it",
            )
        verdict = referee.judge(self.state, play)
        if isinstance(verdict, Answer):
            return self.state
        self._thinking = _Thinking(self.state, verdict, SharedResult())
        # Spelt out in full, so that it cannot come to mean another move while it is queued.
        return await self._thinking.shared.run(self._answer(Play(verdict.uci(), self.state.ply)))

    async def resign(self) -> Game:
        await self.submit(lambda: referee.resign(self.state))
        return self.state

    async def take_back(self, ply: int | None) -> Game:
        if thinking := self._thinking:
            raise OutOfStep(
                "engine-thinking", f"the reply to {thinking.move} is on its way; wait for it first"
            )
        await self.submit(lambda: referee.take_back(self.state, ply))
        return self.state

    async def move_by_engine(self) -> None:
        """Make one half-move for whichever side has the turn, in a game that only bots play."""

        async def decide() -> Sequence[Event]:
            return [] if self.state.end else await self._engine_move(self.state.board())

        await self.submit(decide)

    async def _answer(self, play: Play) -> Game:
        try:
            await self.submit(lambda: self._exchange(play))
        finally:
            self._thinking = None
        return self.state

    async def _exchange(self, play: Play) -> Sequence[Event]:
        verdict = referee.judge(self.state, play)
        if isinstance(verdict, Answer):
            return []  # A commit that seemed to fail had reached the disk after all.
        board = self.state.board()
        events = referee.make(board, verdict)
        return events if isinstance(events[-1], Ended) else events + await self._engine_move(board)

    async def _engine_move(self, board: chess.Board) -> list[Event]:
        return referee.make(board, await self._opponent.choose(Position.of(board), self.state.elo))
