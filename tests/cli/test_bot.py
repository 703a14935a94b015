"""`boardsvc bot`, as a real process against the real server."""

import re

from twisted.trial.unittest import TestCase

from boardsvc.games.chessrobot.plugin import GAME as CHESS
from boardsvc.games.einstein.plugin import GAME as EINSTEIN
from boardsvc.games.okey.plugin import GAME as OKEY
from boardsvc.games.zappy.plugin import GAME as ZAPPY
from tests.support.child import Child
from tests.support.live import LiveServer
from tests.support.process import BIN, free_ports, run


def bot(name, port, *arguments):
    return run("boardsvc", "bot", name, "--host", "127.0.0.1", "--port", port, *arguments)


def without_waits(errors):
    return re.sub(r"bot \d+: (waiting for|joined|rose|its recruit|[a-z]+ing) .*\n", "", errors)


class PlayTests(TestCase):
    async def reports(self, *arguments):
        done = await bot(*arguments)
        self.assertEqual((done.returncode, without_waits(done.stderr)), (0, ""))
        return sorted(line.split(": ", 1)[1] for line in done.stdout.splitlines())

    async def test_einstein_bots_play_as_many_games_as_asked(self):
        server = await LiveServer.start(self, [EINSTEIN], "--arduino-gap", 0)
        flags = ["--count", 2, "--games", 2, "--bot-level", "easy"]
        reports = await self.reports("einstein", server.ports["einstein"], *flags)
        self.assertEqual(reports, ["lost", "lost", "won", "won"])

    async def test_bot_that_must_wait_says_so(self):
        server = await LiveServer.start(self, [EINSTEIN])
        where = ("--host", "127.0.0.1", "--port", server.ports["einstein"])
        lonely = Child(self, BIN / "boardsvc", "bot", "einstein", *where)
        await lonely.says("bot 1: waiting for an opponent")

    async def test_okey_bots_fill_a_random_room(self):
        server = await LiveServer.start(self, [OKEY], "--okey-gap", 0)
        reports = await self.reports("okey", server.ports["okey"], "--count", 4)
        self.assertRegex(
            ",".join(reports), r"^((lost to player \d,){3}won \d points|(nobody won,?){4})$"
        )

    async def test_zappy_bots_wait_for_eggs_and_win(self):
        flags = ["--zappy-freq", 5000, "--zappy-no-hunger", "--zappy-slots", 4]
        server = await LiveServer.start(self, [ZAPPY], *flags)
        reports = await self.reports("zappy", server.ports["zappy"], "--count", 6, "--team", "blue")
        self.assertIn("reached level 8", reports)
        self.assertEqual((await server.get("/api/v1/matches/1"))["winner"], "blue")

    async def test_robot_plays_the_persons_side_to_the_end(self):
        flags = ["--chess-engine", "builtin", "--chess-think", 0.01]
        server = await LiveServer.start(self, [CHESS], *flags)
        [report] = await self.reports("robot", server.ports["http"], "--start", "--elo", 400)
        self.assertRegex(report, r"^game 1 as (white|black): ")
        self.assertEqual((await server.get("/api/v1/matches/1"))["state"], "finished")


class FailureTests(TestCase):
    async def assert_fails(self, pattern, *arguments):
        done = await bot(*arguments)
        self.assertNotEqual(done.returncode, 0)
        self.assertRegex(without_waits(done.stderr), rf"\Aboardsvc bot.*{pattern}.*\n\Z")

    async def test_closed_port_is_one_line(self):
        [port] = free_ports(1)
        for name in ("einstein", "okey", "zappy", "robot"):
            await self.assert_fails(f"127.0.0.1:{port}", name, port, "--count", 2)

    async def test_bad_value_names_its_flag(self):
        [port] = free_ports(1)
        await self.assert_fails("--team.*GRAPHIC", "zappy", port, "--team", "GRAPHIC")

    async def test_what_cannot_be_a_host_is_refused_before_any_connection(self):
        for host in ("a..b", "127.0.0.1:1"):
            await self.assert_fails("--host must be", "einstein", 1, "--host", host)

    async def test_one_failure_ends_those_who_would_wait_for_ever(self):
        server = await LiveServer.start(self, [OKEY], "--max-connections", 1)
        await self.assert_fails(r"bot \d", "okey", server.ports["okey"], "--count", 2)
