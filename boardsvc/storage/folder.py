"""The data folder: private, and held by one server at a time."""

import os
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from boardsvc.core.flags import StartupError
from boardsvc.core.system.files import lock_folder, sync_file, sync_folder
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.sqlite_log import has_foreign_log
from boardsvc.storage.store import Store, StoreError

SIDE_FILES = ("-wal", "-shm", "-journal")


def open_to_read(path: Path) -> SQLiteStore:
    """A journal or a backup, which no other connection of this process may have open."""
    return SQLiteStore.for_reading(path, without_log=has_foreign_log(path))


def copy_journal(store: SQLiteStore, target: Path) -> None:
    """Fill that empty file, and make sure that the copy is sound and on the disk."""
    store.back_up(target)
    with target.open("r+b") as file:
        sync_file(file.fileno())
    with closing(SQLiteStore.for_reading(target)) as copy:
        copy.check(thorough=True)


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.place = str(path)
        self.journal_path = path / "journal.sqlite3"
        self._lock: int | None = None

    def claim(self, to_write: bool = True) -> None:
        """Lock the folder and check its journal, or raise StartupError and leave it untouched.
        If there is no journal, make one."""
        if self._lock is not None:
            return
        try:
            self._take_lock()
            if self.journal_path.exists():
                self.set_foreign_log_aside()
                with closing(SQLiteStore.for_reading(self.journal_path)) as store:
                    store.check()
                if to_write:  # now, as twistd would show a later failure as a traceback
                    SQLiteStore.for_writing(self.journal_path).close()
            else:
                self._create_journal()
        except (OSError, StoreError) as error:
            self.release()
            raise StartupError(f"--data: {self._explain(error)}") from None

    def restore(self, backup: SQLiteStore) -> Path | None:
        """Make a copy of `backup` the journal, and close it. Give the folder that has the old
        journal, if there was one, or raise StartupError."""
        draft = None
        try:
            self._take_lock()
            draft = self._new_draft()
            copy_journal(backup, draft)
            backup.close()  # it may be the very file that is moved next
            old = self._set_aside("", *SIDE_FILES)
            self._give_to_owner(draft)
            draft.rename(self.journal_path)
            sync_folder(self.path)
            return old
        except StoreError as error:
            raise StartupError(f"the copy in {self.path} {error}") from None
        except OSError as error:
            raise StartupError(self._explain(error)) from None
        finally:
            if draft is not None:
                draft.unlink(missing_ok=True)
            self.release()

    def set_foreign_log_aside(self) -> None:
        """Call it before writing, in case a backup has been copied over a crashed journal."""
        if has_foreign_log(self.journal_path):
            self._set_aside(*SIDE_FILES)

    def release(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def open_stores(self) -> tuple[Store, Store]:
        """A connection for writing, and one for reading."""
        self.claim()
        try:
            writer = SQLiteStore.for_writing(self.journal_path)
            return writer, SQLiteStore.for_reading(self.journal_path)
        except StoreError as error:
            raise StartupError(f"--data: {self._explain(error)}") from None

    def _take_lock(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._lock = lock_folder(self.path)

    def _create_journal(self) -> None:
        for suffix in SIDE_FILES:
            Path(f"{self.journal_path}{suffix}").unlink(missing_ok=True)
        draft = self._new_draft()
        with closing(SQLiteStore.for_writing(draft)) as store:
            store.fold_log()
        draft.rename(self.journal_path)
        sync_folder(self.path)

    def _new_draft(self) -> Path:
        """A journal gets its name only once it is whole, so an empty one is always damaged."""
        # A folder that already holds other things, such as /tmp, is not ours to lock up.
        if not any(self.path.iterdir()):
            self.path.chmod(0o700)
        draft = self.path / "journal.new"
        for suffix in ("", *SIDE_FILES):
            Path(f"{draft}{suffix}").unlink(missing_ok=True)
        draft.touch(mode=0o600)  # SQLite gives its side files the same mode
        return draft

    def _set_aside(self, *suffixes: str) -> Path | None:
        files = [file for each in suffixes if (file := Path(f"{self.journal_path}{each}")).exists()]
        if not files:
            return None
        old = Path(mkdtemp(dir=self.path, prefix=f"replaced-{datetime.now():%Y-%m-%d}-"))
        self._give_to_owner(old)
        for file in files:
            file.rename(old / file.name)
        sync_folder(old)
        sync_folder(self.path)
        return old

    def _give_to_owner(self, path: Path) -> None:
        """Or the server could not use what was restored with sudo."""
        if sys.platform != "win32" and os.geteuid() == 0:
            folder = self.path.stat()
            os.chown(path, folder.st_uid, folder.st_gid)

    def _explain(self, error: OSError | StoreError) -> str:
        match error:
            case BlockingIOError():
                return f"another boardsvc is using {self.path}"
            case FileExistsError():
                return f"{self.path} is not a folder"
            case OSError():
                return f"cannot use {self.path}: {error.strerror}"
        return f"{self.journal_path} {error}"
