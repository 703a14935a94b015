"""Boards that send each change of their sensors. Their readings are kept only in memory."""

from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.lobby.games import Games, Seat
from boardsvc.games.chessrobot.lobby.long_polls import LongPolls
from boardsvc.games.chessrobot.rules.commands import GameOver, OutOfStep, Play, Sense
from boardsvc.games.chessrobot.rules.events import Colour
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.recogniser import Recogniser, Verdict
from boardsvc.games.chessrobot.wire import replies

MAX_GAMES = 2000
RETRY_SECONDS = 1.0


class _Board:
    """One side's sensors. It plays each move that they show, once it is over."""

    def __init__(self, seat: Seat, games: Games, clock: IClock, watchers: LongPolls[int]) -> None:
        self._game_id, self._side = seat.match.id, seat.side
        self._games = games
        self._clock = clock
        self._watchers = watchers
        self._recogniser = Recogniser(seat.match.state, seat.side)
        self._timer = Timer(clock, lambda: spawn(self._look_again()))
        self._is_playing = self._closed = False
        self.shown: JSONObject = {}
        self.changes = 0

    def read(self, game: Game, sense: Sense) -> Verdict:
        self._recogniser.follow(game)
        self._recogniser.read(sense, self._clock.seconds())
        return self._look(game)

    def look_in(self, seconds: float) -> None:
        if not self._closed:
            self._timer.start(seconds)

    def close(self) -> None:
        self._closed = True
        self._timer.cancel()

    async def _look_again(self) -> None:
        try:
            game = (await self._games.find(self._game_id)).state
        except Refusal:
            self.look_in(RETRY_SECONDS)
        else:
            self._recogniser.follow(game)
            self._look(game)

    def _look(self, game: Game) -> Verdict:
        verdict = self._recogniser.judge(self._clock.seconds())
        self._timer.cancel()
        if verdict.expires is not None:
            self.look_in(verdict.expires + 0.001)
        if (shown := replies.sensors(self._side, self._recogniser, verdict)) != self.shown:
            self.shown, self.changes = shown, self.changes + 1
            self._watchers.wake(self._game_id)
        if verdict.move and not self._is_playing:
            self._is_playing = True
            spawn(self._play(Play(verdict.move.uci(), game.ply)))
        return verdict

    async def _play(self, play: Play) -> None:
        try:
            # What is in the way, such as a pause, ends with an event, at which it looks again.
            with suppress(OutOfStep):
                await (await self._games.find(self._game_id)).play(self._side, play)
                self.look_in(0)
        except Unavailable:
            self.look_in(RETRY_SECONDS)
        finally:
            self._is_playing = False


class Sensing:
    def __init__(self, games: Games, clock: IClock) -> None:
        self._games = games
        self._clock = clock
        self._boards: OrderedDict[int, dict[Colour, _Board]] = OrderedDict()  # longest silent first
        self._watchers = LongPolls[int]()

    def read(self, seat: Seat, sense: Sense) -> Verdict:
        game = seat.match.state
        if game.ending is not None:
            raise GameOver(game.ending)
        if self._games.roster.holds_copies:
            # Each node would see only some readings, and take a slide or a lifted piece for a move.
            reason = "a cluster does not serve `sense`; send each finished move to `play`"
            raise OutOfStep("needs-one-server", reason)
        seat.match.touch()
        boards = self._boards.setdefault(seat.match.id, {})
        self._boards.move_to_end(seat.match.id)
        if len(self._boards) > MAX_GAMES:
            self._forget(next(iter(self._boards)))
        if seat.side not in boards:
            boards[seat.side] = _Board(seat, self._games, self._clock, self._watchers)
        return boards[seat.side].read(game, sense)

    async def watch(self, game_id: int, after: int, seconds: float) -> JSONObject:
        """A game's boards, once their count of changes is not `after`."""
        if seconds and self._shown(game_id)["n"] == after:
            with self._watchers.hold(game_id) as changed:
                await changed.wait_at_most(seconds, self._clock)
        return self._shown(game_id)

    def game_changed(self, row: MatchRow, events: Sequence[object]) -> None:
        if row.phase is Phase.FINISHED:
            self._forget(row.id)
        elif row.id in self._boards:
            for board in self._boards[row.id].values():
                board.look_in(0)

    def close(self) -> None:
        for game_id in list(self._boards):
            self._forget(game_id)
        self._watchers.wake_all()

    def _shown(self, game_id: int) -> JSONObject:
        boards = self._boards.get(game_id, {}).values()
        return {
            "n": sum(each.changes for each in boards),
            "boards": [each.shown for each in boards],
        }

    def _forget(self, game_id: int) -> None:
        for board in self._boards.pop(game_id, {}).values():
            board.close()
        self._watchers.wake(game_id)
