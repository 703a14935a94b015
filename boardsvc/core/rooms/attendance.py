"""Who is connected to which seat of a match, and who has an excuse for being away."""

from collections.abc import Iterable

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.commands.receipt import Receipt
from boardsvc.core.rooms.absence import HUNG_UP_WITHIN
from boardsvc.core.rooms.client import Arrival, Client
from boardsvc.core.turnrecord.seating import AnySeat


class Attendance:
    def __init__(self, clock: IReactorTime) -> None:
        self.arrivals: dict[AnySeat, Arrival] = {}
        self.clients: dict[AnySeat, Client] = {}
        #: Those that let a turn run out while away, and are not waited for until they are back.
        self.overdue: set[AnySeat] = set()
        #: How many moves of each seat have been refused in its turns.
        self.refused: dict[AnySeat, int] = {}
        #: Those whose connection ended just as it was sent the start.
        self.hung_up: set[AnySeat] = set()
        self._clock = clock
        self._uninformed: set[AnySeat] = set()
        self._sent_at: dict[AnySeat, float] = {}
        self._receipts: dict[AnySeat, Receipt] = {}

    def add(self, seat: AnySeat, arrival: Arrival) -> None:
        self.arrivals[seat], self.clients[seat] = arrival, arrival.client
        self.overdue.discard(seat)
        if self._uninformed:
            self._ask_receipt(seat)

    def remove(self, seat: AnySeat, *, mistaken: bool = False) -> Arrival:
        """A client that was `mistaken` for the seat's player has told that player nothing."""
        if seat in self._uninformed and not mistaken:
            if not self.is_excused(seat):
                self.end_excuse(seat)
            elif self._clock.seconds() - self._sent_at[seat] < HUNG_UP_WITHIN:
                self.hung_up.add(seat)
        self._receipts.pop(seat, None)
        del self.clients[seat]
        return self.arrivals.pop(seat)

    def excuse_until_informed(self, seats: Iterable[AnySeat]) -> None:
        """The game has begun, or was loaded, and these seats have yet to hear of it."""
        self._uninformed = set(seats)
        for seat in self.clients:
            self._ask_receipt(seat)

    def end_excuse(self, seat: AnySeat) -> None:
        self._uninformed.discard(seat)

    def is_excused(self, seat: AnySeat) -> bool:
        if seat not in self._uninformed:
            return False
        return seat not in self.clients or (seat in self._receipts and self._receipts[seat].missed)

    def _ask_receipt(self, seat: AnySeat) -> None:
        if seat in self._uninformed and (receipt := self.clients[seat].ask_receipt()):
            self._receipts[seat], self._sent_at[seat] = receipt, self._clock.seconds()
