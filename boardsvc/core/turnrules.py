"""The rules of a game that is played in turns. They do no I/O, and import no Twisted."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Generic, TypeAlias, TypeVar

State = TypeVar("State")
Move = TypeVar("Move")
Event = TypeVar("Event")
View = TypeVar("View")
Seat = TypeVar("Seat", bound=int | str)

Score: TypeAlias = float

WIN: Score = 1
DRAW: Score = 0.5
LOSS: Score = 0


class TurnRules(ABC, Generic[State, Seat, Move, Event, View]):
    """Deciding changes nothing: a state is immutable, and advances only by `apply`.

    Events hold outcomes, such as the die that was rolled, so a record replays with no seed.
    """

    #: In the order in which they are given out.
    seats: Sequence[Seat]

    @abstractmethod
    def initial(self) -> State:
        """The state before the first event."""

    @abstractmethod
    def apply(self, state: State, event: Event) -> State: ...

    def start(self, state: State, random: Random) -> Sequence[Event]:
        """What begins play once every seat is taken, such as a deal."""
        return ()

    @abstractmethod
    def to_move(self, state: State) -> Seat | None:
        """None while nobody is, as after the end."""

    @abstractmethod
    def legal_moves(self, state: State, seat: Seat) -> Sequence[Move]:
        """The choices of the seat that is to move."""

    @abstractmethod
    def play(self, state: State, seat: Seat, move: Move, random: Random) -> Sequence[Event]:
        """The events that a move leads to, or a Refusal that says what is wrong with it."""

    @abstractmethod
    def view_for(self, state: State, seat: Seat | None) -> View:
        """All that a seat may know, or with None a spectator. Nothing else hides a secret."""

    @abstractmethod
    def result(self, state: State) -> Mapping[Seat, Score] | None:
        """Every seat's score. None until the end, and if the game was broken off."""

    def won_by(self, winner: Seat | None) -> Mapping[Seat, Score]:
        """The result of a game with one winner, or with None of a draw."""
        if winner is None:
            return dict.fromkeys(self.seats, DRAW)
        return {seat: WIN if seat == winner else LOSS for seat in self.seats}
