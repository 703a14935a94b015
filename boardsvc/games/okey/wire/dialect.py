"""What one seat is told of the game, in the dialect that the server's clients expect."""

from functools import cache

from attrs import frozen

from boardsvc.core.lifecycle import Stopped, StopReason
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord.seating import BotSeated
from boardsvc.games.okey.rules.events import (
    PLAYS,
    Dealt,
    Drew,
    Event,
    Exhausted,
    Showed,
    Threw,
    Took,
    Won,
)
from boardsvc.games.okey.rules.rack import SLOTS
from boardsvc.games.okey.rules.seat_view import DealView, SeatView
from boardsvc.games.okey.rules.tiles import FALSE_JOKER, face
from boardsvc.games.okey.wire.messages import encode, fits, joined, room_reply, write_players
from boardsvc.games.okey.wire.tiles import write_melds, write_rack, write_tile

PILE_TILES_SHOWN = 5

_THROW_PROMPTS = {
    Drew: "You choose to draw a new card, now choose which to throw",
    Took: "You choose to get last player's card, now choose which to throw",
}
_ACTIONS = {Drew: "draw", Took: "take", Threw: "throw"}
_TILE_KEYS = {"take": "taken", "throw": "thrown"}
_STOPS = {
    StopReason.ABANDONED: "The game was abandoned",
    StopReason.INTERRUPTED: "The game was interrupted",
    StopReason.OPERATOR: "The operator ended the game",
}
_NOT_DEALT = DealView(None, FALSE_JOKER, (None,) * SLOTS)


@frozen
class Dialect:
    """`seconds` is always the time that is left of the present turn, or 0 if it has no limit."""

    flat_hand: bool = False
    wrapped_broadcasts: bool = False
    #: The limit of a turn in a room that chose none.
    usual_seconds: int = 0

    def welcome(
        self, view: SeatView, token: str, seconds: int, *, with_state: bool = False
    ) -> list[JSONObject]:
        """For whoever has just taken a seat: the room reply, and the game so far."""
        reply = room_reply(view, token, self.usual_seconds)
        state = [self.state(view, seconds)] if with_state else []
        if view.ending or (view.deal and view.deal.ending):
            return [reply, *state, self._end(view)]
        if view.deal is None:
            bots = [joined(int(player.seat), view) for player in view.players if player.bot]
            return [reply, *bots, *state]
        return [reply, self._game_start(view), *state, *self._prompt(view, seconds)]

    def report(self, event: Event, view: SeatView, seconds: int) -> list[bytes]:
        """What a seat is told of an event."""
        if not isinstance(event, PLAYS):
            return [encode(message) for message in self._report_other(event, view, seconds)]
        deal = view.dealt
        action = _ACTIONS[type(event)]
        face_up = None if isinstance(event, Drew) else event.tile
        shown = face_up and (face_up.color.value, face(face_up, deal.okey).number)
        news = _play_news(self.wrapped_broadcasts, action, event.seat, shown)
        if view.seat != deal.turn or deal.timed_out:
            return [news]
        if not isinstance(event, Threw):
            return [encode(self._prompt(view, seconds)[0]), news]
        return (
            [news] if event.wins or event.last else [news, encode(self._prompt(view, seconds)[0])]
        )

    def _report_other(self, event: Event, view: SeatView, seconds: int) -> list[JSONObject]:
        match event:
            case BotSeated(player):
                return [joined(player, view)]
            case Dealt():
                return [self._game_start(view), *self._prompt(view, seconds)]
            case Showed(player):
                news = {"reply": 0, "action": "show", "player": player, "scores": view.sheet.scores}
                shown = [news] if view.person and view.person.extended else []
                return [*shown, self._end(view)] if view.ending else shown
            case Won() | Exhausted() | Stopped():
                return [self._end(view)]
        return []

    def state(self, view: SeatView, seconds: int) -> JSONObject:
        deal = view.deal or _NOT_DEALT
        players = write_players(view.players)
        state = {
            "reply": 0,
            "action": "state",
            **self._own_tiles(deal),
            "drawn": write_tile(deal.pickup and deal.pickup.tile, deal.okey),
            "piles": [
                {
                    "count": len(pile),
                    "tiles": [write_tile(tile, deal.okey) for tile in pile[-PILE_TILES_SHOWN:]],
                }
                for pile in deal.piles
            ],
            "turn": deal.turn or 0,
            "seconds": seconds,
            "stock": deal.stock,
            "shown": deal.shown_by or 0,
            "players": players,
            "deal": view.sheet.deal,
            "scores": view.sheet.scores,
        }
        while not fits(state):  # four long names outside ASCII, beside full piles
            longest = max(players, key=lambda player: len(player["name"].encode()))
            longest["name"] = longest["name"][:-2] + "\N{HORIZONTAL ELLIPSIS}"
        return state

    def _game_start(self, view: SeatView) -> JSONObject:
        start = {"reply": 0, "msg": "Game Start", **self._own_tiles(view.dealt)}
        if view.extended:
            start["players"] = write_players(view.players)
        if view.sheet.scores:
            start |= {"deal": view.sheet.deal, "scores": view.sheet.scores}
        return start

    def _prompt(self, view: SeatView, seconds: int) -> list[JSONObject]:
        deal = view.dealt
        if view.seat != deal.turn or deal.timed_out:
            return []
        if deal.pickup is not None:
            tile, text = write_tile(deal.pickup.tile, deal.okey), _THROW_PROMPTS[type(deal.pickup)]
            prompt = {"reply": 1, "action": "throw", "get": tile, "msg": text}
        else:
            prompt = {
                "reply": 1,
                "action": "get",
                "game_id": view.number,
                **self._own_tiles(deal),
                "discard": write_tile(deal.offered, deal.okey),
                "stock": deal.stock,
                "msg": "Take or draw a new card.",
            }
        if view.extended or (view.person and view.person.hold):
            prompt["seconds"] = seconds
        return [prompt]

    def _own_tiles(self, deal: DealView) -> JSONObject:
        return {
            "hand": write_rack(deal.rack, deal.okey, flat=self.flat_hand),
            "indicator": write_tile(deal.indicator, deal.okey),
            "okey": write_tile(deal.indicator and deal.okey, deal.okey),
        }

    def _end(self, view: SeatView) -> JSONObject:
        end: JSONObject = {"winner": 0, "points": 0, "melds": []}
        match view.ending or view.dealt.ending:
            case Won(seat, points, melds):
                shown = write_melds(melds, view.dealt.okey)
                end = {"winner": seat, "points": points, "melds": shown}
                end["msg"] = f"Player {seat} wins"
            case Showed(seat):
                end["msg"] = f"Player {seat} shows the indicator's twin, which ends the match"
            case Exhausted():
                end["msg"] = "The stock is empty, and nobody wins"
            case Stopped(reason):
                end["msg"] = _STOPS[reason]
        if view.sheet.scores:
            end |= {"scores": view.sheet.scores, "match_over": view.ending is not None}
        if view.ending and (view.sheet.scores or view.choices.partners):
            end["winners"] = view.winners
        return _broadcast(self.wrapped_broadcasts, {"action": "end", **end})


@cache
def _play_news(wrapped: bool, action: str, seat: int, tile: tuple[str, int] | None) -> bytes:
    """`tile` is as written. Keyed by the okey too, this would go on growing for days."""
    shown = {_TILE_KEYS[action]: {"color": tile[0], "number": tile[1]}} if tile else {}
    return encode(_broadcast(wrapped, {"action": action, "player": seat, **shown}))


def _broadcast(wrapped: bool, news: JSONObject) -> JSONObject:
    return {"reply": 0, "msg": news} if wrapped else {"reply": 0, **news}
