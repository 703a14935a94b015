"""All that the server says, in the dialect that its clients expect."""

from attrs import frozen

from boardsvc.core.jsontext import JSONObject, encode_json
from boardsvc.core.lifecycle import Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.events import (
    BotSeated,
    Dealt,
    Drew,
    Ending,
    Event,
    Exhausted,
    Threw,
    Took,
    Won,
)
from boardsvc.games.okey.rules.table import Deal, Table
from boardsvc.games.okey.wire.tiles import write_melds, write_rack, write_tile

GREETING = {
    "reply": 1,
    "msg": "Welcome, please use commands create, join(with game id), or random.",
}

# Existing clients compare these texts, so our own sentence goes beside them as a hint.
_KNOWN_ERRORS = {
    "no-command": "No action or command specified",
    "unknown-action": "Unknown action",
    "unknown-command": "Unknown command",
    "no-game-id": "No game id specified",
    "no-such-room": "Game id not exist",
    "not-seated": "Game id not exist",
    "no-hand": "No card to throw",
    "nothing-to-take": "Last player have not discard yet",
}
_THROW_PROMPTS = {
    Drew: "You choose to draw a new card, now choose which to throw",
    Took: "You choose to get last player's card, now choose which to throw",
}
_STOPS = {
    StopReason.ABANDONED: "The game was abandoned",
    StopReason.INTERRUPTED: "The game was interrupted",
    StopReason.OPERATOR: "The operator ended the game",
}


def encode(message: JSONObject) -> bytes:
    # Some clients split at }{, which compact JSON has only where a string quotes the client.
    return encode_json(message).replace(b"}{", rb"}\u007b")


def error(refusal: Refusal) -> JSONObject:
    if known := _KNOWN_ERRORS.get(refusal.code):
        return {"reply": 1, "error": known, "code": refusal.code, "hint": refusal.reason}
    return {"reply": 1, "error": refusal.reason, "code": refusal.code}


def joined(seat: int) -> JSONObject:
    return {"reply": 0, "msg": f"Player {seat} join the game"}


def disconnected(seat: int) -> JSONObject:
    return {"reply": 0, "msg": f"Player {seat} disconnected."}


@frozen
class Dialect:
    flat_hand: bool = False
    wrapped_broadcasts: bool = False

    def welcome(self, table: Table, seat: int) -> list[JSONObject]:
        """For whoever has just taken a seat: the room reply, and the game so far."""
        token = table.people[seat].token
        reply = {"reply": 0, "game_id": table.number, "player_id": seat, "token": token}
        if table.deal is None:
            return [reply, *map(joined, sorted(table.bots))]
        return [reply, self._game_start(table.deal, seat), *self._prompt(table, seat)]

    def report(self, event: Event, table: Table, seat: int) -> list[JSONObject]:
        """What one seat is told of an event. `table` is as the event left it."""
        match event:
            case BotSeated(player):
                return [joined(player)]
            case Dealt():
                return [self._game_start(table.dealt, seat), *self._prompt(table, seat)]
            case Drew(player):
                return [*self._prompt(table, seat), self._broadcast("draw", player=player)]
            case Took(player, tile):
                taken = write_tile(tile, table.dealt.okey)
                news = self._broadcast("take", player=player, taken=taken)
                return [*self._prompt(table, seat), news]
            case Threw(player, tile, wins=wins):
                thrown = write_tile(tile, table.dealt.okey)
                news = self._broadcast("throw", player=player, thrown=thrown)
                return [news] if wins else [news, *self._prompt(table, seat)]
            case Won() | Exhausted() | Stopped():
                return [self._end(event, table)]
        return []

    def _game_start(self, deal: Deal, seat: int) -> JSONObject:
        return {"reply": 0, "msg": "Game Start", **self._own_tiles(deal, seat)}

    def _prompt(self, table: Table, seat: int) -> list[JSONObject]:
        deal = table.dealt
        if seat != deal.turn or deal.timed_out:
            return []
        if deal.pickup is not None:
            tile, text = write_tile(deal.pickup.tile, deal.okey), _THROW_PROMPTS[type(deal.pickup)]
            return [{"reply": 1, "action": "throw", "get": tile, "msg": text}]
        return [
            {
                "reply": 1,
                "action": "get",
                "game_id": table.number,
                **self._own_tiles(deal, seat),
                "discard": write_tile(deal.offered, deal.okey),
                "stock": len(deal.stock),
                "msg": "Take or draw a new card.",
            }
        ]

    def _own_tiles(self, deal: Deal, seat: int) -> JSONObject:
        return {
            "hand": write_rack(deal.rack(seat), deal.okey, flat=self.flat_hand),
            "indicator": write_tile(deal.indicator, deal.okey),
            "okey": write_tile(deal.okey, deal.okey),
        }

    def _end(self, ending: Ending, table: Table) -> JSONObject:
        match ending:
            case Won(seat, points, melds):
                shown = write_melds(melds, table.dealt.okey)
                text = f"Player {seat} wins"
                return self._broadcast("end", winner=seat, points=points, melds=shown, msg=text)
            case Exhausted():
                text = "The stock is empty, and nobody wins"
            case Stopped(reason):
                text = _STOPS[reason]
        return self._broadcast("end", winner=0, points=0, melds=[], msg=text)

    def _broadcast(self, action: str, **fields: object) -> JSONObject:
        news = {"action": action, **fields}
        return {"reply": 0, "msg": news} if self.wrapped_broadcasts else {"reply": 0, **news}
