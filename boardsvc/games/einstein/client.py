"""`boardsvc bot einstein`: the brain as an ordinary board, on any server of this protocol.

The wire names a piece and not the die, so this bot always moves that piece. It takes its side
from the piece's number, which makes a mirrored view just another game as red.
"""

from twisted.internet.defer import DeferredQueue
from twisted.internet.interfaces import ITransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from boardsvc.core import flags
from boardsvc.core.bots import BotClient, BotFailure, BotRun
from boardsvc.core.bots.player import BotPlayer
from boardsvc.core.flags.server import BOT_LEVEL
from boardsvc.core.refusal import Refusal
from boardsvc.games.einstein import options, wire
from boardsvc.games.einstein.bot.brain import STRATEGY
from boardsvc.games.einstein.follower import Ended, Follower, News, Prompt, Waiting
from boardsvc.games.einstein.introduction import END_OF_TEXT
from boardsvc.games.einstein.rules import Cells, Game, moves_of

MAX_UNREAD_TOKENS = 10_000
RETRY_AFTER = 1.0


def _text(text: str) -> str:
    if END_OF_TEXT.search(text.encode(errors="replace")):
        raise ValueError("must have no comma or line break")
    return text


NAME = flags.Flag("name", _text, None, "the name to play under", "NAME")
KEY = flags.Flag("key", _text, None, "the key of a registered player", "KEY")


def introduction(settings: flags.Settings) -> bytes:
    """What to say on connecting, which is nothing if there is no name and no key."""
    words = (f"{flag.name},{settings[flag]}," for flag in (NAME, KEY) if settings[flag])
    return "".join(words).encode(errors="replace")


async def play(run: BotRun) -> str:
    connection = _Connection()
    await run.connect(connection)
    connection.transport.write(introduction(run.settings))
    try:
        return await _play(run, connection)
    finally:
        connection.transport.loseConnection()


BOT = BotClient("einstein", options.DEFAULT_PORT, play, (BOT_LEVEL, NAME, KEY))


class _Connection(Protocol):
    transport: ITransport

    def __init__(self) -> None:
        self._follower = Follower()
        self._news: DeferredQueue[News | BotFailure] = DeferredQueue()

    def dataReceived(self, data: bytes) -> None:
        try:
            for news in self._follower.feed(data):
                if len(self._news.pending) >= MAX_UNREAD_TOKENS:
                    self._news.pending = [BotFailure("the server sent far more than a game holds")]
                    self.transport.loseConnection()
                    return
                self._news.put(news)
        except Refusal as refusal:
            self._news.put(BotFailure(refusal.reason))
            self.transport.loseConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.dataReceived(b",")
        self._news.put(BotFailure("the server closed the connection before the game ended"))

    async def receive(self) -> News:
        news = await self._news.get()
        if isinstance(news, BotFailure):
            raise news
        return news


async def _play(run: BotRun, server: _Connection) -> str:
    bot = BotPlayer(STRATEGY, run.workers, run.settings[BOT_LEVEL], run.random)
    answered: Cells | None = None
    while True:
        match await server.receive():
            case Waiting():
                run.waiting_for(
                    "an opponent: another client, or a bot if the server has --bots-after"
                )
            case Prompt(cells, piece):
                if cells == answered:  # the server could not take the move, as on a full disk
                    await deferLater(run.reactor, RETRY_AFTER)
                move = await bot.choose(Game(cells), moves_of(cells, piece))
                server.transport.write(wire.reply(move))
                answered = cells
            case Ended(score):
                return "the game was aborted" if score is None else "won" if score else "lost"
