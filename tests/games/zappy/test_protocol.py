"""Conversations with AIs and GUIs."""

from twisted.internet.interfaces import ITCPTransport
from twisted.trial.unittest import SynchronousTestCase
from zope.interface import alsoProvides

from boardsvc.games.zappy.plugin import GAME
from tests.games.zappy.served import ONE_TILE, ZappyServer, lines
from tests.support.memory import settings_for

FULL_TILE = "bct 0 0 1 1 1 1 1 1 1"


class AITests(SynchronousTestCase):
    def test_an_ai_is_told_the_slots_left_and_the_maps_size(self):
        ai = ZappyServer("--zappy-width", 7, "--zappy-slots", 3).connect()
        self.assertEqual(ai.read(), b"WELCOME\n")
        ai.send(" blue \r\n")
        self.assertEqual(ai.read(), b"2\n7 20\n")

    def test_one_refused_by_a_team_may_try_another(self):
        server = ZappyServer("--zappy-teams", "ants,abeilles-é", "--zappy-slots", 1)
        server.ai("ants")
        ai = server.connect()
        ai.send(b"red\n\n\xff\nants\n" + "abeilles-é\n".encode())
        self.assertEqual(lines(ai), ["WELCOME", "ko", "ko", "ko", "ko", "0", "20 20"])
        self.assertEqual(
            ai.refusals[0],
            ("unknown-team", "there is no team `red`; the teams are `ants`, `abeilles-é`"),
        )
        self.assertEqual(ai.refusals[3][0], "team-full")

    def test_a_teams_name_may_hold_a_joiner(self):
        ai = ZappyServer("--zappy-teams", "می\u200cرویم").connect()
        ai.send("می\u200cرویم\n".encode())
        self.assertEqual(lines(ai), ["WELCOME", "5", "20 20"])

    def test_commands_may_follow_the_teams_name_in_one_write(self):
        server = ZappyServer(*ONE_TILE)
        ai = server.connect()
        ai.send("red\nTake sibur\nlook\nLook\r\n")
        server.tick(14)
        tile = " player food linemate deraumere mendiane phiras thystame"
        self.assertEqual(
            lines(ai), ["WELCOME", "5", "1 1", "ok", "ko", f"[{tile},{tile},{tile},{tile} ]"]
        )

    def test_a_reply_comes_when_its_ticks_of_real_time_are_over(self):
        server = ZappyServer("--zappy-freq", 2)
        ai = server.ai()
        ai.send("Forward\n")
        server.advance(3.49)
        self.assertEqual(ai.read(), b"")
        server.advance(0.02)
        self.assertEqual(ai.read(), b"ok\n")

    def test_a_late_timer_loses_no_ticks_and_makes_one_write(self):
        server = ZappyServer()
        ai, gui = server.ai(), server.gui()
        ai.send("Right\n" * 10)
        server.clock.advance(0.69)
        self.assertEqual(ai.read_writes(), [b"ok\n" * 9])
        self.assertEqual(len(gui.read_writes()), 1)
        server.tick(1)
        self.assertEqual((server.now, ai.read()), (70, b"ok\n"))

    def test_many_busy_players_share_one_timer_and_idle_ones_need_none(self):
        server = ZappyServer("--zappy-no-hunger", "--zappy-slots", 50)
        ais = [server.ai() for _ in range(50)]
        server.advance(1)
        at_rest = len(server.clock.getDelayedCalls())
        self.assertIsNone(server.live.world.next_tick)
        for ai in ais:
            ai.send("Fork\nLook\n")
        self.assertLessEqual(len(server.clock.getDelayedCalls()), at_rest + 2)  # and the batch's

    def test_the_trace_explains_each_ko_and_each_dropped_command(self):
        server = ZappyServer("--zappy-queue", 2)
        ai = server.ai()
        ai.send("Set sibur\nlook\nForward\n")
        server.tick(50)
        self.assertEqual(lines(ai), ["ko", "ko"])
        self.assertEqual(
            [code for code, _ in ai.refusals], ["queue-full", "not-carried", "unknown-command"]
        )

    def test_commands_stay_in_order_however_they_are_cut(self):
        server = ZappyServer(*ONE_TILE, "--zappy-queue", 1000)
        ai = server.ai()
        ai.protocol.dataReceived(b"Connect_nbr\n" * 100)  # more than one turn's worth
        for data in ("Right\n", "Broadcast ", "Look\n", "Set sibur\nConnect_nbr\n"):
            ai.send(data)
        server.tick(21)
        self.assertEqual(lines(ai), [*["5"] * 100, "ok", "ok", "ko", "5"])
        self.assertEqual(server.inspector.commands["zappy"], 105)

    def test_a_broadcast_passes_as_bytes(self):
        server = ZappyServer(*ONE_TILE)
        caller, hearer, gui = server.ai(), server.ai("blue"), server.gui()
        caller.send(b"Broadcast \xff\x00 a  b\r\n")
        server.tick(7)
        self.assertEqual(hearer.read(), b"message 0, \xff\x00 a  b\n")
        self.assertEqual(gui.read(), b"pbc 0 \xff\x00 a  b\n")

    def test_a_player_that_starves_is_told_and_disconnected(self):
        server = ZappyServer()
        ai = server.ai()
        server.advance(12.59)
        self.assertEqual((ai.read(), ai.closed), (b"", False))
        server.advance(0.02)
        self.assertEqual((ai.read(), ai.closed), (b"dead\n", True))
        self.assertEqual(ai.refusals[-1][0], "starved")

    def test_an_overlong_line_ends_only_that_player(self):
        server = ZappyServer()
        other, ai, gui = server.ai(), server.ai(), server.gui()
        ai.send("Connect_nbr\nBroadcast " + "x" * 8192)
        self.assertEqual((lines(ai), ai.closed), (["4", "ko"], True))
        self.assertEqual((lines(gui), other.closed), (["pdi 1"], False))

    def test_an_ai_can_be_run_again_after_its_team_has_died_out(self):
        for flags, reply in [((), "0"), (("--zappy-strict-slots",), "ko")]:
            server = ZappyServer("--zappy-slots", 1, *flags)
            server.ai().hang_up()
            again = server.connect()
            again.send("red\n")
            self.assertEqual(lines(again)[1], reply)

    def test_flags_slow_an_egg_and_show_it(self):
        server = ZappyServer("--zappy-slots", 1, "--zappy-hatch", 10, "--zappy-look-eggs")
        ai = server.ai()
        ai.send("Fork\nLook\nConnect_nbr\nRight\nConnect_nbr\n")
        server.tick(56)
        _, look, early, _, late = lines(ai)
        self.assertEqual((look[:12], early, late), ("[ player egg", "0", "1"))

    def test_only_a_client_that_has_not_said_who_it_is_times_out(self):
        server = ZappyServer("--zappy-no-hunger")
        clients = [server.connect(), server.ai(), server.gui()]
        server.advance(601)
        self.assertEqual([client.closed for client in clients], [True, False, False])


class GUITests(SynchronousTestCase):
    def greeting_of_a_busy_world(self, dialect):
        server = ZappyServer(
            *ONE_TILE, "--zappy-slots", 1, "--zappy-hatch", 99, "--zappy-dialect", dialect
        )
        server.ai().send("Fork\nIncantation\n")
        server.live.world.players[0].facing = 2
        server.tick(42)
        gui = server.connect()
        gui.send("GRAPHIC\nppo #0\n")
        return lines(gui)

    def test_a_new_gui_is_told_the_whole_world(self):
        self.assertEqual(
            self.greeting_of_a_busy_world("table"),
            [
                *["WELCOME", "msz 1 1", "sgt 100", FULL_TILE, "tna red", "tna blue"],
                *["pnw #0 0 0 2 1 red", "pin 0 0 0 9 0 0 0 0 0 0", "plv 0 1"],
                *["enw 1 -1 0 0", "eht 1", "enw 2 0 0 0", "pic 0 0 1 0", "ppo 0 0 0 2"],
            ],
        )

    def test_it_is_told_in_its_dialect(self):
        self.assertEqual(
            self.greeting_of_a_busy_world("hash")[6:],
            [
                *["pnw #0 0 0 2 1 red", "pin #0 0 0 9 0 0 0 0 0 0", "plv #0 1"],
                *["enw #1 #-1 0 0", "enw #2 #0 0 0", "pic 0 0 1 #0", "ppo #0 0 0 2"],
            ],
        )
        self.assertEqual(self.greeting_of_a_busy_world("bare")[6], "pnw 0 0 0 2 1 red")

    def test_by_default_no_number_has_a_hash(self):
        server = ZappyServer(*ONE_TILE)
        early = server.gui()
        server.ai()
        late = server.connect()
        late.send("GRAPHIC\n")
        for gui in (early, late):
            self.assertRegex(gui.read(), rb"\A[^#]*pnw 0 0 0 [^#]*\Z")

    def test_one_on_the_internet_may_watch_only_a_public_server(self):
        for flags, answer in [((), "ko"), (("--public",), "msz 20 20")]:
            gui = ZappyServer(*flags).connect("203.0.113.5")
            gui.send("GRAPHIC\n")
            self.assertEqual(lines(gui)[1], answer)

    def test_one_that_speaks_before_it_reads_has_the_greeting_in_a_read_of_its_own(self):
        server = ZappyServer(*ONE_TILE)
        gui = server.connect()
        alsoProvides(gui.transport, ITCPTransport)
        gui.send("GRAPHIC\n")
        server.advance(0.09)
        self.assertEqual(lines(gui), ["WELCOME"])
        server.advance(0.02)
        self.assertEqual(lines(gui)[0], "msz 1 1")

    def test_every_request_is_answered_in_order(self):
        server = ZappyServer(*ONE_TILE)
        server.ai()
        gui = server.gui()
        gui.send("msz\nmct\nbct 0 0\ntna\nplv 0\npin #0\r\nsgt\n")
        self.assertEqual(
            lines(gui),
            [
                *["msz 1 1", FULL_TILE, FULL_TILE, "tna red", "tna blue"],
                *["plv 0 1", "pin 0 0 0 9 0 0 0 0 0 0", "sgt 100"],
            ],
        )

    def test_what_is_out_of_range_gets_sbp_and_changes_nothing(self):
        server = ZappyServer("--zappy-width", 3, "--zappy-height", 2)
        server.ai().hang_up()
        gui = server.gui()
        gui.send("bct 3 0\nbct 0 2\nppo #0\nplv 7\nsst 0\nsst 10001\nwho\nsgt\n")
        self.assertEqual(lines(gui), [*["sbp"] * 6, "suc", "sgt 100"])

    def test_sst_tells_every_gui_and_commands_keep_their_remaining_ticks(self):
        server = ZappyServer()
        ai, asker, other = server.ai(), server.gui(), server.gui()
        ai.send("Look\n")
        server.tick(4)
        asker.send("sst 1\n")
        self.assertEqual((lines(asker), lines(other)), (["sst 1", "sgt 1"], ["sgt 1"]))
        server.advance(2.99)
        self.assertEqual(ai.read(), b"")
        server.advance(0.02)
        self.assertEqual(len(lines(ai)), 1)

    def test_a_locked_frequency_gets_sbp(self):
        gui = ZappyServer("--zappy-lock-freq").gui()
        gui.send("sst 5\nsgt\n")
        self.assertEqual(lines(gui), ["sbp", "sgt 100"])

    def tiles_shown_for_refills(self, *flags):
        """How many `bct` follow each of six refills, which come 20 ticks apart."""
        server = ZappyServer(*flags)
        ai, gui = server.ai(), server.gui()
        world = server.live.world
        shown = []
        for _ in range(6):
            with_food = next(tile for tile, pile in enumerate(world.floor.piles) if pile[0])
            world.land.move(world.players[0], with_food)
            ai.send("Take food\n")
            server.tick(19)
            gui.read()
            server.tick(1)
            shown.append(gui.read().count(b"bct"))
        return shown

    def test_the_whole_map_follows_a_refill_at_most_once_a_second(self):
        flags = ("--zappy-width", 50, "--zappy-height", 50, "--zappy-freq", 99)
        shown = self.tiles_shown_for_refills(*flags)
        self.assertEqual(shown, [2501, 1, 1, 1, 1, 2501])

    def test_but_not_on_a_larger_map_or_in_the_hash_dialect(self):
        for flags in [("--zappy-width", 51, "--zappy-height", 50), ("--zappy-dialect", "hash")]:
            self.assertEqual(self.tiles_shown_for_refills(*flags), [1] * 6)

    def test_a_gui_that_asks_for_maps_and_never_reads_holds_only_one(self):
        server = ZappyServer()
        gui = server.gui()
        gui.transport.producer.pauseProducing()
        gui.send("mct\n" * 100)
        self.assertEqual(server.inspector.commands["zappy"], 3)  # GRAPHIC, one sent, one waiting
        gui.hang_up()
        self.assertEqual(server.live.audience.viewers, {})


class EndingTests(SynchronousTestCase):
    def test_ten_seconds_after_a_victory_all_are_disconnected_and_a_new_world_begins(self):
        server = ZappyServer()
        gui = server.gui()
        gui.send("sst 200\n")
        winners = server.win()
        self.assertEqual(lines(gui)[-1], "seg red")
        self.assertEqual(lines(winners[5]), ["Elevation underway", "Current level: 8"])

        server.advance(9.9)
        late_gui, late_ai = server.connect(), server.connect()
        late_gui.send("GRAPHIC\n")
        late_ai.send("blue\n")
        self.assertEqual((lines(late_gui)[-1], lines(late_ai)[-1]), ("seg red", "ko"))
        self.assertEqual({client.closed for client in [gui, late_gui, *winners]}, {False})

        server.advance(0.2)
        self.assertEqual({client.closed for client in [gui, late_gui, *winners]}, {True})
        late_ai.send("red\n")
        self.assertEqual(lines(late_ai), ["5", "20 20"])
        self.assertEqual((list(server.live.world.players), server.live.pace.freq), ([0], 100))

    def test_shutdown_tells_every_client_and_leaves_no_timer(self):
        server = ZappyServer()
        ai, stranger, gui = server.ai(), server.connect(), server.gui()
        ai.send("Fork\n")
        server.shut_down()
        self.assertEqual(lines(ai), ["dead"])
        self.assertEqual(lines(gui), ["pfk 0", "smg the server is shutting down"])
        self.assertEqual([client.closed for client in (ai, stranger, gui)], [True] * 3)
        self.assertEqual(server.clock.getDelayedCalls(), [])

    def test_shutdown_between_two_worlds_begins_no_new_one(self):
        server = ZappyServer()
        server.win()
        won = server.live
        server.shut_down()
        self.assertEqual((server.live, server.clock.getDelayedCalls()), (won, []))

    def test_a_seed_gives_the_same_worlds(self):
        def first_map(seed):
            return ZappyServer("--seed", seed).live.world.floor.piles

        self.assertEqual(first_map(5), first_map(5))
        self.assertNotEqual(first_map(5), first_map(6))


class FlagTests(SynchronousTestCase):
    def test_a_bad_value_is_refused_by_its_flags_name(self):
        for flag, value in [
            *(("--zappy-teams", teams) for teams in ("", "a,,b", "a b", "a\nb", "a,a", "GRAPHIC")),
            ("--zappy-teams", ",".join(map(str, range(65)))),
            ("--zappy-width", 501),
            ("--zappy-height", 0),
            ("--zappy-freq", 10_001),
            ("--zappy-dialect", "french"),
        ]:
            error = self.assertRaises(SystemExit, settings_for, [GAME], flag, value)
            self.assertIn(flag, str(error))
