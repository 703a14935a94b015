"""Whatever two people's devices ask for, in whatever order, their arms stay in step."""

from random import Random

import chess

from tests.games.chessrobot.table import carry_out, pieces_of
from tests.games.chessrobot.test_two_people import TwoRobots

SIDES = ("white", "black")


class AnyOrder(TwoRobots):
    def act(self, rng):
        side, board = rng.choice(SIDES), chess.Board(self.position())
        switches = rng.choice([{}, {}, {"accept": True}, {"decline": True}, {"ply": board.ply()}])
        match rng.choice(["move"] * 6 + ["takeback"] * 4 + ["draw", "wait", "restart"]):
            case "move" if not board.is_game_over():
                return self.move(side, rng.choice(list(board.legal_moves)).uci(), detail=True)
            case "takeback" | "draw" as route:
                return self.ask(side, route, detail=True, **switches)
            case "wait":
                self.server.advance(20)
            case "restart":
                self.restart(after=100)
        return None

    def position(self):
        return self.post("/api/games/board", **self.white).body.decode()

    def test_no_request_fails_and_the_events_lead_to_the_position(self):
        for seed in range(6):
            rng = Random(seed)
            self.stage(clock="1+1")
            self.moves("e4 d5")
            self.events("white"), self.events("black")
            replies = [self.act(rng) for _ in range(40)]
            self.ask("white", "resign")
            self.assertLessEqual({each.status for each in replies if each}, {None, 200, 409})
            pieces = pieces_of(chess.Board())
            for event in self.events("black"):
                pieces = carry_out(pieces, event["steps"])
            self.assertEqual(pieces, pieces_of(chess.Board(self.position())))
