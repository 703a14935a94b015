"""What the games' bots share: how `boardsvc bot` runs one as a client."""

from collections.abc import Callable, Coroutine, Sequence
from random import Random
from typing import Any

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, connectProtocol
from twisted.internet.protocol import Protocol

from boardsvc.core import flags
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import quote
from boardsvc.core.workers import WorkerPool


class BotFailure(Exception):
    """Why a bot could not play, as one line for the person who ran it."""


@frozen
class BotRun:
    """What one of `boardsvc bot`'s clients plays with."""

    reactor: Any
    host: str
    port: int
    number: int  # from 1 to --count
    settings: flags.Settings
    workers: WorkerPool
    random: Random
    #: Tells the person who ran the bot what it is waiting for, such as "an opponent".
    waiting_for: Callable[[str], None] = lambda what: None
    #: Tells that person what it has done.
    say: Callable[[str], None] = lambda news: None

    async def connect(self, protocol: Protocol) -> None:
        try:
            await connectProtocol(HostnameEndpoint(self.reactor, self.host, self.port), protocol)
        except ValueError:
            raise BotFailure(f"--host must be a name or address, not {quote(self.host)}") from None
        assert protocol.transport is not None
        sockets.tune_and_probe(protocol.transport)


@frozen
class BotClient:
    """A game's `boardsvc bot NAME`."""

    name: str
    port: int
    #: Plays one game and says how it ended, or raises BotFailure or a connection error.
    play: Callable[[BotRun], Coroutine[Deferred[Any], Any, str]]
    #: Its own flags, such as BOT_LEVEL.
    options: Sequence[flags.Flag[Any]] = ()
