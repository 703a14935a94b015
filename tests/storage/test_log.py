"""A write-ahead log is applied to its own journal always, and to no copy that replaces that."""

import shutil
import sqlite3
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.storage import sqlite_log
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.sqlite_log import has_foreign_log
from tests.storage import test_version2
from tests.storage.worlds import QUARTER_MEGABYTE, store_world

PAGE = 4096


class LogTests(SynchronousTestCase):
    def setUp(self):
        self.home = Path(self.mktemp()).absolute()
        self.home.mkdir()
        self.names = count()
        self.serve(self.new_path())

    def new_path(self):
        return self.home / str(next(self.names))

    def serve(self, path):
        self.path, self.store = path, SQLiteStore.for_writing(path)
        self.addCleanup(self.store.close)
        self.store._database.execute("PRAGMA synchronous = OFF")

    def play(self, matches=1):
        for _ in range(matches):
            store_world(self.store, ["a move"])

    def checkpoint(self):
        """As SQLite does by itself: the log stays, and the next commit writes over its start."""
        self.store._database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def dot_backup(self):
        with closing(sqlite3.connect(path := self.new_path())) as copy:
            self.store._database.backup(copy)
        return path

    def crash(self, file=None):
        """The files as a kill would leave them, perhaps with `file` in the journal's place."""
        path = shutil.copy(file or self.path, self.new_path())
        shutil.copy(f"{self.path}-wal", f"{path}-wal")
        return path

    def test_own_log_is_kept_whatever_came_before_the_crash(self):
        random = Random(1)
        steps = [
            self.play,
            self.checkpoint,
            lambda: self.store.fold_log(),
            lambda: self.store._writer.vacuum(),
            lambda: self.store.prune([self.store.last_id()]),
            lambda: self.serve(self.dot_backup()) or self.play(),
            lambda: self.serve(self.crash()),
        ]
        for number in range(200):
            random.choices(steps, [6, 3, 1, 1, 1, 1, 1])[0]()
            self.assertFalse(has_foreign_log(self.crash()), number)

    def test_own_log_is_kept_whichever_pages_a_checkpoint_had_written(self):
        random = Random(2)
        for path in (self.path, Path(test_version2.make_folder(self.mktemp()), "journal.sqlite3")):
            if path != self.path:
                self.serve(path)
            self.play(3)
            self.store._writer.vacuum()
            store_world(self.store, [QUARTER_MEGABYTE])
            old = path.read_bytes()
            self.checkpoint()
            new = path.read_bytes()
            for _ in range(30):
                crashed = self.crash()
                with crashed.open("wb") as file:
                    for at in range(0, len(new), PAGE):
                        file.write(random.choice([old, new])[at : at + PAGE].ljust(PAGE, b"\0"))
                self.assertFalse(has_foreign_log(crashed))

    def test_own_log_is_kept_if_a_running_server_begins_it_anew_while_it_is_read(self):
        self.play()
        self.checkpoint()
        self.play()
        crashed, read_alone = self.crash(), sqlite_log._read_alone
        self.play(3)
        self.checkpoint()

        def overtaken(path):
            shutil.copy(self.path, crashed)
            self.play()
            shutil.copy(f"{self.path}-wal", f"{crashed}-wal")
            with Path(f"{crashed}-wal").open("r+b") as log:  # these had been read already
                log.seek(32)
                log.write(frames)
            return read_alone(path)

        frames = Path(f"{crashed}-wal").read_bytes()[32:]
        self.patch(sqlite_log, "_read_alone", overtaken)
        self.assertFalse(has_foreign_log(crashed))

    def test_dot_backup_is_told_apart_however_recent(self):
        self.play()
        backup = self.dot_backup()
        for step in (self.play, self.checkpoint, self.play):
            step()
            self.assertTrue(has_foreign_log(self.crash(backup)))

    def test_plain_copy_is_told_apart_though_the_log_s_unused_end_names_it(self):
        self.play(10)
        self.checkpoint()
        copy = shutil.copy(self.path, self.new_path())
        self.play(10)
        self.checkpoint()
        self.play()
        self.assertTrue(has_foreign_log(self.crash(copy)))

    def test_another_journal_and_one_from_before_an_upgrade_are_told_apart(self):
        self.play()
        self.checkpoint()
        other = shutil.copy(self.path, self.new_path())
        self.serve(Path(test_version2.make_folder(self.mktemp()), "journal.sqlite3"))
        older = shutil.copy(self.path, self.new_path())
        self.play()
        verdicts = [has_foreign_log(self.crash(file)) for file in (other, older, self.path)]
        self.assertEqual(verdicts, [True, True, False])
