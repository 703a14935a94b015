"""Our PGN, beside what python-chess writes when it plays the same game through."""

import io
from random import Random

import chess
import chess.engine
import chess.pgn

from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import Conversation

BLACK_BEGINS = "r3k2r/pP4pp/8/8/3p4/8/PpP3PP/R3K2R b KQkq - 3 24"


class Pgn(Conversation):
    flags = ("--chess-think", 0)

    def read(self, query=""):
        text = self.server.request(
            "GET", f"/api/games/{self.ticket['id']}/pgn{query}"
        ).body.decode()
        game = chess.pgn.read_game(io.StringIO(text))
        self.assertEqual(text, f"{game.accept(chess.pgn.StringExporter())}\n\n")
        return game

    def test_random_games_with_and_without_a_clock_and_a_review(self):
        random = Random(1)
        for fen in (chess.STARTING_FEN, BLACK_BEGINS):
            for clock in (None, "5+3"):
                self.begin_with(opponent="board", fen=fen, clock=clock)
                board = chess.Board(fen)
                while len(board.move_stack) < 15 and not board.is_game_over():
                    board.push(move := random.choice(list(board.legal_moves)))
                    self.play(move.uci())
                self.resign()
                for query in ("", "?review=true"):
                    game = self.read(query)
                    self.assertEqual(list(game.mainline_moves()), board.move_stack)
                self.assertTrue(any(node.nags for node in game.mainline()))

    def test_a_mate_is_evaluated_whoever_gives_it(self):
        for moves, winner in ((games.WHITE_MATES, chess.WHITE), (games.BLACK_MATES, chess.BLACK)):
            self.begin_with(opponent="board")
            for move in moves.split():
                self.play(move)
            score = self.read("?review=true").end().eval()
            self.assertEqual(score.pov(winner), chess.engine.MateGiven)
