"""Okey and chess tournaments whose entrants are at two nodes, of which one is lost."""

from twisted.internet import reactor, task
from twisted.internet.defer import ensureDeferred

from boardsvc.games.okey.rules import seating
from tests.cluster.nodes import NodesCase, OkeyClient
from tests.games.okey.hands import WINNING, stacked
from tests.games.okey.room import wired
from tests.games.okey.test_sockets import together
from tests.support.memory import OPERATOR

NAMES = ("Ada", "Bo", "Cem", "Dua")


def key_of(name):
    return f"the key of {name}"


class LostNodeTests(NodesCase):
    async def begin(self, kind, names):
        plan = {"kind": kind, "players": [{"name": name, "key": key_of(name)} for name in names]}
        path = "/api/v1/operator/tournaments"
        await self.one.request("POST", path, json=plan, headers=OPERATOR)
        await self.two.get("/api/v1/tournaments/1")

    async def final_points(self):
        while (shown := await self.two.get("/api/v1/tournaments/1"))["state"] != "finished":
            await task.deferLater(reactor, 0.05)
        return {row["name"]: row["points"] for row in shown["standings"] if row["played"] == 1}

    async def test_okey(self):
        async def sit(node, name):
            player = await OkeyClient.ask_first(node, "random", player_key=key_of(name))
            if "token" not in player.room:  # it was told that it has to wait
                player.room = await player.hear()
            await player.until(msg="Game Start")
            return player

        self.patch(seating, "shuffle_and_deal", lambda rng: stacked(top="yellow11"))
        await self.begin("okey", NAMES)
        before = await together(map(sit, (self.one, self.two) * 2, NAMES))
        [game] = (await self.one.get("/api/v1/tournaments/1"))["pairings"]
        if self.two.service.registry.live(game["match"]):
            self.one, self.two = self.two, self.one
            self.two.service.node._grace_ends = 0
        await self.lose_lease(self.one)
        after = await together(sit(self.two, name) for name in NAMES)
        self.assertEqual([each.room for each in after], [each.room for each in before])
        [first] = [each for each in after if each.room["player_id"] == 1]
        first.move("draw")
        first.move("throw", hand=wired(WINNING))
        winner = NAMES[after.index(first)]
        self.assertEqual(await self.final_points(), {name: name == winner for name in NAMES})

    async def test_chess(self):
        async def stand_by(name):
            standby = {"sn": name, "player_key": key_of(name), "wait": 0.2}
            while True:
                for node in self.one, self.two:  # as a balancer spreads them
                    if game := await node.post("/api/robots/", standby):
                        return game

        def play(node, game, move, **fields):
            return node.post("/api/games/play", {**game, "move": move, **fields})

        await self.begin("chess", NAMES[:2])
        second = ensureDeferred(stand_by("Ada"))
        white = await stand_by("Bo")
        await play(self.one, white, "f2f3", wait=0.01)
        black = await second
        await self.lose_lease(self.one)
        for game, move in (black, "e7e5"), (white, "g2g4"), (black, "d8h4"):
            await play(self.two, game, move, wait=0.01)
        self.assertEqual(await self.final_points(), {"Ada": 1, "Bo": 0})
