"""A match that lives on one node: reaching it from another, and taking it over."""

import signal

from twisted.internet import threads

from boardsvc.core.ports import guess_limit
from tests.cluster.nodes import NodesCase, OkeyClient
from tests.games.einstein.boards import reply_to
from tests.support import postgres
from tests.support.process import eventually


class OkeyTests(NodesCase):
    async def against_bots(self):
        """A player on the first node, whose turn it is."""
        player = await OkeyClient.ask_first(self.one, "create", bots=3)
        self.hand = (await player.until(action="get"))["hand"]
        [(self.match_id,)] = self.sql("SELECT id FROM matches WHERE kind = 'okey'")
        return player

    def rejoin(self, node, player):
        return OkeyClient.ask_first(node, "join", **player.ticket)

    def holders(self):
        return [bool(node.service.registry.live(self.match_id)) for node in (self.one, self.two)]

    async def test_join_is_passed_through_and_the_connection_is_free_afterwards(self):
        first = await self.against_bots()
        player = await self.rejoin(self.two, first)
        self.assertEqual((player.room, self.holders()), (first.room, [True, False]))
        await first.until(code="replaced")
        await player.until(action="get")

        player.move("throw", hand=self.hand)
        player.say("game", "draw", game_id=1e300)
        player.say("room", "create")
        codes = [(await player.hear())["code"] for _ in range(3)]
        self.assertEqual(codes[1:], ["not-seated", "second-room"])
        player.move("draw")
        drawn = (await player.until(action="throw"))["get"]
        rearranged = [row[::-1] for row in self.hand]
        player.move("throw", hand=rearranged)
        await player.until(player=1, thrown=drawn)
        self.assertEqual((await player.until(action="get"))["hand"], rearranged)

        await self.stop_match(self.two, self.match_id)
        await player.until(action="end")
        player.say("room", "create")
        self.assertEqual((await player.hear())["player_id"], 1)

    async def test_leaving_is_passed_through_and_random_stays_on_its_own_node(self):
        host = await OkeyClient.ask_first(self.one, "random")
        stranger = await OkeyClient.ask_first(self.two, "random")
        self.assertNotEqual(stranger.room["game_id"], host.room["game_id"])
        friend = await OkeyClient.ask_first(self.two, "join", game_id=host.room["game_id"])
        await host.until(msg="Player 2 join the game")
        await friend.socket.close()
        await host.until(msg="Player 2 disconnected.")

    async def test_guessing_is_limited_though_the_room_is_elsewhere(self):
        self.patch(guess_limit, "FORGIVE_EVERY", 1000)
        player = await self.against_bots()
        for number in range(1, guess_limit.BURST + 1):
            await OkeyClient.ask_first(self.two, "join", game_id=number)
        for token in ({}, {"token": "wrong"}):
            guess = {"game_id": player.room["game_id"], **token}
            refused = await OkeyClient.ask_first(self.two, "join", **guess)
            self.assertEqual(refused.room["code"], "too-many-guesses")
        self.assertEqual((await self.rejoin(self.two, player)).room, player.room)

    async def test_shutdown_gives_up_the_lease_at_once(self):
        player = await self.rejoin(self.two, await self.against_bots())
        await self.one.stop()
        await player.until(code="moved")
        self.assertEqual(self.sql("SELECT count(*) FROM nodes"), [(1,)])
        back = await self.rejoin(self.two, player)
        self.assertEqual((await back.until(action="get"))["hand"], self.hand)

    async def test_former_owner_s_move_is_refused(self):
        former = await self.against_bots()
        await self.lose_lease(self.one)
        player = await self.rejoin(self.two, former)
        before = self.sql("SELECT count(*) FROM events")
        former.move("draw")
        self.assertEqual((await former.hear())["code"], "moved")
        self.assertEqual(await former.socket.rest(), b"")
        self.assertEqual(self.sql("SELECT count(*) FROM events"), before)
        self.assertEqual(self.holders(), [False, True])
        player.move("draw")
        await player.until(action="throw")

    async def test_former_owner_finds_out_when_it_wakes(self):
        former = await self.against_bots()
        wake = await self.lose_lease(self.one)
        await self.rejoin(self.two, former)
        wake()
        self.assertEqual((await former.hear())["code"], "moved")

    async def test_former_owner_cannot_drop_a_waiting_room(self):
        former = await OkeyClient.ask_first(self.one, "create")
        [(self.match_id,)] = self.sql("SELECT id FROM matches")
        await self.lose_lease(self.one)
        await self.two.service.node.claim(self.match_id)
        former.say("room", "leave")
        await eventually(lambda: self.holders() == [False, False])
        await self.one.stop()
        self.assertEqual((await self.rejoin(self.two, former)).room, former.room)

    async def test_players_keep_their_seats_while_the_database_is_away(self):
        server = postgres.shared_postgres()
        self.addCleanup(server.start)
        player = await self.rejoin(self.two, await self.against_bots())
        await player.until(action="get")
        journals = [node.service.journal for node in (self.one, self.two)]
        await threads.deferToThread(server.stop, signal.SIGQUIT)
        await eventually(lambda: not any(journal.writable for journal in journals))
        player.move("draw")
        self.assertEqual((await player.hear())["code"], "journal-failure")
        await threads.deferToThread(server.start)
        await eventually(lambda: all(journal.writable for journal in journals))
        player.move("draw")
        self.assertEqual((await player.hear())["action"], "throw")

    async def test_move_is_refused_in_time_while_the_database_is_frozen(self):
        player = await self.against_bots()
        with postgres.shared_postgres().frozen():
            player.move("draw")
            self.assertEqual((await player.hear())["code"], "journal-failure")
        await eventually(lambda: self.one.service.journal.writable)
        player.move("draw")
        await player.until(action="throw")
        self.assertEqual(self.sql("SELECT count(*) FROM events WHERE body ~ 'drew'"), [(1,)])


class UnresumableTests(NodesCase):
    async def begin(self):
        self.red, self.blue = [await self.one.connect("einstein") for _ in range(2)]
        self.prompt = await self.red.until(b"move,") + b"move," + await self.red.until(b",") + b","
        self.ai = await self.one.connect("zappy")
        self.ai.send("red\n")
        await eventually(lambda: self.states() == [None, None])

    def states(self):
        return [stopped for (stopped,) in self.sql("SELECT stopped FROM matches")]

    async def test_node_that_starts_leaves_running_nodes_matches_alone(self):
        await self.begin()
        await self.start_node()
        self.assertEqual(self.states(), [None, None])

    async def test_database_s_clock_stepping_forward_ends_no_match(self):
        await self.begin()
        for server in (self.one, self.two):  # as such a step leaves them
            await self.lose_lease(server)
        await self.two.service.registry.recover()
        self.assertEqual(self.states(), [None, None])
        await self.two.service.node._renew()
        await self.two.service.registry.recover()
        self.assertEqual(self.states(), [None, None])

    async def test_database_s_clock_stepping_back_does_not_lengthen_a_dead_node_s_lease(self):
        await self.lose_lease(self.one)
        self.sql("UPDATE nodes SET expires = now() + interval '1 year'")
        await eventually(
            lambda: not self.sql("SELECT 1 FROM nodes WHERE expires > now() + '1 min'")
        )

    async def test_match_is_closed_though_its_owner_wrote_until_the_last_moment(self):
        await self.begin()
        await self.lose_lease(self.one)
        node = self.two.service.node
        claim, moves = node.claim, [reply_to(self.prompt)]

        async def claim_late(match_id):
            if moves and self.one.service.registry.live(match_id).row.kind == "einstein":
                self.red.send(moves.pop())
                await self.red.until(b"update,")
            await claim(match_id)

        self.patch(node, "claim", claim_late)
        await self.two.service.registry.recover()
        self.assertEqual(self.states(), ["interrupted"] * 2)

    async def test_matches_of_a_node_that_was_given_up_for_dead_end_there_too(self):
        await self.begin()
        wake = await self.lose_lease(self.one)
        await self.two.service.registry.recover()
        self.assertEqual(self.states(), ["interrupted"] * 2)
        stored = self.sql("SELECT count(*) FROM events")
        self.red.send(reply_to(self.prompt))
        self.assertEqual(await self.red.rest(), b"abort,")
        wake()
        await self.ai.rest()
        self.assertEqual(self.sql("SELECT count(*) FROM events"), stored)
