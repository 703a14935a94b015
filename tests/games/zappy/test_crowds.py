"""A crowd has no more of the server than one client, and a world that falls behind keeps time."""

import tracemalloc

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.match import live
from boardsvc.games.zappy.match.clocks import COMMANDS_AT_ONCE, TURN_SECONDS
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.wire import gui
from tests.games.zappy.served import ONE_TILE, ZappyServer, lines
from tests.support.websocket import WebSocketClient

CROWD = 50


class CrowdTests(SynchronousTestCase):
    def setUp(self):
        self.server = ZappyServer(*ONE_TILE, "--zappy-slots", CROWD, "--zappy-no-hunger")
        self.world = self.server.live.world

    def pass_unnoticed(self, ticks):
        """As while the server is busy with something else."""
        self.server.clock.rightNow = self.server.live.pace.time_of(self.server.now + ticks)

    def one_turn(self):
        clock = self.server.clock
        for call in [each for each in clock.calls if each.getTime() <= clock.seconds()]:
            clock.calls.remove(call)
            call.func()

    def slow_down(self, owner, name, seconds):
        def slowly(*arguments, **options):
            self.server.clock.rightNow += seconds
            return original(*arguments, **options)

        original = getattr(owner, name)
        self.patch(owner, name, slowly)

    def test_a_long_tick_is_spread_over_turns(self):
        ais = [self.server.ai() for _ in range(CROWD)]
        for ai in ais:
            ai.send("Broadcast hi\n")
        self.slow_down(self.world.land, "sound", TURN_SECONDS / 10)
        self.pass_unnoticed(7)
        self.one_turn()
        answered = [player for player in self.world.players.values() if not player.queue]
        self.assertEqual(len(answered), COMMANDS_AT_ONCE)
        self.server.settle()
        self.assertEqual({len(lines(ai)) for ai in ais}, {CROWD})

    def test_replies_are_spread_over_turns(self):
        ais = [self.server.ai() for _ in range(CROWD)]
        for ai in ais:
            ai.send("Right\n")
            self.slow_down(ai.transport, "write", TURN_SECONDS * live.WRITING_SHARE * 0.3)
        self.pass_unnoticed(7)
        self.one_turn()
        self.assertEqual([lines(ai) for ai in ais[:5]], [["ok"]] * 4 + [[]])
        self.server.settle()
        self.assertEqual([lines(ai) for ai in ais[4:]], [["ok"]] * (CROWD - 4))

    def test_time_waits_for_broadcasts_to_be_written(self):
        self.patch(live, "MAX_BROADCAST_BYTES", 1000)
        speaker, *hearers = [self.server.ai() for _ in range(CROWD)]
        speaker.send(f"Broadcast {'x' * 100}\n" * 2)
        for ai in hearers:
            self.slow_down(ai.transport, "write", 0.01)  # a tick each
        self.pass_unnoticed(7)
        for _ in range(20):
            self.one_turn()
        self.assertEqual(len(self.world.player(0).queue), 1)
        self.server.settle()
        self.assertEqual(lines(speaker), ["ok", "ok"])

    def fall_behind(self, ticks):
        self.server.ai().send("Right\n")
        self.pass_unnoticed(ticks)
        self.server.live.clock.allowance = 0

    def test_a_command_sent_to_a_world_that_is_behind_ends_on_its_own_tick(self):
        ai = self.server.ai()
        self.fall_behind(20)
        ai.protocol.dataReceived(b"Right\n")
        ai.protocol.dataReceived(b"Connect_nbr\n")
        self.assertEqual(self.world.tick, 0)
        self.server.tick(6)
        self.assertEqual(lines(ai), [])
        self.server.tick(1)
        self.assertEqual(lines(ai), ["ok", str(CROWD - 2)])

    def test_a_flood_of_a_world_that_is_behind_meets_the_same_queue(self):
        ai = self.server.ai()
        self.fall_behind(20)
        ai.protocol.dataReceived(b"Inventory\n" + b"Right\n" * 500)
        self.server.tick(100)
        self.assertEqual([line[:2] for line in lines(ai)[:10]], ["[ "] + ["ok"] * 9)
        self.assertGreater(self.server.inspector.refusals["zappy", "queue-full"], 480)


class LargeMapTests(SynchronousTestCase):
    def setUp(self):
        self.server = ZappyServer("--zappy-width", 100, "--zappy-height", 100)
        self.world = self.server.live.world

    def test_maps_that_wait_to_be_sent_share_their_tiles_and_keep_their_moment(self):
        floor, maps = self.world.floor, [gui.whole_map(self.world)]
        food = floor.piles[0][Resource.FOOD]
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for _ in range(CROWD):
            floor.add(0, Resource.FOOD, 1)
            maps.append(gui.whole_map(self.world))
        whole_copy = self.world.grid.size * 8
        self.assertLess(tracemalloc.get_traced_memory()[0], CROWD * whole_copy / 5)
        tracemalloc.stop()
        for added, chunks in enumerate(maps):
            self.assertEqual(next(chunks).split()[:4], [b"bct", b"0", b"0", b"%d" % (food + added)])

    def test_a_websocket_gets_each_line_once_and_in_order(self):
        page, plain = WebSocketClient(self.server, "/api/v1/ws/zappy"), self.server.connect()
        for client in (page, plain):
            client.send("GRAPHIC\nsgt\n")
        self.assertEqual(page.read(), plain.read().decode().splitlines(keepends=True))
