"""An Okey match whose players are at two nodes."""

from boardsvc.games.okey.rules import seating
from tests.cluster.nodes import NodesCase, OkeyClient
from tests.games.okey.hands import WINNING, stacked
from tests.games.okey.room import wired


class MatchTests(NodesCase):
    async def first_deal(self, points):
        """Ayşe wins it. Her client is forwarded to the first node, where Burak's is."""
        self.patch(seating, "shuffle_and_deal", lambda rng: stacked(top="yellow11"))
        host = await OkeyClient.ask_first(self.one, "create", bots=2, points=points, declare=True)
        ayse = await OkeyClient.ask_first(self.two, "join", **host.ticket)
        burak = await OkeyClient.ask_first(self.one, "join", game_id=ayse.room["game_id"], seat=2)
        await ayse.until(action="get")
        ayse.move("draw")
        ayse.move("throw", hand=wired(WINNING), finish=True)
        return ayse, burak, await ayse.until(action="end")

    async def test_the_next_deal_follows_at_the_other_node_when_the_owner_is_lost(self):
        ayse, _, end = await self.first_deal(20)
        await self.lose_lease(self.one)
        back = await OkeyClient.ask_first(self.two, "join", **ayse.ticket)
        self.assertEqual(await back.hear(), end)
        start = await back.until(msg="Game Start")
        self.assertEqual((start["deal"], start["scores"]), (2, [20, 18, 18, 18]))

    async def test_chat_state_and_rematch_are_forwarded_and_then_another_room_is_entered(self):
        ayse, burak, end = await self.first_deal(2)
        self.assertTrue(end["match_over"])
        ayse.say("room", "chat", text="bir daha?")
        await burak.until(text="bir daha?")
        for player in (ayse, burak):
            player.say("room", "rematch")
        ayse.room = await ayse.until(player_id=1)
        ayse.move("state")
        self.assertEqual((await ayse.until(action="state"))["scores"], [2] * 4)
        ayse.move("draw")
        ayse.move("throw", hand=wired(WINNING), finish=True)
        await ayse.until(action="end")
        ayse.say("room", "create")
        self.assertNotIn("points", await ayse.until(player_id=1))
        self.assertEqual(len([m for m in self.two.service.registry if m.row.kind == "okey"]), 1)
