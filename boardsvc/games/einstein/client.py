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
from boardsvc.core.refusal import quote
from boardsvc.games.einstein import options, wire
from boardsvc.games.einstein.bot.brain import STRATEGY
from boardsvc.games.einstein.introduction import END_OF_TEXT
from boardsvc.games.einstein.rules import (
    DEAD,
    LAST_CELL,
    START,
    Cells,
    Game,
    Move,
    Side,
    moves_of,
    victory,
)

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
        self._unfinished = b""
        self._tokens: DeferredQueue[bytes | BotFailure] = DeferredQueue()

    def dataReceived(self, data: bytes) -> None:
        *tokens, rest = wire.SEPARATOR.split(self._unfinished + data)
        self._unfinished = rest[: wire.MAX_TOKEN + 1]
        for token in filter(None, tokens):
            if len(self._tokens.pending) >= MAX_UNREAD_TOKENS:
                self._tokens.pending = [BotFailure("the server sent far more than a game holds")]
                self.transport.loseConnection()
                return
            self._tokens.put(token[: wire.MAX_TOKEN + 1].lower())

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.dataReceived(b",")
        self._tokens.put(BotFailure("the server closed the connection before the game ended"))

    async def word(self) -> bytes:
        token = await self._tokens.get()
        if isinstance(token, BotFailure):
            raise token
        return token

    async def number(self, name: str, allowed: range) -> int:
        token = await self.word()
        if not (wire.NUMBER.fullmatch(token) and int(token) in allowed):
            raise BotFailure(f"the server sent {quote(token)} for a {name}")
        return int(token)


async def _play(run: BotRun, server: _Connection) -> str:
    bot = BotPlayer(STRATEGY, run.workers, run.settings[BOT_LEVEL], run.random)
    cells: Cells = START
    answered: Cells | None = None
    while True:
        match await server.word():
            case b"wait":
                run.waiting_for("an opponent; run another bot, or give the server --bots-after")
            case b"update":
                on_board = range(DEAD, LAST_CELL + 1)
                cells = tuple([await server.number("cell", on_board) for _ in START])
            case b"move":
                moves = _moves(cells, await server.number("piece", range(len(START))))
                if cells == answered:  # the server could not take the move, as on a full disk
                    await deferLater(run.reactor, RETRY_AFTER)
                server.transport.write(wire.reply(await bot.choose(Game(cells), moves)))
                answered = cells
            case b"win":
                return "won"
            case b"lose":
                return "lost"
            case b"abort":
                return "the game was aborted"


def _moves(cells: Cells, piece: int) -> list[Move]:
    living = [cell for cell in cells if cell != DEAD]
    stacked = len(set(living)) < len(living)
    if cells[piece] == DEAD or stacked or any(victory(cells, side) for side in Side):
        raise BotFailure(f"the server asked for piece {piece} on an impossible board, {cells}")
    return moves_of(cells, piece)
