"""`boardsvc replay`."""

from twisted.trial.unittest import TestCase

from boardsvc.games.zappy.plugin import GAME
from tests.games.zappy.mirror import Mirror
from tests.games.zappy.test_scenario import LAST_RITUAL
from tests.games.zappy.test_sockets import greeted
from tests.support.child import Child
from tests.support.live import Endpoints, LiveServer
from tests.support.process import BIN, free_ports, run


class ReplayCommandTests(TestCase):
    timeout = 120

    async def test_a_gui_sees_a_stored_world_as_the_live_one_did(self):
        flags = ("--zappy-scenario", LAST_RITUAL, "--zappy-dialect", "hash")
        server = await LiveServer.start(self, [GAME], *flags, "--zappy-clock", "lockstep")
        gui = await greeted(server, "GRAPHIC")
        stream = await gui.until(b"tna blue\n") + b"tna blue\n"
        ais = [await greeted(server, team) for team in ["red"] * 6 + ["blue"] * 6]
        for ai in ais:
            ai.send("Incantation\n" if ai in ais[:6] else "Fork\n" * 8)
        stream += await gui.until(b"seg red\n") + b"seg red\n"
        await server.service.games[GAME].worlds.current.recording.settled()

        [port] = free_ports(1)
        where = ("--data", server.data, "--interface", "127.0.0.1", "--port", port)
        replay = Child(self, BIN / "boardsvc", "replay", 1, *where, "--dialect", "hash", "-f", 1)
        await replay.says(f"is on 127.0.0.1:{port}")
        again = await greeted(Endpoints(self, {"zappy": port}), "GRAPHIC\nsst 10000")
        replayed = await again.until(b"seg red\n") + b"seg red\n"
        self.assertEqual(Mirror("hash").feed(replayed).state, Mirror("hash").feed(stream).state)

        for match, message in [
            (7, "there is no match 7"),
            (1, f"--port: {port} is already in use"),
        ]:
            ended = await run("boardsvc", "replay", match, *where)
            self.assertEqual(ended.returncode, 1)
            self.assertIn(message, ended.stderr)
