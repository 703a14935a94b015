"""What is stored of a world, and what spectators see of it."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import StopReason
from boardsvc.games.zappy.match import recording
from boardsvc.games.zappy.record import Ending
from boardsvc.storage.store import StoreError
from tests.games.zappy.mirror import Mirror, truth
from tests.games.zappy.served import ONE_TILE, ZappyServer, lines


def events(server, match_id=1):
    return server.get(f"/api/v1/matches/{match_id}/events")["events"]


def types(server, match_id=1):
    return [event["type"] for event in events(server, match_id)]


def export(server, match_id=1):
    return server.request("GET", f"/api/v1/matches/{match_id}/export").body


def listed(server):
    rows = server.get("/api/v1/matches")["matches"]
    return [(row["id"], row["state"], row["winner"], row["stopped"]) for row in rows]


class RecordingTests(SynchronousTestCase):
    def test_the_export_is_what_a_gui_saw_from_the_start(self):
        server = ZappyServer()
        gui = server.connect()
        gui.read()
        gui.send("GRAPHIC\n")
        server.ai("blue").send(b"Forward\nBroadcast \xff\xc3\xa9\nFork\nSet food\n")
        server.win()
        self.assertEqual(export(server), gui.read().replace(b"pnw ", b"pnw #"))
        self.assertEqual(listed(server), [(1, "finished", "red", None)])

    def test_lines_are_stored_with_their_ticks_in_a_batch_each_second(self):
        server = ZappyServer("--zappy-no-hunger")
        server.tick(50)
        ai = server.ai()
        ai.send("Broadcast a\nBroadcast b\n")
        server.advance(0.99)
        opening = events(server)
        self.assertEqual(
            {key: opening[0][key] for key in ("type", "tick", "width", "height", "teams")},
            {"type": "began", "tick": 50, "width": 20, "height": 20, "teams": ["red", "blue"]},
        )
        server.advance(60)
        [batch] = events(server)[len(opening) :]
        self.assertEqual(batch["frames"][1:], [[57, "pbc 0 a\n"], [64, "pbc 0 b\n"]])

    def test_a_world_that_no_ai_joined_is_not_stored(self):
        server = ZappyServer()
        server.gui().send("sst 5\n")
        server.greeted("green")
        server.advance(5)
        self.assertEqual(listed(server), [(1, "waiting", None, None)])
        server.shut_down()
        self.assertEqual(self.successResultOf(server.restart().journal.row(1)), None)

    def test_shutdown_writes_the_last_lines_and_closes_the_match(self):
        server = ZappyServer()
        server.ai().send("Broadcast last\n")
        server.tick(7)
        server.shut_down()
        server = server.restart()
        self.assertTrue(export(server).endswith(b"pbc 0 last\n"))
        self.assertEqual(listed(server)[1], (1, "finished", None, "interrupted"))

    def test_a_crash_costs_at_most_the_last_second(self):
        server = ZappyServer()
        server.ai().send("Broadcast kept\n")
        server.tick(107)
        server = server.restart()
        self.assertIn(b"pbc 0 kept\n", export(server))
        self.assertEqual(listed(server)[1], (1, "finished", None, "interrupted"))

    def test_play_goes_on_while_the_disk_is_full_and_the_record_catches_up(self):
        server = ZappyServer("--zappy-no-hunger")
        server.disk.fill()
        gui = server.connect()
        gui.read()
        gui.send("GRAPHIC\n")
        server.win()
        server.advance(11)
        ai = server.ai()
        ai.send("Forward\n")
        server.tick(7)
        self.assertEqual(lines(ai), ["ok"])
        server.disk.free()
        server.advance(1)
        self.assertEqual(export(server), gui.read().replace(b"pnw ", b"pnw #"))
        self.assertEqual(listed(server), [(2, "playing", None, None), (1, "finished", "red", None)])

    def test_worlds_go_on_when_unwritten_ones_fill_the_limit_of_matches(self):
        server = ZappyServer("--max-matches", 1)
        server.disk.fill()
        server.win()
        server.advance(11)
        server.ai()
        self.assertEqual(list(server.live.world.players), [0])

    def test_a_commit_that_failed_after_reaching_the_disk_is_not_repeated(self):
        server = ZappyServer("--zappy-no-hunger")
        server.ai().send("Broadcast once\n")
        commit = server.disk.store.commit

        def commit_and_fail(writes):
            server.disk.store.commit = commit
            commit(writes)
            raise StoreError("fsync failed")

        server.disk.store.commit = commit_and_fail
        server.advance(5)
        self.assertEqual(export(server).count(b"once"), 1)

    def test_shutdown_does_not_wait_for_a_full_disk(self):
        server = ZappyServer()
        server.ai()
        server.disk.fill()
        self.successResultOf(server.game.stopService())

    def chatter(self, server):
        ai = server.ai("blue")
        for _ in range(10):
            ai.send(f"Broadcast {'x' * 8000}\n")
            server.tick(7)

    def test_a_full_recording_goes_on_in_a_new_match_and_loses_no_line(self):
        self.patch(recording, "MAX_RECORDING", 50_000)
        server = ZappyServer("--max-matches", 1)
        gui = server.gui()
        self.chatter(server)
        server.win()
        self.assertEqual(
            listed(server), [(2, "finished", "red", None), (1, "finished", None, None)]
        )
        self.assertEqual([export(server, each).count(b"pbc") for each in (1, 2)], [7, 3])
        self.assertEqual((events(server)[-1]["match"], events(server, 2)[0]["follows"]), (2, 1))
        self.assertEqual(Mirror("table").feed(export(server, 2)).state, truth(server.live.world))
        self.assertEqual((lines(gui)[-1], gui.closed), ("seg red", False))
        headline = server.get("/api/v1/matches/1")["headline"]
        self.assertEqual(headline, "Goes on in match 2: red v blue on 20×20")

    def test_a_full_match_that_waits_for_the_disk_is_not_the_world_any_more(self):
        self.patch(recording, "MAX_RECORDING", 50_000)
        server = ZappyServer()
        server.commits.hold()
        self.chatter(server)
        self.assertEqual([server.registry.live(each).id for each in (1, 2)], [1, 2])
        server.commits.release()
        server.advance(1)
        self.assertEqual(listed(server), [(2, "playing", None, None), (1, "finished", None, None)])

    def test_a_game_that_has_run_its_course_is_stored_as_that_with_its_teams(self):
        server = ZappyServer()
        server.ai()
        server.tick(1000)
        self.successResultOf(server.live.end(Ending.CAPPED))
        match = server.get("/api/v1/matches/1")
        self.assertEqual(
            (match["headline"], match["stopped"], [each["name"] for each in match["participants"]]),
            ("No winner in 1,000 ticks: red v blue on 20×20", None, ["red", "blue"]),
        )

    def test_only_so_much_waits_for_a_failing_disk_and_then_a_new_match_takes_up(self):
        self.patch(recording, "MAX_UNWRITTEN", 50_000)
        self.patch(recording, "MAX_BATCH", 10_000)
        working, failing = ZappyServer(), ZappyServer()
        failing.disk.fill()
        for server in (working, failing):
            self.chatter(server)
            server.disk.free()
            server.advance(1)
        self.assertEqual([export(server).count(b"pbc") for server in (working, failing)], [10, 6])
        failing.win()
        self.assertEqual(types(failing)[-2:], ["cut", "continued"])
        self.assertEqual(Mirror("table").feed(export(failing, 2)).state, truth(failing.live.world))

    def test_stopping_the_match_ends_its_world_and_begins_the_next(self):
        server = ZappyServer()
        ai, gui = server.ai(), server.gui()
        self.successResultOf(server.registry.live(1).stop(StopReason.OPERATOR))
        server.settle()
        self.assertEqual(lines(gui), ["smg the operator has ended this world"])
        self.assertEqual((ai.closed, gui.closed), (True, True))
        self.assertEqual(
            listed(server), [(2, "waiting", None, None), (1, "finished", None, "operator")]
        )


class ViewTests(SynchronousTestCase):
    def test_a_spectator_sees_the_world_as_it_is_now(self):
        server = ZappyServer(*ONE_TILE, "--zappy-slots", 1)
        server.ai().send("Take sibur\nIncantation\n")
        server.live.world.players[0].facing = 3
        server.tick(10)
        player = {"number": 0, "team": "red", "x": 0, "y": 0, "orientation": 3, "level": 1}
        self.assertEqual(
            server.get("/api/v1/matches/1")["view"],
            {
                "recording_cut": False,
                "tick": 10,
                "freq": 100,
                "clock": "real",
                "paused": False,
                "repeatable": False,
                "not_repeatable_because": (
                    "the real clock runs on while a player thinks; use lockstep"
                ),
                "hunger": True,
                "refill": True,
                "progress": [[0, [0, 0]], [10, [1, 0]]],
                "width": 1,
                "height": 1,
                "teams": [
                    {"name": "red", "players": 1, "free_slots": 0},
                    {"name": "blue", "players": 0, "free_slots": 1},
                ],
                "players": [{**player, "inventory": [9, 0, 0, 1, 0, 0, 0]}],
                "rituals": [{"players": [0], "x": 0, "y": 0}],
                "eggs": [{"number": 1, "team": "blue", "mature": True, "x": 0, "y": 0}],
                "tiles": [[1, 1, 1, 0, 1, 1, 1]],
            },
        )

    def test_a_large_map_is_left_out(self):
        server = ZappyServer("--zappy-width", 101, "--zappy-height", 100)
        self.assertIsNone(server.get("/api/v1/matches/1")["view"]["tiles"])
