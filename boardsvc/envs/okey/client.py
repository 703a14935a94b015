"""A policy as a client of the Okey wire."""

from collections.abc import Iterator

from boardsvc.core.jsontext import JSONObject, encode_json
from boardsvc.core.refusal import Refusal, quote
from boardsvc.envs.connection import Connection, ServerError, hung_up
from boardsvc.envs.okey.game import ACTION_COUNT, FIRST_STOCK, Hand
from boardsvc.envs.turn_game import Policy, ask
from boardsvc.games.okey.options import DEFAULT_PORT
from boardsvc.games.okey.rules.events import Drew
from boardsvc.games.okey.rules.rack import Rack, require_full_hand, tiles_in
from boardsvc.games.okey.rules.seat_view import DealView
from boardsvc.games.okey.rules.seats import SEATS, seat_before
from boardsvc.games.okey.rules.tiles import COPIES, FALSE_JOKER, Tile
from boardsvc.games.okey.rules.turns import Move, Take, Throw
from boardsvc.games.okey.wire.framing import Framer
from boardsvc.games.okey.wire.tiles import read_integer, read_rack, read_slot, read_tile, write_rack

# The server played the turn while the policy was thinking about it.
_TOO_LATE = ("out-of-turn", "game-over")


def play(
    policy: Policy,
    host: str = "localhost",
    port: int = DEFAULT_PORT,
    *,
    game_id: int | None = None,
    bots: int = 0,
    timeout: float | None = None,
) -> float:
    """Play one deal: in that room, in a new one with so many bots, or else in a random one.

    Returns 1 for a win, -1 if another player wins, and 0 if nobody does.
    """
    if game_id is not None and bots:
        raise ValueError("bots are for a new room, so give game_id or bots, not both")
    entry: JSONObject = {"command": "create", "bots": bots} if bots else {"command": "random"}
    if game_id is not None:
        entry = {"command": "join", "game_id": game_id}
    with Connection(host, port, timeout) as server:
        server.send(encode_json({"action": "room", **entry}))
        player = _Player(policy, server)
        try:
            for message in _messages(server):
                if message.get("action") == "end":
                    return player.outcome(message)
                player.hear(message)
        except Refusal as refusal:
            raise ServerError(f"the server sent something unreadable: {refusal}") from None
    raise hung_up()


def _messages(server: Connection) -> Iterator[JSONObject]:
    framer = Framer()
    while data := server.receive():
        for frame in framer.feed(data):
            if isinstance(frame, Refusal):
                raise frame
            wrapped = frame.get("msg")
            yield wrapped if isinstance(wrapped, dict) else frame


class _Player:
    """Follows the deal in the messages, and answers the prompts."""

    def __init__(self, policy: Policy, server: Connection) -> None:
        self._policy = policy
        self._server = server
        self._room: JSONObject = {}
        self._okey = FALSE_JOKER  # a server that names none has only its jokers for wild tiles
        self._indicator: Tile | None = None
        self._rack: Rack = ()
        self._stock = FIRST_STOCK
        self._piles: dict[int, list[Tile]] = {seat: [] for seat in SEATS}
        # Our own pick-up is counted as we make it, since its news follows the prompt to throw.
        self._counted_pickup = False

    def hear(self, message: JSONObject) -> None:
        self._note_tiles(message)
        match message:
            case {"error": error} if message.get("code") not in _TOO_LATE:
                raise ServerError(f"the server said {quote(str(error), 200)}")
            case {"game_id": _, "player_id": _}:
                self._room = message
            case {"reply": 1, "action": "get"}:
                self._pick_up(read_slot(message.get("discard")))
            case {"reply": 1, "action": "throw"}:
                self._throw(read_tile(message.get("get"), "get"))
            case {"action": "draw" | "take" as pickup, "player": player}:
                if not (self._counted_pickup and _seat(player) == self._seat):
                    self._count_pickup(_seat(player), taken=pickup == "take")
                self._counted_pickup = False
            case {"thrown": tile}:
                self._lay(_seat(message.get("player")), read_tile(tile, "thrown"))

    def outcome(self, end: JSONObject) -> float:
        if not (winner := end.get("winner")):
            return 0.0
        return 1.0 if winner == self._room.get("player_id") else -1.0

    @property
    def _seat(self) -> int:
        return _seat(self._room.get("player_id"))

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
            raise ServerError(f"the server says that player {seat} threw a third {tile}")
        self._piles[seat].append(tile)

    def _pick_up(self, offered: Tile | None) -> None:
        giver = seat_before(self._seat)
        if offered is not None and offered not in self._piles[giver][-1:]:  # before we sat down
            self._lay(giver, offered)
        taking = self._ask(self._deal(offered=offered)) == Take()
        self._count_pickup(self._seat, taken=taking)
        self._counted_pickup = True
        self._send("take" if taking else "draw")

    def _count_pickup(self, seat: int, *, taken: bool) -> None:
        if taken:
            del self._piles[seat_before(seat)][-1:]
        else:
            self._stock = max(0, self._stock - 1)

    def _throw(self, gained: Tile) -> None:
        throw = self._ask(self._deal(pickup=Drew(self._seat, gained)))
        assert isinstance(throw, Throw)
        # As a string, which is the one form that every server takes.
        self._send("throw", hand=encode_json(write_rack(throw.kept, self._okey)).decode())

    def _deal(self, pickup: Drew | None = None, offered: Tile | None = None) -> DealView:
        require_full_hand(tiles_in(self._rack))
        piles = tuple(map(tuple, self._piles.values()))
        tiles = self._indicator, self._okey, self._rack, pickup, offered, piles
        return DealView(*tiles, stock=self._stock, turn=self._seat)

    def _ask(self, deal: DealView) -> Move:
        move: Move = ask(self._policy, Hand(self._seat, deal), ACTION_COUNT)
        return move

    def _send(self, command: str, **fields: object) -> None:
        room = self._room.get("game_id")
        request = {"action": "game", "command": command, "game_id": room, **fields}
        self._server.send(encode_json(request))


def _seat(value: object) -> int:
    """Another server may count its seats from 0."""
    return ((read_integer(value) or 0) - 1) % len(SEATS) + 1
