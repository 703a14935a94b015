"""The client's side of the wire: a deal followed in a server's messages, and moves as requests."""

from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.games.okey.rules.events import Drew
from boardsvc.games.okey.rules.rack import HAND_SIZE, Rack, require_full_hand, tiles_in
from boardsvc.games.okey.rules.seat_view import DealView
from boardsvc.games.okey.rules.seats import SEATS, seat_before
from boardsvc.games.okey.rules.tiles import ALL_TILES, COPIES, FALSE_JOKER, Tile
from boardsvc.games.okey.rules.turns import Move, Take, Throw
from boardsvc.games.okey.wire.framing import Frame
from boardsvc.games.okey.wire.tiles import read_integer, read_rack, read_slot, read_tile, write_rack

FIRST_STOCK = len(ALL_TILES) - len(SEATS) * HAND_SIZE - 1
#: The codes that say the server played the turn while the client was thinking about it.
TOO_LATE = ("out-of-turn", "game-over")


def message_in(frame: Frame) -> JSONObject:
    """Some servers wrap their broadcasts in `msg`. Raises the frame if it is a Refusal."""
    if isinstance(frame, Refusal):
        raise frame
    wrapped = frame.get("msg")
    return wrapped if isinstance(wrapped, dict) else frame


class Follower:
    """One seat in one deal. A message that makes no sense raises a Refusal."""

    def __init__(self) -> None:
        #: The reply that seated it.
        self.room: JSONObject = {}
        self._okey = FALSE_JOKER  # a server that names none has only its jokers for wild tiles
        self._indicator: Tile | None = None
        self._rack: Rack = ()
        self._stock = FIRST_STOCK
        self._piles: dict[int, list[Tile]] = {seat: [] for seat in SEATS}
        self._asked_to_take = False
        self._last_to_pick_up: int | None = None

    @property
    def seat(self) -> int:
        return _seat(self.room.get("player_id"))

    def hear(self, message: JSONObject) -> DealView | None:
        """Returns the deal if the message asks for a move."""
        self._note_tiles(message)
        match message:
            case {"game_id": _, "player_id": _}:
                self.room = message
            case {"reply": 1, "action": "get"}:
                offered, giver = read_slot(message.get("discard")), seat_before(self.seat)
                if offered is not None and offered not in self._piles[giver][-1:]:
                    self._lay(giver, offered)  # it was thrown before we sat down
                self._last_to_pick_up = None
                return self._deal(offered=offered)
            case {"reply": 1, "action": "throw"}:
                self._count_pickup(self.seat, taken=self._asked_to_take)
                return self._deal(pickup=Drew(self.seat, read_tile(message.get("get"), "get")))
            case {"action": "draw" | "take" as pickup, "player": player}:
                self._count_pickup(_seat(player), taken=pickup == "take")
            case {"thrown": tile}:
                self._lay(_seat(message.get("player")), read_tile(tile, "thrown"))
        return None

    def request(self, move: Move) -> bytes:
        """The answer to the last prompt."""
        self._asked_to_take = isinstance(move, Take)
        fields = {"command": "take" if self._asked_to_take else "draw"}
        if isinstance(move, Throw):
            # As a string, which is the one form that every server takes.
            rack = encode_json(write_rack(move.kept, self._okey)).decode()
            fields = {"command": "throw", "hand": rack}
        return encode_json({"action": "game", "game_id": self.room.get("game_id"), **fields})

    def has_won(self, end: JSONObject) -> bool | None:
        """None if nobody has."""
        winner = end.get("winner")
        return winner == self.room.get("player_id") if winner else None

    def _note_tiles(self, message: JSONObject) -> None:
        if "okey" in message:
            self._okey = read_tile(message["okey"], "okey")
        if "indicator" in message:
            self._indicator = read_tile(message["indicator"], "indicator")
        if "hand" in message:
            self._rack = read_rack(message["hand"])
        if (stock := read_integer(message.get("stock"))) is not None:
            self._stock = min(max(0, stock), FIRST_STOCK)

    def _lay(self, seat: int, tile: Tile) -> None:
        if self._piles[seat].count(tile) == COPIES:
            raise Refusal("too-many-copies", f"player {seat} threw a third {tile}")
        self._piles[seat].append(tile)

    def _count_pickup(self, seat: int, *, taken: bool) -> None:
        """Our own is told twice: by the prompt to throw, and by its news."""
        if seat == self._last_to_pick_up:
            return
        self._last_to_pick_up = seat
        if taken:
            del self._piles[seat_before(seat)][-1:]
        else:
            self._stock = max(0, self._stock - 1)

    def _deal(self, pickup: Drew | None = None, offered: Tile | None = None) -> DealView:
        require_full_hand(tiles_in(self._rack))
        piles = tuple(map(tuple, self._piles.values()))
        tiles = self._indicator, self._okey, self._rack, pickup, offered, piles
        return DealView(*tiles, stock=self._stock, turn=self.seat)


def _seat(value: object) -> int:
    """Another server may count its seats from 0."""
    return ((read_integer(value) or 0) - 1) % len(SEATS) + 1
