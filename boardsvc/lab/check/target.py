"""What is being checked: a program that is started afresh for each check, or a running server."""

from collections.abc import Sequence
from typing import Protocol

from attrs import frozen
from twisted.internet.interfaces import IStreamClientEndpoint


@frozen
class World:
    """The sides differ, to tell x from y, and are odd, so that one way round is the shortest."""

    width: int = 13
    height: int = 11
    teams: tuple[str, ...] = ("red", "blue")
    slots: int = 6
    freq: int = 100

    def arguments(self, speed_flag: str) -> list[str]:
        size = ["-x", str(self.width), "-y", str(self.height)]
        return [*size, "-n", *self.teams, "-c", str(self.slots), speed_flag, str(self.freq)]


@frozen
class Exit:
    status: int | None
    signal: str | None = None
    #: The last line of its standard error.
    last_words: str = ""

    def __str__(self) -> str:
        how = f"was killed by {self.signal}" if self.signal else f"exited with status {self.status}"
        return f"the server {how}" + (f" (it said: {self.last_words})" if self.last_words else "")


@frozen
class Usage:
    cpu_seconds: float
    #: Whether it is on a core or waiting for one, and so not asleep.
    runnable: bool


class Server(Protocol):
    #: The shell command that a transcript begins with.
    command: str
    endpoint: IStreamClientEndpoint

    @property
    def exit(self) -> Exit | None:
        """None while it runs, or if that cannot be known."""

    def usage(self) -> Usage: ...

    async def stop(self) -> None: ...


class Target(Protocol):
    #: Whether `start` gives a new world, made as the arguments say.
    fresh: bool

    def start(self, arguments: Sequence[str]) -> Server:
        """The target adds `-p`."""
