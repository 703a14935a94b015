"""A GUI that applies the stream holds the true world, whenever it joined."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.rules.resources import Resource
from tests.games.zappy.mirror import Mirror, truth
from tests.games.zappy.served import ZappyServer

COMMANDS = [
    *["Forward", "Right", "Left", "Look", "Fork", "Eject", "Broadcast pdi 0", "nonsense"],
    *["Incantation"] * 2,
    *(f"{verb} {resource.word}" for verb in ("Take", "Set") for resource in Resource),
]


class Crowd:
    """AIs that come, go and do anything at all, and GUIs that join them."""

    def __init__(self, seed, width, height, dialect="table", *flags):
        self.server = ZappyServer(
            *("--seed", seed, "--zappy-width", width, "--zappy-height", height),
            *("--zappy-dialect", dialect, "--zappy-slots", 4, *flags),
        )
        self.dialect = dialect
        self.random = Random(seed)
        self.ais = []
        self.guis = []

    def add_gui(self):
        gui = self.server.connect()
        gui.read()
        self.guis.append((gui, Mirror(self.dialect)))
        return gui

    def stir(self):
        self.ais = [ai for ai in self.ais if not ai.closed]
        if self.random.random() < 0.25:
            self.ais.append(self.server.ai(self.random.choice(["red", "blue"])))
        for ai in self.ais:
            if self.random.random() < 0.02:
                ai.hang_up()
            else:
                ai.send("\n".join([*self.random.choices(COMMANDS, k=3), ""]))
        self.server.tick(self.random.randrange(80))

    def assert_all_hold_the_truth(self, test):
        expected = truth(self.server.live.world, with_maturity=self.dialect != "hash")
        for gui, mirror in self.guis:
            test.assertEqual(mirror.feed(gui.read()).state, expected)


class StreamTests(SynchronousTestCase):
    @settings(max_examples=30)
    @given(
        seed=st.integers(0, 2**32),
        size=st.tuples(st.integers(1, 4), st.integers(1, 4)),
        dialect=st.sampled_from(["table", "bare", "hash"]),
        hatch=st.sampled_from([0, 50]),
    )
    def test_at_every_step_and_whenever_it_joined(self, seed, size, dialect, hatch):
        crowd = Crowd(seed, *size, dialect, "--zappy-hatch", hatch)
        for step in range(50):
            if step % 7 == 0:
                crowd.add_gui().send("GRAPHIC\n")
            crowd.stir()
            crowd.assert_all_hold_the_truth(self)

    @settings(max_examples=5)
    @given(seed=st.integers(0, 2**32))
    def test_while_a_large_map_is_being_sent_to_it(self, seed):
        crowd = Crowd(seed, 120, 100)
        for _ in range(20):
            crowd.stir()
        gui = crowd.add_gui()
        send_queue, write = gui.transport.producer, gui.transport.write
        gui.transport.write = lambda data: (write(data), send_queue.pauseProducing())
        gui.send("GRAPHIC\nmct\n")
        for chunks_read in range(1, 13):
            self.assertEqual(len(gui.transport.writes), chunks_read)
            crowd.stir()
            send_queue.resumeProducing()
        gui.transport.write = write
        send_queue.resumeProducing()
        crowd.server.settle()
        crowd.assert_all_hold_the_truth(self)

    @settings(max_examples=10)
    @given(seed=st.integers(0, 2**32))
    def test_and_so_does_one_that_reads_the_recording(self, seed):
        crowd = Crowd(seed, 3, 3)
        crowd.server.ai()
        for _ in range(50):
            crowd.stir()
        expected = truth(crowd.server.live.world)
        crowd.server.game.stopService()
        export = crowd.server.request("GET", "/api/v1/matches/1/export").body
        self.assertEqual(Mirror("table").feed(export).state, expected)
