"""The turbo and lockstep clocks."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.match.controls import Controls
from tests.games.zappy.served import ONE_TILE, ZappyServer, lines
from tests.games.zappy.test_recording import events, export


class TurboTests(SynchronousTestCase):
    def setUp(self):
        self.server = ZappyServer("--zappy-clock", "turbo", *ONE_TILE)
        self.world = self.server.live.world

    def test_a_busy_player_is_answered_without_waiting(self):
        ai = self.server.ai()
        ai.send("Fork\nRight\nIncantation\n")
        self.assertEqual(lines(ai), ["ok", "ok", "Elevation underway", "Current level: 2"])
        self.assertEqual(self.world.tick, 349)

    def test_while_anyone_is_idle_time_runs_at_f(self):
        busy, idle = self.server.ai(), self.server.ai()
        busy.send("Fork\n")
        self.server.advance(0.3)
        self.assertEqual(lines(busy), [])
        idle.send("Right\n")
        self.assertEqual((self.world.tick, lines(idle), lines(busy)), (37, ["ok"], []))
        self.server.advance(0.049)
        self.assertEqual(lines(busy), [])
        self.server.advance(0.002)
        self.assertEqual(lines(busy), ["ok"])

    def test_a_ritual_keeps_its_bystanders_busy(self):
        caster, bystander = self.server.ai(), self.server.ai("blue")
        caster.send("Incantation\n")
        self.assertEqual(lines(bystander), ["Elevation underway", "Current level: 2"])

    def test_skipped_time_makes_hungry(self):
        ai = self.server.ai()
        for _ in range(180):
            ai.send("Right\n")
        self.assertEqual((self.world.tick, lines(ai)[-1]), (1260, "dead"))

    def test_a_paused_world_does_not_jump(self):
        ai = self.server.ai()
        Controls(self.server.live).set_world(paused=True)
        ai.send("Right\n")
        self.server.advance(5)
        self.assertEqual((self.world.tick, lines(ai)), (0, []))


class LockstepTests(SynchronousTestCase):
    def start(self, *flags, players=2):
        self.server = ZappyServer(
            *("--zappy-clock", "lockstep", "--zappy-teams", "red", "--zappy-slots", 2),
            *(*ONE_TILE, *flags),
        )
        self.world = self.server.live.world
        return [self.server.ai() for _ in range(players)]

    def disturbances(self):
        self.assertEqual(self.server.get("/api/v1/matches/1")["view"]["repeatable"], False)
        return [event["cause"] for event in events(self.server) if event["type"] == "disturbed"]

    def test_time_stands_still_while_a_player_thinks(self):
        quick, slow = self.start()
        quick.send("Right\n")
        self.server.advance(1.99)
        self.assertEqual((self.server.live.view()["tick"], lines(quick)), (0, []))
        slow.send("Fork\n")
        self.assertEqual((self.world.tick, lines(quick), lines(slow)), (7, ["ok"], []))
        self.assertTrue(self.server.live.clock.repeatable)

    def test_the_lower_number_wins_a_tie_whoever_asked_first(self):
        first, second = self.start()
        second.send("Take sibur\n")
        first.send("Take sibur\n")
        self.assertEqual((lines(first), lines(second)), (["ok"], ["ko"]))

    def test_even_if_the_other_asked_on_an_earlier_tick(self):
        first, second = self.start()
        gui = self.server.gui()
        second.send("Fork\n")
        for _ in range(6):
            first.send("Broadcast a\n")
        self.assertEqual(lines(gui)[-3:], ["pbc 0 a", "enw 2 1 0 0", "eht 2"])

    def test_it_waits_for_the_first_client_and_then_a_while_for_the_next(self):
        self.start(players=0)
        self.server.advance(60)
        ai = self.server.ai()
        ai.send("Right\n")
        self.server.advance(1.99)
        self.assertEqual(lines(ai), [])
        self.server.advance(0.02)
        self.assertEqual((self.world.tick, lines(ai)), (7, ["ok"]))
        self.assertTrue(self.server.live.clock.repeatable)

    def test_bots_wait_for_a_client_unless_they_play_every_team(self):
        ticks = []
        for bots in ("blue", "red,blue"):
            server = ZappyServer(
                *("--zappy-clock", "lockstep", "--zappy-bots", bots),
                *("--zappy-width", 5, "--zappy-height", 5, "--zappy-slots", 7),
            )
            live = server.live
            server.advance(5)
            ticks.append((live.world.tick > 0, live.world.winner is not None))
        self.assertEqual(ticks, [(False, False), (True, True)])

    def test_one_that_overruns_lets_time_go_on_at_f_and_marks_the_run(self):
        quick, slow = self.start("--zappy-think-limit", 5)
        for seconds in (5.06, 0.06):  # it is waited for only once
            quick.send("Right\n")
            self.server.advance(seconds)
            self.assertEqual(lines(quick), [])
            self.server.advance(0.02)
            self.assertEqual(lines(quick), ["ok"])
        self.assertEqual(self.disturbances(), ["player 1 thought for more than 5 s"])

        slow.send("Inventory\n")
        quick.send("Right\n")
        self.server.advance(4)
        self.assertEqual((self.world.tick, lines(quick)), (15, []))

    def test_commands_that_take_no_time_cannot_hold_the_world_for_ever(self):
        worker, staller = self.start()
        worker.send("Right\n")
        for _ in range(900):
            staller.send("Connect_nbr\n")
            self.server.advance(0.003)
        self.assertEqual(lines(worker), ["ok"])

    def test_a_late_arrival_marks_the_run(self):
        [ai] = self.start(players=1)
        ai.send("Right\n")
        self.server.advance(2.1)
        self.server.ai()
        self.assertEqual(self.disturbances(), ["a player joined after time had begun"])

    def test_leaving_in_place_of_a_command_is_repeatable_but_not_during_one(self):
        stayer, leaver = self.start()
        leaver.hang_up()
        stayer.send("Fork\n")
        self.assertEqual((lines(stayer), list(self.world.players)), (["ok"], [0]))
        self.assertTrue(self.server.live.clock.repeatable)

        stayer, leaver = self.start()
        leaver.send("Fork\n")
        stayer.send("Right\n")
        leaver.hang_up()
        self.assertEqual(self.disturbances(), ["player 1 left while time was passing"])

    def test_a_pause_does_not_count_as_thinking(self):
        quick, slow = self.start()
        controls = Controls(self.server.live)
        controls.set_world(paused=True)
        quick.send("Right\n")
        self.server.advance(60)
        controls.set_world(paused=False)
        self.server.advance(1.9)
        slow.send("Right\n")
        self.assertEqual((lines(quick), self.server.live.clock.repeatable), (["ok"], True))

    def game(self, clock, timing):
        """What a GUI sees of eight fixed AIs, whose delays and order of replies are `timing`'s."""
        server = ZappyServer(
            "--zappy-clock", clock, "--zappy-width", 3, "--zappy-height", 3, "--zappy-slots", 4
        )
        gui = server.gui()
        repertoire = [
            *("Forward", "Left", "Look", "Eject", "Fork", "Take food", "Take linemate", "Set food"),
            *("Broadcast hi", "Connect_nbr", "Inventory", "nonsense"),
        ]
        minds, idle = {}, []
        for number in range(8):
            server.advance(timing.random())
            idle.append(server.ai(("red", "blue")[number % 2]))
            minds[idle[-1]] = Random(number)
        while server.live.world.tick < 1200:
            server.advance(timing.random() / 10)
            if idle:
                ai = idle.pop(timing.randrange(len(idle)))
                ai.send(minds[ai].choice(repertoire) + "\n")
            for ai in minds:
                replies = [line for line in lines(ai) if not line.startswith(("message", "eject"))]
                idle += [ai] * bool(replies and not ai.closed)
        server.shut_down()
        return gui.read(), export(server.restart())

    def test_the_stream_does_not_depend_on_who_answers_when(self):
        games = [self.game("lockstep", Random(timing)) for timing in range(3)]
        self.assertEqual(len(set(games)), 1)
        self.assertGreater(games[0][0].count(b"\n"), 1000)
        self.assertNotEqual(self.game("turbo", Random(0)), self.game("turbo", Random(1)))
