"""One seat of an Okey table, whose tiles and whose three other players a check chooses."""

import json
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from random import Random
from typing import Any

from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.games.okey.rules.rack import HAND_SIZE, SLOTS, tiles_in
from boardsvc.games.okey.rules.tiles import ALL_TILES, BY_NAME, Tile, okey_for
from boardsvc.games.okey.wire.framing import Framer
from boardsvc.games.okey.wire.tiles import read_integer, read_rack, write_rack, write_tile
from boardsvc.lab.check.clients.stage import Stage
from boardsvc.lab.check.connection import Conversation
from boardsvc.lab.check.verdicts import Failure, quoted, shown

WRAPPED = "--okey-broadcasts wrapped"
MANUAL = "--okey-greeting off --okey-hand flat"
LINES = "--okey-framing lines"

GAME_ID = 482_913_377
TOKEN = "nN5sXh0hVb2mYwqTz1cKfA"
SEATS = (1, 2, 3, 4)
INDICATOR = BY_NAME["red4"]
OKEY = okey_for(INDICATOR)
# Far from a win, whatever is drawn.
PLAIN_HAND = (
    "black1 black4 black7 black10 blue2 blue5 blue8 blue11 "
    "red3 red9 red12 yellow6 yellow10 yellow13"
)
MAX_ASIDES = 20  # requests in one turn that are no part of it

_TILE = re.compile(r'\{\\?"color\\?": ?\\?"(\w+)\\?", ?\\?"number\\?": ?(\d+)\}')
_KEY = re.compile(r'("player_key"\s*:\s*)("(\\.|[^"])*"?|\w+)', re.DOTALL)
_UNREADABLE = "unreadable: "


class Messages(Conversation):
    """It reads as leniently as the server does."""

    def connectionMade(self) -> None:
        super().connectionMade()
        self._framer = Framer(self.use_lines)
        self.has_greeted = False

    def use_lines(self) -> None:
        if not self.terminator and self.has_greeted:
            self.write("\n")
        self.terminator = "\n"

    def dataReceived(self, data: bytes) -> None:
        for frame in self._framer.feed(data):
            if isinstance(frame, Refusal):
                self.on_line(_UNREADABLE + frame.reason)
            else:
                self.on_line(
                    json.dumps(frame | ({"player_key": "*"} if "player_key" in frame else {}))
                )
        unparsed = self._framer.unparsed.decode("latin-1")
        self.leftover = (
            unparsed and f"an object that is still open: {quoted(self.abridged(unparsed))}"
        )
        self.news.wake()

    def abridged(self, line: str) -> str:
        line = _KEY.sub(r'\1"*"', line)  # of an object that was never closed
        return _TILE.sub(lambda tile: "-" if tile[1] == "empty" else tile[1] + tile[2], line)


class Seat:
    def __init__(self, stage: Stage, connection: Messages, number: int, hand: str) -> None:
        self.connection = connection
        self.number = number
        self.hand = [BY_NAME[name] for name in hand.split()]
        self.stock = list((Counter(ALL_TILES) - Counter([INDICATOR, *self.hand])).elements())
        Random(1).shuffle(self.stock)
        self.has_taken = False
        self.say: Callable[..., Awaitable[None]] = stage.say
        self._dialect = stage.dialect
        self._left = len(ALL_TILES) - len(SEATS) * HAND_SIZE - 1
        self._discard: Tile | None = None

    @classmethod
    async def met(cls, stage: Stage, number: int = 2, hand: str = PLAIN_HAND) -> "Seat":
        return cls(stage, await stage.meet(Messages), number, hand)

    @classmethod
    async def dealt(cls, stage: Stage, number: int = 2, hand: str = PLAIN_HAND) -> "Seat":
        seat = await cls.met(stage, number, hand)
        await seat.enter()
        await seat.deal()
        return seat

    async def tell(self, *messages: JSONObject) -> None:
        await self.say(self.connection, *(encode_json(each).decode("latin-1") for each in messages))

    async def enter(self) -> JSONObject:
        """Returns the request for a room."""
        if self._dialect == LINES:
            self.connection.use_lines()
        if self._dialect != MANUAL:
            self.connection.has_greeted = True
            greeting = "Welcome, please use commands create, join(with game id), or random."
            await self.tell({"reply": 1, "msg": greeting})
        request = await self._request("room", "create", "random", "join")
        await self.tell({"reply": 0, "game_id": GAME_ID, "player_id": self.number, "token": TOKEN})
        return request

    async def deal(self) -> None:
        for later in SEATS[self.number :]:
            await self.tell({"reply": 0, "msg": f"Player {later} join the game"})
        await self.tell({"reply": 0, "msg": "Game Start", **self._own_tiles()})
        await self.others_play(SEATS[: self.number - 1])

    async def rounds(self, count: int, offered: str = "", drawn: str = "") -> None:
        """Its turn, then the others'. The tiles that are named come up first."""
        to_offer, to_draw = (self._set_aside(names) for names in (offered, drawn))
        for _ in range(count):
            await self.turn(to_draw.pop(0) if to_draw else None)
            await self.others_play(offer=to_offer.pop(0) if to_offer else None)

    async def others_play(
        self, seats: Sequence[int] | None = None, offer: Tile | None = None
    ) -> None:
        after = [*SEATS[self.number :], *SEATS[: self.number - 1]] if seats is None else seats
        for player in after:
            if player == after[0] and self._discard:
                await self.announce("take", player, taken=self._written(self._discard))
                self.stock.insert(0, self._discard)
            else:
                self._left -= 1
                await self.announce("draw", player)
            self._discard = offer if offer and player == after[-1] else self.stock.pop()
            await self.announce("throw", player, thrown=self._written(self._discard))

    async def turn(self, drawn: Tile | None = None) -> None:
        got = await self.pick_up(await self.prompt(), drawn)
        request = await self._request("game", "throw")
        self.hand, self._discard = self._kept(request, [*self.hand, got])
        await self.announce("throw", self.number, thrown=self._written(self._discard))

    async def prompt(self) -> str:
        """Returns `take` or `draw`."""
        self.require_silence("before its prompt")
        discard = self._written(self._discard)
        await self.tell(
            {"reply": 1, "action": "get", "game_id": GAME_ID, **self._own_tiles()}
            | {"discard": discard, "stock": self._left, "msg": "Take or draw a new card."}
        )
        command = str((await self._request("game", "take", "draw"))["command"]).lower()
        if command == "take" and self._discard is None:
            await self.refuse("Last player have not discard yet", "nothing-to-take")
            await self._request("game", "draw")
            return "draw"
        return command

    async def pick_up(self, command: str, drawn: Tile | None = None) -> Tile:
        if command == "take" and self._discard is not None:
            self.has_taken, tile = True, self._discard
            text, shown_tile = "get last player's card", {"taken": self._written(tile)}
        else:
            self._left -= 1
            tile, text, shown_tile = drawn or self.stock.pop(), "draw a new card", {}
        words = f"You choose to {text}, now choose which to throw"
        await self.tell({"reply": 1, "action": "throw", "get": self._written(tile), "msg": words})
        await self.announce(command, self.number, **shown_tile)
        return tile

    async def time_out(self) -> None:
        """The server plays the turn: it draws a tile, and throws that."""
        self._left -= 1
        self._discard = self.stock.pop()
        await self.announce("draw", self.number)
        await self.announce("throw", self.number, thrown=self._written(self._discard))

    async def refuse(self, error: str, code: str) -> None:
        await self.tell({"reply": 1, "error": error, "code": code})

    async def announce(self, action: str, player: int, **more: Any) -> None:
        await self.broadcast({"action": action, "player": player, **more})

    async def broadcast(self, news: JSONObject) -> None:
        await self.tell({"reply": 0, **({"msg": news} if self._dialect == WRAPPED else news)})

    def require_silence(self, when: str) -> None:
        if said := self.connection.take(_is_a_move):
            got = quoted(self.connection.abridged(said))
            raise Failure(f"no move {when}", got, cause="out of turn")

    async def _request(self, action: str, *commands: str) -> JSONObject:
        """What our server offers beyond the protocol, such as chat, is refused and passed over."""
        expected = f'`"action":"{action}"` with the command {" or ".join(map(quoted, commands))}'
        for _ in range(MAX_ASIDES):
            text = await self.connection.line(expected)
            got = quoted(self.connection.abridged(text))
            if text.startswith(_UNREADABLE):
                raise Failure(expected, shown(text))
            request: JSONObject = json.loads(text)
            said = [str(request.get(key, "")).lower() for key in ("action", "command")]
            if said[0] == action and said[1] in commands:
                if action == "game" and read_integer(request.get("game_id")) != GAME_ID:
                    raise Failure(f"`game_id` {GAME_ID} in each move", got, cause="game_id")
                return request
            if not all(said) or _is_a_move(text):
                break
            await self.refuse("Unknown command", "unknown-command")
        raise Failure(expected, got)

    def _kept(self, request: JSONObject, held: list[Tile]) -> tuple[list[Tile], Tile]:
        """The tiles that a throw keeps, and the one that it throws."""
        expected = f"a `hand` with all but one of {_names(held)}"
        try:
            kept = list(tiles_in(read_rack(request.get("hand"))))
        except Refusal as refusal:
            raise Failure(expected, shown(refusal.reason)) from None
        extra, missing = Counter(kept) - Counter(held), Counter(held) - Counter(kept)
        if extra:
            raise Failure(expected, f"it has {_names([*extra.elements()])}, which it does not hold")
        if missing.total() != 1:
            raise Failure(expected, f"{len(kept)} tiles, without {_names([*missing.elements()])}")
        return kept, next(iter(missing))

    def _set_aside(self, names: str) -> list[Tile]:
        tiles = [BY_NAME[name] for name in names.split()]
        self.stock = [tile for tile in self.stock if tile not in tiles]
        return tiles

    def _own_tiles(self) -> JSONObject:
        rack = (*self.hand, *[None] * (SLOTS - len(self.hand)))
        hand = write_rack(rack, OKEY, flat=self._dialect == MANUAL)
        return {"hand": hand, "indicator": self._written(INDICATOR), "okey": self._written(OKEY)}

    def _written(self, tile: Tile | None) -> JSONObject:
        return write_tile(tile, OKEY)


def _is_a_move(text: str) -> bool:
    return not text.startswith(_UNREADABLE) and (
        str(json.loads(text).get("command")).lower() in ("take", "draw", "throw")
    )


def _names(tiles: Sequence[Tile]) -> str:
    return " ".join(map(str, tiles)) or "any"
