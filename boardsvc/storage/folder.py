"""The data folder: private, and held by one server at a time."""

import os
from contextlib import closing
from pathlib import Path

from boardsvc.core.flags import StartupError
from boardsvc.core.system.files import lock_folder, sync_folder
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.store import Store, StoreError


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
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = lock_folder(self.path)
            if self.journal_path.exists():
                with closing(SQLiteStore.for_reading(self.journal_path)) as store:
                    store.check()
                if to_write:  # now, as twistd would show a later failure as a traceback
                    SQLiteStore.for_writing(self.journal_path).close()
            else:
                self._create_journal()
        except (OSError, StoreError) as error:
            self.release()
            raise StartupError(f"--data: {self._explain(error)}") from None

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

    def _create_journal(self) -> None:
        # A folder that already holds other things, such as /tmp, is not ours to lock up.
        if not any(self.path.iterdir()):
            self.path.chmod(0o700)
        # It gets its name only once it is whole, so an empty journal is always a damaged one.
        draft = self.path / "journal.new"
        for name in (draft, self.journal_path):
            for suffix in ("", "-journal", "-wal", "-shm"):
                Path(f"{name}{suffix}").unlink(missing_ok=True)
        draft.touch(mode=0o600)  # SQLite gives its side files the same mode
        with closing(SQLiteStore.for_writing(draft)) as store:
            store.fold_log()
        draft.rename(self.journal_path)
        sync_folder(self.path)

    def _explain(self, error: OSError | StoreError) -> str:
        match error:
            case BlockingIOError():
                return f"another boardsvc is using {self.path}"
            case FileExistsError():
                return f"{self.path} is not a folder"
            case OSError():
                return f"cannot use {self.path}: {error.strerror}"
        return f"{self.journal_path} {error}"
