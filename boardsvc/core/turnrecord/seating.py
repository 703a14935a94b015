"""Who holds each seat of a match, as its record says. It imports no Twisted."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from hmac import compare_digest
from typing import Any, TypeAlias

from attrs import evolve, field, frozen

from boardsvc.core.interfaces.rows import Participant
from boardsvc.core.strategy import BotLevel

#: A seat of any game: a number or a word.
AnySeat: TypeAlias = Any

BOT_NAME = "Bot"


@frozen
class Seated:
    """A person took a seat. The token takes it back."""

    seat: AnySeat
    token: str = field(repr=False)
    address: str = field(repr=False)


@frozen
class BotSeated:
    seat: AnySeat


@frozen
class Left:
    """Its holder gave a seat up, or was removed. Before the start anyone may then have it."""

    seat: AnySeat


@frozen
class Named:
    """Who holds a seat: a label, a registered player if it is proven, and a bot's own level."""

    seat: AnySeat
    name: str
    player: int | None = None
    level: BotLevel | None = None


@frozen
class Keyed:
    """Its player took a seat with a key, so no address ever gets it. This is its token now."""

    seat: AnySeat
    token: str = field(default="", repr=False)


@frozen
class TimedOut:
    """The server plays the rest of this person's turn."""

    seat: AnySeat


@frozen
class Erred:
    """In a tournament's game, so many moves of that seat have been refused by now."""

    seat: AnySeat
    moves: int


@frozen
class Absent:
    """The seat was away as its tournament's game ended, and so scores 0."""

    seat: AnySeat


SeatingEvent: TypeAlias = Seated | BotSeated | Left | Named | Keyed | TimedOut | Erred | Absent


@frozen
class Person:
    token: str = field(default="", repr=False)  # empty on a wire that cannot rejoin
    address: str = field(default="", repr=False)
    left: bool = False
    name: str = ""  # a label that the client chose
    player: int | None = None
    keyed: bool = False
    helped: bool = False  # the server has played a turn for it
    illegal_moves: int = 0
    absent: bool = False

    def has(self, token: str) -> bool:
        return same_token(self.token, token)

    def after(self, event: SeatingEvent) -> "Person":
        match event:
            case Seated(_, _, address):
                return evolve(self, address=address, left=False)
            case Left():
                return evolve(self, left=True)
            case Named(_, name, player):
                return evolve(self, name=name, player=player)
            case Keyed(_, token):
                return evolve(self, keyed=True, token=token)
            case TimedOut():
                return evolve(self, helped=True)
            case Erred(_, moves):
                return evolve(self, illegal_moves=moves)
            case Absent():
                return evolve(self, absent=True)
        return self


@frozen
class Bot:
    name: str = ""
    player: int | None = None
    level: BotLevel | None = None  # in place of the server's


@frozen
class Seating:
    """Every seat, in order, with its holder or None."""

    holders: Mapping[AnySeat, Person | Bot | None]

    @classmethod
    def empty(cls, seats: Iterable[AnySeat]) -> "Seating":
        return cls(dict.fromkeys(seats))

    def holding(self, seat: AnySeat, holder: Person | Bot | None) -> "Seating":
        return Seating({**self.holders, seat: holder})

    def after(self, event: SeatingEvent) -> "Seating":
        seat = event.seat
        match event:
            case BotSeated():
                return self.holding(seat, Bot())
            case Left() if seat in self.bots:
                return self.holding(seat, None)
            case Named(_, name, player, level) if seat in self.bots:
                return self.holding(seat, Bot(name, player, level))
            case Seated(_, token, address) if self.seat_with(token) != seat:
                return self.holding(seat, Person(token, address))
        return self.holding(seat, self.people[seat].after(event))

    @cached_property
    def people(self) -> Mapping[AnySeat, Person]:
        return {seat: each for seat, each in self.holders.items() if isinstance(each, Person)}

    @cached_property
    def bots(self) -> frozenset[AnySeat]:
        return frozenset(seat for seat, each in self.holders.items() if isinstance(each, Bot))

    @cached_property
    def participants(self) -> tuple[Participant, ...]:
        """Those who hold a seat, with no scores yet."""
        return tuple(
            Participant(
                str(seat), _name(seat, holder), isinstance(holder, Bot), player=holder.player
            )
            for seat, holder in self.holders.items()
            if isinstance(holder, Bot) or (holder is not None and not holder.left)
        )

    def scored(self, result: Mapping[AnySeat, float] | None) -> tuple[Participant, ...]:
        if result is None:
            return self.participants
        scores = {str(seat): score for seat, score in result.items()}
        return tuple(evolve(each, score=scores[each.seat]) for each in self.participants)

    def seat_of(self, player: int) -> AnySeat | None:
        people = self.people
        return next((seat for seat in people if people[seat].player == player), None)

    def seat_with(self, token: str | None) -> AnySeat | None:
        for seat, person in self.people.items():
            if token and person.has(token):
                return seat
        return None


def same_token(own: str, shown: str) -> bool:
    return compare_digest(own.encode(), shown.encode(errors="replace"))


def seat_name(seat: AnySeat) -> str:
    """`Player 2`, or `Red`."""
    return f"Player {seat}" if isinstance(seat, int) else str(seat).capitalize()


def _name(seat: AnySeat, holder: Person | Bot) -> str:
    return holder.name or (BOT_NAME if isinstance(holder, Bot) else seat_name(seat))
