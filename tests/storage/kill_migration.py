"""Run as a script: migrates copies of a journal, each killed a little later than the last."""

import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.store import Probe


def migrate_until_killed(path, steps):
    store, taken = SQLiteStore.for_writing(path), count()

    def step():
        if next(taken) == steps:
            os.kill(os.getpid(), signal.SIGKILL)

    store._database.set_progress_handler(step, 1)
    store.commit([Probe()])
    os._exit(0)


if __name__ == "__main__":
    original, stride = Path(sys.argv[1]), int(sys.argv[2])
    for steps in count(0, stride):
        copy = shutil.copytree(original, original.with_name(f"killed-{steps}"))
        if not os.fork():
            migrate_until_killed(copy / "journal.sqlite3", steps)
        if not os.WIFSIGNALED(os.wait()[1]):
            break
