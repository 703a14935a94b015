"""What a game from outside gets with no code of its own, and what its mistakes cannot break."""

import json
import re
import sys
from random import Random

from attrs import evolve, frozen
from twisted.internet import reactor
from twisted.internet.defer import ensureDeferred, gatherResults
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.bots import BotFailure, BotRun
from boardsvc.core.bots.plain import bots_of
from boardsvc.core.flags import Settings
from boardsvc.core.rooms.plain import label_of
from boardsvc.core.strategy import Strategy
from boardsvc.core.turnrecord import ranked
from tests.core.test_turnmatch import GAME, RoomCase, say
from tests.support.checkout import ROOT
from tests.support.live import LiveServer
from tests.support.memory import InlineWorkers, MemoryServer
from tests.tournaments.served import begin, operate, points

PLUGIN, RULES = sys.modules["boardsvc_nim.plugin"], GAME.record.rules


class MistakeTests(RoomCase):
    def test_a_bot_s_illegal_move_or_error_gives_way_to_a_legal_move(self):
        for strategy in (
            Strategy(lambda *_: 9),
            Strategy(lambda *_: "one", fallback=lambda *_: 1 / 0),
            Strategy(lambda *_: 2, obvious=lambda *_: 1 / 0),
        ):
            self.patch(PLUGIN, "BOT", strategy)
            self.open("--bots-after", "0")
            self.assertIn("13 sticks left. Player 1 to move", say(self.first, "take 1"))

    def test_rules_that_leave_a_bot_no_move_stop_the_match(self):
        self.open("--bots-after", "0")
        self.patch(RULES, "legal_moves", lambda state, seat: [1] if seat == 1 else [])
        say(self.first, "take 1")
        self.assertEqual(self.match()["stopped"], "interrupted")
        self.assertEqual(len(self.flushLoggedErrors()), 1)

    def test_12_to_3_is_a_win(self):
        self.patch(RULES, "result", lambda state: {1: 3, 2: 12} if state.sticks < 15 else None)
        self.start()
        say(self.first, "take 1")
        match = self.match()
        self.assertEqual((match["headline"], match["winner"]), ("Player 2 won", "player 2"))
        self.assertEqual([each["score"] for each in match["participants"]], [0, 1])

    def test_points_of_any_size_are_ranked(self):
        for given, scores in (
            ([7, 7], [0.5, 0.5]),
            ([0, 0], [0.5, 0.5]),
            ([1, 1], [0.5, 0.5]),
            ([-2, -5], [1, 0]),
            ([2, 1], [1, 0]),
            ([9, 9, 1], [1, 1, 0]),
            ([1, 0.5, 0], [1, 0.5, 0]),
            ([0], [0]),
        ):
            self.assertEqual(list(ranked(dict(enumerate(given))).values()), scores)

    def test_a_view_may_have_integer_keys(self):
        self.patch(RULES, "view_for", lambda state, seat: {"sticks": 15, "hands": {1: 2, 2: 0}})
        self.start()
        self.assertEqual(self.match()["view"]["hands"], {"1": 2, "2": 0})


class DemoTests(SynchronousTestCase):
    def test_bots_play_one_game_after_another_and_nothing_is_stored(self):
        server = MemoryServer(GAME, "--demo")
        server.advance(2)
        [row] = server.get("/api/v1/matches")["matches"]
        self.assertEqual(row["headline"], "Player 2 to move")
        server.advance(60)
        self.assertGreater(max(match.id for match in server.registry), row["id"])
        server.shut_down()
        self.assertEqual(server.disk.sql("SELECT count(*) FROM matches").fetchone()[0], 0)
        self.assertEqual(server.clock.getDelayedCalls(), [])


class PlainWireTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(GAME)
        self.page = self.connect()

    def connect(self):
        return self.server.connect(factory=self.server.host.plain_wires["nim"])

    def ask(self, command, client=None, **fields):
        client = client or self.page
        client.send(json.dumps({"command": command, **fields}) + "\n")
        return [json.loads(line) for line in client.read().splitlines()]

    def test_it_offers_the_legal_moves_and_plays_the_one_that_is_picked(self):
        seat, waiting = self.ask("open")
        self.assertEqual((seat["match"], seat["seat"], waiting["moves"]), (1, 1, []))
        [position] = self.ask("bots")
        self.assertEqual(position["moves"], [{"label": str(n), "move": n} for n in (1, 2, 3)])
        self.assertEqual(position["seconds"], 60)
        after, *_ = self.ask("move", position=position["position"], index=2)
        self.assertEqual((after["view"]["sticks"], after["moves"]), (12, []))

    def test_it_shares_a_room_with_the_game_s_own_wire(self):
        room = self.ask("open")[0]["room"]
        self.assertIn("Player 1 to move", say(self.server.connect(), f"join {room}"))

    def test_random_pairs_strangers_and_leaves_private_rooms_alone(self):
        self.ask("open")
        seats = [self.ask("random", self.connect())[0] for _ in range(3)]
        self.assertEqual([(s["match"], s["seat"]) for s in seats], [(2, 1), (2, 2), (3, 1)])

    def test_a_bad_request_changes_nothing(self):
        self.ask("open")
        position = self.ask("bots")[0]["position"]
        for fields, code in (
            ({"position": position - 1, "index": 0}, "stale-position"),
            ({"position": position, "index": -1}, "bad-index"),
            ({"position": position, "index": 3}, "bad-index"),
            ({"position": position, "index": True}, "bad-command"),
            ({"position": position}, "bad-index"),
        ):
            self.assertEqual([each["code"] for each in self.ask("move", **fields)], [code])
        self.assertEqual(self.server.get("/api/v1/matches/1")["view"]["sticks"], 15)

    def test_a_key_is_hidden_from_the_inspector(self):
        begin(self.server, "nim", [{"name": n, "key": f"sesame {n}"} for n in "AB"])
        self.assertEqual(self.ask("open", key="sesame A"), [{"type": "waiting"}])
        self.page.send('{"key":"sesame')
        shown = operate(self.server, f"clients/{self.page.protocol.trace.id}", method="GET").body
        self.assertIn(b"*****", shown)
        self.assertNotIn(b"sesame", shown)

    def test_a_move_is_labelled_by_its_str_or_its_values(self):
        @frozen
        class Drop:
            column: int

        self.assertEqual([label_of(Drop(3)), label_of("e4")], ["Drop 3", "e4"])


class GuideTests(SynchronousTestCase):
    def test_its_way_to_take_a_key_proves_a_player_and_shows_the_key_nowhere(self):
        guide = (ROOT / "docs/guide-new-game.md").read_text()
        [code] = [each for each in re.findall("```python\n(.*?)```", guide, re.S) if "Key" in each]
        exec(code, names := dict(vars(PLUGIN)))
        self.patch(PLUGIN, "NimProtocol", names["KeyedNim"])
        self.patch(PLUGIN, "LineParser", lambda _, limit: names["LineParser"](names["parse"]))
        server = MemoryServer(GAME)
        begin(server, "nim", [{"name": "Ada", "key": "sesame"}, {"name": "House", "bot": "hard"}])
        client = server.connect()
        for byte in "key sesame\n":
            client.send(byte)
        for _ in range(4):
            client.send("take 1\n")
        self.assertEqual(points(server), {"Ada": 0, "House": 1})
        shown = operate(server, f"clients/{client.protocol.trace.id}", method="GET").body
        self.assertIn(b"take", shown)
        self.assertNotIn(b"sesame", shown)


class BotCommandTests(TestCase):
    def play(self, game, port, seed=0):
        [(_, bot)] = bots_of([game])
        settings = Settings({})
        run = BotRun(reactor, "127.0.0.1", port, 1, settings, InlineWorkers(), Random(seed))
        return ensureDeferred(bot.play(run))

    async def test_two_bots_find_each_other_and_play_by_the_game_s_strategy(self):
        server = await LiveServer.start(self, [GAME])
        ends = await gatherResults([self.play(GAME, server.ports["http"]) for _ in range(2)])
        self.assertEqual(sorted(ends), [f"Player 1 won (it had seat {seat})" for seat in (1, 2)])
        stored = [json.loads(each.body) for each in await server.service.journal.events(1, 0)]
        taken = [event["sticks"] for event in stored if event["type"] == "took"]
        self.assertEqual([15 - sum(taken[:end]) for end in (1, 3, 5, 7)], [12, 8, 4, 0])

    async def test_with_no_strategy_it_plays_legal_moves(self):
        server = await LiveServer.start(self, [GAME], "--bots-after", "0")
        self.assertIn(" won", await self.play(evolve(GAME, strategy=None), server.ports["http"]))

    async def test_a_game_that_is_not_served_is_one_line(self):
        server = await LiveServer.start(self, [])
        failure = await self.assertFailure(self.play(GAME, server.ports["http"]), BotFailure)
        self.assertIn("does not serve", str(failure))

    async def test_so_is_the_game_s_own_port(self):
        server = await LiveServer.start(self, [GAME])
        failure = await self.assertFailure(self.play(GAME, server.ports["nim"]), BotFailure)
        self.assertIn("HTTP port", str(failure))
