"""Moving each game from a journal of its own into the data folder's."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from attrs import evolve

from boardsvc.core.interfaces.rows import StoredEvent
from boardsvc.games.zappy.record import RECORD, Began, Continued
from boardsvc.lab.arena.plan import Outcome
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.zappy_server import explaining
from boardsvc.storage.folder import DataFolder, open_to_read
from boardsvc.storage.store import Append, Store, StoreError

LOGS = "arena-logs"
UNDER_WAY = "arena-games"


class Archive:
    """Ids follow the order of the seeds, not of the endings.

    A record that outgrew one match goes on in matches with ids after those of all the games.
    """

    def __init__(self, folder: DataFolder, store: Store, games: int) -> None:
        self._folder = folder
        self._store = store
        self._first_id = store.last_id() + 1
        self._spare_ids = count(self._first_id + games)

    def scratch(self, number: int) -> Path:
        """The data folder of a game under way. A record is too large to wait in memory."""
        return self._folder.path.absolute() / UNDER_WAY / str(number)

    def keep(self, outcome: Outcome) -> Outcome:
        first, *sequels = outcome.matches
        ids = {first: self._first_id + outcome.number}
        ids |= {sequel: next(self._spare_ids) for sequel in sequels}
        scratch = self.scratch(outcome.number)
        try:
            with closing(open_to_read(DataFolder(scratch).journal_path)) as source:
                for match in ids:
                    self._store.commit([_renumbered(source, match, ids)])
        except StoreError as error:
            raise LabError(f"{self._folder.journal_path} {error}") from None
        shutil.rmtree(scratch, ignore_errors=True)
        log = _write_log(self._folder.path / LOGS / f"{ids[first]}.log", outcome.client_output)
        return evolve(outcome, matches=tuple(ids.values()), client_output="", log=log)


@contextmanager
def archive(data: Path, games: int) -> Iterator[Archive]:
    folder = DataFolder(data)
    with explaining():
        store, reader = folder.open_stores()
    reader.close()
    try:
        with closing(store):
            shutil.rmtree(data / UNDER_WAY, ignore_errors=True)  # of an arena that was killed
            yield Archive(folder, store, games)
    finally:
        shutil.rmtree(data / UNDER_WAY, ignore_errors=True)
        folder.release()


def _renumbered(source: Store, match: int, ids: dict[int, int]) -> Append:
    row, state = source.row(match), RECORD.initial()
    assert row is not None
    events: list[StoredEvent] = []
    while page := source.events(match, len(events)):
        for stored in page:
            event = was = RECORD.restore(match, state, stored).event
            if isinstance(event, Continued):
                event = evolve(event, match=ids[event.match])
            elif isinstance(event, Began) and event.follows:
                event = evolve(event, follows=ids[event.follows])
            state = RECORD.apply(state, event)
            events.append(stored if event is was else RECORD.store(stored.number, stored.at, event))
    return Append(evolve(row, id=ids[match], headline=RECORD.summary(state).headline), events)


def _write_log(path: Path, text: str) -> Path | None:
    if not text:
        return None
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise LabError(f"cannot write {path}: {error.strerror}") from None
    return path
