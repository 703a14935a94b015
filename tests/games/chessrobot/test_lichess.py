"""Games on Lichess, against its stand-in over real HTTP."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

from twisted.internet import defer, reactor, task
from twisted.internet.interfaces import IReactorPluggableNameResolver
from twisted.internet.testing import MemoryReactorClock
from twisted.logger import formatEvent, globalLogPublisher
from twisted.trial.unittest import SynchronousTestCase, TestCase
from zope.interface import directlyProvides

from boardsvc.core.flags import StartupError
from boardsvc.games.chessrobot.lichess import account, pairing, relay, service
from boardsvc.games.chessrobot.options import LICHESS_URL
from boardsvc.games.chessrobot.plugin import GAME
from tests.games.chessrobot.games import in_uci
from tests.games.chessrobot.lichess import LOSE_REPLY, LOSE_REQUEST, TOKEN, StandIn
from tests.support.checkout import ROOT
from tests.support.guide import Reader
from tests.support.live import LiveServer
from tests.support.memory import OPERATOR, MemoryServer

KEY = "sevens-key"
WAITING = {"result": "WAITING", "move": None}


async def until(condition):
    while not condition():
        await task.deferLater(reactor, 0.01)


class OnLichess(TestCase):
    timeout = 120

    async def setUp(self):
        for module, name in (relay, "FIRST_PAUSE"), (pairing, "FIRST_PAUSE"):
            self.patch(module, name, 0.02)
        self.patch(pairing, "BACKLOG_SECONDS", 0.05)
        self.patch(relay, "ECHO_SECONDS", 60)
        self.lichess = StandIn()
        self.addCleanup(task.deferLater, reactor, 0.05)  # for the sockets to close
        self.addCleanup(self.lichess.stop)
        folder = Path(self.mktemp())
        folder.mkdir()
        (folder / "tokens").write_text(f'7 = "{TOKEN}"\n8 = "lip_revoked"')
        (folder / "keys").write_text("\n".join(f'{sn} = "{KEY}{sn}"' for sn in (7, 8, 9)))
        self.flags = ["--lichess-url", self.lichess.url, "--lichess-tokens", folder / "tokens"]
        self.flags += ["--chess-engine", "builtin", "--chess-robot-keys", folder / "keys"]
        self.server = await LiveServer.start(self, [GAME], *self.flags)

    async def restart(self, meanwhile=lambda: None):
        await self.server.stop()
        meanwhile()
        self.server = await LiveServer.start(self, [GAME], *self.flags, data=self.server.data)

    def stand_by(self, sn=7, **fields):
        return self.server.post("/api/robots/", {"sn": sn, "key": f"{KEY}{sn}", **fields})

    async def start(self, sn=7, **fields):
        await self.stand_by(sn)
        start = {"sn": sn, "key": f"{KEY}{sn}", "opponent": "lichess", **fields}
        return await self.server.post("/api/games/", start)

    async def begin(self, moves=""):
        """As White against the AI, with those moves made."""
        started = await self.start(lichess_level=3, player="white")
        self.ticket, self.game = (
            {key: started[key] for key in ("id", "token")},
            self.lichess.games[0],
        )
        moves = in_uci(moves)
        for own, reply in zip(moves[::2], moves[1::2], strict=True):
            self.assertEqual((await self.exchange(own, reply))["move"], reply)

    def play(self, move, **fields):
        fields |= {**self.ticket, "move": move}
        return defer.ensureDeferred(self.server.post("/api/games/play", fields))

    async def exchange(self, own, reply):
        plies, held = len(self.game.board.move_stack), self.play(own)
        await until(lambda: len(self.game.board.move_stack) > plies)
        self.game.play(reply)
        return await held

    def ask(self, route, **fields):
        return self.server.post(f"/api/games/{self.ticket['id']}/{route}", self.ticket | fields)

    async def event(self, kind):
        """The first of that type, once there is one."""
        after = 0
        while True:
            fields = {**self.ticket, "after": after, "wait": 30}
            for event in (await self.server.post("/api/games/events", fields))["events"]:
                if event["type"] == kind:
                    return event
                after += 1

    async def view(self):
        return (await self.server.get("/api/v1/matches/1"))["view"]

    def sent(self, word):
        return [path.rpartition("/")[2] for path, _ in self.lichess.requests if word in path]


class Starting(OnLichess):
    async def test_a_seek_is_answered_as_waiting_until_somebody_takes_it(self):
        terms = {"clock": "10+5", "rated": True, "player": "black"}
        self.assertEqual(await self.start(wait=0.01, **terms), WAITING)
        await until(lambda: self.lichess.is_offering)
        self.assertEqual((await self.start(clock="30"))["error"], "Robot not available")
        self.assertEqual(await self.start(wait=0.01, **terms), WAITING)
        game = self.lichess.answer_offer()
        started = await self.start(**terms)
        seek = {"color": "black", "time": "10", "increment": "5", "rated": "true"}
        self.assertEqual(self.lichess.requests[:2], [("stream/event", {}), ("board/seek", seek)])
        self.assertEqual((len(self.sent("seek")), await self.stand_by()), (1, {}))
        game.play("e2e4")
        self.assertEqual(await self.stand_by(wait=30), {**started, "move": "e2e4"})

    async def test_a_challenge_is_declined_and_then_accepted(self):
        for answer, saying in ("declined", "error"), ("accepted", "token"):
            starting = defer.ensureDeferred(self.start(lichess_user="@Bo"))
            await until(lambda: self.lichess.is_offering)
            self.lichess.answer_offer(answer)
            self.assertIn(saying, await starting)
        match = await self.server.get("/api/v1/matches/1")
        self.assertEqual([each["name"] for each in match["participants"]], ["Ada", "Bo"])

    async def test_a_search_ends_when_it_is_cancelled_or_nobody_asks(self):
        await self.start(wait=0.01)
        await until(lambda: self.lichess.is_offering)
        await self.start(cancel=True)
        await until(lambda: not self.lichess.is_offering)
        self.patch(service, "UNATTENDED_SECONDS", 2)
        await self.start(wait=0.01)
        await until(lambda: len(self.sent("seek")) == 2 and not self.lichess.is_offering)

    async def test_a_lost_reply_starts_one_game(self):
        self.lichess.faults.append(("challenge", LOSE_REPLY))
        await self.begin("e4 e5")
        self.assertEqual(len(self.lichess.games), 1)

    async def test_a_game_that_began_while_the_server_was_down_is_taken_up(self):
        self.patch(pairing, "BACKLOG_SECONDS", 60)
        self.lichess.begin("black")
        self.assertEqual((await self.start(player="white"))["player"], "BLACK")
        self.assertEqual(self.sent("seek"), [])

    async def test_only_the_operator_or_the_robots_key_starts_one(self):
        for key in "", f"{KEY}8":
            self.assertIn("key", (await self.start(key=key))["error"])
        self.assertEqual(self.lichess.requests, [])
        start = {"sn": 7, "opponent": "lichess", "lichess_level": 1}
        reply = await self.server.request("POST", "/api/games/", json=start, headers=OPERATOR)
        self.assertIn("token", await reply.json())

    async def test_each_refusal_says_why(self):
        for fields, saying in [
            ({"sn": 9}, "has no token"),
            ({"sn": 8}, "board:play"),
            ({"clock": "5+3"}, "8 minutes"),
            ({"lichess_user": "Nobody"}, "Not found"),
            ({"lichess_user": "../account"}, "`lichess_user`"),
            ({"lichess_level": 9}, "`lichess_level`"),
            ({"fen": "4k3/8/8/8/8/8/8/4K2R w K"}, "neither `fen`"),
        ]:
            self.assertIn(saying, (await self.start(**fields))["error"])


class Cancelling(SynchronousTestCase):
    def test_a_request_that_is_cancelled_while_the_name_is_looked_up_is_not_a_failure(self):
        """Or the relay of a finished game would try again, for ever."""
        fake = MemoryReactorClock()
        fake.nameResolver = SimpleNamespace(resolveHostName=lambda *_, **__: None)
        directlyProvides(fake, IReactorPluggableNameResolver)
        owner = account.Account(fake, fake, "http://localhost", TOKEN)
        cancelled, late = (defer.ensureDeferred(owner.open("/api/stream/event")) for _ in range(2))
        cancelled.cancel()
        self.failureResultOf(cancelled, defer.CancelledError)
        fake.advance(account.SILENCE_SECONDS)
        self.failureResultOf(late, account.LichessAway)


class Playing(OnLichess):
    async def test_a_whole_game_is_in_our_history_and_the_token_is_nowhere(self):
        logged = []
        globalLogPublisher.addObserver(logged.append)
        self.addCleanup(globalLogPublisher.removeObserver, logged.append)
        self.lichess.faults.append(("move", 500))
        await self.begin("e4 e5 Bc4 Bc5 Nh3 Nf6 O-O O-O Qh5 Nd5")
        self.game.times = {"wtime": 123_400, "btime": 56_700}
        await self.exchange("h3g5", "a7a6")
        self.assertEqual(await self.play("h5h7"), {"result": "CHECKMATE", "move": None})
        self.assertEqual(self.game.status, "mate")
        self.assertIn("e1g1", self.sent("move"))
        pgn = await (await self.server.request("GET", "/api/games/1/pgn")).text()
        for part in "Lichess AI level 3", "lichess.org/game0000", "[%clk 0:00:56.7]", '"1-0"':
            self.assertIn(part, pgn)
        traces = [trace.notes for trace in self.server.service.host.inspector.traces.values()]
        await self.server.stop()
        stored = [path.read_bytes() for path in Path(self.server.data).iterdir() if path.is_file()]
        everything = repr([stored, traces, logged, list(map(formatEvent, logged))])
        self.assertIn("game0000", everything)
        self.assertNotIn(TOKEN, everything)
        self.assertNotIn(
            f"<HostnameEndpoint {self.lichess.url.removeprefix('http://')}", everything
        )

    async def test_the_opponents_mate_comes_with_its_move(self):
        await self.begin("f3 e5")
        self.assertEqual(
            await self.exchange("g2g4", "d8h4"), {"result": "CHECKMATE", "move": "d8h4"}
        )

    async def test_there_is_no_help(self):
        await self.begin()
        self.assertEqual(await self.stand_by(automatic=True), {})
        for route in "hint", "pause":
            self.assertIn("error", await self.ask(route))
        self.assertIn("error", await self.server.get("/api/games/1/review"))
        await self.server.request("POST", "/api/v1/operator/matches/1/stop", headers=OPERATOR)
        self.assertIn("may go on", (await self.server.get("/api/games/1/review"))["error"])

    async def test_offers_pass_both_ways(self):
        await self.begin("e4 e5 Nf3 Nc6")
        self.game.answer("black", "draw", True)
        self.assertEqual((await self.event("offer"))["player"], "BLACK")
        self.assertEqual((await self.ask("draw", decline=True))["result"], "DECLINED")
        self.assertEqual(self.game.offers, set())
        self.assertEqual((await self.ask("takeback", ply=4))["result"], "OFFERED")
        self.game.answer("black", "takeback", True)
        self.assertEqual(len((await self.event("takeback"))["steps"]), 2)
        self.assertEqual((await self.ask("takeback", ply=4))["ply"], 2)
        self.assertEqual((await self.ask("draw"))["result"], "OFFERED")
        self.game.answer("black", "draw", True)
        self.assertEqual((await self.event("end"))["reason"], "agreement")

    async def test_a_move_that_was_taken_back_there_is_not_sent_again(self):
        await self.begin("e4 e5")
        await self.play("g1f3", wait=0.01)
        await until(lambda: len(self.game.board.move_stack) == 3)
        self.assertEqual((await self.ask("takeback"))["result"], "OFFERED")
        await self.restart(lambda: self.game.answer("black", "takeback", True))
        self.assertEqual((await self.event("takeback"))["ply"], 2)
        self.assertEqual(self.game.moves, "e2e4 e7e5")

    async def test_a_resignation_whose_reply_is_lost_is_sent_again(self):
        await self.begin("e4 e5")
        self.assertIn("cannot be done", (await self.ask("abort"))["error"])
        self.lichess.faults.append(("resign", LOSE_REQUEST))
        self.assertIn("again", (await self.ask("resign"))["error"])
        for _ in range(2):
            self.assertEqual(await self.ask("resign"), {"result": "RESIGN", "move": None})
        self.assertEqual((self.game.winner, (await self.view())["winner"]), ("black", "black"))

    async def test_the_game_is_claimed_from_an_opponent_who_has_left(self):
        await self.begin("e4 e5")
        self.game.publish({"type": "opponentGone", "gone": True, "claimWinInSeconds": 0})
        end = await self.event("end")
        self.assertEqual((end["reason"], end["winner"]), ("forfeit", "WHITE"))

    async def test_only_lichess_calls_a_flag(self):
        await self.begin("e4 e5")
        self.game.times["wtime"] = 1
        await self.exchange("g1f3", "b8c6")
        await task.deferLater(reactor, 0.05)
        await self.exchange("f1b5", "a7a6")
        self.game.end("outoftime", "black")
        self.assertEqual((await self.event("end"))["reason"], "time")


class NothingIsLostOrDoubled(OnLichess):
    async def test_by_a_lost_request_a_lost_reply_an_error_or_a_dropped_stream(self):
        await self.begin()
        moves = in_uci("e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6")
        for fault, own, reply in zip(
            (LOSE_REQUEST, LOSE_REPLY, 502, None), moves[::2], moves[1::2], strict=True
        ):
            self.lichess.faults.append(("move", fault))
            if fault is None:
                self.lichess.drop_streams()
            self.assertEqual((await self.exchange(own, reply))["move"], reply)
        self.assertEqual(self.sent("move"), ["e2e4", "e2e4", "g1f3", "f1b5", "f1b5", "b5a4"])

    async def test_by_a_429_after_which_nothing_is_sent_for_a_while(self):
        await self.begin()
        self.patch(account, "SECONDS_AFTER_429", 0.5)
        self.lichess.faults.append(("move", 429))
        await until(lambda: self.game.streams)
        count, began = len(self.lichess.requests), reactor.seconds()
        held = defer.ensureDeferred(self.exchange("e2e4", "e7e5"))
        await until(lambda: len(self.lichess.requests) > count + 1)
        self.assertGreaterEqual(reactor.seconds() - began, 0.5)
        self.assertEqual((await held)["move"], "e7e5")

    async def test_by_a_silent_stream(self):
        self.patch(account, "SILENCE_SECONDS", 1)
        await self.begin()
        await until(lambda: self.game.streams)
        self.game.publish = lambda: None
        self.assertEqual((await self.exchange("e2e4", "e7e5"))["move"], "e7e5")

    async def test_by_a_restart_before_a_mating_move_has_arrived(self):
        await self.begin("e4 e5 Bc4 Nc6 Qh5 Nf6")
        self.lichess.faults.append(("move", 429))
        self.assertEqual(await self.play("h5f7", wait=0.01), WAITING)
        await until(lambda: not self.lichess.faults)
        await self.restart()
        self.assertEqual(await self.play("h5f7"), {"result": "CHECKMATE", "move": None})
        self.assertEqual(self.game.status, "mate")

    async def test_by_a_restart_in_which_the_opponent_moves(self):
        await self.begin()
        await self.play("e2e4", wait=0.01)
        await until(lambda: self.game.moves)
        await self.restart(lambda: self.game.play("e7e5"))
        self.assertEqual((await self.play("e2e4"))["move"], "e7e5")
        self.assertEqual(self.sent("move"), ["e2e4"])

    async def test_a_move_that_lichess_refuses_or_gets_too_late_is_taken_back(self):
        await self.begin("e4 e5")
        self.lichess.faults.append(("move", 400))
        self.assertIn("taken back", (await self.play("g1f3"))["error"])
        self.lichess.faults.append(("move", 429))
        await self.play("g1f3", wait=0.01)
        await until(lambda: not self.lichess.faults)
        await self.restart(lambda: self.game.end("outoftime", "black"))
        self.assertEqual((await self.event("end"))["ply"], 2)


class Page(TestCase):
    skip = None if shutil.which("curl") and os.name == "posix" else "needs curl and a shell"
    timeout = 300

    async def test_its_commands_start_a_game(self):
        lichess = StandIn()
        self.addCleanup(task.deferLater, reactor, 0.05)
        self.addCleanup(lichess.stop)
        page = (ROOT / "docs/chess-lichess.md").read_text("utf-8")
        serve = "$ boardsvc serve"
        self.assertEqual((page.count(serve), page.count("$ twistd")), (1, 0))
        await Reader(self, page.replace(serve, f"{serve} --lichess-url {lichess.url}")).follow()
        self.assertEqual([game.level for game in lichess.games], [3])


class Settings(SynchronousTestCase):
    def serve(self, tokens, url="http://127.0.0.1:9"):
        path = Path(self.mktemp())
        path.write_text(tokens)
        flags = "--lichess-tokens", path, "--lichess-url", url
        return MemoryServer(GAME, "--chess-engine", "builtin", *flags)

    def test_with_no_robot_keys_a_stranger_is_refused(self):
        server = self.serve(f'7 = "{TOKEN}"')
        server.request("POST", "/api/robots/", {"sn": 7})
        reply = server.request("POST", "/api/games/", {"sn": 7, "opponent": "lichess"})
        self.assertEqual(reply.status, 403)

    def test_no_error_repeats_a_token(self):
        for text in f'7 = "{TOKEN}"\n8 = "{TOKEN}"', f"7 = {TOKEN}", f'7 = "{TOKEN} x"':
            self.assertNotIn(TOKEN, str(self.assertRaises(StartupError, self.serve, text)))

    def test_a_token_is_not_sent_over_a_network_in_the_clear(self):
        self.assertRaises(ValueError, LICHESS_URL.parse, "http://lichess.example")
