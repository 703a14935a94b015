"""Each of Zappy's limits, at its edge and one past it."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.connection.send_queue import MAX_BACKLOG
from boardsvc.games.zappy.match.controls import Controls
from boardsvc.games.zappy.match.progress import MAX_POINTS
from boardsvc.games.zappy.rules.resources import Resource
from tests.games.zappy.mirror import Mirror, truth
from tests.games.zappy.served import ONE_TILE, ZappyServer, lines


class LimitTests(SynchronousTestCase):
    def test_a_line_of_8_kib_is_taken_and_one_more_byte_closes_the_connection(self):
        server = ZappyServer(*ONE_TILE)
        for greet, start, replies in [
            (server.ai, "Broadcast ", (["ok"], ["ko"])),
            (server.gui, "sgt ", (["sgt 100"], ["suc"])),
        ]:
            client = greet()
            for size, reply in zip((8192, 8193), replies, strict=True):
                client.send(start.ljust(size - 1) + ("x\n" if greet == server.ai else " \n"))
                server.tick(7)
                self.assertEqual((lines(client), client.closed), (reply, size == 8193))

    def test_the_eleventh_unanswered_command_is_dropped_however_they_arrive(self):
        for writes in (["Right\n" * 11], ["Right\n"] * 11, ["Right\r\n" * 11], ["Right\n" * 500]):
            server = ZappyServer()
            ai = server.ai()
            for data in writes:
                ai.send(data)
            server.tick(200)
            self.assertEqual(lines(ai), ["ok"] * 10)

    def test_a_team_lays_its_ten_thousandth_egg_and_no_more_and_a_gui_gets_them_all(self):
        server = ZappyServer("--zappy-slots", 10_000, "--zappy-teams", "red")
        ai, gui = server.ai(), server.connect()
        gui.read()
        gui.transport.producer.pauseProducing()
        gui.send("GRAPHIC\n")
        ai.send("Fork\nFork\nConnect_nbr\nEject\n")
        server.tick(91)
        self.assertEqual(lines(ai), ["ok", "ko", "10000", "ok"])
        gui.transport.producer.resumeProducing()
        server.settle()
        self.assertEqual(Mirror().feed(gui.read()).state, truth(server.live.world))

    def test_a_reader_is_dropped_past_4_mib_and_nobody_else_is(self):
        server = ZappyServer(*ONE_TILE, "--zappy-no-hunger")
        speaker, deaf, hearer = server.ai(), server.ai(), server.ai()
        deaf.transport.producer.pauseProducing()
        text = "x" * (8192 - len("message 0, \n"))
        for count, dropped in [(MAX_BACKLOG // 8192, False), (1, True)]:
            for _ in range(count):
                speaker.send(f"Broadcast {text}\n")
                server.tick(7)
            self.assertEqual((deaf.closed, len(lines(hearer))), (dropped, count))
        self.assertEqual(list(server.live.world.players), [0, 2])

    def test_the_largest_values_that_an_operator_may_set_are_shown(self):
        server = ZappyServer(*ONE_TILE)
        ai, controls = server.ai(), Controls(server.live)
        controls.set_world(freq=10_000)
        controls.set_tile(0, 0, {Resource.THYSTAME: 10_000})
        controls.set_player(0, inventory={Resource.THYSTAME: 1_000_000})
        ai.send("Look\nInventory\n")
        server.tick(8)
        look, inventory = lines(ai)
        self.assertEqual((look.count("thystame"), inventory[-9:]), (40_000, "1000000 ]"))

    def test_the_plot_of_a_long_game_is_thinned_and_keeps_both_ends(self):
        server = ZappyServer("--zappy-clock", "turbo", "--zappy-no-hunger")
        ai = server.ai()
        for _ in range(100):
            ai.send("Fork\n" * 3)
            ai.send("Right\n" * 3)
            ai.send("Right\n" * 3)
        points = server.live.view()["progress"]
        self.assertTrue(MAX_POINTS // 2 <= len(points) <= MAX_POINTS, len(points))
        self.assertEqual((points[0], points[-1]), ((0, [0, 0]), (16_800, [1, 0])))
