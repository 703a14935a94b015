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
    """A person left before the start, and so anyone may have the seat."""

    seat: AnySeat


@frozen
class Named:
    """Who holds a seat: a label, a registered player if it is proven, and a bot's own level."""

    seat: AnySeat
    name: str
    player: int | None = None
    level: BotLevel | None = None


@frozen
class Person:
    token: str = field(default="", repr=False)  # empty on a wire that cannot rejoin
    address: str = field(default="", repr=False)
    left: bool = False
    name: str = ""  # a label that the client chose
    player: int | None = None

    def has(self, token: str) -> bool:
        return same_token(self.token, token)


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

    def holding(self, seat: AnySeat, holder: Person | Bot) -> "Seating":
        return Seating({**self.holders, seat: holder})

    def after(self, event: Seated | BotSeated | Left | Named) -> "Seating":
        match event:
            case Seated(seat, token, address):
                return self.holding(seat, Person(token, address))
            case BotSeated(seat):
                return self.holding(seat, Bot())
            case Left(seat):
                return self.holding(seat, evolve(self.people[seat], left=True))
            case Named(seat, name, player, level):
                if seat in self.bots:
                    return self.holding(seat, Bot(name, player, level))
                return self.holding(seat, evolve(self.people[seat], name=name, player=player))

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
