"""The four seats, and who sits in them."""

from typing import TypeVar

from attrs import field, frozen

from boardsvc.core.turnrecord import seating

SEATS = (1, 2, 3, 4)

_T = TypeVar("_T")


def seat_before(seat: int) -> int:
    return (seat - 2) % len(SEATS) + 1


def seat_after(seat: int) -> int:
    return seat % len(SEATS) + 1


def seat_opposite(seat: int) -> int:
    return seat_after(seat_after(seat))


def put(by_seat: tuple[_T, ...], seat: int, value: _T) -> tuple[_T, ...]:
    return (*by_seat[: seat - 1], value, *by_seat[seat:])


@frozen
class Person(seating.Person):
    """Seated says what the switches mean."""

    #: A record may give a seat a second token during the deal, and then both work.
    first_token: str = field(default="", repr=False)
    declare: bool = False
    extended: bool = False
    hold: bool = False

    def has(self, token: str) -> bool:
        return any(seating.same_token(own, token) for own in (self.token, self.first_token))
