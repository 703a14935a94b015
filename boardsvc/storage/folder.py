"""The data folder: private, and held by one server at a time."""

import fcntl
import os
from contextlib import closing
from pathlib import Path

from boardsvc.core.flags import StartupError
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.store import Store, StoreError

SMALLEST_DATABASE = 512  # SQLite would take a file of one byte for blank, and overwrite it


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.place = str(path)
        self.journal_path = path / "journal.sqlite3"
        self._lock: int | None = None

    def claim(self) -> None:
        """Lock the folder and check its journal without writing to it, or raise StartupError.

        The lock survives twistd's fork, and ends with the process however that ends.
        """
        if self._lock is not None:
            return
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = os.open(self.path, os.O_RDONLY | os.O_DIRECTORY)
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if self.journal_path.exists():
                if 0 < self.journal_path.stat().st_size < SMALLEST_DATABASE:
                    raise StoreError("is damaged: it is cut short")
                with closing(SQLiteStore.for_reading(self.journal_path)) as store:
                    store.check()
            else:
                self._make_private()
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
            raise StartupError(f"--data: {self.journal_path} cannot be opened: {error}") from None

    def _make_private(self) -> None:
        # A folder that already holds other things, such as /tmp, is not ours to lock up.
        if not any(self.path.iterdir()):
            self.path.chmod(0o700)
        self.journal_path.touch(mode=0o600)  # SQLite gives its side files the same mode

    def _explain(self, error: OSError | StoreError) -> str:
        match error:
            case BlockingIOError():
                return f"another boardsvc is using {self.path}"
            case FileExistsError():
                return f"{self.path} is not a folder"
            case OSError():
                return f"cannot use {self.path}: {error.strerror}"
        return f"{self.journal_path} {error}"
