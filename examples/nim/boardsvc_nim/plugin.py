"""The wire (`new`, `join ROOM [TOKEN]` and `take N`, a line each), and the game to register."""

from importlib.resources import files

from twisted.internet.protocol import Factory

from boardsvc.core import flags
from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.core.lines import LineParser
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import RoomConnection, Rooms
from boardsvc.core.strategy import Strategy
from boardsvc_nim.rules import NimRecord, choose

PORT = flags.port("nim-port", 6464, "where Nim players connect")
TURN = flags.duration("nim-turn-timeout", 60, "then the bot takes that turn; 0 is never")
RECORD, BOT = NimRecord(), Strategy(choose)


class NimProtocol(RoomConnection[list[str]]):
    kind = "nim"

    async def handle(self, command: list[str]) -> None:
        match command:
            case ["new"]:
                await self.open_room()
            case ["join", *words] if len(words) in (1, 2):
                await self.join_room(*words)
            case ["take", count] if count.isdigit():
                await self.move(int(count))
            case _:
                raise Refusal("bad-command", "say `new` or `join ROOM`, and then `take N`")

    def welcome(self, room: str, seat: int, token: str) -> None:
        self.send(f"room {room} seat {seat} token {token}\n".encode())

    def show(self, view: dict[str, int], headline: str) -> None:
        self.send(f"{view['sticks']} sticks left. {headline}\n".encode())

    def explain(self, refusal: Refusal) -> None:
        self.send(f"error: {refusal.reason}\n".encode())


def serve(host: Host) -> GameService:
    def connect() -> NimProtocol:
        words = LineParser(lambda line: line.decode("ascii", "replace").split(), limit=100)
        return NimProtocol(host.connections, words, rooms)

    rooms = Rooms(host, RECORD, BOT, host.settings[TURN])
    return GameService(Factory.forProtocol(connect))


VIEWER = files(__package__) / "static"
GAME = Game(
    title="Nim", record=RECORD, serve=serve, port=PORT, options=[TURN], static=VIEWER, strategy=BOT
)
