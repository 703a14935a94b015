"""`boardsvc bot okey`: the brain as an ordinary client of any server of this protocol."""

from twisted.internet.defer import DeferredQueue
from twisted.internet.interfaces import ITransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from boardsvc.core import flags
from boardsvc.core.bots import BotClient, BotFailure, BotRun
from boardsvc.core.bots.player import BotPlayer
from boardsvc.core.flags.server import BOT_LEVEL
from boardsvc.core.jsontext import JSONObject, encode_json
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.okey.bot.brain import STRATEGY
from boardsvc.games.okey.options import DEFAULT_PORT
from boardsvc.games.okey.rules.events import Drew
from boardsvc.games.okey.rules.rack import arrange, require_full_hand, tiles_in
from boardsvc.games.okey.rules.seat_view import DealView, SeatView
from boardsvc.games.okey.rules.seats import SEATS, seat_before
from boardsvc.games.okey.rules.tiles import FALSE_JOKER, Tile
from boardsvc.games.okey.rules.turns import Move, Take, Throw
from boardsvc.games.okey.wire.framing import Frame, Framer
from boardsvc.games.okey.wire.tiles import read_integer, read_rack, read_slot, read_tile, write_rack

GAME_ID = flags.Flag[int | None](
    "game-id", flags.whole_number(0, 2**63 - 1), None, "join this room, not a random one", "N"
)
PLAYER_KEY = flags.Flag[str | None]("player-key", str, None, "a registered player's key", "KEY")

RETRY_AFTER = 1.0
_MORE_PLAYERS = "more players; run more bots with --count, or give the server --bots-after"
# The server played a turn for us while we were thinking about it.
_TOO_LATE = ("out-of-turn", "game-over")


async def play(run: BotRun) -> str:
    connection = _Connection()
    await run.connect(connection)
    try:
        return await _Player(run, connection).play()
    except Refusal as refusal:
        raise BotFailure(f"the server sent something unreadable: {refusal}") from None
    finally:
        connection.transport.loseConnection()


BOT = BotClient("okey", DEFAULT_PORT, play, (GAME_ID, BOT_LEVEL, PLAYER_KEY))


class _Connection(Protocol):
    transport: ITransport

    def __init__(self) -> None:
        self._framer = Framer()
        self._frames: DeferredQueue[Frame | None] = DeferredQueue()

    def dataReceived(self, data: bytes) -> None:
        for frame in self._framer.feed(data):
            self._frames.put(frame)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._frames.put(None)

    async def receive(self) -> JSONObject:
        frame = await self._frames.get()
        if frame is None:
            raise BotFailure("the server closed the connection before the game ended")
        if isinstance(frame, Refusal):
            raise frame
        wrapped = frame.get("msg")
        return {"reply": 0, **wrapped} if isinstance(wrapped, dict) else frame


class _Player:
    def __init__(self, run: BotRun, connection: _Connection) -> None:
        self._run = run
        self._connection = connection
        self._bot = BotPlayer(STRATEGY, run.workers, run.settings[BOT_LEVEL], run.random)
        self._last_request = b""
        self._room: JSONObject = {}
        # A server that names no okey has only its jokers for wild tiles.
        self._okey = FALSE_JOKER
        self._indicator: Tile | None = None
        self._hand: tuple[Tile, ...] = ()
        self._piles: dict[int, list[Tile]] = {seat: [] for seat in SEATS}

    async def play(self) -> str:
        number, key = self._run.settings[GAME_ID], self._run.settings[PLAYER_KEY]
        who = {"player_key": key} if key else {}
        if number is None:
            self._send("room", "random", **who)
        else:
            self._send("room", "join", game_id=number, **who)
        while (message := await self._connection.receive()).get("action") != "end":
            await self._react(message)
        return self._outcome(message)

    async def _react(self, message: JSONObject) -> None:
        self._note_tiles(message)
        match message:
            case {"error": _}:
                await self._recover(message)
            case {"game_id": _, "player_id": _}:
                self._room = message
                if self._seat != SEATS[-1]:
                    self._run.waiting_for(_MORE_PLAYERS)
            case {"reply": 1, "action": "get"}:
                await self._pick_up(read_slot(message.get("discard")))
            case {"reply": 1, "action": "throw"}:
                await self._throw(read_tile(message.get("get"), "get"))
            case {"thrown": tile}:
                self._piles[_seat(message.get("player"))].append(read_tile(tile, "thrown"))
            case {"taken": _}:
                del self._piles[seat_before(_seat(message.get("player")))][-1:]

    def _note_tiles(self, message: JSONObject) -> None:
        if "okey" in message:
            self._okey = read_tile(message["okey"], "okey")
        if "indicator" in message:
            self._indicator = read_tile(message["indicator"], "indicator")
        if "hand" in message:
            self._hand = tiles_in(read_rack(message["hand"]))

    async def _pick_up(self, offered: Tile | None) -> None:
        pile = self._piles[seat_before(self._seat)]
        if offered is not None and offered not in pile[-1:]:  # thrown before we sat down
            pile.append(offered)
        taking = await self._choose(offered=offered) == Take()
        self._send("game", "take" if taking else "draw", game_id=self._room.get("game_id"))

    async def _throw(self, gained: Tile) -> None:
        throw = await self._choose(pickup=Drew(self._seat, gained))
        assert isinstance(throw, Throw)
        # As a string, which is the one form that every server takes.
        rack = encode_json(write_rack(arrange(sorted(tiles_in(throw.kept))), self._okey)).decode()
        self._send("game", "throw", game_id=self._room.get("game_id"), hand=rack)

    async def _choose(self, pickup: Drew | None = None, offered: Tile | None = None) -> Move:
        require_full_hand(self._hand)
        piles = tuple(map(tuple, self._piles.values()))
        deal = DealView(
            self._indicator, self._okey, self._hand, pickup, offered, piles, turn=self._seat
        )
        return await self._bot.choose(SeatView(self._seat, deal), ())

    @property
    def _seat(self) -> int:
        return _seat(self._room.get("player_id"))

    async def _recover(self, error: JSONObject) -> None:
        if error.get("code") == "journal-failure":
            await deferLater(self._run.reactor, RETRY_AFTER)
            self._connection.transport.write(self._last_request)
        elif error.get("code") not in _TOO_LATE:
            raise BotFailure(f"the server said {quote(str(error['error']), 200)}")

    def _send(self, action: str, command: str, **fields: object) -> None:
        self._last_request = encode_json({"action": action, "command": command, **fields})
        self._connection.transport.write(self._last_request)

    def _outcome(self, end: JSONObject) -> str:
        seat, winner = self._room.get("player_id"), end.get("winner")
        if not winner:
            return "nobody won"
        return f"won {end.get('points')} points" if winner == seat else f"lost to player {winner}"


def _seat(value: object) -> int:
    """Another server may count its seats from 0."""
    return ((read_integer(value) or 0) - 1) % len(SEATS) + 1
