"""Whoever plays a seat from outside, and what it has said of itself."""

from typing import Any

from attrs import define, field

from boardsvc.core.commands.receipt import Receipt
from boardsvc.core.host.players import Player
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms.admission import Claim
from boardsvc.core.turnrecord.seating import AnySeat


class Client:
    """What Rooms asks of a connection, or of a client of another node."""

    __slots__ = ()

    address: str

    def seated(self, match: Any, seat: AnySeat) -> None:
        raise NotImplementedError

    def tell(self, event: Any, view: Any) -> None:
        """An event is committed. `view` is what this seat may know after it."""
        raise NotImplementedError

    def unseated(self, refusal: Refusal) -> None:
        """Its place is no longer this client's, which is to be sent away."""
        raise NotImplementedError

    def identified(self, player: Player | None) -> None:
        """It is that registered player, or a guest."""

    def keep_waiting(self) -> None:
        """It is an entrant, and has no game yet. It may be told so many times."""

    def look_again(self) -> None:
        """It was waiting, and a tournament that it may be in has begun or ended."""

    def move_refused(self) -> None:
        """Just before the refusal itself comes."""

    def remind(self) -> None:
        """Send its position again, to see whether it is still there."""

    def ask_receipt(self) -> Receipt | None:
        """For all that it is being sent. With None it is taken to have arrived."""
        return None

    @property
    def is_patient(self) -> bool:
        """Whether it still wants an answer that is slow to come."""
        return True


@define(eq=False)
class Arrival:
    """One client's stay, from its request for a seat until it leaves."""

    client: Client
    claim: Claim | None = None
    token: str | None = field(default=None, repr=False)  # the one that it shows
    name: str = ""  # a label
    #: Whatever else it asks for, which only its game reads.
    wishes: Any = None

    # The rest is kept by Rooms.
    match: Any = None
    seat: AnySeat = None
    new_token: str = field(default="", repr=False)
    #: Whether it is given a seat that its player holds already.
    expected: bool = False
    gone: bool = False

    @property
    def player(self) -> Player | None:
        return None if self.claim is None else self.claim.player

    @property
    def by_key(self) -> bool:
        return self.claim is not None and self.claim.by_key
