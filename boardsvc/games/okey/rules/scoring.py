"""The score sheet of a match, on which everyone counts down."""

from attrs import evolve, frozen

from boardsvc.games.okey.rules.events import Choices, Showed, Won
from boardsvc.games.okey.rules.seats import SEATS, seat_opposite

GOSTERGE_POINTS = 1


@frozen
class Line:
    deal: int
    event: Won | Showed
    scores: tuple[int, ...]  # after it


@frozen
class ScoreSheet:
    """A single deal has no scores. Partners each have their pair's."""

    scores: tuple[int, ...] = ()
    lines: tuple[Line, ...] = ()  # each lowers a score, so there are at most 200
    deal: int = 0  # from 1

    @property
    def decided(self) -> bool:
        return any(score <= 0 for score in self.scores)

    @property
    def leaders(self) -> tuple[int, ...]:
        """The two highest, and all who tie with the second."""
        second = sorted(self.scores)[-2]
        return tuple(seat for seat in SEATS if self.scores[seat - 1] >= second)


def new_sheet(choices: Choices) -> ScoreSheet:
    return ScoreSheet((choices.points,) * len(SEATS) if choices.points else ())


def side_of(seat: int, choices: Choices) -> tuple[int, ...]:
    return tuple(sorted((seat, seat_opposite(seat)))) if choices.partners else (seat,)


def value_of(event: Won | Showed) -> int:
    return event.points if isinstance(event, Won) else GOSTERGE_POINTS


def scored(sheet: ScoreSheet, event: Won | Showed, choices: Choices) -> ScoreSheet:
    if not sheet.scores:
        return sheet
    spared = side_of(event.seat, choices)
    scores = tuple(
        score if seat in spared else score - value_of(event)
        for seat, score in zip(SEATS, sheet.scores, strict=True)
    )
    return evolve(sheet, scores=scores, lines=(*sheet.lines, Line(sheet.deal, event, scores)))
