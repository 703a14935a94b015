"""Whole games over real sockets."""

from pathlib import Path
from random import Random
from unittest import skipUnless

import chess
from twisted.internet import reactor
from twisted.internet.defer import Deferred, gatherResults
from twisted.trial.unittest import TestCase

from boardsvc.core.bots import BotFailure, BotRun
from boardsvc.core.flags import Settings
from boardsvc.games.chessrobot import client
from boardsvc.games.chessrobot.client import BOT
from boardsvc.games.chessrobot.options import find_stockfish
from boardsvc.games.chessrobot.plugin import GAME
from tests.support.live import LiveServer
from tests.support.memory import settings_for

BUILTIN = ("--chess-engine", "builtin")


class WholeGames(TestCase):
    async def play_out(self, server, sn, player):
        """Move at random until the game ends, keeping a board of our own."""
        await server.post("/api/robots/", {"sn": sn})
        await server.post("/api/games/", {"sn": sn, "elo": 1200, "player": player})
        reply = game = await server.post("/api/robots/", {"sn": sn})
        ticket, board, rng = {"id": game["id"], "token": game["token"]}, chess.Board(), Random(1)
        while True:
            if reply["move"]:
                board.push_uci(reply["move"])
            if reply.get("result", "AI_MOVE") != "AI_MOVE":
                break
            move = rng.choice(list(board.legal_moves))
            reply = await server.post("/api/games/play", {**ticket, "move": board.san(move)})
            board.push(move)
        self.assertTrue(board.is_game_over())
        self.assertEqual(reply["result"], "CHECKMATE" if board.is_checkmate() else "STALEMATE")
        fen = await (await server.request("POST", "/api/games/board", data=ticket)).text()
        self.assertEqual(fen, board.fen())

    async def play_both_colours(self, *flags):
        server = await LiveServer.start(self, [GAME], *flags)
        games = [self.play_out(server, 1, "white"), self.play_out(server, 2, "black")]
        await gatherResults(map(Deferred.fromCoroutine, games))
        return server.service.games[GAME].note

    async def test_against_the_builtin_engine(self):
        self.assertEqual(await self.play_both_colours(*BUILTIN), "engine: builtin")

    @skipUnless(find_stockfish(), "Stockfish is not installed")
    async def test_against_stockfish_which_is_the_default(self):
        self.assertEqual(await self.play_both_colours(), f"engine: {find_stockfish()}")

    async def test_a_chunked_request_gets_a_reply_with_a_length(self):
        robot = await (await LiveServer.start(self, [GAME], *BUILTIN)).connect("http")
        robot.send(
            "POST /api/robots HTTP/1.1\r\nHost: x\r\nConnection: close\r\n"
            'Transfer-Encoding: chunked\r\n\r\n4\r\n{"sn\r\n4\r\n":1}\r\n0\r\n\r\n'
        )
        self.assertRegex(await robot.rest(), rb"(?s)\AHTTP/1.1 200 .*Content-Length: 2\r.*\n\{\}\Z")

    def test_an_engine_that_cannot_be_run_stops_the_server_from_starting(self):
        error = self.assertRaises(SystemExit, settings_for, [GAME], "--chess-engine", __file__)
        self.assertIn("--chess-engine must be a UCI engine", str(error))


class RobotBot(TestCase):
    def play(self, server, **flags):
        port, workers = server.ports["http"], server.service.host.workers
        run = BotRun(reactor, "127.0.0.1", port, 2, Settings(flags), workers, Random(1))
        return Deferred.fromCoroutine(BOT.play(run))

    async def test_it_starts_a_game_and_plays_it_to_the_end(self):
        server = await LiveServer.start(self, [GAME], *BUILTIN)
        outcome = await self.play(server, start=True, elo=800)
        self.assertRegex(outcome, r"game 1 as (white|black): (CHECKMATE|STALEMATE), [01]")
        self.assertEqual((await server.get("/api/v1/matches/1"))["state"], "finished")

    async def test_it_collects_the_game_that_a_ui_staged_for_its_serial_number(self):
        server = await LiveServer.start(self, [GAME], *BUILTIN)
        await server.post("/api/robots/", {"sn": 41})
        await server.post("/api/games/", {"sn": 41, "elo": 800, "player": "black"})
        self.assertIn("game 1 as black", await self.play(server, sn=40))

    async def test_it_shows_its_key_and_outlasts_lost_replies(self):
        keys = Path(self.mktemp())
        keys.write_text('2 = "its-key"')
        flags = ("--rough-network", "--chess-robot-keys", keys)
        server = await LiveServer.start(self, [GAME], *BUILTIN, *flags)
        self.patch(client, "PAUSE_SECONDS", 0)
        outcome = await self.play(server, start=True, elo=800, key="its-key")
        self.assertRegex(outcome, r"game 1 as (white|black): (CHECKMATE|STALEMATE)")

    async def test_it_says_when_the_server_is_not_there(self):
        server = await LiveServer.start(self, [GAME], *BUILTIN)
        await server.stop()
        failure = await self.assertFailure(self.play(server), BotFailure)
        self.assertIn("does not answer", str(failure))
