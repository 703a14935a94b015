"""`boardsvc bot okey`: the brain as an ordinary client of any server of this protocol."""

from contextlib import suppress

from twisted.internet.defer import DeferredQueue
from twisted.internet.interfaces import ITransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from boardsvc.core import flags
from boardsvc.core.bots import BotClient, BotFailure, BotRun
from boardsvc.core.flags.server import BOT_LEVEL
from boardsvc.core.jsontext import JSONObject, encode_json
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.okey.bot.sight import Sight
from boardsvc.games.okey.bot.thinker import Thinker
from boardsvc.games.okey.options import DEFAULT_PORT
from boardsvc.games.okey.rules.rack import arrange, require_full_hand, tiles_in
from boardsvc.games.okey.rules.tiles import FALSE_JOKER, Tile
from boardsvc.games.okey.wire.framing import Frame, Framer
from boardsvc.games.okey.wire.tiles import read_rack, read_slot, read_tile, write_rack

GAME_ID = flags.Flag[int | None](
    "game-id", flags.whole_number(0, 2**63 - 1), None, "join this room, not a random one", "N"
)

RETRY_AFTER = 1.0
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


BOT = BotClient("okey", DEFAULT_PORT, play, (GAME_ID, BOT_LEVEL))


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
        self._thinker = Thinker(run.workers, run.settings[BOT_LEVEL])
        self._last_request = b""
        self._room: JSONObject = {}
        # A server that names no okey has only its jokers for wild tiles.
        self._okey = FALSE_JOKER
        self._indicator: tuple[Tile, ...] = ()
        self._hand: tuple[Tile, ...] = ()
        self._thrown: list[Tile] = []

    async def play(self) -> str:
        number = self._run.settings[GAME_ID]
        if number is None:
            self._send("room", "random")
        else:
            self._send("room", "join", game_id=number)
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
            case {"reply": 1, "action": "get"}:
                await self._pick_up(read_slot(message.get("discard")))
            case {"reply": 1, "action": "throw"}:
                await self._throw(read_tile(message.get("get"), "get"))
            case {"thrown": tile}:
                self._thrown.append(read_tile(tile, "thrown"))
            case {"taken": tile}:
                with suppress(ValueError):  # it was thrown before we sat down
                    self._thrown.remove(read_tile(tile, "taken"))

    def _note_tiles(self, message: JSONObject) -> None:
        if "okey" in message:
            self._okey = read_tile(message["okey"], "okey")
        if "indicator" in message:
            self._indicator = (read_tile(message["indicator"], "indicator"),)
        if "hand" in message:
            self._hand = tiles_in(read_rack(message["hand"]))

    async def _pick_up(self, offered: Tile | None) -> None:
        taking = await self._thinker.wants_offer(self._sight(offered=offered))
        self._send("game", "take" if taking else "draw", game_id=self._room.get("game_id"))

    async def _throw(self, gained: Tile) -> None:
        sight = self._sight(gained)
        kept = list(sight.hand)
        kept.remove(await self._thinker.choose_throw(sight))
        # As a string, which is the one form that every server takes.
        rack = encode_json(write_rack(arrange(sorted(kept)), self._okey)).decode()
        self._send("game", "throw", game_id=self._room.get("game_id"), hand=rack)

    def _sight(self, *gained: Tile, offered: Tile | None = None) -> Sight:
        require_full_hand(self._hand)
        piles = self._thrown if offered is None else self._thrown[:-1]
        return Sight(self._okey, (*self._hand, *gained), offered, (*self._indicator, *piles))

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
