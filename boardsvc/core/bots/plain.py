"""`boardsvc bot` for a game in rooms that brings none: a client of the plain wire."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, get_args, get_origin

from twisted.internet.defer import DeferredQueue
from twisted.internet.interfaces import ITransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.task import deferLater
from twisted.python.failure import Failure
from wsproto import ConnectionType, WSConnection, events
from wsproto.utilities import ProtocolError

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
MAX_UNREAD = 16 * 2**20  # characters
_TOO_LATE = (STALE, "out-of-turn", "not-playing", "still-there")
_OPPONENT = "an opponent; run another bot, or give the server --bots-after"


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

    def __init__(self, host: str, path: str) -> None:
        self._request = events.Request(host, path)
        self._codec = WSConnection(ConnectionType.CLIENT)
        self._text = ""
        self._unread = 0
        #: An empty text says that the socket is open.
        self._messages: DeferredQueue[str | BotFailure] = DeferredQueue()

    def connectionMade(self) -> None:
        self.transport.write(self._codec.send(self._request))

    def dataReceived(self, data: bytes) -> None:
        try:
            self._codec.receive_data(data)
            for event in self._codec.events():
                self._take(event)
        except ProtocolError:
            self._fail("that is not boardsvc's HTTP port; give it with --port")

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._messages.put(BotFailure("the server closed the connection before the game ended"))

    def send(self, **request: object) -> None:
        try:
            self.transport.write(
                self._codec.send(events.TextMessage(encode_json(request).decode() + "\n"))
            )
        except ProtocolError:
            self.transport.loseConnection()

    async def receive(self) -> JSONObject:
        text = await self._messages.get()
        if isinstance(text, BotFailure):
            raise text
        self._unread -= len(text)
        try:
            message = decode_json(text or "{}")
        except Refusal as refusal:
            raise BotFailure(f"the server sent something unreadable: {refusal}") from None
        return message if isinstance(message, dict) else {}

    def _take(self, event: events.Event) -> None:
        match event:
            case events.AcceptConnection():
                self._messages.put("")
            case events.RejectConnection():
                self._fail(f"the server does not serve that game (HTTP {event.status_code})")
            case events.Ping():
                self.transport.write(self._codec.send(event.response()))
            case events.CloseConnection():
                self.transport.loseConnection()
            case events.TextMessage():
                self._text += event.data
                self._unread += len(event.data)
                if self._unread > MAX_UNREAD:
                    self._fail("the server sent far more than a game holds")
                elif event.message_finished:
                    text, self._text = self._text, ""
                    self._messages.put(text)

    def _fail(self, why: str) -> None:
        self._messages.put(BotFailure(why))
        self.transport.loseConnection()


async def _play(record: RoomRecord[Any], strategy: Strategy[Any, Any] | None, run: BotRun) -> str:
    host = f"[{run.host}]" if ":" in run.host else run.host
    socket = _Socket(f"{host}:{run.port}", f"/api/v1/ws/{record.kind}/plain")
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
            case {"type": "waiting"} | {"state": "waiting"}:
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
