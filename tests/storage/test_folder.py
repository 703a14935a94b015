"""What a server makes of the data folder that it is given."""

import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.flags import StartupError
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.sqlite_file import pragma

WINDOWS = sys.platform == "win32"
ODD_NAME = "odd name#%" if WINDOWS else "odd name?#%"


class FolderTests(SynchronousTestCase):
    def setUp(self):
        self.path = Path(self.mktemp()).absolute() / ODD_NAME
        folder = self.folder()
        for store in reversed(folder.open_stores()):
            store.close()
        folder.release()
        self.journal = folder.journal_path

    def folder(self):
        folder = DataFolder(self.path)
        self.addCleanup(folder.release)
        return folder

    def sql(self, statement):
        with closing(sqlite3.connect(self.journal)) as database:
            return database.execute(statement).fetchall()

    def assert_refused_untouched(self, words):
        before = self.journal.read_bytes()
        message = str(self.assertRaises(StartupError, self.folder().open_stores))
        self.assertRegex(message, f"^--data: .*{words}.*$")
        self.assertEqual(self.journal.read_bytes(), before)

    def test_folder_and_journal_are_private_and_commits_are_synced(self):
        modes = [stat.S_IMODE(path.stat().st_mode) for path in (self.path, self.journal)]
        if not WINDOWS:
            self.assertEqual(modes, [0o700, 0o600])
        writer, reader = self.folder().open_stores()
        with closing(writer), closing(reader):
            settings = [pragma(writer._database, name) for name in ("journal_mode", "synchronous")]
            self.assertEqual(settings, ["wal", 2])

    def test_second_server_is_refused(self):
        self.folder().claim()
        self.assert_refused_untouched("another boardsvc is using")

    def test_newer_format_is_refused(self):
        self.sql("PRAGMA user_version = 99")
        self.assert_refused_untouched("format 99, newer")

    def test_another_program_s_database_is_refused(self):
        self.journal.unlink()
        self.sql("CREATE TABLE recipes (name)")
        self.assert_refused_untouched("not a boardsvc journal")

    def test_damaged_file_is_refused(self):
        sound = self.journal.read_bytes()
        for damaged in (
            b"not a database, " * 100,
            b"",
            b"x",
            sound[: len(sound) // 2],
            sound[:12288] + b"\xff" * 4096 + sound[16384:],
        ):
            self.journal.write_bytes(damaged)
            self.assert_refused_untouched("is damaged")

    def test_file_in_place_of_the_folder_is_refused(self):
        error = self.assertRaises(StartupError, DataFolder(self.journal).claim)
        self.assertIn("is not a folder", str(error))
