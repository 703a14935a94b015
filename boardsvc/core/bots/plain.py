"""`boardsvc bot` for a game in rooms that brings none: a client of the plain wire."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, get_args, get_origin

from twisted.internet.defer import DeferredQueue
from twisted.internet.interfaces import ITransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.task import deferLater
from twisted.python.failure import Failure
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import WebSocketURI

from boardsvc.core import flags
from boardsvc.core.bots import BotClient, BotFailure, BotRun
from boardsvc.core.bots.player import BotPlayer
from boardsvc.core.flags.server import BOT_LEVEL, HTTP_PORT
from boardsvc.core.game import IGame
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.rooms.plain import STALE
from boardsvc.core.strategy import Strategy
from boardsvc.core.text.json import JSONObject, decode_json, encode_json
from boardsvc.core.turnrecord import RoomRecord
from boardsvc.core.turnrules import TurnRules

ROOM = flags.Flag[str | None]("room", str, None, "join this room, not any", "ROOM")
PLAYER_KEY = flags.Flag[str | None]("player-key", str, None, "a registered player's key", "KEY")

RETRY_AFTER = 1.0
MAX_UNREAD = 16 * 2**20  # bytes
_TOO_LATE = (STALE, "out-of-turn", "not-playing", "still-there")
_OPPONENT = "an opponent: another client, or a bot if the server has --bots-after"


def bots_of(games: Sequence[IGame]) -> Iterator[tuple[IGame, BotClient]]:
    """Each game that has a `boardsvc bot`, its own or the plain one."""
    names = {game.bot.name for game in games if game.bot}
    for game in games:
        record = game.record
        if game.bot is not None:
            yield game, game.bot
        elif isinstance(record, RoomRecord) and record.kind not in names:
            strategy = getattr(getattr(game, "original", game), "strategy", None)
            play = partial(_play, record, strategy)
            port = int(HTTP_PORT.default or 0)
            yield game, BotClient(record.kind, port, play, (ROOM, BOT_LEVEL, PLAYER_KEY))


class _Socket(Protocol):
    transport: ITransport

    def __init__(self, address: WebSocketURI) -> None:
        self._codec = ClientProtocol(address, max_size=MAX_UNREAD)
        self._text = b""
        self._unread = 0
        #: The first is an empty object, which says that the socket is open.
        self._messages: DeferredQueue[bytes | BotFailure] = DeferredQueue()

    def connectionMade(self) -> None:
        self._codec.send_request(self._codec.connect())
        self._flush()

    def dataReceived(self, data: bytes) -> None:
        self._codec.receive_data(data)
        for event in self._codec.events_received():
            if isinstance(event, Frame):
                self._take(event)
            elif self._codec.handshake_exc is None:
                self._messages.put(b"{}")
        if self._codec.handshake_exc is not None:
            self._fail("that port does not serve this game; --port is boardsvc's HTTP port")
        self._flush()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._messages.put(BotFailure("the server closed the connection before the game ended"))

    def send(self, **request: object) -> None:
        if self._codec.state is State.OPEN:
            self._codec.send_text(encode_json(request) + b"\n")
            self._flush()

    async def receive(self) -> JSONObject:
        text = await self._messages.get()
        if isinstance(text, BotFailure):
            raise text
        self._unread -= len(text)
        try:
            message = decode_json(text)
        except Refusal as refusal:
            raise BotFailure(f"the server sent something unreadable: {refusal}") from None
        return message if isinstance(message, dict) else {}

    def _take(self, frame: Frame) -> None:
        if frame.opcode in (Opcode.TEXT, Opcode.CONT):
            self._text += frame.data
            self._unread += len(frame.data)
            if self._unread > MAX_UNREAD:
                self._fail("the server sent far more than a game holds")
            elif frame.fin:
                text, self._text = self._text, b""
                self._messages.put(text)

    def _flush(self) -> None:
        for data in self._codec.data_to_send():
            if data:
                self.transport.write(data)
            else:
                self.transport.loseConnection()

    def _fail(self, why: str) -> None:
        self._messages.put(BotFailure(why))
        self.transport.loseConnection()


async def _play(record: RoomRecord[Any], strategy: Strategy[Any, Any] | None, run: BotRun) -> str:
    path = f"/api/v1/ws/{record.kind}/plain"
    socket = _Socket(WebSocketURI(False, run.host, run.port, path, ""))
    await run.connect(socket)
    try:
        await socket.receive()
        room = run.settings[ROOM]
        socket.send(command="join" if room else "random", room=room, key=run.settings[PLAYER_KEY])
        return await _follow(record, strategy, run, socket)
    finally:
        socket.transport.loseConnection()


async def _follow(
    record: RoomRecord[Any], strategy: Strategy[Any, Any] | None, run: BotRun, socket: _Socket
) -> str:
    seat, answer = None, dict[str, object]()
    while True:
        match await socket.receive():
            case {"type": "seat", "seat": given}:
                seat = given
            case {"type": "waiting"}:
                run.waiting_for("its next game in the tournament")
            case {"state": "waiting"}:
                run.waiting_for(_OPPONENT)
            case {"state": "finished", "headline": str(headline)}:
                return f"{quote(headline, 200)[1:-1]} (it had seat {quote(str(seat))[1:-1]})"
            case {"position": position, "view": view, "moves": [_, *_] as moves}:
                index = await _choose(record, strategy, run, view, moves)
                socket.send(**(answer := {"command": "move", "position": position, "index": index}))
            case {"code": "journal-failure"} if answer:
                await deferLater(run.reactor, RETRY_AFTER)
                socket.send(**answer)
            case {"type": "error", "code": code, "error": error} if code not in _TOO_LATE:
                raise BotFailure(f"the server said {quote(str(error), 200)}")


async def _choose(
    record: RoomRecord[Any],
    strategy: Strategy[Any, Any] | None,
    run: BotRun,
    view: object,
    offered: Sequence[Any],
) -> int:
    if strategy is None:
        return run.random.randrange(len(offered))
    move_type, view_type = _types_of(record.rules)
    try:
        moves = [record.converter.structure(each["move"], move_type) for each in offered]
        view = record.converter.structure(view, view_type)
    except Exception as error:  # cattrs passes on whatever a field's own class raises
        raise BotFailure(f"the position does not fit the types of the rules: {error!r}") from None
    bot = BotPlayer(strategy, run.workers, run.settings[BOT_LEVEL], run.random)
    move = await bot.choose(view, moves)
    return moves.index(move) if move in moves else 0


def _types_of(rules: TurnRules[Any, Any, Any, Any, Any]) -> tuple[Any, Any]:
    """Its moves' and its views', as its class gives them to TurnRules."""
    for each in type(rules).__mro__:
        for base in getattr(each, "__orig_bases__", ()):
            if get_origin(base) is TurnRules:
                _, _, move, _, view = get_args(base)
                return move, view
    return Any, Any
