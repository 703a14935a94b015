"""A disk that is really full, a lock that is really held, and bytes that are really changed."""

import json
import os
import signal
import sqlite3
import struct
from contextlib import closing, contextmanager
from pathlib import Path

from twisted.internet import reactor
from twisted.trial.unittest import TestCase

from boardsvc.core.flags import StartupError
from boardsvc.core.game import find_games
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.pruning import DAY
from boardsvc.storage.sqlite_file import MAX_IDLE_WAL
from boardsvc.storage.store import RaiseRunTime
from tests.storage import version1
from tests.storage.worlds import QUARTER_MEGABYTE, store_world
from tests.support.live import LiveServer
from tests.support.process import Daemon, eventually, run
from tests.support.small_disk import with_small_disk

MEGABYTE = 1024 * 1024
ENGINE = ("--chess-engine", "builtin", "--chess-think", 0.01)


def serve(test, data, *flags):
    return LiveServer.start(test, find_games(), *ENGINE, *flags, data=data)


async def start_chess(server):
    await server.post("/api/robots/", {"sn": "R2D2"})
    return await server.post("/api/games/", {"sn": "R2D2", "player": "white"})


async def play(server, game, move):
    response = await server.request("POST", "/api/games/play", json={**game, "move": move})
    await response.content()
    return response.code


async def health(server):
    response = await server.request("GET", "/healthz")
    await response.content()
    return response.code


@contextmanager
def writing(data):
    folder = DataFolder(data)
    writer, reader = folder.open_stores()
    try:
        with closing(writer), closing(reader):
            yield writer
    finally:
        folder.release()


@contextmanager
def locked(data, *statements):
    with closing(sqlite3.connect(Path(data) / "journal.sqlite3", timeout=30)) as other_program:
        for statement in statements or ["BEGIN IMMEDIATE"]:
            other_program.execute(statement)
        yield


class FullDiskTests(TestCase):
    async def assert_can_be_read(self, data):
        listed = await run("boardsvc", "matches", "--json", "--data", data)
        self.assertEqual(listed.stderr, "")
        [match] = json.loads(listed.stdout)["matches"]
        self.assertEqual(match["events"], 3)
        copy = Path(self.mktemp()).absolute()
        copy.mkdir()
        backup = await run("boardsvc", "backup", copy / "journal.sqlite3", "--data", data)
        self.assertEqual(backup.stderr, "")
        with writing(copy) as store:
            self.assertEqual(len(store.events(match["id"], 0)), 3)

    @with_small_disk("2m")
    async def test_start_names_the_cause_and_the_journal_can_be_read(self, disk):
        server = await serve(self, disk.path / "data")
        await play(server, await start_chess(server), "e2e4")
        await server.stop()
        disk.fill()
        where = ("--interface", "127.0.0.1", "--http-port", 0, "--data", server.data)
        started = await run("twistd", "-n", "--pidfile=", "okey", "--okey-port", 0, *where)
        self.assertRegex(
            started.stderr, r"\Aboardsvc: \S+ \S+ cannot be used: the disk is full\n\Z"
        )
        await self.assert_can_be_read(server.data)

        error = self.assertRaises(StartupError, DataFolder(disk.path / "new").claim)
        self.assertIn("the disk is full", str(error))
        disk.empty()
        with writing(disk.path / "new") as store:
            self.assertEqual(store.last_id(), 0)

    @with_small_disk("2m")
    async def test_running_server_refuses_moves_until_there_is_room(self, disk):
        server = await serve(self, disk.path / "data")
        game = await start_chess(server)
        disk.fill()
        self.assertEqual((await play(server, game, "e2e4"), await health(server)), (503, 503))
        disk.empty()
        await server.service.journal.when_writable()
        self.assertEqual((await play(server, game, "e2e4"), await health(server)), (200, 200))

    @with_small_disk("2m")
    async def test_moves_that_a_crash_left_in_the_log_can_be_read(self, disk):
        data = disk.path / "data"
        server = await Daemon(self, *ENGINE, "--data", data).start()
        await play(server, await start_chess(server), "e2e4")
        await server.kill()
        (data / "journal.sqlite3-shm").unlink()
        disk.fill()
        await self.assert_can_be_read(data)

    @with_small_disk("2m")
    async def test_read_only_disk_is_named_and_can_be_read(self, disk):
        server = await serve(self, disk.path / "data")
        await play(server, await start_chess(server), "e2e4")
        await server.stop()
        disk.make_read_only()
        error = self.assertRaises(StartupError, writing(server.data).__enter__)
        self.assertIn("read-only", str(error))
        await self.assert_can_be_read(server.data)

    @with_small_disk("40m")
    async def test_pruning_frees_a_disk_with_almost_no_room(self, disk):
        data = disk.path / "data"
        with writing(data) as store:
            for _ in range(8):
                store_world(store, [QUARTER_MEGABYTE] * 12)
            store.commit([RaiseRunTime(2 * DAY)])
        disk.fill(leaving=MEGABYTE // 4)
        server = await serve(self, data, "--keep-days", 1)
        await eventually(lambda: disk.free > 23 * MEGABYTE)
        self.assertEqual((await server.get("/api/v1/matches?state=finished"))["matches"], [])
        self.assertEqual(await play(server, await start_chess(server), "e2e4"), 200)

    @with_small_disk("40m")
    async def test_pruning_frees_a_disk_that_filled_while_the_server_ran(self, disk):
        data = disk.path / "data"
        with writing(data) as store:
            for _ in range(4):
                store_world(store, [QUARTER_MEGABYTE] * 12)
            disk.fill()
            while store.prune([1, 2, 3, 4]):
                self.assertLess((data / "journal.sqlite3-wal").stat().st_size, MAX_IDLE_WAL)
        self.assertGreater(disk.free, 12 * MEGABYTE)


class ShrinkingTests(TestCase):
    async def test_backup_of_an_old_journal_can_shrink(self):
        old, new = version1.make_folder(self.mktemp()), Path(self.mktemp())
        new.mkdir()
        await run("boardsvc", "backup", new / "journal.sqlite3", "--data", old)
        with writing(new) as store:
            world = store_world(store, [QUARTER_MEGABYTE] * 8)
            store.fold_log()
            self.assertGreater((new / "journal.sqlite3").stat().st_size, 2 * MEGABYTE)
            while store.prune([world]):
                pass
        self.assertLess((new / "journal.sqlite3").stat().st_size, MEGABYTE / 4)


class LockTests(TestCase):
    async def test_file_that_is_locked_against_readers_is_not_called_damaged(self):
        data = version1.make_folder(self.mktemp())
        with locked(data, "BEGIN EXCLUSIVE"):
            listed = await run("boardsvc", "matches", "--data", data)
        self.assertRegex(listed.stderr, r"\A.*sqlite3 is locked by another program\n\Z")
        with locked(data, "BEGIN EXCLUSIVE"):
            error = self.assertRaises(StartupError, DataFolder(data).claim)
        self.assertRegex(str(error), r"sqlite3 is locked by another program\Z")

    async def test_start_that_cannot_write_is_unhealthy_and_migrates_when_it_can(self):
        data = version1.make_folder(self.mktemp())
        with locked(data, "PRAGMA journal_mode = WAL", "BEGIN IMMEDIATE"):
            server = await LiveServer.start(self, _only("chess"), *ENGINE, data=data)
            self.assertEqual(await health(server), 503)
            self.assertEqual((await server.get("/api/v1/matches/1"))["winner"], "black")
        await eventually(lambda: server.service.journal.writable)
        self.assertEqual(await health(server), 200)
        self.assertEqual(await play(server, version1.ROBOT_TICKET, "d2d3"), 200)

    async def test_sigterm_ends_a_server_that_is_locked_out(self):
        server = await Daemon(self, *ENGINE).start()
        game = await start_chess(server)
        with locked(server.data):
            self.assertEqual([await play(server, game, "e2e4") for _ in range(2)], [503, 503])
            began = reactor.seconds()
            await server.kill(signal.SIGTERM)
        server.assert_no_traceback()
        self.assertIn("is locked by another program", server.log)
        if "BOARDSVC_VERBOSE" in os.environ:
            print(f"\nexit after {reactor.seconds() - began:.1f} s")


class DamagedRowTests(TestCase):
    def damage(self, match_id, column):
        """A folder in whose file one byte of that value is changed."""
        data = version1.make_folder(self.mktemp())
        path = data / "journal.sqlite3"
        started = 1_800_000_000.25
        with closing(sqlite3.connect(path)) as database:
            database.executescript(
                f"UPDATE matches SET started = {started} WHERE id = {match_id}; VACUUM"
            )
        content = bytearray(path.read_bytes())
        at = content.index(b"finished" + struct.pack(">d", started))
        content[at + {"phase": 0, "started": len("finished")}[column]] = 0x7F
        path.write_bytes(content)
        return data

    async def test_it_is_unreadable_and_the_rest_are_listed(self):
        for column in ("phase", "started"):
            data = self.damage(6, column)
            listed = await run("boardsvc", "matches", "--before=8", "--limit=3", "--data", data)
            self.assertEqual([line[0] for line in listed.stdout.splitlines()[1:]], list("754"))
            self.assertRegex(listed.stderr, r"\Aboardsvc matches: match 6 cannot be read.*\n\Z")
            server = await serve(self, data)
            page = (await server.get("/api/v1/matches?before=8&limit=3"))["matches"]
            self.assertEqual([match["id"] for match in page], [7, 5, 4])
            refusal = await server.get("/api/v1/matches/6")
            self.assertEqual(refusal["error"], "match 6 cannot be read: its row is damaged")
            self.assertEqual((await server.request("GET", "/api/v1/lobby")).code, 200)
            await server.stop()


class TerminalTests(TestCase):
    skip = None if hasattr(os, "openpty") else "needs a pseudo-terminal"

    async def test_export_shows_a_broadcast_as_text_but_a_file_gets_its_bytes(self):
        data, stream = Path(self.mktemp()), b"pbc #1 \x1b[2J\r\x9b\xc2\x9b caf\xc3\xa9\n"
        with writing(data) as store:
            export = ("export", store_world(store, [stream.decode("latin-1")]), "--data", data)
        self.assertEqual((await run("boardsvc", *export, text=False)).stdout, stream)
        screen, terminal = os.openpty()
        for descriptor in (screen, terminal):
            self.addCleanup(os.close, descriptor)
        environment = {**os.environ, "PYTHONUTF8": "1"}
        await run("boardsvc", *export, capture_output=False, stdout=terminal, env=environment)
        self.assertEqual(os.read(screen, 999).decode(), "pbc #1 \\x1b[2J\\r\\x9b\\x9b café\r\n")


def _only(kind):
    return [game for game in find_games() if game.record.kind == kind]
