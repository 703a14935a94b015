"""What is being checked: a program that is started afresh for each check, or a running server."""

from collections.abc import Sequence
from typing import Protocol

from attrs import frozen
from twisted.internet.interfaces import IStreamClientEndpoint

from boardsvc.lab.common.process import Exit, Usage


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
