import chess

from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation

AFTER_E4_E5 = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2"
E5 = b'{"result":"AI_MOVE","move":"e7e5"}'
RESIGNED = b'{"result":"RESIGN","move":null}'
MINUTE, HOUR = 60, 3600


class Routes(Conversation):
    def test_a_game_from_standby_to_resignation(self):
        self.engine_plays("e7e5")
        self.assertEqual(self.post("/api/robots/", sn=1).body, b"{}")
        game = self.start().json()
        self.ticket = {"id": 1, "token": game["token"]}
        self.assertEqual(game, {**self.ticket, "elo": 1200, "player": "WHITE"})
        self.assertRegex(game["token"], r"\A[\w-]{22}\Z")
        self.assertEqual(self.stand_by(), {**game, "move": None})
        self.assertEqual(self.play("e2e4", sn=1).body, E5)
        self.assertEqual(self.fen(), AFTER_E4_E5)
        self.assertEqual([self.resign().body, self.resign().body], [RESIGNED, RESIGNED])

    def test_against_black_the_staged_game_holds_the_robots_opening(self):
        self.engine_plays("d2d4")
        game = self.begin("black")
        self.assertEqual(list(game), ["id", "token", "elo", "player"])
        self.assertEqual(self.stand_by(), {**game, "player": "BLACK", "move": "d2d4"})

    def test_a_random_colour_is_either(self):
        colours = {self.begin("random", sn)["player"] for sn in range(12)}
        self.assertEqual(colours, {"WHITE", "BLACK"})

    def test_older_clients_get_the_board_with_no_token(self):
        self.begin()
        response = self.server.request("GET", "/api/games/1/board")
        self.assertEqual(response.body.decode(), chess.STARTING_FEN)
        self.assertEqual(response.headers["content-type"], "text/plain; charset=utf-8")

    def test_a_last_slash_and_the_content_type_make_no_difference(self):
        for path in "/api/robots", "/api/robots/":
            for kind in "multipart/form-data", "application/x-www-form-urlencoded", "text/xml":
                for body in b'{"sn": 1}', b"sn=1":
                    response = self.server.request("POST", path, body, {"Content-Type": kind})
                    self.assertEqual((response.status, response.body), (200, b"{}"))

    def test_any_origin_may_call_and_read_the_reason(self):
        preflight = self.server.request("OPTIONS", "/api/games/play")
        self.assertIn("POST", preflight.headers["access-control-allow-methods"])
        for response in preflight, self.start(), self.post("/api/games/play"):
            self.assertEqual(response.headers["access-control-allow-origin"], "*")
        self.assertIn("X-Boardsvc-Reason", self.start().headers["access-control-expose-headers"])


class Endings(Conversation):
    def assert_ends(self, moves, player, result, move):
        last = self.play_through(moves, player)
        self.assertEqual(last.json(), {"result": result, "move": move})
        self.assertEqual(self.play(games.in_uci(moves)[-2 if move else -1]).body, last.body)
        for late in self.play("a2a3"), self.resign():
            self.assertEqual((late.status, late.json()["result"]), (409, result))

    def test_the_person_mates(self):
        self.assert_ends(games.WHITE_MATES, "white", "CHECKMATE", None)

    def test_the_robot_mates_with_a_move_that_it_must_still_make(self):
        self.assert_ends(games.BLACK_MATES, "white", "CHECKMATE", "d8h4")

    def test_the_persons_move_draws(self):
        self.assert_ends(games.BLACK_REPEATS_FIVEFOLD, "black", "STALEMATE", None)

    def test_the_robots_move_draws(self):
        self.assert_ends(games.WHITE_STALEMATES, "black", "STALEMATE", "c8e6")

    def test_a_robot_learns_of_a_resignation_from_its_next_move(self):
        self.begin()
        self.resign()
        late = self.play("e2e4")
        self.assertEqual((late.status, late.json()["result"]), (409, "RESIGN"))


class RobotsLife(Conversation):
    def test_a_robot_that_never_stood_by_is_not_available(self):
        response = self.start()
        self.assertEqual((response.status, response.json()), (200, NOT_AVAILABLE))
        self.assertIn("/api/robots/", response.headers["x-boardsvc-reason"])

    def test_a_standby_lasts_a_minute(self):
        self.stand_by(1), self.stand_by(2)
        self.server.advance(59)
        self.assertIn("token", self.start(sn="1").json())
        self.server.advance(2)
        self.assertEqual(self.start(sn=2).json(), NOT_AVAILABLE)

    def test_of_two_requests_at_once_one_gets_the_robot(self):
        self.stand_by()
        self.server.workers.hold()
        first = self.start("black")
        self.assertEqual(self.stand_by(), {})
        self.assertEqual(self.start().json(), NOT_AVAILABLE)
        self.server.workers.release()
        self.assertEqual(self.stand_by()["token"], first.json()["token"])
        self.assertEqual(self.start().json(), NOT_AVAILABLE)

    def test_every_standby_repeats_the_game_until_a_move_is_accepted(self):
        self.begin()
        staged = self.stand_by()
        self.play("e2e5")
        self.assertEqual(self.stand_by(), staged)
        self.play("e2e4")
        self.assertEqual(self.start().json(), NOT_AVAILABLE)
        self.assertEqual(self.stand_by(), {})

    def test_after_a_game_the_robot_is_offline_until_it_stands_by(self):
        self.begin()
        self.resign()
        self.assertEqual(self.start().json(), NOT_AVAILABLE)
        self.assertEqual(self.begin()["id"], 2)

    def test_a_robot_that_restarted_takes_a_new_game_and_the_old_one_goes_on(self):
        self.begin()
        self.play("e2e4")
        old = self.ticket
        self.assertEqual(self.begin()["id"], 2)
        self.assertEqual(self.play("a2a3", **old).json()["result"], "AI_MOVE")

    def test_a_staged_game_lapses_after_half_an_hour_of_standbys(self):
        self.begin()
        for _ in range(29):
            self.server.advance(MINUTE)
            self.assertEqual(self.stand_by()["id"], 1)
        self.server.advance(MINUTE)
        self.assertEqual(self.stand_by(), {})
        self.assertEqual(self.play("e2e4").status, 409)

    def test_a_staged_game_lapses_with_no_standby_too(self):
        self.begin()
        self.server.advance(31 * MINUTE)
        self.assertEqual(self.server.get("/api/v1/matches/1")["stopped"], "abandoned")
        self.assertEqual(self.begin()["id"], 2)

    def test_a_game_is_abandoned_after_a_day_and_no_sooner(self):
        self.begin()
        self.play("e2e4")
        self.restart(after=23 * HOUR)
        self.assertEqual(self.play("a2a3").status, 200)
        self.restart(after=25 * HOUR)
        self.assertEqual(self.play("h2h3").json()["result"], "RESIGN")


class Refusals(Conversation):
    def setUp(self):
        super().setUp()
        self.begin()

    def tearDown(self):
        self.assertEqual(self.fen(), chess.STARTING_FEN)

    def test_an_illegal_move_has_its_reason_in_a_header(self):
        for move, reason in ("e2e5", "the pawn on e2 cannot reach e5"), ("0\r\nX: ♞", "not a move"):
            response = self.play(move)
            self.assertEqual((response.status, response.body), (200, b'{"illegal":true}'))
            self.assertIn(reason, response.headers["x-boardsvc-reason"])

    def test_what_cannot_be_understood_is_400(self):
        self.assert_error(self.server.request("POST", "/api/robots/", b"{"), 400, "malformed")
        self.assert_error(self.post("/api/robots/"), 400, "`sn` is missing")
        self.assert_error(self.start(["white", "black"]), 400, "`player`")
        self.assert_error(self.play(None), 400, "`move` is missing")
        self.assert_error(self.post("/api/games/2/resign", **self.ticket), 400, "send one id")
        self.assert_error(self.post("/api/games/x/resign", **self.ticket), 400, "`id`")

    def test_a_wrong_token_or_robot_is_403_on_every_route(self):
        for path in "/api/games/play", "/api/games/board", "/api/games/1/resign":
            self.assert_error(self.post(path, id=1, token="guess", move="e4"), 403, "token")
            self.assert_error(self.post(path, **self.ticket, sn=2, move="e4"), 403, "another robot")

    def test_an_unknown_id_is_404(self):
        for game_id in 2, 0, -1, 2**64 - 1, 1e300:
            self.assert_error(self.play("e2e4", id=game_id), 404, "no chess game")
        self.assert_error(self.server.request("GET", "/api/games/9/board"), 404, "no chess game")

    def test_a_wrong_ply_is_409(self):
        self.assert_error(self.play("e2e4", ply=2), 409, "0 half-moves are played")


class WhileTheEngineThinks(Conversation):
    def setUp(self):
        super().setUp()
        self.begin()
        self.engine_plays("e7e5")
        self.server.workers.hold()
        self.first = self.play("e2e4")

    def test_the_same_move_again_waits_for_the_same_reply(self):
        again = self.play("e4")
        self.assertIsNone(again.status)
        self.server.workers.release()
        self.assertEqual([self.first.body, again.body, self.play("e2e4").body], [E5] * 3)
        self.assertEqual(self.fen(), AFTER_E4_E5)

    def test_any_other_move_is_409(self):
        for move in "d2d4", "nonsense":
            self.assert_error(self.play(move), 409, "the reply to e2e4 is on its way")

    def test_a_client_that_hangs_up_leaves_the_game_whole(self):
        self.first.client.hang_up()
        self.assertEqual(self.play("d2d4").status, 409)
        self.server.workers.release()
        self.assertEqual(self.fen(), AFTER_E4_E5)

    def test_a_resignation_waits_its_turn(self):
        resignation = self.resign()
        self.server.workers.release()
        self.assertEqual([self.first.body, resignation.body], [E5, RESIGNED])

    def test_other_games_are_not_held_up(self):
        self.begin(sn=2)
        self.assertEqual(self.resign().body, RESIGNED)
