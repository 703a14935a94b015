"""Play as a real client over the real wire, against any server of that game's protocol."""

import sys
from argparse import Namespace
from functools import partial
from itertools import count
from random import Random
from typing import Any

from attrs import evolve
from twisted.internet import error as network
from twisted.internet.defer import CancelledError, Deferred, FirstError, gatherResults
from twisted.internet.task import deferLater

from boardsvc.cli.common.arguments import CommandError, Parser, checked, settings_from
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.core.bots import BotClient, BotFailure, BotRun
from boardsvc.core.bots.plain import bots_of
from boardsvc.core.flags import Flag, server, whole_number
from boardsvc.core.game import find_games
from boardsvc.core.workers import WorkerPool

SEED = evolve(server.SEED, help="make the bots' random choices repeatable")
PAUSE_BETWEEN_GAMES = 1.0


def configure(parser: Parser) -> None:
    games = parser.add_subparsers(metavar="GAME", required=True)
    for game, bot in bots_of(find_games()):
        own = games.add_parser(bot.name, help=game.title, description=__doc__)
        own.set_defaults(bot=bot)
        own.add_argument("--host", default="localhost", help="default: localhost")
        for name, default, low, high, text in (
            ("--port", bot.port, 1, 65535, "the server's port"),
            ("--count", 1, 1, 5000, "how many bots play at once"),
            ("--games", 1, 0, 10**9, "how many games each plays; 0 is no end"),
        ):
            number = checked(whole_number(low, high))
            text = f"{text} (default: {default})"
            own.add_argument(name, type=number, default=default, metavar="N", help=text)
        for flag in _flags(bot):
            own.add_flag(flag)


def run(arguments: Namespace) -> None:
    run_reactor(partial(_play_all, arguments))


def _flags(bot: BotClient) -> list[Flag[Any]]:
    return [SEED, *bot.options]


async def _play_all(arguments: Namespace, reactor: Any) -> None:
    settings = settings_from(arguments, _flags(arguments.bot))
    random = Random(settings[SEED])
    workers = WorkerPool(reactor)
    workers.startService()
    runs = [
        BotRun(reactor, arguments.host, arguments.port, number, settings, workers, Random(seed))
        for number, seed in enumerate((random.random() for _ in range(arguments.count)), 1)
    ]
    told: set[str] = set()
    runs = [
        evolve(
            run, waiting_for=partial(_tell_once, told, run.number), say=partial(_say, run.number)
        )
        for run in runs
    ]
    try:
        bots = [Deferred.fromCoroutine(_play(arguments.bot, run, arguments.games)) for run in runs]
        await _all_or_first_failure(bots)
    finally:
        await workers.stopService()


def _tell_once(told: set[str], number: int, what: str) -> None:
    if what not in told:
        told.add(what)
        _say(number, f"waiting for {what}")


def _say(number: int, news: str) -> None:
    """On standard error, since scripts read the results from standard output."""
    print(f"bot {number}: {news}", file=sys.stderr, flush=True)


async def _all_or_first_failure(bots: list[Deferred[None]]) -> None:
    """The others might wait for ever for the one that failed, and its reason with them."""
    try:
        await gatherResults(bots, consumeErrors=True)
    except FirstError as first:
        for bot in bots:
            bot.cancel()
        first.subFailure.raiseException()


async def _play(bot: BotClient, run: BotRun, games: int) -> None:
    for played in count(1):
        try:
            print(f"bot {run.number}: {await bot.play(run)}", flush=True)
        except network.ConnectingCancelledError:
            raise CancelledError from None
        except (network.ConnectError, network.DNSLookupError) as error:
            raise CommandError(f"cannot reach {run.host}:{run.port}: {error}") from None
        except (BotFailure, network.ConnectionClosed) as error:
            raise CommandError(f"bot {run.number}: {error}") from None
        if played == games:
            return
        await deferLater(run.reactor, PAUSE_BETWEEN_GAMES)
