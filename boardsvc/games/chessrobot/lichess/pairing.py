"""Getting a game on Lichess: by a seek, or by challenging a user or its AI."""

from contextlib import closing, suppress
from typing import Any, NoReturn

from twisted.internet.defer import Deferred, DeferredList, FirstError
from twisted.internet.task import deferLater

from boardsvc.core.clock import IClock
from boardsvc.core.scheduling.signal import Signal
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.lichess.account import Account, LichessAway, LichessRefused
from boardsvc.games.chessrobot.wire.lichess import RemoteGame, Request, read_game_start

#: The event stream begins with the games that are under way, and does not mark their end.
BACKLOG_SECONDS = 1.0
#: How long after a request has ended, or was lost, its game may yet be announced.
GRACE_SECONDS = 10.0
#: Lichess lets the event stream be opened 30 times in ten minutes.
FIRST_PAUSE, LONGEST_PAUSE = 1.0, 30.0


async def find_game(account: Account, clock: IClock, request: Request) -> RemoteGame:
    """A live game that the account has already is taken instead. So a lost reply or a restart
    neither loses a game nor starts a second."""
    listening = Signal()
    tasks: list[Deferred[Any]] = [
        Deferred.fromCoroutine(_await_game(account, clock, listening)),
        Deferred.fromCoroutine(_ask(account, clock, request, listening)),
    ]
    first: Deferred[Any] = DeferredList(
        tasks, fireOnOneCallback=True, fireOnOneErrback=True, consumeErrors=True
    )
    try:
        game: RemoteGame = (await first)[0]
    except FirstError as error:
        error.subFailure.raiseException()
    finally:
        for task in tasks:
            task.cancel()
    return game


async def describe(account: Account, game: RemoteGame) -> JSONObject:
    with closing(await account.open(f"/api/board/game/stream/{game.id}")) as lines:
        if (full := await lines.next()) is None:
            raise LichessAway("did not describe the game")
        return full


async def _await_game(account: Account, clock: IClock, listening: Signal) -> RemoteGame:
    lines, pause = await account.open("/api/stream/event"), FIRST_PAUSE
    listening.set()
    while True:
        with closing(lines):
            while (line := await lines.next()) is not None:
                if game := read_game_start(line):
                    return game
        await deferLater(clock, pause)
        pause = min(2 * pause, LONGEST_PAUSE)
        with suppress(LichessAway):
            lines = await account.open("/api/stream/event")


async def _ask(account: Account, clock: IClock, request: Request, listening: Signal) -> NoReturn:
    """A seek or a challenge lasts while its connection is open."""
    await listening.wait()
    await deferLater(clock, BACKLOG_SECONDS)
    with suppress(LichessAway), closing(await account.open(request.path, request.form)) as lines:
        while (line := await lines.next()) is not None:
            if line.get("done") in ("declined", "canceled"):
                raise LichessRefused(f"the challenge was {line['done']}")
    await deferLater(clock, GRACE_SECONDS)
    raise LichessAway("started no game")
