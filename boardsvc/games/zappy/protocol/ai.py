"""A connection as the seat of one player."""

from collections.abc import Callable, Sequence
from functools import partial

from boardsvc.core.connection import Connection
from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.refusals import DEATHS, PART_OF_PLAY
from boardsvc.games.zappy.wire.ai import KO


class AI:
    def __init__(self, connection: Connection, live: LiveWorld, team: str) -> None:
        """Join `team`, or raise a Refusal."""
        self._connection = connection
        self.live = live
        self.address: str | None = connection.address
        self.send: Callable[[bytes], None] = connection.send_queue.send
        self.player = live.join(self, team)
        self.submit: Callable[[Sequence[Command]], None] = partial(live.submit_all, self.player)

    def admit(self, lines: bytes) -> None:
        self.send(lines)

    def __str__(self) -> str:
        return str(self.player)

    def leave(self) -> None:
        self.live.leave(self.player)

    def explain(self, refusal: Refusal) -> None:
        """Only what ends the connection comes here; the world itself answers commands."""
        if refusal.code not in DEATHS:
            self.live.flush(self.player)
            if refusal.code == "dropped":
                self.player.dropped = True
                self.say_goodbye()
            else:
                self.send(KO)

    def say_goodbye(self) -> None:
        """With the one word after which an AI expects the connection to close."""
        self.send(self.live.setup.variant.vocabulary.dead)

    def note(self, refusal: Refusal) -> None:
        self._connection.trace.refused(refusal, logged=refusal.code not in PART_OF_PLAY)

    def died(self, cause: Refusal) -> None:
        self._connection.expel(cause)

    def close(self) -> None:
        self._connection.close()
