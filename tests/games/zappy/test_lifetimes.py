"""What must hold however long the server sleeps, and however many clients go at once."""

import gc
import weakref

from twisted.trial.unittest import SynchronousTestCase

from tests.games.zappy.served import ONE_TILE, ZappyServer, lines

CROWD = 400  # were each woken on the stack of the one before, they would pass its limit


class TimeTests(SynchronousTestCase):
    def test_a_step_of_the_date_starves_nobody_and_freezes_nothing(self):
        for step in (3600, -3600):
            server = ZappyServer()
            ai = server.ai()
            server.clock.step(step)
            ai.send("Inventory\n")
            server.advance(0.02)
            self.assertEqual((ai.read()[:8], server.live.world.tick < 3), (b"[ food 9", True))


class ChainTests(SynchronousTestCase):
    def crowd(self):
        server = ZappyServer(*ONE_TILE, "--zappy-slots", CROWD)
        return server, [server.ai() for _ in range(CROWD)]

    def test_a_crowd_starves_on_one_tick(self):
        server, ais = self.crowd()
        server.tick(1260)
        self.assertEqual({(ai.read(), ai.closed) for ai in ais}, {(b"dead\n", True)})

    def test_a_crowd_leaves_one_ritual_with_another_asked_for(self):
        server, ais = self.crowd()
        for ai in ais:
            ai.send("Incantation\n")
        server.tick(300)
        self.assertEqual({tuple(lines(ai)[1:]) for ai in ais[1:]}, {("Current level: 2", "ko")})

    def test_a_guis_maps_all_become_due_at_once(self):
        server = ZappyServer(*ONE_TILE)
        gui = server.gui()
        gui.transport.producer.pauseProducing()
        gui.send("mct\n" * CROWD)
        gui.transport.producer.resumeProducing()
        server.settle()
        self.assertEqual(len(lines(gui)), CROWD)


class CycleTests(SynchronousTestCase):
    def test_a_closed_connection_is_freed_without_the_collector(self):
        server = ZappyServer()
        gc.disable()
        self.addCleanup(gc.enable)
        for said in ("", "green\n", "red\nLook\nlook\nFork\n", "GRAPHIC\nmct\nwho\n"):
            client = server.connect()
            client.send(said)
            server.tick(7)
            client.hang_up()
            protocol = weakref.ref(client.protocol)
            client.protocol = client.transport.protocol = None
            self.assertIsNone(protocol(), said)
