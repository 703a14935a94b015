"""Whole games over real sockets."""

from socket import SO_SNDBUF, SOL_SOCKET

from twisted.trial.unittest import TestCase

from boardsvc.games.zappy.plugin import GAME
from tests.games.zappy.mirror import Mirror, truth
from tests.games.zappy.served import ONE_TILE
from tests.support.live import LiveServer

STONES = ("linemate", "deraumere", "sibur", "mendiane", "phiras", "thystame")


async def line(socket):
    return (await socket.until(b"\n")).decode()


async def greeted(server, name):
    socket = await server.connect("zappy")
    await socket.until(b"WELCOME\n")
    socket.send(f"{name}\n")
    return socket


class SocketTests(TestCase):
    timeout = 30

    async def test_six_players_rise_to_level_8_while_a_gui_watches(self):
        server = await LiveServer.start(
            self, [GAME], *ONE_TILE, "--zappy-freq", 10_000, "--zappy-no-hunger"
        )
        gui = await greeted(server, "GRAPHIC")
        players = [await greeted(server, "blue") for _ in range(6)]
        for player in players:
            await player.until(b"1 1\n")
        leader = players[0]

        async def ask(command):
            leader.send(f"{command}\n")
            return await line(leader)

        for level in range(2, 9):
            # The one tile grows one of each stone, and no ritual needs more than three.
            for stone in STONES:
                for command in [f"Take {stone}"] * 3 + [f"Set {stone}"] * 3:
                    while await ask(command) == "ko":
                        pass
            leader.send("Incantation\n")
            for player in players:
                self.assertEqual(await line(player), "Elevation underway")
                self.assertEqual(await line(player), f"Current level: {level}")

        mirror = Mirror().feed(await gui.until(b"seg blue\n") + b"seg blue\n")
        live = server.service.games[GAME].worlds.current
        self.assertEqual(mirror.state, truth(live.world))
        await live.recording.settled()
        export = await server.request("GET", "/api/v1/matches/1/export")
        self.assertEqual(export.code, 200)
        self.assertEqual(Mirror("table").feed(await export.content()).state, mirror.state)

    async def test_the_largest_map_reaches_a_gui_whole_while_an_ai_plays(self):
        size = ("--zappy-width", 500, "--zappy-height", 500)
        server = await LiveServer.start(self, [GAME], *size, "--zappy-no-hunger")
        gui = await greeted(server, "GRAPHIC")
        gui.transport.pauseProducing()
        ai = await greeted(server, "red")
        ai.send("Broadcast here\n")
        await ai.until(b"5\n500 500\nok\n")
        gui.transport.resumeProducing()
        reads = [await gui.recv()]
        while not b"".join(reads[-2:]).endswith(b"pbc 0 here\n"):
            reads.append(await gui.recv())
        self.assertEqual(b"".join(reads).count(b"\nbct "), 250_000)

    async def test_a_gui_that_closes_its_half_is_still_answered(self):
        server = await LiveServer.start(self, [GAME])
        gui = await greeted(server, "GRAPHIC\nmct\nsgt")
        gui.transport.loseWriteConnection()
        stream = await gui.rest()
        self.assertEqual((stream.count(b"bct"), stream[-8:]), (800, b"sgt 100\n"))

    async def test_an_ai_that_never_stops_sending_still_reads_that_it_is_dead(self):
        server = await LiveServer.start(self, [GAME], "--zappy-freq", 10_000)
        ai = await greeted(server, "red")
        stream = b""
        while data := await ai.recv():
            stream += data
            ai.send("Right\n" * 20)
        self.assertTrue(stream.endswith(b"\ndead\n"))

    async def test_output_stays_in_order_when_the_socket_fills_and_drains(self):
        server = await LiveServer.start(self, [GAME], "--zappy-no-hunger")
        ai = await greeted(server, "red")
        await ai.until(b"20 20\n")
        [connection] = server.service.host.connections.open
        connection.transport.getHandle().setsockopt(SOL_SOCKET, SO_SNDBUF, 4096)
        messages = [b"%8191d\n" % number for number in range(100)]
        for _ in range(2):
            for message in messages:
                connection.send(message)
            self.assertEqual(await ai.until(messages[-1]), b"".join(messages[:-1]))

    async def test_shutdown_says_goodbye(self):
        server = await LiveServer.start(self, [GAME])
        ai, gui = await greeted(server, "red"), await greeted(server, "GRAPHIC")
        await ai.until(b"20 20\n")
        await gui.until(b"tna blue\n")
        await server.stop()
        self.assertEqual(await ai.rest(), b"dead\n")
        self.assertTrue((await gui.rest()).endswith(b"smg the server is shutting down\n"))
