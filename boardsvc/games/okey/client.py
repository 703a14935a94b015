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
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.games.okey.bot.brain import STRATEGY
from boardsvc.games.okey.options import DEFAULT_PORT
from boardsvc.games.okey.rules.seat_view import SeatView
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.wire.follower import TOO_LATE, Follower, message_in
from boardsvc.games.okey.wire.framing import Frame, Framer

GAME_ID = flags.Flag[int | None](
    "game-id", flags.whole_number(0, 2**63 - 1), None, "join this room, not a random one", "N"
)
PLAYER_KEY = flags.Flag[str | None]("player-key", str, None, "a registered player's key", "KEY")

RETRY_AFTER = 1.0
_MORE_PLAYERS = "more players: other clients, --count, or bots if the server has --bots-after"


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
        return message_in(frame)


class _Player:
    def __init__(self, run: BotRun, connection: _Connection) -> None:
        self._run = run
        self._connection = connection
        self._bot = BotPlayer(STRATEGY, run.workers, run.settings[BOT_LEVEL], run.random)
        self._follower = Follower()
        self._last_request = b""

    async def play(self) -> str:
        number, key = self._run.settings[GAME_ID], self._run.settings[PLAYER_KEY]
        entry: JSONObject = {"action": "room", "command": "random"}
        if number is not None:
            entry |= {"command": "join", "game_id": number}
        self._send(encode_json(entry | ({"player_key": key} if key else {})))
        while (message := await self._connection.receive()).get("action") != "end":
            await self._react(message)
        if (won := self._follower.has_won(message)) is None:
            return "nobody won"
        return (
            f"won {message.get('points')} points" if won else f"lost to player {message['winner']}"
        )

    async def _react(self, message: JSONObject) -> None:
        follower = self._follower
        if "error" in message:
            await self._recover(message)
        elif deal := follower.hear(message):
            self._send(follower.request(await self._bot.choose(SeatView(follower.seat, deal), ())))
        elif message is follower.room and follower.seat != SEATS[-1]:
            self._run.waiting_for(_MORE_PLAYERS)

    async def _recover(self, error: JSONObject) -> None:
        if error.get("code") == "journal-failure":
            await deferLater(self._run.reactor, RETRY_AFTER)
            self._send(self._last_request)
        elif error.get("code") not in TOO_LATE:
            raise BotFailure(f"the server said {quote(str(error['error']), 200)}")

    def _send(self, request: bytes) -> None:
        self._last_request = request
        self._connection.transport.write(request)
