"""One running UCI engine: a conversation over its pipes, in which every wait has a deadline."""

from contextlib import suppress

import chess
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorProcess, IReactorTime
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from boardsvc.core.refusal import quote
from boardsvc.core.system.children import Priority, spawn_child
from boardsvc.games.chessrobot.engines import uci
from boardsvc.games.chessrobot.engines.engine import Position

START_SECONDS = 10.0
_LONGEST_LINE = 64 * 1024


class EngineFailed(Exception):
    """The engine died, hung or talked nonsense. It has been killed."""


class EngineProcess(ProcessProtocol):
    def __init__(self, clock: IReactorTime, program: uci.Program) -> None:
        self.exited: Deferred[None] = Deferred()
        #: The last line of the last search that had a score.
        self.scored_line = b""
        self._clock = clock
        self._program = program
        self._strength: dict[str, str] | None = None  # None until the engine has been greeted
        self._failure: str | None = None
        self._complaint = b""
        self._partial_line = b""
        self._awaited: tuple[bytes, Deferred[bytes]] | None = None

    @property
    def usable(self) -> bool:
        return self._failure is None

    def spawn(self, reactor: IReactorProcess, priority: Priority) -> None:
        try:
            self._tree = spawn_child(reactor, self, self._program.command, priority=priority)
        except OSError as error:
            raise EngineFailed(f"could not be started: {error.strerror}") from None

    async def search(
        self, position: Position, strength: dict[str, str], go: str, deadline: float
    ) -> chess.Move:
        if self._strength is None:
            await self._greet(max(deadline, START_SECONDS))
        lines = [] if strength == self._strength else uci.set_options(strength)
        self._strength, self.scored_line = strength, b""
        verdict = await self._ask([*lines, uci.set_position(position), go], b"bestmove", deadline)
        with suppress(ValueError, IndexError):
            if move := position.board.parse_uci(verdict.decode().split()[1]):
                return move
        self.kill(f"answered {quote(verdict)}, which is not a legal move")
        raise EngineFailed(self._failure)

    def kill(self, why: str) -> None:
        if self._failure is not None:
            return
        self._failure = why
        assert self.transport is not None
        self._tree.kill()
        self.transport.loseConnection()
        if self._awaited is not None:
            (_, answer), self._awaited = self._awaited, None
            answer.errback(EngineFailed(why))

    async def _greet(self, seconds: float) -> None:
        await self._ask(["uci"], b"uciok", seconds)
        # Only once, though games take turns: it costs Stockfish more than a shallow search does.
        lines = [*uci.set_options(self._program.options), "ucinewgame", "isready"]
        await self._ask(lines, b"readyok", seconds)

    async def _ask(self, lines: list[str], word: bytes, seconds: float) -> bytes:
        """Send `lines`, and wait for the line that starts with `word`."""
        if self._failure is not None:
            raise EngineFailed(self._failure)
        answer: Deferred[bytes] = Deferred(lambda _: self.kill("was no longer needed"))
        self._awaited = (word, answer)
        deadline = self._clock.callLater(
            seconds, lambda: self.kill(f"sent no {word.decode()} in {seconds:g} s")
        )
        assert self.transport is not None
        self.transport.write("\n".join([*lines, ""]).encode())
        try:
            return await answer
        finally:
            if deadline.active():
                deadline.cancel()

    def outReceived(self, data: bytes) -> None:
        *lines, self._partial_line = (self._partial_line + data).split(b"\n")
        if len(self._partial_line) > _LONGEST_LINE:
            self._partial_line = b""
            self.kill(f"sent a line of more than {_LONGEST_LINE} bytes")
        for line in lines:
            if line.startswith(b"info"):
                if uci.scores_best_line(line):
                    self.scored_line = line
            elif self._awaited is not None and line.split()[:1] == [self._awaited[0]]:
                (_, answer), self._awaited = self._awaited, None
                answer.callback(line.strip())

    def errReceived(self, data: bytes) -> None:
        self._complaint = data.strip()[-200:]

    def processExited(self, reason: Failure) -> None:
        self.kill(f"exited, saying {quote(self._complaint, 200)}" if self._complaint else "exited")

    def processEnded(self, reason: Failure) -> None:
        self.exited.callback(None)
