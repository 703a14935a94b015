from tests.games.chessrobot.conversation import Conversation
from tests.games.chessrobot.test_two_people import RESIGN, TwoRobots


class AgainstTheEngine(Conversation):
    def begin_with(self, first="e4", **fields):
        self.stand_by()
        self.ticket = self.post("/api/games/", sn=1, player="white", **fields).json()
        self.server.advance(300)
        self.play(first)

    def clock(self):
        return self.server.get(f"/api/games/{self.ticket['id']}/board?detail=1")["clock"]

    def ending(self):
        view = self.server.get(f"/api/v1/matches/{self.ticket['id']}")["view"]
        return view["ending"], view["winner"]

    def test_after_a_free_first_move_each_costs_its_time_and_earns_the_increment(self):
        self.begin_with(clock="5+3")
        self.server.advance(20)
        self.assertEqual(self.clock(), {"white": 280, "black": 300, "running": "white", "delay": 0})
        self.server.workers.hold()
        self.play("a3")
        self.server.advance(2)
        self.server.workers.release()
        [*_, event] = self.post("/api/games/events", **self.ticket).json()["events"]
        self.assertEqual(event["clock"], {"white": 283, "black": 301})
        self.assertIn(b'[TimeControl "300+3"]', self.server.request("GET", "/api/games/1/pgn").body)

    def test_the_flag_falls_with_nobody_asking(self):
        self.begin_with(clock="15")
        self.server.advance(899)
        self.assertEqual(self.ending(), (None, None))
        self.server.advance(2)
        self.assertEqual(self.ending(), ("time", "black"))
        late = self.play("a3", detail=True)
        self.assertEqual((late.status, late.json()["result"]), (409, "RESIGN"))
        self.assertEqual((late.json()["reason"], late.json()["clock"]["white"]), ("time", 0))

    def test_it_is_a_draw_if_the_opponent_could_never_mate(self):
        self.begin_with("Ka2", clock="1+0", fen="7k/8/8/8/8/8/8/KQ6 w - - 0 1")
        self.server.advance(61)
        self.assertEqual(self.ending(), ("time", None))

    def test_the_arms_time_is_not_charged(self):
        self.begin_with(clock="1+0", arm_seconds=8)
        self.server.advance(5)
        self.assertEqual((self.clock()["white"], self.clock()["delay"]), (60, 3))
        self.server.advance(62)
        self.assertEqual(self.play("a3", detail=True).json()["clock"]["white"], 1)

    def test_a_takeback_gives_no_time_back(self):
        self.begin_with(clock="1+0")
        self.server.advance(10)
        self.assertEqual(self.take_back(detail=True).json()["clock"]["white"], 50)

    def test_nobody_is_charged_while_the_server_is_down(self):
        self.begin_with(clock="1+0")
        self.server.advance(10)
        self.play("a3")
        self.restart(after=3600)
        self.server.advance(5)
        self.assertEqual(self.clock()["white"], 45)
        self.server.advance(46)
        self.assertEqual(self.ending(), ("time", "black"))

    def test_nor_while_the_journal_cannot_write(self):
        self.begin_with(clock="1+0")
        self.server.advance(10)
        self.server.disk.fill()
        self.assertEqual(self.play("a3").status, 503)
        self.server.advance(600)
        self.server.disk.free()
        self.assertEqual(self.play("a3", detail=True).json()["clock"]["white"], 50)
        self.server.advance(7)
        self.assertEqual(self.clock()["white"], 43)

    def test_a_clock_is_read_as_people_and_forms_write_it(self):
        for body, seconds in (b"5+3", 300), (b"5%2B3", 300), (b"0,5|2", 30), (b"10", 600):
            self.stand_by()
            start = b"sn=1&player=white&detail=1&clock=" + body
            self.ticket = self.server.request("POST", "/api/games/", start).json()
            self.assertEqual(self.ticket["clock"]["black"], seconds)
            self.resign()
        for clock in "blitz", "0+0", "5+", "601", "-5", True, [5]:
            refused = self.post("/api/games/", sn=1, player="white", clock=clock)
            self.assert_error(refused, 400, "`clock`")


class BetweenPeople(TwoRobots):
    def test_each_is_charged_for_its_own_turn_and_a_held_play_hears_the_flag_fall(self):
        self.stage(clock="1+1")
        self.moves("e4 e5")
        self.server.advance(30)
        held = self.move("white", "Nf3", detail=True)
        self.server.advance(61)
        clock = {"white": 31, "black": 0, "running": None, "delay": 0}
        self.assertEqual(held.json(), held.json() | RESIGN | {"reason": "time", "clock": clock})


class WhenTheDateSteps(Conversation):
    def test_a_turn_is_charged_only_the_time_that_has_passed(self):
        self.begin_with(clock="1+0")
        self.play("e4")
        for step, move, left in (3600, "a3", 50), (-86400, "h3", 40), (0, "b3", 30):
            self.server.advance(4)
            self.server.clock.step(step)
            self.server.advance(6)
            self.assertEqual(self.play(move, detail=True).json()["clock"]["white"], left)

    def test_a_staged_game_lapses_by_the_time_that_has_passed(self):
        self.begin()
        self.server.clock.step(86400)
        self.assertIn("token", self.stand_by())
        self.server.clock.step(-2 * 86400)
        for _ in range(30):
            self.assertIn("token", self.stand_by())
            self.server.advance(60)
        self.assertEqual(self.stand_by(), {})

    def test_after_a_restart_the_flag_falls_with_nobody_asking_whatever_the_date(self):
        self.begin_with(clock="1+0")
        self.play("e4")
        self.restart(after=-86400)
        self.server.advance(59)
        self.assertIsNone(self.view()["ending"])
        self.server.advance(2)
        self.assertEqual(self.view()["ending"], "time")


class Pausing(Conversation):
    def test_against_the_engine_it_stops_the_clock_until_a_resume_or_a_move(self):
        self.begin_with(clock="1+0")
        self.play("e4")
        self.server.advance(10)
        for _ in range(2):
            self.assertEqual(self.ask("pause").json(), {"result": "PAUSED", "move": None})
        self.restart()
        for _ in range(48):  # by the hour, as a sweep for every 10 s of two days takes long
            self.server.clock.advance(3600)
        self.assertEqual(self.ask("resume").json(), {"result": "RESUMED", "move": None})
        self.server.advance(10)
        self.ask("pause")
        self.server.advance(600)
        clock = self.play("a3", detail=True).json()["clock"]
        self.assertEqual((clock["white"], clock["running"]), (40, "white"))
        kinds = [each["type"] for each in self.follow(after=2).json()["events"]]
        self.assertEqual(kinds, ["pause", "resume", "pause", "resume", "move", "move"])


class PausingBetweenPeople(TwoRobots):
    def result(self, side, route, **fields):
        return self.ask(side, route, **fields).json()["result"]

    def test_both_the_pause_and_its_end_need_consent(self):
        self.stage(clock="1+0")
        self.moves("e4 e5")
        self.events("white"), self.events("black")
        self.assertEqual(self.result("white", "pause"), "OFFERED")
        self.server.advance(10)
        self.assertEqual(self.result("black", "pause", accept=True), "PAUSED")
        self.server.advance(600)
        self.assert_error(self.move("white", "Nf3"), 409, "paused")
        self.assertEqual(self.result("black", "resume"), "OFFERED")
        self.assertEqual(self.result("white", "resume", decline=True), "DECLINED")
        self.assertEqual(self.result("black", "resume"), "OFFERED")
        self.assertEqual(self.ask("white", "resume", detail=True).json()["clock"]["white"], 50)
        self.move("white", "Nf3")
        self.assertEqual(self.held["black"].json(), {"result": "AI_MOVE", "move": "g1f3"})
