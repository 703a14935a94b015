"""IGame, all that the server may ask of a game, and how games are declared and found.

twistd imports this for every command, before it picks a reactor, so it imports little.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, cast

from attrs import frozen
from twisted.logger import Logger
from twisted.plugin import IPlugin, getPlugins
from twisted.python.components import proxyForInterface
from twisted.python.reflect import namedAny
from zope.interface import Attribute, Interface, implementer
from zope.interface.verify import verifyObject

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    from boardsvc.core.bots import BotClient
    from boardsvc.core.flags import Flag
    from boardsvc.core.host import GameService, Host
    from boardsvc.core.record import RecordFormat
    from boardsvc.core.strategy import Strategy

KIND = "[a-z][a-z0-9-]*"
NOT_KINDS = ("http", "console")

log = Logger()


class IGame(Interface):
    title: str = Attribute("The game's name, for people.")
    record: RecordFormat[Any, Any] = Attribute("Its events. `record.kind` is its name in the API.")
    port: Flag[int | str | None] | None = Attribute("Its port's flag; None if it is HTTP only.")
    options: Sequence[Flag[Any]] = Attribute("Its other flags.")
    bot: BotClient | None = Attribute("Its `boardsvc bot`, if it has one.")
    static: Traversable | None = Attribute("The folder of its `viewer.js`, for the console.")

    def serve(host: Host) -> GameService:
        """Build the game's server, starting nothing. May raise StartupError."""


@implementer(IGame)
@frozen(eq=False, kw_only=True)
class Game:
    """The plain way to provide IGame, which says what each field is."""

    title: str
    record: RecordFormat[Any, Any]
    serve: Callable[[Host], GameService]
    port: Flag[int | str | None] | None = None
    options: Sequence[Flag[Any]] = ()
    bot: BotClient | None = None
    static: Traversable | None = None
    #: How `boardsvc bot` plays a game in rooms that has no `bot`. With None it moves at random.
    strategy: Strategy[Any, Any] | None = None


@implementer(IPlugin)
class GamePlugin(proxyForInterface(IGame)):  # type: ignore[misc]
    """Declares a game in `twisted/plugins` by its dotted name, and imports it on first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def original(self) -> IGame:
        return cast(IGame, namedAny(self.name))


@cache
def find_games() -> Sequence[IGame]:
    """Every installed game that loads, in order of kind."""
    games: dict[str, IGame] = {}
    for plugin in sorted(getPlugins(IGame), key=lambda plugin: not is_bundled(plugin)):
        try:
            verifyObject(IGame, getattr(plugin, "original", plugin))
            kind = plugin.record.kind
            if not re.fullmatch(KIND, kind) or kind in NOT_KINDS:
                leave_out(plugin, f"its kind cannot be {kind!r}; use a-z, 0-9 and -")
            elif kind in games:
                leave_out(plugin, f"{_name(games[kind])} is called {kind!r} already")
            elif plugin.bot and any(
                g.bot and g.bot.name == plugin.bot.name for g in games.values()
            ):
                leave_out(plugin, f"another game's bot is called {plugin.bot.name!r} already")
            else:
                games[kind] = plugin
        except (Exception, SystemExit) as error:
            leave_out(plugin, f"it failed to load: {error!r}")
    return tuple(games[kind] for kind in sorted(games))


def installed_records() -> list[RecordFormat[Any, Any]]:
    return [game.record for game in find_games()]


def is_bundled(game: IGame) -> bool:
    """In a clash the bundled game stays, so that no package can break a working server."""
    return _name(game).startswith("boardsvc.games.")


def leave_out(game: IGame, why: str) -> None:
    # Critical, as only that reaches the terminal before twistd starts its log.
    log.critical("The game {name} is left out: {why}", name=_name(game), why=" ".join(why.split()))


def _name(game: IGame) -> str:
    return str(getattr(game, "name", None) or getattr(game, "title", game))
