"""How Okey's events are stored, and what a spectator may see of them."""

from collections.abc import Iterable
from functools import cached_property

from cattrs import Converter
from cattrs.preconf.json import make_converter

from boardsvc.core.interfaces.rows import MatchRow, Participant
from boardsvc.core.lifecycle import NO_WINNER, Phase, Stopped
from boardsvc.core.record import Entry, Summary
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord import ABANDONED_AFTER, TurnRecord
from boardsvc.core.turnrecord.seating import Absent, BotSeated, Erred, Keyed, Left, Named, Seating
from boardsvc.games.okey.rules.classic import RULES
from boardsvc.games.okey.rules.events import (
    Dealt,
    Drew,
    Event,
    Exhausted,
    Opened,
    OptedIn,
    Seated,
    Showed,
    Threw,
    TimedOut,
    Took,
    Won,
)
from boardsvc.games.okey.rules.rack import HAND_SIZE, Rack
from boardsvc.games.okey.rules.scoring import Line, value_of
from boardsvc.games.okey.rules.seat_view import DealView, SeatView, view_for
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.table import Table, apply
from boardsvc.games.okey.rules.tiles import BY_NAME, Tile

# A field that is not listed is never shown, so a new one is secret until someone says otherwise.
_SHOWN_LIVE = {
    *("type", "public", "choices", "seat", "name", "indicator"),
    *("wins", "last", "points", "melds", "reason", "moves"),
}
_SHOWN_AFTERWARDS = _SHOWN_LIVE | {"hands", "tile", "rack"}
_CAUSES: dict[type, str] = {Won: "went out", Exhausted: "empty stock", Showed: "indicator"}
_NAMES: dict[Tile | None, str | None] = {None: None} | {BY_NAME[name]: name for name in BY_NAME}


class OkeyRecord(TurnRecord[Table, Event]):
    kind = "okey"
    version = 2
    rules = RULES
    apply = staticmethod(apply)  # type: ignore[assignment]
    resumable = True
    events = {
        "opened": Opened,
        "seated": Seated,
        "opted-in": OptedIn,
        "bot-seated": BotSeated,
        "left": Left,
        "named": Named,
        "keyed": Keyed,
        "erred": Erred,
        "absent": Absent,
        "dealt": Dealt,
        "showed": Showed,
        "timed-out": TimedOut,
        "drew": Drew,
        "took": Took,
        "threw": Threw,
        "won": Won,
        "exhausted": Exhausted,
    }

    @cached_property
    def converter(self) -> Converter:
        converter = make_converter(omit_if_default=True)
        converter.register_unstructure_hook_func(lambda kind: kind is Tile, _NAMES.__getitem__)
        converter.register_unstructure_hook_func(lambda kind: kind == Rack, _names)
        converter.register_structure_hook_func(
            lambda kind: kind is Tile, lambda name, _: BY_NAME[name]
        )
        return converter

    def upgrade(self, version: int, fields: JSONObject) -> JSONObject:
        """Version 2 only added events, and fields that have defaults."""
        return fields if version == 1 else super().upgrade(version, fields)

    def participants(self, state: Table) -> tuple[Participant, ...]:
        return super().participants(state) if state.ending else state.seating.participants

    def seating(self, state: Table) -> Seating:
        return state.seating

    def tournament(self, state: Table) -> bool:
        return state.room.reserved

    def cause(self, state: Table) -> str:
        return _CAUSES.get(type(state.ending), "")

    def phase(self, state: Table) -> Phase:
        return state.phase

    def key(self, state: Table) -> str | None:
        return str(state.room.number) if state.room.number else None

    def idle_limit(self, state: Table) -> float:
        return ABANDONED_AFTER

    def summary(self, state: Table) -> Summary:
        if state.ending is not None:
            return _verdict(state)
        if state.deal is None:
            return Summary(f"{len(state.seating.participants)} of {len(SEATS)} seats taken")
        if state.turn is None:
            return Summary(f"Deal {state.sheet.deal} is over")
        turn = f"Player {state.turn} to play, {len(state.deal.stock)} in the stock"
        return Summary(f"Deal {state.sheet.deal}: {turn}" if state.is_match else turn)

    def view(self, state: Table) -> JSONObject:
        seen = view_for(state, None)
        view = _seats_json(seen) | (_deal_json(seen.deal) if seen.deal else {})
        if state.room.reserved:
            view |= {"tournament": True, "names": [player.name for player in seen.players]}
        if seen.sheet.scores:
            lines = list(map(_line_json, seen.sheet.lines))
            view |= {"deal": seen.sheet.deal, "scores": seen.sheet.scores, "sheet": lines}
            if seen.deal and seen.deal.ending:
                view["deal_ending"] = self.to_json(seen.deal.ending)
        if seen.ending is not None:
            view["ending"] = self.to_json(seen.ending)
            if seen.sheet.scores or seen.choices.partners:
                view["winners"] = seen.winners
        return view

    def public(self, event: Event, finished: bool) -> JSONObject:
        shown = _SHOWN_AFTERWARDS if finished else _SHOWN_LIVE
        if isinstance(event, Took | Threw):
            shown = shown | {"tile"}
        return {name: value for name, value in self.to_json(event).items() if name in shown}

    def entry_json(self, row: MatchRow, entry: Entry[Table, Event]) -> JSONObject:
        event = super().entry_json(row, entry)
        if entry.state.is_match and isinstance(entry.event, Won | Exhausted):
            event["hands"] = list(map(_names, view_for(entry.state, None).dealt.hands))
        return event


def _names(slots: Iterable[Tile | None]) -> list[str | None]:
    return list(map(_NAMES.__getitem__, slots))


def _verdict(table: Table) -> Summary:
    if isinstance(table.ending, Stopped):
        return Summary(NO_WINNER)
    if not table.winners:
        return Summary("The stock ran out, and nobody wins")
    if away := [
        seat for seat in table.winners if seat in table.people and table.people[seat].absent
    ]:
        return Summary(f"Player {away[0]} went out while absent, so nobody wins")
    *others, last = table.winners
    who = f"Players {', '.join(map(str, others))} and {last}" if others else f"Player {last}"
    won = table.ending
    what = f"{won.points} points" if isinstance(won, Won) and not table.is_match else "the match"
    return Summary(f"{who} {'win' if others else 'wins'} {what}", who.lower())


def _seats_json(seen: SeatView) -> JSONObject:
    players = [next((p for p in seen.players if p.seat == str(seat)), None) for seat in SEATS]
    view: JSONObject = {"players": [p and ("bot" if p.bot else "person") for p in players]}
    if seen.extended:
        view |= {"names": [p and p.name for p in players], "partners": seen.choices.partners}
    return view


def _deal_json(deal: DealView) -> JSONObject:
    held = [HAND_SIZE + (deal.throwing and seat == deal.turn) for seat in SEATS]
    view = {
        "indicator": _NAMES[deal.indicator],
        "okey": _NAMES[deal.okey],
        "stock": deal.stock,
        "turn": deal.turn,
        "held": list(map(len, deal.hands)) or held,
        "piles": list(map(_names, deal.piles)),
    }
    if deal.shown_by is not None:
        view["shown"] = deal.shown_by
    return view | {"hands": list(map(_names, deal.hands))} if deal.hands else view


def _line_json(line: Line) -> JSONObject:
    return {
        "deal": line.deal,
        "type": "won" if isinstance(line.event, Won) else "showed",
        "seat": line.event.seat,
        "points": value_of(line.event),
        "scores": line.scores,
    }


RECORD = OkeyRecord()
