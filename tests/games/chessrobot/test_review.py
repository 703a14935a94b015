import io
from unittest import skipUnless

import chess.pgn
import psutil
from twisted.trial.unittest import TestCase

from boardsvc.games.chessrobot.options import find_stockfish
from boardsvc.games.chessrobot.plugin import GAME
from tests.games.chessrobot.games import WHITE_MATES
from tests.support.live import LiveServer


class Review(TestCase):
    async def review_scholars_mate(self, *flags):
        server = await LiveServer.start(self, [GAME], *flags)
        await server.post("/api/robots/", {"sn": 1})
        game = await server.post("/api/games/", {"sn": 1, "player": "white", "opponent": "person"})
        others = set(psutil.Process().children())
        for ply, move in enumerate(WHITE_MATES.split()):
            for path in "review", "pgn?review=true":
                self.assertEqual((await server.request("GET", f"/api/games/1/{path}")).code, 409)
            token = game["opponent_token" if ply % 2 else "token"]
            await server.post(
                "/api/games/play", {"id": 1, "token": token, "move": move, "wait": 0.01}
            )

        review = await server.get("/api/games/1/review")
        self.assertEqual(
            (len(review["evaluations"]), review["evaluations"][-2:]), (8, [10_000] * 2)
        )
        blunder = review["mistakes"][-1]
        self.assertEqual(blunder, blunder | {"ply": 5, "san": "Nf6", "severity": "blunder"})
        self.assertIn(blunder["better_san"], ("g6", "Qe7", "Qf6", "Nh6"))
        [reviewer] = set(psutil.Process().children()) - others
        self.assertEqual(reviewer.nice(), 19)

        text = await (await server.request("GET", "/api/games/1/pgn?review=true")).text()
        node = list(chess.pgn.read_game(io.StringIO(text)).mainline())[5]
        self.assertEqual((node.nags, node.eval().white().mate()), ({chess.pgn.NAG_BLUNDER}, 1))
        self.assertEqual(node.parent.variations[1].san(), blunder["better_san"])

    async def test_by_the_builtin_engine(self):
        await self.review_scholars_mate("--chess-engine", "builtin")

    @skipUnless(find_stockfish(), "Stockfish is not installed")
    async def test_by_stockfish(self):
        await self.review_scholars_mate()
