"""`twistd boardsvc`, and clients with the habits of real ones."""

import json
from random import Random

import chess
from twisted.internet.defer import ensureDeferred
from twisted.trial.unittest import TestCase

from tests.games.chessrobot.table import sensed
from tests.support.process import Daemon

# JsonUtility sends every field of a class.
UNITY = {"sn": "", "id": 0, "token": "", "elo": 0, "move": "", "occupancy": "", "ply": 0, "wait": 0}
FIGURINES = str.maketrans("KQRBN", "♔♕♖♗♘")
GERMAN = str.maketrans("KQRBN", "KDTLS")


def spellings(board, move):
    san, lan = board.san(move), board.lan(move)
    return [
        {"move": f"{board.fullmove_number}. {san.translate(FIGURINES)}"},
        {"move": move.uci().upper() + "\r\n"},
        {"move": lan.replace("-", "\N{EN DASH}").replace("x", "\N{MULTIPLICATION SIGN}")},
        {"move": san.translate(GERMAN), "notation": "DE"},
        {"occupancy": sensed(_after(board, move), colours=True)} | _promotion(move),
    ]


def _after(board, move):
    board = board.copy(stack=False)
    board.push(move)
    return board


def _promotion(move):
    return {"move": move.uci()} if move.promotion else {}


class RealClients(TestCase):
    timeout = 180

    async def serve(self):
        self.server = await Daemon(self, "--chess-engine", "builtin").start()

    async def post(self, path, **fields):
        """With a BOM, the wrong type, and an empty or zero value for each field that is unused."""
        body = json.dumps(UNITY | fields, ensure_ascii=False).encode("utf-8-sig")
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        response = await self.server.request("POST", path, data=body, headers=headers)
        reply = await response.json()
        self.assertEqual(response.code, 200, reply)
        return reply

    async def test_a_whole_game_in_which_every_move_is_the_one_that_was_meant(self):
        await self.serve()
        await self.post("/api/robots/", sn=0)
        game = await self.post("/api/games/", sn=0, player="wh\u0131te")
        ticket, board, rng = {"id": game["id"], "token": game["token"]}, chess.Board(), Random(1)
        self.assertEqual(
            await self.post("/api/games/play", **ticket, move="Bb3"), {"illegal": True}
        )
        reply = {"result": "AI_MOVE"}
        while reply["result"] == "AI_MOVE":
            move = rng.choice(list(board.legal_moves))
            written = spellings(board, move)[board.fullmove_number % 5]
            reply = await self.post("/api/games/play", **ticket, **written)
            board.push(move)
            if reply["move"]:
                board.push_uci(reply["move"])
        view = (await self.server.get(f"/api/v1/matches/{game['id']}"))["view"]
        self.assertEqual([each["uci"] for each in view["moves"]], list(map(str, board.move_stack)))
        self.assertTrue(board.is_game_over())
        self.server.assert_no_traceback()

    async def test_two_unchanged_robots_play_on_after_a_kill(self):
        await self.serve()
        for sn in 1, 2:
            await self.post("/api/robots/", sn=sn)
        white = await self.post("/api/games/", sn=1, opponent_sn=2, player="White", clock="5+3")
        lost = ensureDeferred(self.post("/api/games/play", **white, move="f2f3"))
        lost.addErrback(lambda _: "cut off")
        black = await self.post("/api/robots/", sn=2, wait=55)
        await self.server.kill()
        self.assertEqual(await lost, "cut off")
        await self.server.start()

        def play(game, move):
            return ensureDeferred(self.post("/api/games/play", **game | {"move": move}))

        retry, answer = play(white, "f2f3"), play(black, "e7e5")
        self.assertEqual(await retry, {"result": "AI_MOVE", "move": "e7e5"})
        last = play(white, "g2g4")
        self.assertEqual(await answer, {"result": "AI_MOVE", "move": "g2g4"})
        self.assertEqual(await play(black, "d8h4"), {"result": "CHECKMATE", "move": None})
        self.assertEqual(await last, {"result": "CHECKMATE", "move": "d8h4"})
        self.server.assert_no_traceback()
