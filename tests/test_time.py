"""A real server whose machine sleeps, or whose date is set: it costs no player anything."""

import json
import os
import signal
from pathlib import Path

from twisted.internet import reactor, task
from twisted.trial.unittest import SkipTest, TestCase

from tests.games.einstein.boards import reply_to
from tests.support.process import Daemon

TURN = 5
HOUR, YEAR = 3600, 365 * 86400
# Ten units of food last 1,260 ticks, which at this rate is about as long as a turn.
FLAGS = (
    *("--arduino-turn-timeout", TURN, "--okey-turn-timeout", TURN, "--zappy-freq", 1260 // TURN),
    *("--arduino-gap", 0, "--chess-engine", "builtin", "--keep-days", 30),
)


def pause(seconds):
    return task.deferLater(reactor, seconds)


class Players:
    """Somebody in each game whose time is running."""

    def __init__(self, test, server):
        self._test, self._server = test, server

    async def sit_down(self):
        server = self._server
        await server.post("/api/robots/", {"sn": 1})
        start = {"sn": 1, "player": "white", "elo": 100, "clock": f"{TURN / 60:.3f}+0"}
        self.chess = await server.post("/api/games/", start)
        await server.post("/api/games/play", {**self.chess, "move": "a3"})

        self.red = await server.connect("einstein")
        await self.red.until(b"wait,")
        self.blue = await server.connect("einstein")
        heard = await self.red.until(b"move,")
        self.prompt = heard + b"move," + await self.red.until(b",") + b","

        self.okey = await server.connect("okey")
        self.okey.send('{"action":"room","command":"create","bots":3}\n')
        await self.okey.until(b'"action":"get"')
        self.room = json.loads(b"{" + (await self.okey.until(b"\n"))[1:])["game_id"]

        self.ai = await server.connect("zappy")
        self.ai.send("red\n")
        await self.ai.until(b"20 20\n")

    async def all_play_on(self):
        self.red.send(reply_to(self.prompt))
        self.okey.send(json.dumps({"action": "game", "command": "draw", "game_id": self.room}))
        self.ai.send("Forward\n")
        played = await self._server.post("/api/games/play", {**self.chess, "move": "Ra2"})
        self._test.assertEqual(played.get("result"), "AI_MOVE", played)
        self._test.assertIn(b"update,", await self.blue.until(b"move,"))
        self._test.assertIn(b"You choose to draw", await self.okey.until(b"\n"))
        self._test.assertEqual(await self.ai.until(b"\n"), b"ok")


class SleepTests(TestCase):
    async def test_a_stopped_server_charges_nobody_and_its_clocks_then_run_again(self):
        server = await Daemon(self, *FLAGS).start()
        players = Players(self, server)
        await players.sit_down()
        os.kill(server.process.pid, signal.SIGSTOP)
        await pause(TURN + 1)
        os.kill(server.process.pid, signal.SIGCONT)
        await pause(0.2)  # for whatever timers would fire
        await players.all_play_on()
        await players.red.until(b"win,")
        await players.ai.until(b"dead\n")
        server.assert_no_traceback()


class SteppedDateTests(TestCase):
    async def setUp(self):
        libraries = list(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
        if not libraries:
            raise SkipTest("libfaketime is not installed")
        self.server = Daemon(self, *FLAGS)
        self.offset = self.server.folder / "offset"
        self.step(0)
        self.server.environment |= {
            "LD_PRELOAD": str(libraries[0]),
            "FAKETIME_TIMESTAMP_FILE": str(self.offset),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        }
        await self.server.start()

    def step(self, seconds):
        draft = self.offset.with_suffix(".new")
        draft.write_text(f"{seconds:+}")
        draft.replace(self.offset)

    async def play_through(self, seconds):
        players = Players(self, self.server)
        await players.sit_down()
        self.step(seconds)
        await pause(0.5)  # for whatever timers would fire
        await players.all_play_on()
        self.server.assert_no_traceback()

    def test_a_step_forward_costs_nobody_a_turn_or_a_life(self):
        return self.play_through(HOUR)

    def test_a_step_back_freezes_nothing(self):
        return self.play_through(-HOUR)

    async def test_a_step_of_a_year_dates_new_games_by_it_and_deletes_no_old_one(self):
        before = await self.short_game()
        self.step(YEAR)
        after = await self.short_game()
        self.assertEqual(int(after["started"][:4]) - int(before["started"][:4]), 1)
        await self.server.kill(signal.SIGTERM)
        await self.server.start()
        await self.short_game()
        kept = await self.server.get("/api/v1/matches?kind=einstein")
        self.assertEqual(len(kept["matches"]), 3)

    async def short_game(self):
        red, blue = [await self.server.connect("einstein") for _ in range(2)]
        await red.until(b"update,")
        red.send("abort,")
        await blue.until(b"abort,")
        return (await self.server.get("/api/v1/matches?kind=einstein"))["matches"][0]
