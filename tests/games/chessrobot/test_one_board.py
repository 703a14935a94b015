"""Two people at one board, with one token."""

from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import Conversation
from tests.games.chessrobot.games import after
from tests.games.chessrobot.table import sensed_after
from tests.games.chessrobot.test_two_people import DRAWN, WAITING


class OneBoard(Conversation):
    flags = ("--chess-think", 0)

    def setUp(self):
        super().setUp()
        self.stand_by()
        start = {"opponent": "board", "name": "Ada", "opponent_name": "Bo", "clock": "1+0"}
        self.started = self.post("/api/games/", sn=1, **start).json()
        self.ticket = {key: self.started[key] for key in ("id", "token")}

    def moves(self, moves):
        return [self.play(move).json() for move in moves.split()]

    def test_a_whole_game_with_its_pgn_and_review(self):
        self.assertEqual(list(self.started), ["id", "token", "elo", "player"])
        self.assertEqual(self.stand_by(), {**self.started, "move": None})
        mate = {"result": "CHECKMATE", "move": None}
        self.assertEqual(self.moves(games.BLACK_MATES), [WAITING] * 3 + [mate])
        self.assertEqual(self.play("d8h4").json(), mate)
        self.assertIn('[White "Ada"]\n[Black "Bo"]\n[Result "0-1"]', self.pgn())
        self.assertEqual(self.server.get("/api/games/1/review")["mistakes"][-1]["san"], "g4")

    def test_a_move_that_is_sent_twice_is_played_once(self):
        self.moves("e2e4 e2e4 e7e5 e7e5")
        for _ in range(2):
            reply = self.play("", occupancy=sensed_after("e4 e5 Nf3")).json()
            self.assertEqual(reply, WAITING | {"played": "g1f3"})
        self.assertEqual(self.fen(), after("e4 e5 Nf3").fen)

    def test_a_move_that_could_be_either_sides_is_not_guessed(self):
        opening = "e4 e5 Nf3 Nf6 Bc4 Bc5 O-O"
        self.moves(opening)
        self.assert_error(self.play("O-O"), 409, "`ply` 6 if it is, or 7 if it is new")
        self.assertEqual(self.play("O-O", ply=6).json(), WAITING)
        self.assertEqual(self.fen(), after(opening).fen)
        self.play("O-O", ply=7)
        self.assertEqual(self.fen(), after(f"{opening} O-O").fen)

    def test_each_side_has_its_clock_from_whites_first_move(self):
        self.server.advance(100)
        self.moves("e4")
        self.server.advance(20)
        self.moves("e5")
        self.server.advance(61)
        view = self.view()
        self.assertEqual((view["winner"], view["clock"]["black"]), ("black", 40))

    def test_a_takeback_is_one_half_move_and_needs_no_offer(self):
        self.moves("e4 d5 exd5")
        for _ in range(2):
            self.assertEqual(self.take_back(ply=3).json()["fen"], after("e4 d5").fen)
        self.assertTrue(self.play("", occupancy=sensed_after("e4")).json()["takeback"])
        self.assertEqual(self.fen(), after("e4").fen)

    def test_a_pause_and_a_draw_need_no_offer_either(self):
        self.moves("e4")
        self.assertEqual(self.ask("pause").json()["result"], "PAUSED")
        self.server.advance(600)
        self.assertEqual(self.ask("draw").json(), DRAWN)

    def test_the_side_to_move_resigns(self):
        self.moves("e4")
        self.resign()
        self.assertEqual(self.view()["winner"], "white")

    def test_unless_the_other_is_named(self):
        self.moves("e4")
        self.ask("resign", player="white")
        self.assertEqual(self.view()["winner"], "black")

    def test_the_board_resumes_on_either_turn(self):
        self.moves("e4")
        self.restart()
        game = self.post("/api/robots/", sn=1, resume=True).json()
        self.assertEqual((game["ply"], game["move"]), (1, None))
