"""What the clients saw and did, and what the journal holds: all that the invariants judge by."""

import json
from collections import Counter, defaultdict

from attrs import Factory, define


@define
class Stored:
    """One match, as read from the database itself. Times are in seconds of service."""

    id: int
    kind: str
    last_move_at: float
    phase: str = "waiting"
    stopped: str | None = None
    seats: dict = Factory(dict)
    events: list = Factory(list)
    #: The seat, and what it played.
    moves: list = Factory(list)
    #: The seat that moved and how long the game had waited, for the moves that were last read.
    waits: list = Factory(list)
    ended_at: float | None = None
    ended_on_a_move: bool = False


class Ledger:
    def __init__(self):
        #: By place: a match's id, and a seat.
        self.sent = Counter()
        self.acknowledged = defaultdict(list)
        self.shown, self.gave_up = set(), set()
        self.last_present = {}
        self.last_waited_for = {}
        #: By match: when it last had nobody connected.
        self.all_gone = {}
        self.holders = {}
        #: The clients that were handed each token, in order.
        self.tokens = defaultdict(list)
        self.matches = {}
        self._changes = None

    def issue(self, token, client):
        self.tokens[token].append(client)

    def read(self, disk, now, games):
        """Catch up with the journal. Returns whether anything was written."""
        [changes] = disk.sql("SELECT total_changes()").fetchone()
        if changes == self._changes:
            return False
        self._changes = changes
        rows = disk.sql("SELECT id, kind, phase, stopped, participants, event_count FROM matches")
        rows = rows.fetchall()
        for match_id in self.matches.keys() - {row[0] for row in rows}:
            gone = self.matches.pop(match_id)  # a room that never began leaves no trace
            assert gone.phase == "waiting" and not gone.moves, f"stored match {match_id} is gone"
        for match_id, kind, phase, stopped, seats, count in rows:
            match = self.matches.setdefault(match_id, Stored(match_id, kind, now))
            if count != len(match.events):
                assert match.phase != "finished", f"match {match_id} changed after its end"
                self._read_events(disk, match, now, games[kind])
                if phase != match.phase:
                    match.last_move_at = match.last_move_at if phase == "finished" else now
                    match.ended_at = now if phase == "finished" else None
            match.phase, match.stopped = phase, stopped
            match.seats = {_seat(each["seat"]): each for each in json.loads(seats)}
        return True

    def _read_events(self, disk, match, now, game):
        query = "SELECT body FROM events WHERE match_id = ? ORDER BY number"
        events = [json.loads(body) for [body] in disk.sql(query, (match.id,))]
        known = len(match.events)
        assert events[:known] == match.events, f"match {match.id} lost or changed an event"
        match.events, match.waits = events, []
        for event in events[known:]:
            if move := game.move_in(event, len(match.moves)):
                match.moves.append(move)
                match.waits.append((move[0], now - match.last_move_at))
                match.last_move_at = now
        match.ended_on_a_move = bool(match.waits)


def _seat(name):
    return name.split()[-1].lower()
