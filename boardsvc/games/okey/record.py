"""How Okey's events are stored, and what a spectator may see of them."""

from functools import cache, cached_property

from cattrs import Converter
from cattrs.preconf.json import make_converter

from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.record import RecordFormat, Summary
from boardsvc.games.okey.rules.events import (
    BotSeated,
    Dealt,
    Drew,
    Event,
    Exhausted,
    Left,
    Opened,
    Seated,
    Threw,
    TimedOut,
    Took,
    Won,
)
from boardsvc.games.okey.rules.table import SEATS, Bot, Deal, Person, Player, Table, apply
from boardsvc.games.okey.rules.tiles import BY_NAME, Tile

ABANDONED_AFTER = 24 * 3600.0

# A field that is not listed is never shown, so a new one is secret until someone says otherwise.
_SHOWN_LIVE = {"type", "public", "seat", "indicator", "wins", "points", "melds", "reason"}
_SHOWN_AFTERWARDS = _SHOWN_LIVE | {"hands", "tile", "rack"}


class OkeyRecord(RecordFormat[Table, Event]):
    kind = "okey"
    resumable = True
    events = {
        "opened": Opened,
        "seated": Seated,
        "bot-seated": BotSeated,
        "left": Left,
        "dealt": Dealt,
        "timed-out": TimedOut,
        "drew": Drew,
        "took": Took,
        "threw": Threw,
        "won": Won,
        "exhausted": Exhausted,
    }

    @cached_property
    def converter(self) -> Converter:
        converter = make_converter()
        converter.register_unstructure_hook_func(lambda kind: kind is Tile, cache(str))
        converter.register_structure_hook_func(
            lambda kind: kind is Tile, lambda name, _: BY_NAME[name]
        )
        return converter

    def initial(self) -> Table:
        return Table()

    def apply(self, state: Table, event: Event) -> Table:
        return apply(state, event)

    def phase(self, state: Table) -> Phase:
        return state.phase

    def key(self, state: Table) -> str | None:
        return str(state.number) if state.number else None

    def idle_limit(self, state: Table) -> float:
        return ABANDONED_AFTER

    def summary(self, state: Table) -> Summary:
        match state.ending, state.deal:
            case Won(seat, points), _:
                return Summary(f"Player {seat} wins {points} points", f"player {seat}")
            case Exhausted(), _:
                return Summary("The stock ran out")
            case Stopped(), _:
                return Summary("Stopped with no winner")
            case _, Deal(turn=turn, stock=stock):
                return Summary(f"Player {turn} to play, {len(stock)} in the stock")
        taken = sum(_kind_of(player) is not None for player in state.players)
        return Summary(f"{taken} of {len(SEATS)} seats taken")

    def view(self, state: Table) -> JSONObject:
        view: JSONObject = {"players": [_kind_of(player) for player in state.players]}
        if (deal := state.deal) is not None:
            view |= {
                "indicator": str(deal.indicator),
                "okey": str(deal.okey),
                "stock": len(deal.stock),
                "turn": deal.turn if state.ending is None else None,
                "held": [len(deal.hand(seat)) for seat in SEATS],
                "piles": [list(map(str, pile)) for pile in deal.piles],
            }
            if state.ending is not None:
                view["hands"] = [list(map(str, deal.hand(seat))) for seat in SEATS]
        if state.ending is not None:
            view["ending"] = self.to_json(state.ending)
        return view

    def public(self, event: Event, finished: bool) -> JSONObject:
        shown = _SHOWN_AFTERWARDS if finished else _SHOWN_LIVE
        if isinstance(event, Took | Threw):
            shown = shown | {"tile"}
        return {name: value for name, value in self.to_json(event).items() if name in shown}


def _kind_of(player: Player | None) -> str | None:
    match player:
        case Bot():
            return "bot"
        case Person(left=False):
            return "person"
    return None


RECORD = OkeyRecord()
