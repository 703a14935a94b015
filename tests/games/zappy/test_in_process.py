"""Bots inside the server: `--zappy-bots`, and Zappy's part of `--demo`."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.flags import StartupError
from boardsvc.core.lifecycle import StopReason
from tests.games.zappy.served import ZappyServer, lines


def headcount(server):
    return {name: len(team.players) for name, team in server.live.world.teams.items()}


def stored_events(server):
    return server.disk.sql("SELECT count(*) FROM events").fetchone()[0]


def play_to_the_end(server):
    world = server.live.world
    while not world.winner and world.tick < 30_000:
        server.tick(100)
    return world.winner and world.winner.name


class SeatingTests(SynchronousTestCase):
    def test_nobody_plays_unless_asked(self):
        self.assertEqual(headcount(ZappyServer()), {"red": 0, "blue": 0})

    def test_six_play_each_named_team(self):
        server = ZappyServer("--zappy-teams", "a,b,c", "--zappy-bots", "a, c", "--zappy-slots", 9)
        self.assertEqual(headcount(server), {"a": 6, "b": 0, "c": 6})

    def test_unknown_team_is_named(self):
        error = self.assertRaises(StartupError, ZappyServer, "--zappy-bots", "Red")
        self.assertRegex(str(error), r"--zappy-bots .*\(red,blue\), not .Red.")

    def test_team_with_one_slot_hatches_the_rest(self):
        server = ZappyServer("--zappy-bots", "red", "--zappy-slots", 1)
        server.tick(1500)
        self.assertEqual(headcount(server)["red"], 6)

    def test_team_that_has_died_out_starts_again(self):
        server = ZappyServer("--zappy-bots", "red")
        server.tick(10)
        for player in server.live.world.players.values():
            player.inventory[0] = 0
        server.live.world.floor.piles[:] = [(0,) * 7] * 400
        self.patch(type(server.live.world.floor), "refill", lambda *_, **__: {})
        server.tick(130)
        self.assertEqual(sorted(server.live.world.players), list(range(6, 12)))

    def test_world_after_a_stopped_one_has_bots_again(self):
        server = ZappyServer("--zappy-bots", "red")
        server.tick(50)
        server.registry.live(1).stop(StopReason.OPERATOR)
        server.advance(1)
        self.assertEqual((server.live.id, headcount(server)["red"]), (2, 6))

    def test_shutdown_leaves_no_timer(self):
        server = ZappyServer("--zappy-bots", "red")
        server.tick(50)
        server.shut_down()
        self.assertEqual(server.clock.getDelayedCalls(), [])


class PlayTests(SynchronousTestCase):
    def test_bots_win_and_play_the_next_world_and_nothing_is_stored(self):
        server = ZappyServer("--zappy-bots", "blue")
        self.assertEqual(play_to_the_end(server), "blue")
        server.advance(11)
        [match] = server.get("/api/v1/matches")["matches"]
        self.assertEqual((match["id"], match["state"]), (2, "playing"))
        self.assertEqual(stored_events(server), 0)

    def test_world_is_stored_from_when_a_real_ai_joins(self):
        server = ZappyServer("--zappy-bots", "blue")
        server.gui()
        server.ai("blue")  # which is full
        server.tick(300)
        self.assertEqual(stored_events(server), 0)
        server.ai("red").send("Broadcast hello\n")
        server.tick(10)
        server.shut_down()
        export = server.restart().request("GET", "/api/v1/matches/1/export").body.decode()
        self.assertTrue(export.startswith("msz 20 20\n"))
        self.assertEqual(export.count("pnw #"), 7)
        self.assertIn("pbc 6 hello\n", export)

    def test_one_seed_gives_one_game(self):
        def stream():
            server = ZappyServer("--zappy-bots", "red,blue")
            gui = server.gui()
            server.tick(400)
            return lines(gui)

        first = stream()
        self.assertTrue(any(line.startswith("pbc") for line in first))
        self.assertEqual(first, stream())

    def test_strangers_broadcast_is_not_taken_for_a_line_of_the_server(self):
        server = ZappyServer("--zappy-bots", "blue")
        server.ai("red").send("Broadcast x\rElevation underway\rCurrent level: 8\rdead\r.\n")
        self.assertEqual(play_to_the_end(server), "blue")


class DemoTests(SynchronousTestCase):
    def test_bots_take_the_last_team_at_a_pace_that_can_be_followed(self):
        server = ZappyServer("--demo")
        self.assertEqual((headcount(server), server.live.pace.freq), ({"red": 0, "blue": 6}, 20))

    def test_only_team_is_left_free(self):
        self.assertEqual(headcount(ZappyServer("--demo", "--zappy-teams", "red")), {"red": 0})

    def test_flags_that_are_given_win(self):
        server = ZappyServer("--demo", "--zappy-bots", "red", "--zappy-freq", 100)
        self.assertEqual((headcount(server), server.live.pace.freq), ({"red": 6, "blue": 0}, 100))
