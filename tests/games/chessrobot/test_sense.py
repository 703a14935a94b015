"""Raw readings over HTTP, readings from a camera, and setting a position up."""

from random import Random

import chess

from tests.games.chessrobot.conversation import Conversation
from tests.games.chessrobot.games import after
from tests.games.chessrobot.table import carry_out, pieces_of, sensed, sensed_after

READY = {"state": "ready", "differs": []}


class Sense(Conversation):
    def sense(self, moves="", without=None, **fields):
        board = after(moves).board()
        if without:
            board.remove_piece_at(chess.parse_square(without))
        return self.post(
            "/api/games/sense", **{**self.ticket, "occupancy": sensed(board), **fields}
        )

    def played(self, seconds=0.31):
        self.server.advance(seconds)
        return " ".join(move["san"] for move in self.view()["moves"])

    def test_a_move_is_played_and_answered_as_events(self):
        self.engine_plays("d7d5", "d8d5")
        self.begin()
        self.assertEqual(self.sense().json(), READY)
        self.assertEqual(self.sense(without="e2").json(), {"state": "moving", "differs": ["e2"]})
        self.assertEqual(self.played(60), "")
        events = self.follow(wait=25)
        self.sense("e4")
        self.server.advance(0.2)
        self.sense("e4")
        self.server.advance(0.11)
        self.assertEqual([each["move"] for each in events.json()["events"]], ["e2e4", "d7d5"])
        self.assertEqual(self.sense("e4").json(), {"state": "opponent", "differs": ["d7", "d5"]})
        self.assertEqual(self.sense("e4 d5").json(), READY)
        self.sense("e4 d5", without="e4")
        self.assertEqual(self.played(60), "e4 d5")
        self.sense("e4 d5 exd5", without="d5")
        self.server.advance(0.5)
        self.sense("e4 d5 exd5")
        self.assertEqual(self.played(), "e4 d5 exd5 Qxd5")

    def test_a_stall_in_mid_slide_is_no_move_however_long_and_often_it_is_retried(self):
        self.begin_with(opponent="board")
        self.sense(millis=1000)
        for _ in range(3):
            self.sense("e3", millis=2000)
            self.assertEqual(self.played(60), "")
        self.sense(without="e2", millis=2100)
        self.sense("e4", millis=2200)
        self.sense("e4", millis=2490)
        self.assertEqual(self.played(60), "")
        self.sense("e4", millis=2510)
        self.assertEqual(self.played(0), "e4")

    def test_with_no_stamps_a_short_stall_in_mid_slide_is_no_move(self):
        self.begin_with(opponent="board")
        self.sense("e3")
        self.assertEqual(self.played(1.9), "")
        self.sense(without="e2")
        self.sense("e4")
        self.assertEqual(self.played(), "e4")

    def test_a_boards_clock_may_wrap_round_or_start_anew(self):
        self.begin_with(opponent="board")
        self.sense("e3", millis=2**32 - 100)
        self.sense("e3", millis=100)
        self.assertEqual(self.played(60), "")
        self.sense("e3", millis=50)
        self.assertEqual(self.played(60), "")
        self.sense("e3", millis=160)
        self.assertEqual(self.played(0), "e3")

    def test_a_move_waits_for_the_journal(self):
        self.engine_plays(*["e7e5"] * 20)
        self.begin()
        self.server.disk.fill()
        self.sense("e4")
        self.assertEqual(self.played(5), "")
        self.server.disk.free()
        self.assertEqual(self.played(5), "e4 e5")

    def test_two_people_play_to_mate_with_a_dead_sensor(self):
        self.begin_with(opponent="board")
        for moves in "f3", "f3 e5", "f3 e5 g4", "f3 e5 g4 Qh4#":
            self.sense(moves, without="a1", ignore="A1, h3")
            self.assertEqual(self.played(2.1 if moves == "f3" else 0.31), moves)
        over = self.sense("f3 e5 g4 Qh4#")
        self.assertEqual((over.status, over.json()["result"]), (409, "CHECKMATE"))

    def test_a_move_made_on_the_screen_is_followed(self):
        self.begin_with(opponent="board")
        self.sense(without="e2", ignore="e4")
        self.play("e4")
        self.sense("e4 d5", without="e4", ignore=["e4"])
        self.assertEqual(self.played(), "e4 d5")

    def test_after_a_restart_a_capture_is_not_guessed(self):
        self.play_through("e4 d5", "white")
        self.sense("e4 d5 exd5", without="d5")
        self.restart()
        self.assertEqual(
            self.sense("e4 d5 exd5").json(), {"state": "wrong", "differs": ["d5", "e4"]}
        )
        self.assertEqual(self.played(60), "e4 d5")

    def test_bad_fields_change_nothing(self):
        self.begin()
        for fields in (
            {"ignore": "a9"},
            {"promotion": "k"},
            {"occupancy": "1" * 63},
            {"millis": 1.5},
        ):
            self.assert_error(self.sense("e4", **fields), 400, f"`{next(iter(fields))}`")
        self.assertEqual(self.sense("e4", token="guess").status, 403)
        self.assertEqual(self.played(), "")

    def test_the_console_is_shown_each_reading_and_a_board_that_is_wired_backwards(self):
        self.play_through("e4 a6", "white")
        self.assertEqual(self.server.get("/api/games/1/sensors"), {"n": 0, "boards": []})
        watching = self.server.request("GET", "/api/games/1/sensors?wait=25")
        self.assertIsNone(watching.status)
        backwards = sensed_after("e4 a6")[::-1]
        self.sense(occupancy=backwards)
        [board] = watching.json()["boards"]
        self.assertEqual((board["occupancy"], board["kind"]), (backwards, "switches"))
        self.assertIn("turned half round", board["reason"])

    def test_a_shutdown_leaves_no_timer(self):
        self.begin()
        self.sense("e4")
        self.server.shut_down()
        self.assertEqual(self.server.clock.getDelayedCalls(), [])


class Camera(Conversation):
    def test_letters_or_a_fen_say_what_was_taken_and_what_a_pawn_became(self):
        start = "r1r4k/1P6/8/8/8/8/8/K7 w - - 0 1"
        board = chess.Board(start)
        board.push_san("bxa8=N")
        for occupancy in board.fen(), board.board_fen(), str(board), "".join(str(board).split()):
            self.begin_with(fen=start)
            self.assertEqual(self.play("", occupancy=occupancy).json()["played"], "b7a8n")
            self.resign()

    def test_a_piece_that_is_misread_is_named(self):
        self.begin()
        misread = after("e4").fen.replace("rnb", "rbb")
        self.assertEqual(self.play("", occupancy=misread).json()["differs"], ["b8", "e4", "e2"])


class SettingUp(Conversation):
    def steps(self, **fields):
        return self.post("/api/games/setup", **fields).json()["steps"]

    def test_a_finished_game_is_put_back_with_its_captured_pieces(self):
        self.play_through("e4 d5 exd5 Qxd5", "white")
        self.resign()
        steps = [" ".join(step.values()) for step in self.steps(**self.ticket)]
        self.assertEqual(steps, ["move d5 d8", "place e2 P", "place d7 p"])

    def test_any_position_is_reached_from_any_other_and_what_is_right_stays(self):
        random = Random(1)

        def scattered():
            board, pieces = chess.BaseBoard(None), list(chess.BaseBoard().piece_map().values())
            count = random.randint(0, 32)
            squares, chosen = random.sample(range(40), count), random.sample(pieces, count)
            board.set_piece_map(dict(zip(squares, chosen, strict=True)))
            return board

        for _ in range(60):
            present, wanted = scattered(), scattered()
            steps = self.steps(**{"from": present.board_fen(), "fen": wanted.board_fen()})
            self.assertEqual(carry_out(pieces_of(present), steps), pieces_of(wanted))
            right = {at for at, _ in pieces_of(present).items() & pieces_of(wanted).items()}
            self.assertFalse(right & {word for step in steps for word in step.values()})

    def test_it_needs_a_position_or_a_token(self):
        self.assert_error(self.post("/api/games/setup", **{"from": "8/8"}), 400, "`from`")
        self.assert_error(self.post("/api/games/setup"), 400, "`id` is missing")
