"""Any node serves any chess request."""

from twisted.internet import defer, reactor, task

from boardsvc.games.chessrobot.lobby import cluster_presence
from tests.cluster.nodes import NodesCase
from tests.support.memory import OPERATOR
from tests.support.process import eventually


def together(*requests):
    return defer.gatherResults(map(defer.ensureDeferred, requests))


class ChessTests(NodesCase):
    async def start_game(self, sn="R1"):
        await self.one.post("/api/robots/", {"sn": sn})
        game = await self.two.post("/api/games/", {"sn": sn, "player": "white"})
        self.game_id, self.ticket = game["id"], {"id": game["id"], "token": game["token"]}

    def play(self, node, move):
        return node.post("/api/games/play", {**self.ticket, "move": move})

    async def moves(self, node):
        view = (await node.get(f"/api/v1/matches/{self.game_id}"))["view"]
        return [move["uci"] for move in view["moves"]]

    async def test_nodes_take_turns_and_both_show_the_whole_game(self):
        await self.start_game()
        played = []
        node, other = self.one, self.two
        for move in ("a2a3", "h2h3", "a1a2"):
            node, other = other, node
            reply = await self.play(node, move)
            played += [move, reply["move"]]
            self.assertEqual(await self.moves(other), played)
            self.assertEqual(await self.play(other, move), reply)
        await self.two.post(f"/api/games/{self.game_id}/resign", self.ticket)
        self.assertEqual((await self.play(self.one, "b2b3"))["result"], "RESIGN")

    async def test_of_two_moves_at_once_one_is_kept_and_the_same_move_is_answered_alike(self):
        await self.start_game()
        self.ticket["ply"] = 0
        replies = await together(self.play(self.one, "e2e4"), self.play(self.two, "d2d4"))
        [(move, reply)] = [
            (move, reply["move"])
            for move, reply in zip(("e2e4", "d2d4"), replies, strict=True)
            if "error" not in reply
        ]
        self.ticket["ply"] = 2
        first, second = await together(self.play(self.one, "a2a3"), self.play(self.two, "a2a3"))
        self.assertEqual(first, second)
        self.assertEqual(await self.moves(self.one), [move, reply, "a2a3", first["move"]])

    async def test_waiting_standby_is_woken_by_a_start_on_another_node(self):
        standby = defer.ensureDeferred(self.one.post("/api/robots/", {"sn": "R1", "wait": 55}))
        await eventually(lambda: self.sql("SELECT 1 FROM presence"))
        self.assertNoResult(standby)
        game = await self.two.post("/api/games/", {"sn": "R1", "player": "white"})
        self.assertEqual((await standby.addTimeout(20, reactor))["token"], game["token"])

    async def test_two_robots_play_each_other_from_different_nodes(self):
        for sn in "WB":
            await self.one.post("/api/robots/", {"sn": sn})
        start = {"sn": "W", "opponent_sn": "B", "player": "white", "clock": "60"}
        white = await self.two.post("/api/games/", start)
        self.assertEqual(await self.one.post("/api/robots/", {"sn": "B"}), {})
        self.assertIn("error", await self.two.post("/api/games/", {"sn": "B", "player": "white"}))
        standby = defer.ensureDeferred(self.two.post("/api/robots/", {"sn": "B", "wait": 55}))
        held = defer.ensureDeferred(self.one.post("/api/games/play", {**white, "move": "e4"}))
        black = await standby
        self.assertEqual((black["player"], black["move"]), ("BLACK", "e2e4"))
        reply = defer.ensureDeferred(self.two.post("/api/games/play", {**black, "move": "e5"}))
        self.assertEqual(await held, {"result": "AI_MOVE", "move": "e7e5"})
        await self.one.post("/api/games/events", black)
        draw = f"/api/games/{white['id']}/draw"
        self.assertEqual((await self.two.post(draw, white))["result"], "OFFERED")
        await self.one.post(draw, black)
        self.assertEqual(await reply, {"result": "STALEMATE", "move": None})

    async def test_an_sn_is_bound_to_its_address_on_every_node(self):
        async def from_elsewhere(node, path, **fields):
            headers = {"X-Forwarded-For": "10.0.0.66"}
            reply = await node.request("POST", path, json={"sn": "R1", **fields}, headers=headers)
            return await reply.json()

        await self.one.post("/api/robots/", {"sn": "R1"})
        await from_elsewhere(self.two, "/api/robots/")
        await self.start_game()
        self.assertEqual(await from_elsewhere(self.one, "/api/robots/"), {})
        await self.play(self.one, "e2e4")
        self.assertEqual(await from_elsewhere(self.two, "/api/robots/", resume=True), {})
        await self.one.post("/api/robots/", {"sn": "R1"})
        self.assertIn("error", await from_elsewhere(self.two, "/api/games/", player="white"))
        self.assertEqual((await self.two.post("/api/robots/", {"sn": "R1", "resume": 1}))["ply"], 2)

    async def test_a_turn_that_began_at_one_node_is_charged_at_another(self):
        await self.one.post("/api/robots/", {"sn": "R1"})
        start = {"sn": "R1", "opponent": "board", "clock": "10"}
        self.ticket = await self.one.post("/api/games/", start) | {"detail": True}
        await self.play(self.one, "e2e4")
        await task.deferLater(reactor, 0.3)
        self.assertLess((await self.play(self.two, "e7e5"))["clock"]["black"], 599.75)

    async def test_readings_are_refused_as_no_node_would_see_them_all(self):
        await self.start_game()
        reply = await self.one.post("/api/games/sense", {**self.ticket, "occupancy": "0" * 64})
        self.assertIn("cluster", reply["error"])

    async def test_of_starts_at_once_only_one_gets_the_robot(self):
        await self.one.post("/api/robots/", {"sn": "R1"})
        starts = [
            node.post("/api/games/", {"sn": "R1", "player": "white"})
            for node in (self.one, self.two) * 3
        ]
        self.assertEqual(sum("id" in reply for reply in await together(*starts)), 1)
        self.assertEqual(self.sql("SELECT count(*) FROM matches"), [(1,)])

    async def test_robot_s_life_is_seen_from_any_node(self):
        async def states():
            response = await self.two.request("GET", "/api/v1/chess/robots", headers=OPERATOR)
            return [robot["state"] for robot in (await response.json())["robots"]]

        await self.start_game()
        self.assertEqual(await states(), ["staged"])
        await self.play(self.one, "e2e4")
        self.assertEqual(await states(), ["playing"])
        refused = await self.one.post("/api/games/", {"sn": "R1", "player": "white"})
        self.assertEqual(refused, {"error": "Robot not available"})
        await self.stop_match(self.two, self.game_id)
        self.assertEqual(await states(), ["offline"])
        self.assertEqual(await self.one.post("/api/robots/", {"sn": "R1"}), {})
        self.assertEqual(await states(), ["available"])

    async def test_robots_are_limited_and_the_silent_make_room(self):
        self.patch(cluster_presence, "MAX_ROBOTS", 2)
        replies = [await self.one.post("/api/robots/", {"sn": sn}) for sn in "abcb"]
        self.assertEqual(["error" in reply for reply in replies], [False, False, True, False])
        self.sql("UPDATE presence SET expires = now() WHERE name = 'a'")
        self.assertEqual(await self.two.post("/api/robots/", {"sn": "c"}), {})
        self.assertEqual(self.sql("SELECT name FROM presence ORDER BY 1"), [(b"b",), (b"c",)])

    async def test_damaged_game_does_not_keep_its_robot_from_another(self):
        await self.start_game()
        self.sql("UPDATE events SET body = '{'")
        await self.start_game()
        self.assertEqual((await self.one.post("/api/robots/", {"sn": "R1"}))["id"], self.game_id)

    async def test_request_that_waited_at_a_frozen_node_is_refused(self):
        await self.start_game()
        (await self.lose_lease(self.one))()
        self.assertIn("try again", (await self.play(self.one, "e2e4"))["error"])
        self.assertEqual(await self.moves(self.two), [])

    async def test_later_match_has_a_higher_id_whichever_node_opens_it(self):
        ids, heard = [], []
        for node in (self.one, self.two):
            node.service.registry.subscribe(lambda row, _, node=node: heard.append((node, row.id)))
        for node, other in [(self.two, self.one)] * 3 + [(self.one, self.two)] * 2:
            await node.post("/api/robots/", {"sn": len(ids)})
            ids.append((await node.post("/api/games/", {"sn": len(ids), "player": "white"}))["id"])
            await eventually(lambda other=other: (other, ids[-1]) in heard)
        listed = (await self.one.get("/api/v1/matches?kind=chess"))["matches"]
        self.assertEqual([match["id"] for match in listed], ids[::-1])
