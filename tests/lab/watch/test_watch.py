"""`boardsvc watch`, in memory, against a server whose every line the test writes."""

from functools import partial

from attrs import evolve
from twisted.internet.defer import CancelledError, Deferred, fail, succeed
from twisted.internet.error import ConnectionRefusedError
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import StopReason
from boardsvc.games.zappy.match import recording
from boardsvc.games.zappy.plugin import GAME
from boardsvc.lab import gui_world
from boardsvc.lab.gui_lines import Line, Unreadable, parse_line
from boardsvc.lab.watch.service import Target, WatchService
from boardsvc.lab.watch.upstream import NotZappy
from tests.support.memory import MemoryServer

TILES = "bct 0 0 1 0 0 0 0 0 0\nbct 1 0 0 0 0 0 0 0 2\n"
OPENING = f"msz 2 1\nsgt 100\n{TILES}tna A\n"
NEWBORN = "pnw #3 1 0 2 1 A\n"


class Watcher:
    """It is also the endpoint of the watched server."""

    def __init__(self, poll=False, listening=True):
        self.told, self.began, self.listening = [], [], listening
        game = evolve(GAME, serve=partial(WatchService, tell=self.told.append), options=())
        self.server = MemoryServer(game)
        self.work = Deferred.fromCoroutine(
            self.server.game.watch(Target("there:4242", self, poll), self.began.append)
        )

    def connect(self, factory):
        if not self.listening:
            return fail(ConnectionRefusedError())
        self.gui = factory.buildProtocol(None)
        self.gui.makeConnection(StringTransport())
        return succeed(self.gui)

    def hears(self, text, then=0.3):
        self.gui.dataReceived(text.encode())
        self.server.advance(then)
        return self

    def asked(self):
        text = self.gui.transport.value().decode()
        self.gui.transport.clear()
        return text

    def viewer(self):
        viewer = self.server.connect()
        viewer.send("GRAPHIC\n")
        return viewer

    def export(self, match=1):
        self.gui.connectionLost()
        self.server.advance(0.5)
        return self.server.request("GET", f"/api/v1/matches/{match}/export").body.decode()


class WatchTests(SynchronousTestCase):
    def test_each_dialect_is_shown_and_recorded_in_ours(self):
        for lines in (
            "pnw 3 1 0 2 1 A\nppo 3 0 0 2\nenw 7 3 0 0\npic 0 0 1 3\npie 0 0 1\n",
            "pnw #3 1 0 2 1 A\r\nppo #3 0 0 2 \nenw #7 #3 0 0\npic 0 0 1 #3\n\npie 0 0 ok\n",
        ):
            watcher = Watcher().hears(f"BIENVENUE\n{OPENING}")
            viewer = watcher.viewer()
            watcher.hears(lines)
            stream = f"{OPENING}{NEWBORN}ppo 3 0 0 2\nenw 7 3 0 0\npic 0 0 1 3\npie 0 0 1\n"
            self.assertEqual(viewer.read().decode(), f"WELCOME\n{stream}".replace("#", ""))
            self.assertEqual((watcher.asked(), watcher.told), ("GRAPHIC\n", []))
            self.assertEqual(watcher.export(), stream)

    def test_a_late_viewer_is_told_the_world_as_it_is_now(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}")
        watcher.hears("pnw 3 0 0 1 1 A\npnw 4 0 0 1 1 A\npdi 4\nppo 3 1 0 2\nsgt 50\n")
        now = OPENING.replace("100", "50") + NEWBORN
        self.assertEqual(watcher.viewer().read().decode(), f"WELCOME\n{now}".replace("#", ""))

    def test_a_viewer_that_comes_while_lines_are_unsent_is_told_each_once(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}")
        watcher.gui.dataReceived(NEWBORN.encode())
        viewer = watcher.viewer()
        watcher.server.advance(0.3)
        self.assertEqual(viewer.read().count(b"pnw"), 1)

    def test_ticks_follow_the_servers_speed(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}", then=2.25).hears("sst 10\n", then=3)
        view = watcher.hears("smg now\n").server.get("/api/v1/matches/1")["view"]
        self.assertEqual((view["tick"], view["freq"], view["server"]), (230, 10, "there:4242"))

    def test_no_tick_is_counted_while_the_server_is_paused(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}", then=1.25).hears("smg a\n", then=60)
        self.assertEqual(watcher.server.get("/api/v1/matches/1")["view"]["tick"], 100)
        watcher.hears("smg b\n")
        self.assertEqual(watcher.server.get("/api/v1/matches/1")["view"]["tick"], 400)

    def test_what_the_server_never_told_is_not_made_up(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}").hears("pnw 3 1 0 2 1 A\n")
        viewer = watcher.viewer()
        viewer.send("pin 3\nsst 5\n")
        watcher.hears("pin 3 1 0 0 0 0 0 0 0 0\n")
        self.assertEqual(
            viewer.read().decode().splitlines()[-4:],
            ["pnw 3 1 0 2 1 A", "sbp", "sgt 100", "pin 3 1 0 0 0 0 0 0 0 0"],
        )

    def test_the_operators_stop_ends_only_the_watching_and_is_stored_as_that(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}")
        self.successResultOf(watcher.server.registry.live(1).stop(StopReason.OPERATOR))
        self.assertTrue(watcher.gui.transport.disconnecting)
        watcher.export()
        self.successResultOf(watcher.work)
        match = watcher.server.get("/api/v1/matches/1")
        self.assertEqual(
            (match["headline"], match["stopped"], watcher.told),
            (
                "No longer watched: A on 2×1 at there:4242",
                None,
                ["Match 1 is no longer watched; its world goes on. Lines flagged: 0."],
            ),
        )

    def test_a_full_recording_goes_on_in_a_new_match(self):
        self.patch(recording, "MAX_RECORDING", 10)
        watcher = Watcher().hears(f"WELCOME\n{OPENING}").hears(f"{NEWBORN}pdi 3\n")
        self.assertEqual(watcher.export(1), OPENING + NEWBORN)
        self.assertEqual(watcher.export(2), f"{OPENING}{NEWBORN}pdi 3\n")

    def test_of_two_rituals_on_a_tile_the_deserted_one_fails(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}").hears(f"{NEWBORN}pnw 4 1 0 1 2 A\n")
        watcher.hears("pic 1 0 1 3\npic 1 0 2 4\npdi 4\npie 1 0 0\n")
        self.assertEqual(watcher.viewer().read().splitlines()[-1], b"pic 1 0 1 3")

    def test_a_server_can_make_it_hold_only_so_much(self):
        for name, limit in {"MAX_PLAYERS": 5, "MAX_LISTED": 8, "MAX_RITUALS_ON_TILE": 3}.items():
            self.patch(gui_world, name, limit)
        for line, most in {
            "pnw {n} 0 0 1 1 A": 5,
            "enw {n} 3 0 0": 8,
            "pic 0 0 1 3": 3,
            "pic 0 0 1 3 3 3 3": 2,
            "tna {n}" + "x" * gui_world.MAX_TEAM_NAME: 1,
        }.items():
            watcher = Watcher().hears(f"WELCOME\n{OPENING}").hears(NEWBORN)
            watcher.hears("".join(line.format(n=n) + "\n" for n in range(10, 30)))
            told = watcher.viewer().read().decode()
            self.assertEqual(told.count(f"\n{line[:4]}"), most, line)

    def test_what_contradicts_the_stream_is_flagged_and_left_out(self):
        for line, reason in {
            "ppo 9 0 0 1": "player 9 was never announced with `pnw`, or is gone",
            "pnw 3 0 0 1 1 A": "player 3 was announced already",
            "pnw 4 0 0 1 1 B": "that team was never announced with `tna`",
            "ppo 3 2 0 1": "(2, 0) is off the map of 2 by 1",
            "ppo 3 0 0 0": "it should read `ppo n X Y O`, with O from 1 to 4",
            "bct 0 0 1": "it should read `bct X Y q0 q1 q2 q3 q4 q5 q6`",
            "ebo 5": "egg 5 was never announced with `enw`, or is gone",
            "pie 0 0 1": "no ritual was begun on (0, 0) with `pic`",
            "msz 5 5": "the map was 2 by 1",
            "egg 1": "the protocol has no such line",
        }.items():
            watcher = Watcher().hears(f"WELCOME\n{OPENING}", then=5)
            watcher.hears("smg\n", then=5).hears("smg\n").hears("smg\n")
            watcher.hears(f"pnw 3 1 0 2 1 A\n{line}\n{line}\n")
            notice = f"Flagged `{line}`: {reason}."
            self.assertEqual(watcher.export(), OPENING + "smg\n" * 3 + f"{NEWBORN}smg {notice}\n")
            self.assertEqual(watcher.told[:2], [notice, "Match 1 has ended. Lines flagged: 2."])

    def test_a_ritual_that_began_before_we_joined_is_no_flaw(self):
        self.assertEqual(Watcher().hears(f"WELCOME\n{OPENING}").hears("pie 0 0 1\n").told, [])

    def test_a_late_viewer_sees_earlier_flags(self):
        viewer = Watcher().hears(f"WELCOME\n{OPENING}").hears("pdi 1\n").viewer()
        self.assertIn(b"\nsmg Flagged `pdi 1`: player 1 was never", viewer.read())

    def test_a_flag_cannot_steer_the_terminal(self):
        [notice] = Watcher().hears(f"WELCOME\n{OPENING}\x1b[2J\n").told
        self.assertIn(r"`\x1b[2J`", notice)

    def test_what_a_server_does_not_volunteer_is_asked_for_one_thing_at_a_time(self):
        watcher = Watcher().hears("WELCOME\n", then=0.5)
        self.assertEqual(watcher.asked(), "GRAPHIC\nmsz\n")
        for answer, request in [("msz 2 1\n", "tna\n"), ("tna A\n", "sgt\n"), ("suc\n", "mct\n")]:
            self.assertEqual(watcher.hears(answer, then=0.25).asked(), request)
        self.assertEqual(watcher.hears(TILES).export(), OPENING)

    def test_polling_asks_in_the_servers_spelling_and_records_only_changes(self):
        watcher = Watcher(poll=True).hears(f"WELCOME\n{OPENING}").hears("pnw 3 1 0 2 1 A\n")
        watcher.asked()
        watcher.hears(f"{TILES}ppo 3 1 0 2\nplv 3 1\nppo 3 0 0 2\n", then=1)
        self.assertEqual(set(watcher.asked().splitlines()), {"ppo 3", "plv 3", "pin 3", "mct"})
        self.assertEqual(watcher.export(), f"{OPENING}{NEWBORN}ppo 3 0 0 2\n")

    def test_a_victory_ends_the_match_and_a_restarted_server_is_a_new_one(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}").hears("seg A\n")
        self.assertEqual(watcher.server.get("/api/v1/matches/1")["winner"], "A")
        self.assertEqual(watcher.told, ["Match 1 was won by `A`. Lines flagged: 0."])
        watcher.listening = False
        watcher.gui.connectionLost()
        watcher.server.advance(5)
        watcher.listening = True
        watcher.server.advance(1)
        self.assertEqual(watcher.hears(f"WELCOME\n{OPENING}", then=1).began, [1, 2])

    def test_stopping_stores_what_was_seen(self):
        watcher = Watcher().hears(f"WELCOME\n{OPENING}").hears("smg hello\n", then=0)
        watcher.work.cancel()
        self.failureResultOf(watcher.work, CancelledError)
        self.assertEqual(watcher.export(), f"{OPENING}smg hello\n")

    def test_only_the_first_connection_may_fail(self):
        self.failureResultOf(Watcher(listening=False).work, ConnectionRefusedError)
        for text, why in [("", "no greeting in 10 s"), ("220 mail\n", "no `msz X Y` in 10 s")]:
            failure = self.failureResultOf(Watcher().hears(text, then=11).work, NotZappy)
            self.assertIn(why, str(failure.value))

    def test_nobody_can_play_through_the_console(self):
        client = Watcher().hears(f"WELCOME\n{OPENING}").server.connect()
        client.send("A\n")
        self.assertEqual(client.read(), b"WELCOME\nko\n")


class RitualTests(SynchronousTestCase):
    def test_the_end_of_one_looks_at_none_of_50000_on_other_tiles(self):
        world = gui_world.SeenWorld()
        for text in ("msz 500 500", "pnw 1 0 0 1 1 A"):
            world.apply(parse_line(text))
        tiles = [divmod(number, 500) for number in range(50_000)]
        for tile in tiles:
            world.apply(Line("pic", (*tile, 1, 1)))
        self.assertEqual(max(map(len, world.rituals.values())), 1)
        for tile in reversed(tiles):
            world.apply(Line("pie", (*tile, 0)))
        self.assertEqual(world.rituals, {})


class LineTests(SynchronousTestCase):
    def test_text_keeps_its_spaces_and_its_hashes(self):
        self.assertEqual(parse_line("pbc #1 #2  go"), Line("pbc", (1,), "#2  go"))
        self.assertEqual(parse_line("pnw 1 2 3 4 1 the team").text, "the team")

    def test_a_line_with_too_few_or_too_many_words_is_unreadable(self):
        for text in ("tna", "pdi", "pdi 1 2", "pic 0 0 1", "pie 0 0", "sgt ²", "pgt 1 7"):
            self.assertIsInstance(parse_line(text), Unreadable, text)
