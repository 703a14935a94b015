"""What a chess computer offers: events, a position, a notation, hints, draws and second chances."""

import chess

from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import Conversation
from tests.games.chessrobot.games import after
from tests.games.chessrobot.table import carry_out, pieces_of, sensed_after

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 30"


class Basics(Conversation):
    flags = ("--chess-think", 0)


class Events(Basics):
    def test_an_arm_that_carries_them_out_stays_in_step_with_a_phone(self):
        self.play_through("e4 d5 exd5 Qxd5", "white")
        self.take_back()
        self.resign()
        self.restart()
        events, pieces = self.follow().json()["events"], pieces_of(chess.Board())
        kinds = [*["move"] * 4, "takeback", "end"]
        self.assertEqual([(each["n"], each["type"]) for each in events], list(enumerate(kinds, 1)))
        for event in events:
            pieces = carry_out(pieces, event["steps"])
            self.assertEqual(pieces, pieces_of(chess.Board(event["fen"])))
        self.assertEqual(self.follow(after=3, limit=2).json(), {"events": events[3:5]})
        self.assertEqual(self.follow(after=6, wait=25).json(), {"events": []})

    def test_a_request_is_held_until_there_is_one_or_its_time_is_up(self):
        self.play_through("e4 e5", "white")
        impatient, patient = self.follow(after=2, wait=5), self.follow(after=2, wait=25)
        self.server.advance(10)
        self.assertEqual((impatient.json(), patient.status), ({"events": []}, None))
        self.take_back()
        self.assertEqual([each["type"] for each in patient.json()["events"]], ["takeback"])

    def test_they_need_the_token(self):
        self.begin()
        self.assert_error(self.post("/api/games/events", id=1, token="guess"), 403, "token")

    def test_pieces_put_back_by_hand_are_offered_as_a_takeback(self):
        self.play_through("e4 e5 Nf3 Nc6", "white")
        reply = self.play("", occupancy=sensed_after("e4 e5")).json()
        differs = ["b8", "c6", "f3", "g1"]
        self.assertEqual(reply, {"illegal": True, "differs": differs, "takeback": True})
        [offer] = self.follow(after=4).json()["events"]
        self.assertEqual((offer["type"], offer["by_hand"], offer["ply"]), ("offer", True, 4))
        self.assertEqual(
            self.take_back().json(), {"fen": after("e4 e5").fen, "ply": 2, "steps": []}
        )


class Start(Basics):
    def test_from_a_position(self):
        self.begin_with(fen=BACK_RANK)
        self.restart()
        self.assertEqual(self.play("Ra8").json(), {"result": "CHECKMATE", "move": None})
        pgn = self.server.request("GET", "/api/games/1/pgn").body.decode()
        self.assertIn(f'[FEN "{BACK_RANK}"]', pgn)
        self.assertIn("30. Ra8# 1-0", pgn)

    def test_the_engine_opens_if_the_position_gives_it_the_move(self):
        self.engine_plays("h7h6")
        self.begin_with(fen=" 6k1/5ppp/8/8/8/8/8/R3K3  b - ")
        self.assertEqual(self.stand_by()["move"], "h7h6")
        self.assert_error(self.take_back(), 409, "no move to take back")

    def test_an_impossible_position_is_refused_with_its_cause(self):
        for fen, cause in [
            ("8/8/8/8/8/8/8/K7 w - - 0 1", "no king"),
            ("P6k/8/8/8/8/8/8/K7 w - - 0 1", "first or last rank"),
            ("R6k/8/8/8/8/8/8/K7 w - - 0 1", "not to move is in check"),
            ("7k/8/8/8/8/8/P7/K7 w KQ - 0 1", "castling"),
            ("7k/8/8/8/8/8/P7/K7 w - e6 0 1", "en passant"),
            ("7k/8/8/8/8/QQ6/PPPPPPPP/K7 w - - 0 1", "promotions"),
            ("7k/8/8/8/8/8/8/K7 w - - 0 1", "over there, by insufficient material"),
            ("7k/8/8 w", "no FEN"),
            ("7k/8/8/8/8/8/P7/K7 w - - 0 1\nquit", "no FEN"),
        ]:
            self.assert_error(self.begin_with(fen=fen), 400, cause)

    def test_a_name_from_the_start_or_else_the_standby_is_shown_and_stays_text(self):
        self.begin_with(name=' Ayşe  "A\\" ')
        self.post("/api/robots/", sn=1, name="Robot's label")
        self.assertIn(
            '[White "Ayşe \\"A\\\\\\""]',
            self.server.request("GET", "/api/games/1/pgn").body.decode(),
        )
        self.resign()
        self.begin_with()
        self.post("/api/robots/", sn=1, name="Team 3")
        names = [each["name"] for each in self.server.get("/api/v1/matches/2")["participants"]]
        self.assertEqual(names, ["Team 3", "Bot"])

    def test_a_notation_comes_with_the_start_or_with_a_move(self):
        self.begin_with(notation="DE")
        self.restart()
        self.engine_plays("a7a6", "a6a5")
        self.assertEqual([self.play("Sf3").json()["move"] for _ in range(2)], ["a7a6"] * 2)
        self.assertEqual(self.play("Cc3", notation="fr").json()["move"], "a6a5")
        self.assert_error(self.play("e4", notation="ru"), 400, "one of en, de, fr, es, it, tr")


class AskingTheEngine(Basics):
    def test_a_hint_is_the_best_move_whatever_the_elo(self):
        self.begin_with(fen=BACK_RANK, elo=100)
        self.assertEqual([self.ask("hint").body for _ in range(5)], [b'{"move":"a1a8"}'] * 5)
        self.assertEqual(
            (self.ask("hint", detail=True).json()["san"], self.fen()), ("Ra8#", BACK_RANK)
        )
        self.resign()
        self.assertEqual(self.ask("hint").status, 409)

    def test_it_takes_a_draw_when_it_is_losing_and_not_at_the_start(self):
        self.begin_with()
        self.assertEqual(self.ask("draw").json(), {"result": "DECLINED", "move": None})
        self.resign()
        self.begin_with(fen=BACK_RANK)
        self.assertEqual(self.ask("draw").json(), {"result": "STALEMATE", "move": None})

    def test_a_draw_is_claimed_by_the_fifty_moves(self):
        self.begin_with(fen="q6k/8/8/8/8/8/8/6K1 w - - 100 90")
        self.assertEqual(self.ask("draw", detail=True).json()["reason"], "fifty-moves")


class Abort(Basics):
    def test_before_ones_second_move_it_ends_the_game_with_no_result(self):
        self.play_through("e4 e5", "white")
        self.assertEqual([self.ask("abort").json()["result"] for _ in range(2)], ["RESIGN"] * 2)
        match = self.server.get("/api/v1/matches/1")
        self.assertEqual([each["score"] for each in match["participants"]], [None, None])
        self.assertEqual(match["headline"], "White against elo 1200: aborted with no winner")

    def test_after_it_not_even_a_takeback_allows_that(self):
        self.play_through("e4 e5 Nf3 Nc6", "white")
        self.take_back()
        self.assert_error(self.ask("abort"), 409, "resign")


class Reopening(Basics):
    def test_a_move_that_walked_into_mate_is_taken_back_in_a_new_game(self):
        self.play_through(games.BLACK_MATES, "white")
        reply, earlier = self.take_back(reopen=True).json(), after("f3 e5")
        pieces = carry_out(pieces_of(after(games.BLACK_MATES).board()), reply["steps"])
        self.assertEqual((pieces, reply["fen"]), (pieces_of(earlier.board()), earlier.fen))
        self.restart()
        self.assertEqual(self.take_back(reopen=True).json(), reply)
        self.ticket = self.stand_by()
        self.assertEqual(
            self.ticket, {**self.ticket, "id": 2, "token": reply["token"], "move": None}
        )
        self.assertEqual(self.play("e4").json()["result"], "AI_MOVE")
        first = self.server.get("/api/v1/matches/1")
        self.assertEqual(first["headline"], "White against elo 1200: Black won by checkmate")
        seats = [(each["name"], each["bot"], each["score"]) for each in first["participants"]]
        self.assertEqual(seats, [("White", False, 0), ("Bot", True, 1)])

    def test_not_after_another_ending_nor_once_the_robot_has_another_game(self):
        self.play_through(games.WHITE_MATES, "white")
        self.assert_error(self.take_back(reopen=True), 409, "engine has mated")
        self.play_through(games.BLACK_MATES, "white")
        mated = self.ticket
        self.begin()
        self.ticket = mated
        self.assert_error(self.take_back(reopen=True), 409, "another game")


class SmallClients(Basics):
    UNITY = dict.fromkeys(("sn", "move", "occupancy", "nonce", "fen", "clock", "notation"), "") | {
        **dict.fromkeys(("id", "elo", "ply", "wait", "after", "opponent_sn", "arm_seconds"), 0),
        **dict.fromkeys(("detail", "resume", "accept", "decline", "reopen"), False),
        "opponent": "",
    }

    def post(self, path, **fields):
        return super().post(path, **self.UNITY | fields)

    def test_empty_and_zero_fields_are_not_given(self):
        self.stand_by(7)
        game = self.post("/api/games/", sn=7, player="wh\u0131te").json()
        self.ticket = {"id": game["id"], "token": game["token"]}
        self.assertEqual(game, {**self.ticket, "elo": 1200, "player": "WHITE"})
        for move, sn in ("a3", ""), ("h3", 0), ("Ra2", "0"):
            self.assertEqual(self.play(move, sn=sn).json()["result"], "AI_MOVE")
        self.assertEqual(self.take_back(id=0).json()["ply"], 4)

    def test_0_is_a_robot_on_a_standby_and_a_start(self):
        self.assertEqual(self.begin(sn=0)["id"], self.stand_by("0")["id"])
        self.assert_error(self.post("/api/robots/"), 400, "`sn` is missing")

    def test_an_error_shows_text_as_text_and_a_header_stays_ascii(self):
        self.assert_error(self.start("yeşil"), 400, "yeşil")
        self.begin()
        reply = self.play("♞z9", detail=True)
        self.assertIn("`♞z9`", reply.json()["reason"])
        self.assertIn("`\\u265ez9`", reply.headers["x-boardsvc-reason"])

    def test_a_move_with_no_sn_is_traced_under_its_games_robot(self):
        self.begin(sn=7)
        self.play("e2e5")
        self.assertEqual(
            [each.client for each in self.server.inspector.traces.values()], ["robot 7"]
        )
