"""One game on Lichess, followed until its end, through dropped streams and lost replies."""

from contextlib import closing, suppress

from twisted.internet.task import deferLater
from twisted.logger import Logger

from boardsvc.core.clock import IClock
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.lichess.account import Account, LichessAway, LichessRefused, Lines
from boardsvc.games.chessrobot.lobby.games import Games
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.rules.commands import GameOver
from boardsvc.games.chessrobot.rules.events import (
    Declined,
    Ended,
    Ending,
    Event,
    Offered,
    TakenBack,
)
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.lichess import RemoteState, action_for, catch_up, owed_move
from boardsvc.games.chessrobot.rules.offers import Outcome
from boardsvc.games.chessrobot.wire.lichess import read_state

FIRST_PAUSE, LONGEST_PAUSE = 0.25, 8.0
#: How long the stream may take to show what a request has done.
ECHO_SECONDS = 3.0

log = Logger()


class Relay:
    def __init__(self, match: ChessMatch, account: Account, games: Games, clock: IClock) -> None:
        self._id, self._remote_id = match.id, match.state.terms.lichess
        self._account = account
        self._games = games
        self._clock = clock
        self._lines: Lines | None = None
        self._pause = FIRST_PAUSE
        self._refused: Game | None = None  # with a move that Lichess would not take
        self._claim = Timer(clock, lambda: spawn(self._claim_victory()))
        self._running = spawn(self._run())

    def nudge(self) -> None:
        """Our record has changed, so a move may be owed."""
        if self._lines is not None:
            self._lines.nudge()

    def stop(self) -> None:
        self._claim.cancel()
        self._running.cancel()

    async def ask(self, match: ChessMatch, wanted: Event) -> Outcome:
        """Lichess answers `ok` even if nothing happened, so only its stream tells."""
        before = match.state
        await self._post(action_for(wanted))

        def is_echoed(game: Game) -> bool:
            news = game.history[len(before.history) :]
            return bool(game.end) or any(
                isinstance(e.event, type(wanted) | TakenBack) for e in news
            )

        game = (await self._games.watch(self._id, ECHO_SECONDS, is_echoed)).state
        if game.ending is not None:
            is_draw = (
                isinstance(game.end, Ended) and not game.winner and game.ending != Ending.ABORT
            )
            if game.ending == getattr(wanted, "ending", None) or (
                is_draw and action_for(wanted) == "draw/yes"
            ):
                return Outcome.DONE
            raise GameOver(game.ending)
        match wanted:
            case Declined():
                return Outcome.DECLINED
            case Ended(Ending.RESIGNATION | Ending.ABORT) | TakenBack() if not is_echoed(game):
                raise LichessAway("has not confirmed that")
            case TakenBack() | Offered() if game.last_takeback is not before.last_takeback:
                return Outcome.DONE if game.last_takeback else Outcome.DECLINED
        is_offered = any(offer.side is game.terms.starter for offer in game.offers)
        return Outcome.OFFERED if is_offered else Outcome.DECLINED

    async def _run(self) -> None:
        logged = None
        while True:
            try:
                await self._follow_stream()
            except (Refusal, ValueError) as fault:  # or a move that is not legal here
                if logged != (logged := str(fault)):
                    log.warn("Chess game {id} on Lichess: {fault}", id=self._id, fault=logged)
            await deferLater(self._clock, self._pause)
            self._pause = min(2 * self._pause, LONGEST_PAUSE)

    async def _follow_stream(self) -> None:
        """A move carries no ply, so it is sent at most once on the word of each stream. After any
        failure, a new stream says whether it arrived."""
        remote, sent = None, None
        self._lines = await self._account.open(f"/api/board/game/stream/{self._remote_id}")
        with closing(self._lines) as lines:
            while (line := await lines.next()) is not None:
                match = await self._games.find(self._id)
                if state := read_state(line):
                    await self._store(match, remote := state)
                self._note_absence(line)
                game = match.state
                move = remote and owed_move(game, remote)
                if move and sent is not game.moves[-1]:
                    sent = game.moves[-1]
                    await self._send(game, move)
                elif remote and not move:
                    self._pause = FIRST_PAUSE

    async def _store(self, match: ChessMatch, remote: RemoteState) -> None:
        await match.submit(
            lambda: catch_up(match.state, remote, self._clock.date(), self._is_refused(match.state))
        )

    def _is_refused(self, game: Game) -> bool:
        return self._refused is not None and self._refused.history == game.history

    async def _send(self, game: Game, move: str) -> None:
        try:
            await self._post(f"move/{move}")
        except LichessRefused:
            self._refused = game
            raise

    def _note_absence(self, line: JSONObject) -> None:
        """A board has no button with which to claim the game from an opponent who has left."""
        match line:
            case {"type": "opponentGone", "gone": True, "claimWinInSeconds": int(seconds)}:
                self._claim.start(max(seconds, 0) + 1)
            case {"type": "opponentGone"}:
                self._claim.cancel()

    async def _claim_victory(self) -> None:
        self._claim.start(LONGEST_PAUSE)  # until the game ends, or the opponent is back
        with suppress(Refusal):
            await self._post("claim-victory")

    async def _post(self, action: str) -> None:
        await self._account.post(f"/api/board/game/{self._remote_id}/{action}")
