"""Okey clients for conversations with a server in memory."""

import json

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.okey.plugin import GAME
from boardsvc.games.okey.rules import seating
from tests.games.okey.hands import stacked, tiles
from tests.support.memory import MemoryServer

EMPTY = {"color": "empty", "number": 0}


def wired(names):
    return [{"color": one.color.value, "number": one.number or 13} for one in tiles(names)]


def slots(rack):
    return [slot for row in rack for slot in row]


class Player:
    """Each call sends one request, and gives all that has come since the last."""

    def __init__(self, server, address="127.0.0.1"):
        self.client = server.connect(address)
        self.room = {}
        self.rack = None
        self.hear()

    def hear(self):
        heard = [json.loads(message) for message in self.client.read_writes()]
        for message in heard:
            self.room = message if "player_id" in message else self.room
            self.rack = message.get("hand", self.rack)
        return heard

    def ask(self, action, command, **fields):
        self.client.send(json.dumps({"action": action, "command": command, **fields}))
        return self.hear()

    def create(self, **fields):
        return self.ask("room", "create", **fields)

    def random(self):
        return self.ask("room", "random")

    def join(self, friend, **fields):
        return self.ask("room", "join", game_id=friend.room["game_id"], **fields)

    def rejoin(self, former):
        return self.join(former, token=former.room["token"])

    def move(self, command, **fields):
        return self.ask("game", command, game_id=self.room["game_id"], **fields)

    def pass_turn(self):
        """Draw, and throw the tile drawn."""
        return self.move("draw") + self.move("throw", hand=self.rack)


class RoomTestCase(SynchronousTestCase):
    def serve(self, *flags):
        self.server = MemoryServer(GAME, "--okey-gap", 0, *flags)

    def player(self, address="127.0.0.1"):
        return Player(self.server, address)

    def stack(self, *args, **kwargs):
        self.deal(stacked(*args, **kwargs))

    def deal(self, dealt):
        self.patch(seating, "shuffle_and_deal", lambda rng: dealt)

    def gather(self, count):
        """That many players in one room, each from an address of their own, with nothing unread."""
        players = [self.player(f"10.0.0.{seat}") for seat in range(1, count + 1)]
        players[0].create()
        for player in players[1:]:
            player.join(players[0])
        for player in players:
            player.hear()
        return players

    def start(self, *flags, **deal):
        self.serve(*flags)
        self.stack(**deal)
        return self.gather(4)

    def assertRefused(self, heard, code):
        self.assertEqual([(each["reply"], each.get("code")) for each in heard], [(1, code)])
