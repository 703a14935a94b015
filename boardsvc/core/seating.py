"""Who holds each seat of a match, as its record says. It imports no Twisted."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from hmac import compare_digest
from typing import Any, TypeAlias

from attrs import evolve, field, frozen

from boardsvc.core.interfaces.rows import Participant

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
class Person:
    token: str = field(default="", repr=False)  # empty on a wire that cannot rejoin
    address: str = field(default="", repr=False)
    left: bool = False
    name: str = ""  # a label that the client chose


@frozen
class Bot:
    pass


@frozen
class Seating:
    """Every seat, in order, with its holder or None."""

    holders: Mapping[AnySeat, Person | Bot | None]

    @classmethod
    def empty(cls, seats: Iterable[AnySeat]) -> "Seating":
        return cls(dict.fromkeys(seats))

    def holding(self, seat: AnySeat, holder: Person | Bot) -> "Seating":
        return Seating({**self.holders, seat: holder})

    def after(self, event: Seated | BotSeated | Left) -> "Seating":
        match event:
            case Seated(seat, token, address):
                return self.holding(seat, Person(token, address))
            case BotSeated(seat):
                return self.holding(seat, Bot())
            case Left(seat):
                return self.holding(seat, evolve(self.people[seat], left=True))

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
            Participant(str(seat), _name(seat, holder), bot=isinstance(holder, Bot))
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
            if token and compare_digest(person.token.encode(), token.encode(errors="replace")):
                return seat
        return None


def seat_name(seat: AnySeat) -> str:
    """`Player 2`, or `Red`."""
    return f"Player {seat}" if isinstance(seat, int) else str(seat).capitalize()


def _name(seat: AnySeat, holder: Person | Bot) -> str:
    return BOT_NAME if isinstance(holder, Bot) else holder.name or seat_name(seat)
