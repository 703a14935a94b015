"""Going back to a backup after a crash, and `boardsvc prune`."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from twisted.trial.unittest import TestCase

from boardsvc.cli.prune import MATCHES_AT_A_TIME
from boardsvc.core.interfaces.rows import Query
from boardsvc.storage.folder import DataFolder
from tests.storage import test_version2
from tests.storage.test_faults import writing
from tests.storage.worlds import QUARTER_MEGABYTE, store_world
from tests.support.process import run


def ids_in(data):
    with writing(data) as store:
        store.check(thorough=True)
        return [row.id for row in store.rows(Query())]


def contents(folder):
    files = (file for file in folder.iterdir() if not file.name.endswith(("-shm", "lock")))
    return {file.name: file.read_bytes() for file in files if file.is_file()}


class RestoreTests(TestCase):
    def setUp(self):
        """`data` has three matches, the last only in its log. Each backup has one."""
        self.home = Path(self.mktemp()).absolute()
        running, self.data = self.home / "running", self.home / "data"
        self.backup, self.stopped, self.in_use = (self.home / name for name in "abc")
        with writing(running) as store:
            store_world(store, ["first"])
            store.back_up(self.backup)
            with closing(sqlite3.connect(self.in_use)) as copy:
                store._database.backup(copy)
        shutil.copy(running / "journal.sqlite3", self.stopped)
        with writing(running) as store:
            store_world(store, [QUARTER_MEGABYTE])
            store.fold_log()
            store_world(store, ["last"])
            shutil.copytree(running, self.data, ignore=shutil.ignore_patterns("lock", "*-shm"))

    def restore(self, file):
        return run("boardsvc", "restore", file, "--data", self.data)

    def test_journal_s_own_log_is_applied(self):
        self.assertEqual(ids_in(self.data), [3, 2, 1])

    async def test_backup_takes_the_place_of_the_journal_which_is_kept_whole(self):
        before = self.backup.read_bytes()
        if is_root := hasattr(os, "geteuid") and os.geteuid() == 0:
            os.chown(self.data, 12345, 12345)
        said = (await self.restore(self.backup)).stdout
        [old] = self.data.glob("replaced-*")
        self.assertIn(f"The old journal is in {old}.", said)
        if is_root:
            self.assertEqual((self.data / "journal.sqlite3").stat().st_uid, 12345)
        self.assertEqual((ids_in(self.data), ids_in(old)), ([1], [3, 2, 1]))
        self.assertEqual(self.backup.read_bytes(), before)

    async def test_refusal_is_one_line_and_changes_nothing(self):
        before, sound = contents(self.data), self.backup.read_bytes()
        (self.home / "cut").write_bytes(sound[: len(sound) // 2])
        with closing(sqlite3.connect(self.home / "other")) as other:
            other.execute("CREATE TABLE recipes (name)")
        for name, words in (("cut", "is damaged"), ("other", "not a boardsvc"), ("no", "no file")):
            refused = await self.restore(self.home / name)
            self.assertRegex(refused.stderr, rf"\Aboardsvc restore: .*{words}.*\n\Z")
        folder = DataFolder(self.data)
        folder.claim(to_write=False)
        self.addCleanup(folder.release)
        self.assertIn("another boardsvc is using", (await self.restore(self.backup)).stderr)
        self.assertEqual((contents(self.data), list(self.data.glob("replaced*"))), (before, []))

    async def test_any_copy_that_is_put_there_by_hand_does_not_get_the_old_log(self):
        for backup in (self.backup, self.stopped, self.in_use):
            data = shutil.copytree(self.data, backup.with_suffix(".data"))
            shutil.copy(backup, data / "journal.sqlite3")
            listed = await run("boardsvc", "matches", "--data", data)
            self.assertEqual([line.split()[0] for line in listed.stdout.splitlines()], ["ID", "1"])
            self.assertEqual(ids_in(data), [1])
            self.assertEqual(len(list(data.glob("replaced-*/journal.sqlite3-wal"))), 1)

    async def test_copy_of_a_journal_in_use_can_be_restored(self):
        await self.restore(self.in_use)
        self.assertEqual(ids_in(self.data), [1])


class PruneTests(TestCase):
    async def test_only_matches_that_finished_before_the_date_go_though_a_server_runs(self):
        data = test_version2.make_folder(self.mktemp())
        with writing(data) as store:
            for _ in range(MATCHES_AT_A_TIME + 5):
                store_world(store, ["of 1970"])
            for day, count in (("2027-01-10", MATCHES_AT_A_TIME + 5), ("2027-01-20", 13)):
                pruned = await run("boardsvc", "prune", "--before", day, "--data", data)
                self.assertEqual(pruned.stdout, f"Deleted {count} matches.\n")
            self.assertEqual({row.phase for row in store.rows(Query())}, {"waiting", "playing"})
            self.assertEqual(store.events(1, 0), [])
        refused = await run("boardsvc", "prune", "--before", "1/2/2027", "--data", data)
        self.assertIn("must be a date such as", refused.stderr)
