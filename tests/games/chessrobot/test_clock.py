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
