"""Boards for tests: in memory, and over a socket."""

from twisted.internet import reactor, task

from boardsvc.games.einstein.plugin import GAME
from boardsvc.games.einstein.rules import Side, reachable
from tests.support.memory import MemoryServer

OPENING = b"update,0,1,2,5,6,10,14,18,19,22,23,24,"


def serve(*arguments):
    return MemoryServer(GAME, "--arduino-gap", "0", *arguments)


def answer(cells, piece):
    """A legal move of that piece, straight for the goal."""
    side = Side.RED if piece < 6 else Side.BLUE
    return b"move,%d,%d," % (piece, reachable(side, cells[piece])[-1])


def reply_to(instructions):
    """The answer to an `update` and the `move` that follows it."""
    tokens = instructions.split(b",")[-16:-1]
    assert (tokens[0], tokens[13]) == (b"update", b"move"), instructions
    return answer([int(token) for token in tokens[1:13]], int(tokens[14]))


async def play(socket, byte_at_a_time=False):
    """Play to the end, and give the last word."""
    while True:
        match await socket.until(b","):
            case b"update":
                cells = [int(await socket.until(b",")) for _ in range(12)]
            case b"move":
                move = answer(cells, int(await socket.until(b",")))
                for part in [bytes([byte]) for byte in move] if byte_at_a_time else [move]:
                    socket.send(part)
                    await task.deferLater(reactor, 0)
            case b"wait":
                pass
            case word:
                return word
