"""A stored world, served to a GUI again."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.cli.common.open_journal import entries
from boardsvc.core.record.reader import RecordReader
from boardsvc.games.zappy.match import recording
from boardsvc.games.zappy.record import RECORD
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.lab.replay.frames import RecordedWorld
from boardsvc.lab.replay.serve import replay_factory
from tests.games.zappy.mirror import Mirror, truth
from tests.games.zappy.served import ONE_TILE, ZappyServer, lines

REQUESTS = "msz\ntna\nbct 0 0\nmct\nppo #0\nplv 0\npin #0\nsgt\nppo 1\nbct 9 9\nsst 0\nwho\n"


class ReplayTests(SynchronousTestCase):
    def replay(self, server, dialect=None, greeting="GRAPHIC\n"):
        server.advance(1)
        recorded = RecordedWorld.of(
            each.event for each in entries(server.disk.store, RecordReader(RECORD, 1))
        )
        factory = replay_factory(server.connections, recorded, dialect and Dialect(dialect))
        gui = server.connect(factory=factory)
        self.assertEqual(
            gui.read(), b"BIENVENUE\n" if dialect in ("42", "epitech-french") else b"WELCOME\n"
        )
        gui.send(greeting)
        return gui

    def test_a_whole_game_ends_in_the_same_world_in_every_dialect(self):
        server = ZappyServer("--zappy-width", 5, "--zappy-height", 5)
        server.ai("blue").send("Fork\nForward\nSet food\nBroadcast sgt 5\nTake food\n")
        server.tick(100)
        server.win()
        played = {each: truth(server.live.world, each != "hash") for each in Dialect}
        for dialect in Dialect:
            gui = self.replay(server, dialect)
            server.advance(4.1)
            stream = gui.read()
            self.assertEqual(stream[-8:], b"seg red\n")
            self.assertEqual(stream.count(b"\nbct 4 4 ") > 1, dialect in ("table", "bare"))
            self.assertEqual(Mirror(dialect).feed(stream).state, played[dialect])

    def test_it_runs_as_fast_as_it_was_played_until_sst(self):
        server = ZappyServer("--zappy-freq", 7, "--zappy-no-hunger")
        server.advance(30)
        server.ai().send("Broadcast a\nBroadcast b\n")
        server.gui().send("sst 70\n")
        server.advance(1)
        gui = self.replay(server)
        self.assertEqual([line for line in lines(gui) if line.startswith("sgt")], ["sgt 7"])
        server.advance(0.99)
        self.assertEqual(lines(gui), [])
        server.advance(0.01)
        gui.send("sst 700\n")
        self.assertEqual(lines(gui), ["pbc 0 a", "sst 700", "sgt 700"])
        server.advance(0.011)
        self.assertEqual(lines(gui), ["pbc 0 b", "smg the recording ends here"])

    def test_requests_are_answered_as_the_live_world_answered_them(self):
        server = ZappyServer("--zappy-width", 2, "--zappy-height", 2, "--zappy-no-hunger")
        server.ai().send("Set food\nForward\nLeft\n")
        server.ai().hang_up()
        server.tick(30)
        live, gui = server.gui(), self.replay(server)
        server.advance(1)
        gui.read()
        for each in (live, gui):
            each.send(REQUESTS)
        answers = lines(gui)
        self.assertEqual((answers, len(answers)), (lines(live), 16))

    def test_a_gui_that_does_not_read_holds_the_replay_and_misses_nothing(self):
        server = ZappyServer(*ONE_TILE, "--zappy-no-hunger")
        ai = server.ai()
        for _ in range(600):
            ai.send(f"Broadcast {'x' * 8000}\n")
            server.tick(7)
        gui = self.replay(server)
        gui.transport.producer.pauseProducing()
        gui.send("mct\n" * 50)
        server.advance(60)
        gui.transport.producer.resumeProducing()
        server.advance(1)
        self.assertEqual((gui.read().count(b"pbc"), gui.closed), (600, False))

    def test_an_answer_is_true_of_the_frames_that_were_sent_before_it(self):
        server = ZappyServer(*ONE_TILE)
        server.ai().send("Set food\n")
        server.tick(7)
        gui = self.replay(server)
        gui.transport.producer.pauseProducing()
        server.advance(1)
        gui.send("pin 0\n")
        gui.transport.producer.resumeProducing()
        server.settle()
        self.assertEqual(lines(gui)[-1], "pin 0 0 0 8 0 0 0 0 0 0")

    def test_an_ai_is_refused_and_a_gui_that_leaves_takes_its_timer_along(self):
        server = ZappyServer("--zappy-no-hunger")
        server.ai().send("Fork\n")
        server.advance(1)
        gui = self.replay(server, greeting="red\n")
        self.assertEqual(lines(gui), ["ko"])
        timers = len(server.clock.getDelayedCalls()) - 1  # less its idle timeout
        gui.send("GRAPHIC\n")
        gui.hang_up()
        self.assertEqual(len(server.clock.getDelayedCalls()), timers)

    def test_a_cut_recording_says_so_and_still_names_the_winner(self):
        self.patch(recording, "MAX_UNWRITTEN", 500)
        server = ZappyServer(*ONE_TILE)
        server.disk.fill()
        server.win()
        server.disk.free()
        gui = self.replay(server)
        server.advance(4)
        self.assertEqual(lines(gui)[-2:], ["smg the recording was cut here", "seg red"])

    def test_a_full_recording_names_the_match_in_which_it_goes_on(self):
        self.patch(recording, "MAX_RECORDING", 1)
        server = ZappyServer(*ONE_TILE)
        server.ai()
        shown = lines(self.replay(server))
        self.assertEqual(shown[-1], "smg this world goes on in match 2")
        self.assertIn("pnw 0 0 0", "\n".join(shown))
