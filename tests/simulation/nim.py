"""The example's Nim as the plugin, on a wire of its own that also takes a key."""

import sys

from twisted.internet.protocol import Factory

from boardsvc.core import flags
from boardsvc.core.game import Game
from boardsvc.core.host import GameService
from boardsvc.core.lines import LineParser
from boardsvc.core.rooms import RoomConnection, Rooms
from boardsvc.core.strategy import Strategy
from tests.support.checkout import ROOT

sys.path.append(str(ROOT / "examples" / "nim"))
from boardsvc_nim.rules import NimRecord, choose

sys.path.pop()  # or the tests that follow would find Nim among the plugins

TURN = flags.duration("nim-turn-timeout", 60, "seconds for a turn")


class KeyedNim(RoomConnection):
    kind = "nim"

    async def handle(self, command):
        match [None if word == "-" else word for word in command]:
            case ["new", key]:
                await self.open_room(key=key)
            case ["join", room, token, key]:
                await self.join_room(room, token, key=key)
            case ["take", count]:
                await self.move(int(count))

    def welcome(self, room, seat, token):
        self.send(f"room {room} {token}\n".encode())

    def show(self, view, headline):
        self.send(f"view {view['sticks']} {view['turn']}\n".encode())

    def explain(self, refusal):
        self.send(f"error {refusal.code}\n".encode())


def serve(host):
    def connect():
        return KeyedNim(host.connections, LineParser(lambda line: line.decode().split()), rooms)

    rooms = Rooms(host, GAME.record, Strategy(choose), host.settings[TURN])
    return GameService(Factory.forProtocol(connect))


GAME = Game(title="Nim", record=NimRecord(), serve=serve, options=[TURN])
