"""What a request gets only by asking: detail, waiting, occupancy, PGN and takeback."""

import io

import chess
import chess.pgn

from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation
from tests.games.chessrobot.games import after
from tests.games.chessrobot.table import carry_out, pieces_of, sensed_after

EXCHANGE = "e4 d5 exd5 Qxd5"


def detail(moves, **differences):
    game = after(moves)
    plain = {"san": None, "check": False, "reason": None, "steps": []}
    return {"fen": game.fen, "ply": game.ply, **plain, **differences}


def carry(origin, target):
    return {"op": "move", "from": origin, "to": target}


class Detail(Conversation):
    def test_a_reply_comes_with_the_arms_steps(self):
        self.play_through(EXCHANGE, "white")
        steps = [{"op": "remove", "square": "d5", "piece": "P"}, carry("d8", "d5")]
        self.assertEqual(
            self.play("exd5", detail=True).json(),
            {"result": "AI_MOVE", "move": "d8d5", **detail(EXCHANGE, san="Qxd5", steps=steps)},
        )

    def test_a_staged_game_has_the_openings_and_no_game_has_none(self):
        self.engine_plays("d2d4")
        self.assertEqual(self.post("/api/robots/", sn=1, detail=True).body, b"{}")
        game = self.post("/api/games/", sn=1, player="black", detail=True).json()
        self.assertEqual(game, game | detail("d4", san="d4", steps=[carry("d2", "d4")]))
        staged = self.post("/api/robots/", sn=1, detail=True).json()
        self.assertEqual(staged, {**game, "move": "d2d4"})

    def test_the_reason_tells_one_draw_from_another(self):
        self.play_through(games.BLACK_REPEATS_FIVEFOLD, "black")
        expected = detail(games.BLACK_REPEATS_FIVEFOLD, reason="fivefold-repetition")
        self.assertEqual(
            self.play("Ng8", detail=True).json(), {"result": "STALEMATE", "move": None, **expected}
        )

    def test_mate_is_check(self):
        self.play_through(games.BLACK_MATES, "white")
        reply = self.play("g4", detail=True).json()
        self.assertEqual(
            [reply[k] for k in ("san", "check", "reason")], ["Qh4#", True, "checkmate"]
        )

    def test_a_reply_with_no_move_for_the_robot_has_no_steps(self):
        self.play_through("e4 e5", "white")
        illegal = detail("e4 e5", reason="the pawn on a2 cannot reach a5")
        self.assertEqual(self.play("a2a5", detail=True).json(), {"illegal": True, **illegal})
        conflict = self.play("a2a3", ply=6, detail=True).json()
        self.assertEqual(conflict, conflict | detail("e4 e5", reason=conflict["error"]))
        resigned = self.post("/api/games/1/resign", **self.ticket, detail=True).json()
        ended = {"result": "RESIGN", **detail("e4 e5", reason="resignation")}
        self.assertEqual(resigned, {**ended, "move": None})
        late = self.play("a2a3", detail=True).json()
        self.assertEqual(late, late | ended)

    def test_a_robot_that_is_not_available_has_a_reason(self):
        reply = self.post("/api/games/", sn=1, player="white", detail=True).json()
        self.assertIn("has not stood by", reply.pop("reason"))
        self.assertEqual(reply, NOT_AVAILABLE)

    def test_the_board_becomes_json(self):
        self.begin()
        self.assertEqual(self.post("/api/games/board", **self.ticket, detail=1).json(), detail(""))
        self.assertEqual(self.server.get("/api/games/1/board?detail=true"), detail(""))

    def test_it_is_asked_for_as_forms_and_small_clients_spell_it(self):
        self.begin()
        for yes in True, 1, "1", "true", "True", "on":
            self.assertIn("fen", self.play("0000", detail=yes).json())
        for no in False, 0, "0", "false", "", None:
            self.assertEqual(self.play("0000", detail=no).body, b'{"illegal":true}')
        for neither in "perhaps", 2, [True], {}:
            self.assert_error(self.play("e2e4", detail=neither), 400, "`detail`")
        self.assertEqual(self.fen(), chess.STARTING_FEN)


class WaitingStandby(Conversation):
    flags = ("--chess-standby-timeout", 5)

    def wait(self, seconds=25, sn=1):
        return self.post("/api/robots/", sn=sn, wait=seconds)

    def test_it_is_answered_the_moment_that_its_game_is_stored(self):
        first, retry, other = self.wait(), self.wait(), self.wait(sn=2)
        self.server.advance(20)
        self.server.commits.hold()
        started = self.start()
        self.assertIsNone(first.status)
        self.server.commits.release()
        self.assertEqual([first.json(), retry.json()], [{**started.json(), "move": None}] * 2)
        self.assertIsNone(other.status)

    def test_a_game_that_is_already_staged_comes_at_once(self):
        self.begin()
        self.assertEqual(self.wait().json()["id"], 1)

    def test_with_no_game_it_ends_on_time_and_after_55_seconds_at_most(self):
        for asked, seconds in (25, 25), ("2.5", 2.5), (3600, 55):
            standby = self.wait(asked)
            self.server.advance(seconds - 0.25)
            self.assertIsNone(standby.status)
            self.server.advance(0.25)
            self.assertEqual(standby.body, b"{}")

    def test_the_robot_stays_available_between_two_waits(self):
        self.wait()
        self.server.advance(25 + 4)
        self.assertIn("token", self.start().json())

    def test_a_robot_that_hangs_up_is_no_longer_kept_available(self):
        standby = self.wait()
        self.server.advance(10)
        standby.client.hang_up()
        self.assertEqual(self.start().json(), NOT_AVAILABLE)
        self.server.advance(15)
        self.assertEqual(self.start().json(), NOT_AVAILABLE)

    def test_a_shutdown_answers_it(self):
        standby = self.wait()
        self.server.shut_down()
        self.assertEqual((standby.status, standby.body), (200, b"{}"))

    def test_wait_is_a_number_of_seconds(self):
        for seconds in -1, "soon", "nan", True, [1]:
            self.assert_error(self.wait(seconds), 400, "`wait`")


class Occupancy(Conversation):
    def sense(self, moves, **fields):
        return self.post("/api/games/play", **self.ticket, occupancy=sensed_after(moves), **fields)

    def test_the_reply_adds_what_was_played_and_a_retry_gets_it_again(self):
        self.engine_plays("e7e5")
        self.begin()
        self.server.workers.hold()
        first, impatient = self.sense("e4"), self.sense("e4")
        self.server.workers.release()
        expected = b'{"result":"AI_MOVE","move":"e7e5","played":"e2e4"}'
        self.assertEqual([first.body, impatient.body, self.sense("e4").body], [expected] * 3)

    def test_a_mating_move_is_named_too(self):
        self.play_through(games.WHITE_MATES, "white")
        reply = self.post(
            "/api/games/play", **self.ticket, occupancy=sensed_after(games.WHITE_MATES, True)
        )
        self.assertEqual(reply.json(), {"result": "CHECKMATE", "move": None, "played": "h5f7"})

    def test_of_two_captures_that_fit_the_client_chooses_by_adding_a_move(self):
        self.play_through("e4 d5 a3 f5", "white")
        self.engine_plays("a7a6")
        moves = "e4 d5 a3 f5 exf5"
        self.assertEqual(
            self.sense(moves).json(), {"illegal": True, "candidates": ["e4d5", "e4f5"]}
        )
        self.assertEqual(self.sense(moves, move="e4f5").json()["move"], "a7a6")

    def test_when_nothing_fits_it_names_the_squares(self):
        self.begin()
        reply = self.sense("e4 e5")
        self.assertEqual(reply.json(), {"illegal": True, "differs": ["e7", "e5", "e4", "e2"]})
        self.assertIn("no legal move fits", reply.headers["x-boardsvc-reason"])


class Takeback(Conversation):
    def test_its_steps_put_the_pieces_back(self):
        self.play_through(EXCHANGE, "white")
        reply, earlier = self.take_back().json(), after("e4 d5")
        pieces = carry_out(pieces_of(after(EXCHANGE).board()), reply.pop("steps"))
        self.assertEqual(pieces, pieces_of(earlier.board()))
        self.assertEqual((reply, self.fen()), ({"fen": earlier.fen, "ply": 2}, earlier.fen))

    def test_detail_leaves_its_steps_as_they_are(self):
        self.play_through("e4 e5", "white")
        expected = detail("", steps=[carry("e5", "e7"), carry("e4", "e2")])
        self.assertEqual(self.take_back(detail=True).json(), expected)

    def test_with_ply_a_retry_undoes_no_more_even_after_a_restart(self):
        self.play_through(EXCHANGE, "white")
        self.server.commits.hold()
        first, impatient = self.take_back(ply=4), self.take_back(ply=4)
        self.server.commits.release()
        self.restart()
        self.assertEqual([impatient.body, self.take_back(ply=4).body], [first.body] * 2)
        self.assertEqual(self.fen(), after("e4 d5").fen)
        self.assertEqual(self.take_back(ply=2).json()["ply"], 0)
        self.assert_error(self.take_back(ply=4), 409, "0 half-moves are played")

    def test_with_no_ply_a_retry_undoes_no_more_and_is_told_how_to_get_its_reply(self):
        self.play_through(EXCHANGE, "white")
        lost = self.take_back()
        self.restart()
        self.assert_error(self.take_back(), 409, "`ply` 4 if it is, or 2 if it is new")
        self.assertEqual(self.fen(), after("e4 d5").fen)
        self.assertEqual(self.take_back(ply=4).body, lost.body)

    def test_it_goes_back_as_far_as_the_robots_opening(self):
        self.play_through("e4 e5 Nf3 Nc6 Bb5", "black")
        self.assertEqual([self.take_back(ply=ply).json()["ply"] for ply in (None, 3)], [3, 1])
        self.assert_error(self.take_back(), 409, "no move to take back")
        self.assertEqual(self.stand_by(), {})

    def test_the_move_before_it_is_no_retry_and_the_undone_move_is_new(self):
        self.play_through(EXCHANGE, "white")
        self.take_back()
        self.assertEqual(self.play("e2e4").json(), {"illegal": True})
        self.engine_plays("g8f6")
        self.assertEqual([self.play("e4d5").json()["move"] for _ in range(2)], ["g8f6"] * 2)

    def test_positions_that_were_taken_back_do_not_count_as_repetitions(self):
        self.play_through("Nf3 Nf6 Ng1 Ng8", "white")
        self.engine_plays(*["f6g8"] * 5)
        for _ in range(5):
            self.take_back()
            self.assertEqual(self.play("Ng1").json()["result"], "AI_MOVE")

    def test_it_is_refused_while_the_engine_thinks(self):
        self.play_through("e4 e5", "white")
        self.server.workers.hold()
        self.play("a2a3")
        self.assert_error(self.take_back(), 409, "on its way")

    def test_it_is_refused_after_the_end(self):
        self.play_through(games.BLACK_MATES, "white")
        reply = self.take_back()
        self.assertEqual((reply.status, reply.json()["result"]), (409, "CHECKMATE"))

    def test_it_needs_the_token(self):
        self.play_through("e4 e5", "white")
        self.assert_error(self.take_back(token="guess"), 403, "token")

    def test_spectators_and_the_pgn_get_the_present_line(self):
        self.play_through(EXCHANGE, "white")
        self.take_back()
        self.engine_plays("c7c6")
        self.play("Bb5")
        line = games.in_uci("e4 d5 Bb5+ c6")
        view = self.server.get("/api/v1/matches/1")["view"]
        self.assertEqual([move["uci"] for move in view["moves"]], line)
        response = self.server.request("GET", "/api/games/1/pgn")
        self.assertEqual(response.headers["content-length"], str(len(response.body)))
        pgn = chess.pgn.read_game(io.StringIO(response.body.decode()))
        self.assertEqual([move.uci() for move in pgn.mainline_moves()], line)


class View(Conversation):
    def test_it_has_the_legal_moves_and_check_until_the_game_is_over(self):
        self.play_through("e4 f5 Qh5+", "black")
        view = self.server.get("/api/v1/matches/1")["view"]
        self.assertEqual((view["legal"], view["check"]), (["g7g6"], True))
        self.resign()
        self.assertEqual(self.server.get("/api/v1/matches/1")["view"]["legal"], [])
