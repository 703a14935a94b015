"""`twistd boardsvc` plays whole games with clients that are written as real ones are."""

import json
from urllib.parse import quote

from twisted.trial.unittest import TestCase

from tests.games.okey.test_sockets import together
from tests.support.process import Daemon

# Unity's JsonUtility sends every field of a request's class.
EVERY_FIELD = {"game_id": 0, "token": "", "bots": 0, "hand": [], "name": "", "finish": False}
NO_TILE = {"color": "", "number": 0}


class Client:
    """Spells commands in its own way, and throws what it draws."""

    def __init__(self, server, spell):
        self.server, self.spell, self.room = server, spell, {}

    async def enter(self, command, **fields):
        self.socket = await self.server.connect("okey")
        self.send("room", command, **fields)
        self.room = await self.until("token")

    def send(self, action, command, **fields):
        request = {"action": self.spell(action), "command": self.spell(command)}
        request |= EVERY_FIELD | {"game_id": self.room.get("game_id", 0)} | fields
        self.socket.send(json.dumps(request, ensure_ascii=False).encode() + b"\0\r\n")

    async def until(self, *keys):
        while True:
            message = json.loads(await self.socket.until(b"\n"))
            assert "error" not in message, message
            if any(key in message for key in keys):
                return message

    async def play(self):
        while "winner" not in (message := await self.until("discard", "get", "winner")):
            if "discard" in message:
                self.rack = [
                    {**slot, "color": self.spell(slot["color"])} if slot["number"] else NO_TILE
                    for row in message["hand"]
                    for slot in row
                ]
                self.send("game", "draw")
            else:
                self.send("game", "throw", hand=self.rack)
        return message


def turkish_lower(word):
    return word.replace("i", "\N{LATIN SMALL LETTER DOTLESS I}")


class HabitTests(TestCase):
    timeout = 120

    async def test_a_whole_game_with_enum_names_turkish_case_and_every_field_sent(self):
        server = await Daemon(self).start()
        spellings = (str.capitalize, turkish_lower, str.upper, str)
        host, *guests = players = [Client(server, spell) for spell in spellings]
        await host.enter("create")
        await host.socket.close()  # to share the number in another app
        for guest in guests[:2]:
            await guest.enter("join", game_id=host.room["game_id"])
        await host.enter("join", token=host.room["token"])
        await guests[2].enter("join", game_id=host.room["game_id"])
        self.assertEqual([player.room["player_id"] for player in players], [1, 2, 3, 4])

        ends = await together(player.play() for player in players)
        self.assertEqual(ends, ends[:1] * 4)

        await host.enter("join", token=host.room["token"])
        self.assertEqual(await host.until("winner"), ends[0])
        body = quote(json.dumps({"indicator": {"color": "Red", "number": 1}, "hand": host.rack}))
        response = await server.request("POST", "/api/v1/okey/check", data=body.encode())
        self.assertEqual(response.code, 200)
        server.assert_no_traceback()

    async def test_a_match_goes_on_after_kill_9_within_a_deal_and_between_two(self):
        flags = ("--okey-bot-pace", 0, "--bot-level", "easy")
        server = await Daemon(self, *flags, "--okey-deal-pause", 3600).start()
        player = Client(server, str)
        await player.enter("create", bots=3, points=100, name="Ayşe")
        prompt = await player.until("discard")
        await server.kill()
        await server.start()
        await player.enter("join", token=player.room["token"])
        self.assertEqual((await player.until("deal"))["hand"], prompt["hand"])
        end = await player.play()

        await server.kill()
        server.arguments += ["--okey-deal-pause", 0]
        await server.start()
        await player.enter("join", token=player.room["token"])
        self.assertEqual(await player.until("winner"), end)
        start = await player.until("deal")
        self.assertEqual((start["deal"], start["scores"]), (2, end["scores"]))
        server.assert_no_traceback()
