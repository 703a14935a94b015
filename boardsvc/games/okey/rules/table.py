"""The state of one room, and how each event changes it."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple, cast

from attrs import evolve

from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.turnrecord.seating import Absent, BotSeated, Erred, Keyed, Left, Named, Seating
from boardsvc.games.okey.rules.deal import Deal, advance, begin
from boardsvc.games.okey.rules.events import (
    NO_CHOICES,
    Choices,
    Dealt,
    Drew,
    Ending,
    Event,
    Exhausted,
    Opened,
    OptedIn,
    Seated,
    SeatEvent,
    Showed,
    Threw,
    TimedOut,
    Took,
    Won,
)
from boardsvc.games.okey.rules.scoring import ScoreSheet, new_sheet, scored, side_of
from boardsvc.games.okey.rules.seats import SEATS, Person


class Table(NamedTuple):
    room: Opened = Opened(0, public=False)
    seating: Seating = Seating.empty(SEATS)
    extended: bool = False  # someone here has asked for more than the original protocol has
    sheet: ScoreSheet = ScoreSheet()
    deal: Deal | None = None  # the latest
    ending: Ending | None = None  # of the whole game
    #: The table as it was when each person's part in a match ended with their one deal.
    earlier: tuple["Table", ...] = ()

    @property
    def number(self) -> int:
        return self.room.number

    @property
    def choices(self) -> Choices:
        return self.room.choices

    @property
    def is_match(self) -> bool:
        return bool(self.sheet.scores)

    @property
    def people(self) -> Mapping[int, Person]:
        return cast("Mapping[int, Person]", self.seating.people)

    @property
    def phase(self) -> Phase:
        if self.ending is not None:
            return Phase.FINISHED
        return Phase.WAITING if self.deal is None else Phase.PLAYING

    @property
    def turn(self) -> int | None:
        deal = self.deal
        return None if deal is None or deal.ending is not None else deal.turn

    @property
    def between_deals(self) -> bool:
        return self.phase is Phase.PLAYING and self.turn is None

    @property
    def dealt(self) -> Deal:
        """The deal, for callers that know that there has been one."""
        if self.deal is None:
            raise ValueError("the tiles have not been dealt")
        return self.deal

    @property
    def winners(self) -> tuple[int, ...]:
        if not isinstance(self.ending, Won | Showed):
            return ()
        return self.sheet.leaders if self.is_match else side_of(self.ending.seat, self.choices)

    def declares(self, seat: int) -> bool:
        """Whether this seat wins only by saying so."""
        person = self.people.get(seat)
        return person.declare if person else self.is_match


def apply(table: Table, event: Event) -> Table:
    match event:
        case Drew() | Threw() | Took():
            return table._replace(deal=advance(table.dealt, event))
        case TimedOut():
            return table._replace(
                deal=advance(table.dealt, event), seating=table.seating.after(event)
            )
        case Opened():
            return table._replace(room=event, sheet=new_sheet(event.choices))
        case Seated() | OptedIn() | Left() | BotSeated() | Named() | Keyed() | Erred() | Absent():
            return _change_seat(table, event)
        case Dealt():
            first = SEATS[table.sheet.deal % len(SEATS)]
            sheet = evolve(table.sheet, deal=table.sheet.deal + 1)
            return table._replace(sheet=sheet, deal=begin(event, first))
        case Showed(seat):
            sheet = scored(table.sheet, event, table.choices)
            table = table._replace(sheet=sheet, deal=table.dealt._replace(shown_by=seat))
            return _close_deal(table, event) if sheet.decided else table
        case Won():
            sheet = scored(table.sheet, event, table.choices)
            return _close_deal(table._replace(sheet=sheet), event)
        case Exhausted() | Stopped():
            return _close_deal(table, event)


def after(table: Table, events: Iterable[Event]) -> Table:
    return reduce(apply, events, table)


def _change_seat(table: Table, event: SeatEvent) -> Table:
    seat = event.seat
    match event:
        case Seated():
            return _reseated(table, table.seating.holding(seat, _person(table, event)))
        case OptedIn():
            person = evolve(table.people[seat], extended=True)
            return _reseated(table, table.seating.holding(seat, person))
        case Keyed(_, token):
            table = table._replace(
                seating=table.seating.holding(seat, evolve(table.people[seat], first_token=token))
            )
        case BotSeated() if table.between_deals and not table.people[seat].left:
            table = table._replace(earlier=(*table.earlier, table))
    return _reseated(table, table.seating.after(event))


def _reseated(table: Table, seating: Seating) -> Table:
    table = table._replace(seating=seating)
    asked = any(person.extended and not person.left for person in table.people.values())
    return table._replace(extended=asked or table.choices != NO_CHOICES)


def _person(table: Table, seated: Seated) -> Person:
    former = table.people.get(seated.seat)
    same = former is not None and (table.deal is not None or former.has(seated.token))
    return evolve(
        former if former and same else Person(),
        left=False,
        token=seated.token,
        first_token=former.first_token if former and table.deal else seated.token,
        address=seated.address,
        name=seated.name,
        player=seated.player,
        declare=seated.declare,
        extended=seated.extended,
        hold=seated.hold,
    )


def _close_deal(table: Table, ending: Ending) -> Table:
    if table.turn is not None:
        table = table._replace(deal=table.dealt._replace(ending=ending))
    goes_on = table.is_match and not table.sheet.decided and not isinstance(ending, Stopped)
    return table if goes_on else table._replace(ending=ending)
