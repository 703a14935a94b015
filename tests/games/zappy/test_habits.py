"""`twistd boardsvc` plays a whole world for AIs with the habits of students' clients."""

from twisted.trial.unittest import TestCase

from tests.games.zappy.served import ONE_TILE
from tests.games.zappy.test_sockets import STONES, greeted, line
from tests.support.process import Daemon, eventually

HABITS = [
    lambda text: [f"{text}\r\n"],
    lambda text: [f" {text} \n"],
    lambda text: [text, "\n"],
    lambda text: [*text, "\n"],
]


class HabitTests(TestCase):
    timeout = 120

    async def test_a_whole_game(self):
        server = await Daemon(self, *ONE_TILE, "--zappy-freq", 10_000, "--zappy-no-hunger").start()
        gui = await greeted(server, "GRAPHIC\r")
        leader = await greeted(server, "red\0")  # the C string's size, not its length
        self.assertEqual(await line(leader), "ko")
        leader.send("red\r\n")
        others = [await greeted(server, name) for name in ("red ", "red\r", "red", "red", "red")]
        for player in (leader, *others):
            await player.until(b"1 1\n")
        leader.send("Look\0\n")
        self.assertEqual(await line(leader), "ko")

        async def ask(command):
            HABITS.append(HABITS.pop(0))
            for piece in HABITS[0](command):
                leader.send(piece)
            return await line(leader)

        self.assertEqual(await ask("Broadcast gather here"), "ok")
        for stone in STONES:
            carried = 0
            while carried < 12:
                carried += await ask(f"Take {stone}") == "ok"
            for _ in range(carried):
                await ask(f"Set {stone}")
        for level in range(2, 9):
            self.assertEqual(await ask("Incantation"), "Elevation underway")
            self.assertEqual(await line(leader), f"Current level: {level}")
        await gui.until(b"seg red\n")
        await eventually(lambda: "player 0 of red: unknown-command" in server.log)
        self.assertEqual(server.log.count("holds a NUL byte"), 2)
        server.assert_no_traceback()
