"""One running UCI engine: a conversation over its pipes, in which every wait has a deadline."""

import os
import random
import signal
import sys
from contextlib import suppress
from pathlib import Path

import chess
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorProcess, IReactorTime
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from boardsvc.core.refusal import quote
from boardsvc.games.chessrobot.engines import uci
from boardsvc.games.chessrobot.engines.strength import Question

START_SECONDS = 10.0
GRACE_SECONDS = 2.0
_LONGEST_LINE = 64 * 1024
_LINES_KEPT = 500
_DIE_WITH_PARENT = str(Path(__file__).with_name("die_with_parent.py"))


class EngineFailed(Exception):
    """The engine died, hung or talked nonsense. It has been killed."""


class EngineProcess(ProcessProtocol):
    def __init__(self, clock: IReactorTime) -> None:
        self.exited: Deferred[None] = Deferred()
        self._clock = clock
        self._abilities: uci.Abilities | None = None
        self._failure: str | None = None
        self._complaint = b""
        self._partial_line = b""
        self._lines: list[str] = []
        self._awaited: tuple[str, Deferred[list[str]]] | None = None

    @property
    def usable(self) -> bool:
        return self._failure is None

    def spawn(self, reactor: IReactorProcess, program: str) -> None:
        command = [sys.executable, "-I", "-S", _DIE_WITH_PARENT, str(os.getpid()), program]
        try:
            reactor.spawnProcess(self, sys.executable, command, env=None)
        except OSError as error:
            raise EngineFailed(f"could not be started: {error.strerror}") from None

    async def choose(
        self, board: chess.Board, elo: int, seconds: float, rng: random.Random
    ) -> chess.Move:
        if self._abilities is None:
            self._abilities = await self._greet()
        question = Question.about(board, self._abilities.floor - elo, rng)
        lines = uci.settings(self._abilities, elo)
        lines += uci.search(self._abilities, elo, question, seconds)
        *_, verdict = await self._ask(lines, "bestmove", seconds + GRACE_SECONDS)
        with suppress(ValueError, IndexError):
            if move := board.parse_uci(verdict.split()[1]):
                return move
        self.kill(f"answered {quote(verdict)}, which is not a legal move")
        raise EngineFailed(self._failure)

    def kill(self, why: str) -> None:
        if self._failure is not None:
            return
        self._failure = why
        assert self.transport is not None
        if pid := self.transport.pid:
            for send in (os.killpg, os.kill):  # It has no group until the wrapper has run.
                with suppress(ProcessLookupError, PermissionError):
                    send(pid, signal.SIGKILL)
        self.transport.loseConnection()
        if self._awaited is not None:
            (_, answer), self._awaited = self._awaited, None
            answer.errback(EngineFailed(why))

    async def _greet(self) -> uci.Abilities:
        greeting = await self._ask(["uci"], "uciok", START_SECONDS)
        # Only once, though games take turns: it costs Stockfish more than a shallow search does.
        await self._ask(["ucinewgame", "isready"], "readyok", START_SECONDS)
        return uci.Abilities.read(greeting)

    async def _ask(self, lines: list[str], last_word: str, seconds: float) -> list[str]:
        """Send `lines`, and collect the answer up to the line that starts with `last_word`."""
        if self._failure is not None:
            raise EngineFailed(self._failure)
        answer: Deferred[list[str]] = Deferred(lambda _: self.kill("was no longer needed"))
        self._lines, self._awaited = [], (last_word, answer)
        deadline = self._clock.callLater(
            seconds, self.kill, f"sent no {last_word} in {seconds:g} s"
        )
        assert self.transport is not None
        self.transport.write("".join(f"{line}\n" for line in lines).encode())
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
            self._line_received(line.decode(errors="replace").split())

    def _line_received(self, words: list[str]) -> None:
        if self._awaited is None or not words or words[0] == "info":
            return
        last_word, answer = self._awaited
        if words[0] == last_word:
            self._awaited = None
            answer.callback([*self._lines, " ".join(words)])
        elif len(self._lines) < _LINES_KEPT:
            self._lines.append(" ".join(words))

    def errReceived(self, data: bytes) -> None:
        self._complaint = data.strip()[-200:]

    def processExited(self, reason: Failure) -> None:
        self.kill(f"exited, saying {quote(self._complaint, 200)}" if self._complaint else "exited")

    def processEnded(self, reason: Failure) -> None:
        self.exited.callback(None)
