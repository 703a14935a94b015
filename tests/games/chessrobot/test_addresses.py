"""An `sn` is bound to the address that stood by with it, and a game to its robot."""

from pathlib import Path

from boardsvc.games.chessrobot.plugin import GAME
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation
from tests.support.memory import OPERATOR, MemoryServer

ROBOT, PHONE, STRANGER = "10.0.0.1", "10.0.0.2", "10.0.0.66"
INTERNET = "203.0.113.5"


class Addresses(Conversation):
    def standby(self, address, sn=1, **fields):
        return self.post_from(address, "/api/robots/", sn=sn, **fields)

    def start_from(self, address, sn=1, **fields):
        return self.post_from(address, "/api/games/", sn=sn, player="white", **fields).json()

    def stage(self):
        self.standby(ROBOT)
        self.ticket = self.start_from(PHONE)

    def assert_turned_away(self, **fields):
        reply = self.standby(STRANGER, **fields)
        self.assertEqual(reply.json(), {})
        self.assertIn("another address", reply.headers["x-boardsvc-reason"])


class TwoRobotsWithOneSn(Addresses):
    def test_only_the_first_gets_the_game_also_after_a_restart(self):
        self.standby(ROBOT)
        self.assert_turned_away()
        token = self.start_from(STRANGER)["token"]
        for _ in range(2):
            self.assert_turned_away()
            self.assertEqual(self.standby(ROBOT).json()["token"], token)
            self.restart(after=100)

    def test_the_second_cannot_resume_or_make_it_available_in_play(self):
        self.stage()
        self.play("e4")
        for _ in range(2):
            self.server.advance(120)
            self.assert_turned_away(resume=True)
            self.assertEqual(self.start_from(PHONE), NOT_AVAILABLE)
            self.restart(after=3600)

    def test_an_idle_binding_lapses_and_the_refused_standbys_do_not_prolong_it(self):
        self.standby(ROBOT)
        self.server.advance(59)
        self.assert_turned_away()
        self.server.advance(2)
        self.assertEqual(self.start_from(PHONE), NOT_AVAILABLE)
        self.standby(STRANGER)
        self.start_from(PHONE)
        self.assertIn("token", self.standby(STRANGER).json())

    def test_a_refused_standby_is_held_as_it_asked_and_gets_no_game(self):
        self.standby(ROBOT)
        held = self.standby(STRANGER, wait=25)
        self.start_from(PHONE)
        self.assertIsNone(held.status)
        self.server.advance(25)
        self.assertEqual(held.json(), {})

    def test_a_key_moves_the_robot_with_its_game(self):
        keys = Path(self.mktemp())
        keys.write_text('1 = "sesame"')
        self.server = MemoryServer(GAME, "--chess-engine", "builtin", "--chess-robot-keys", keys)
        self.standby(ROBOT, key="sesame")
        self.ticket = self.start_from(PHONE)
        self.assertEqual(self.standby(STRANGER, key="sesame").json()["id"], 1)
        self.play("e4")
        self.assertEqual(self.standby(STRANGER, key="sesame", resume=True).json()["ply"], 2)

    def test_no_address_is_shown_to_spectators(self):
        self.stage()
        self.assertNotIn(b"10.0.0.", self.server.request("GET", "/api/v1/matches/1/events").body)


class InMidGame(Addresses):
    def setUp(self):
        super().setUp()
        self.stage()
        self.play("e4")

    def test_a_stranger_cannot_start_a_game_until_ten_minutes_after_the_last_move(self):
        for seconds in 0, 599:
            self.server.advance(seconds)
            self.assertEqual(self.standby(ROBOT).json(), {})
            self.assertEqual(self.start_from(STRANGER), NOT_AVAILABLE)
        self.server.advance(2)
        self.assertIn("token", self.start_from(STRANGER))
        self.assertEqual(self.play("a3").json()["result"], "AI_MOVE")

    def test_nor_as_the_opponent_nor_after_a_restart_or_a_step_of_the_clock(self):
        self.restart(after=3600)
        self.server.clock.step(3600)
        self.standby(ROBOT), self.standby(STRANGER, sn=2)
        self.assertEqual(self.start_from(STRANGER, sn=2, opponent_sn=1), NOT_AVAILABLE)

    def test_whoever_started_it_can(self):
        self.standby(ROBOT)
        self.assertEqual(self.start_from(PHONE)["id"], 2)

    def test_and_so_can_the_operator(self):
        self.standby(ROBOT)
        start = {"sn": 1, "player": "white"}
        reply = self.server.request("POST", "/api/games/", start, OPERATOR, address=STRANGER)
        self.assertEqual(reply.json()["id"], 2)

    def test_the_robot_resumes_with_no_key_however_long_it_was_off(self):
        self.restart()
        self.server.advance(3600)
        self.standby(STRANGER)
        self.start_from(STRANGER)
        game = self.standby(ROBOT, resume=True).json()
        self.assertEqual((game["token"], game["ply"]), (self.ticket["token"], 2))


class FirstMoveMade(Addresses):
    def test_a_robot_whose_friend_has_yet_to_move_is_kept_and_resumes(self):
        self.standby(ROBOT)
        game = self.start_from(PHONE, opponent="person")
        self.post("/api/games/play", id=1, token=game["token"], move="e4")
        resuming = self.standby(ROBOT, resume=True, wait=50)
        self.assertEqual(self.start_from(STRANGER), NOT_AVAILABLE)
        self.post("/api/games/play", id=1, token=game["opponent_token"], move="e5")
        self.assertEqual((resuming.json()["move"], resuming.json()["ply"]), ("e7e5", 2))


class SimulatedRobot(Addresses):
    flags = ("--demo",)

    def test_nobody_resumes_its_games(self):
        self.ticket = self.start_from(PHONE, sn="demo")
        self.play("e4")
        self.assertEqual(self.standby(STRANGER, sn="demo", resume=True).json(), {})


class FromTheInternet(Addresses):
    def test_it_plays_and_reads_only_a_game_whose_token_it_holds(self):
        self.standby(INTERNET)
        game = self.start_from(INTERNET)
        self.assertEqual(self.post_from(INTERNET, "/api/games/1/resign", **game).status, 200)
        for route in "board", "pgn", "review", "sensors":
            path, bearer = f"/api/games/1/{route}", {"Authorization": f"Bearer {game['token']}"}
            replies = [self.server.request("GET", path, b"", h, INTERNET) for h in ({}, bearer)]
            self.assertEqual([reply.status for reply in replies], [403, 200])
