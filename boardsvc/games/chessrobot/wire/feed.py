"""A game's history as the events that its players' devices read."""

from boardsvc.core.lifecycle import Stopped
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.rules import clock
from boardsvc.games.chessrobot.rules.commands import Follow
from boardsvc.games.chessrobot.rules.events import (
    Colour,
    Declined,
    Ended,
    Moved,
    Offered,
    Paused,
    Resumed,
    TakenBack,
)
from boardsvc.games.chessrobot.rules.game import Game, HistoryEntry, Visible
from boardsvc.games.chessrobot.wire.detail import steps_for
from boardsvc.games.chessrobot.wire.replies import result_of


def page(game: Game, side: Colour, follow: Follow) -> JSONObject:
    entries = game.history[follow.after : follow.after + follow.limit]
    numbered = enumerate(entries, follow.after + 1)
    return {"events": [_event(game, side, number, entry) for number, entry in numbered]}


def _event(game: Game, side: Colour, number: int, entry: HistoryEntry) -> JSONObject:
    is_by_hand = game.terms.one_board and isinstance(entry.event, Moved)
    fields = {
        "n": number,
        **_particulars(entry.event),
        "fen": entry.fen,
        "ply": entry.ply,
        "steps": [] if is_by_hand else steps_for(entry, side),
    }
    if game.terms.setup.control is not None:
        fields["clock"] = clock.times_at(game, entry.timed)
    return fields


def _particulars(event: Visible) -> JSONObject:
    match event:
        case Moved(uci, san):
            return {"type": "move", "player": event.side.name, "move": uci, "san": san}
        case TakenBack():
            return {"type": "takeback"}
        case Offered(side, what, by_hand):
            return {"type": "offer", "player": side.name, "offer": what, "by_hand": by_hand}
        case Declined(side, what):
            return {"type": "decline", "player": side.name, "offer": what}
        case Paused():
            return {"type": "pause"}
        case Resumed():
            return {"type": "resume"}
        case Ended(ending, winner):
            name = winner and winner.name
            return {
                "type": "end",
                "result": result_of(ending, winner),
                "reason": ending,
                "winner": name,
            }
        case Stopped(reason):
            return {"type": "end", "result": result_of(reason), "reason": reason, "winner": None}
