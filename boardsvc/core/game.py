"""IGame, all that the server may ask of a game, and how games are found.

twistd imports this for every command, before it picks a reactor, so it imports little.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from twisted.logger import Logger
from twisted.plugin import IPlugin, getPlugins
from twisted.python.components import proxyForInterface
from twisted.python.reflect import namedAny
from zope.interface import Attribute, Interface, implementer

if TYPE_CHECKING:
    from boardsvc.core.bots import BotClient
    from boardsvc.core.flags import Flag
    from boardsvc.core.host import GameService, Host
    from boardsvc.core.record import RecordFormat

log = Logger()


class IGame(Interface):
    title: str = Attribute("The game's name, for people.")
    record: RecordFormat[Any, Any] = Attribute("Its events. `record.kind` is its name in the API.")
    port: Flag[int | str | None] | None = Attribute("Its port's flag; None if it is HTTP only.")
    options: Sequence[Flag[Any]] = Attribute("Its other flags.")
    bot: BotClient | None = Attribute("Its `boardsvc bot`, if it has one.")

    def serve(host: Host) -> GameService:
        """Build the game's server, starting nothing. May raise StartupError."""


@implementer(IPlugin)
class GamePlugin(proxyForInterface(IGame)):  # type: ignore[misc]
    """Declares a game in `twisted/plugins` by its dotted name, and imports it on first use."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def original(self) -> IGame:
        return cast(IGame, namedAny(self.name))


def find_games() -> list[IGame]:
    """Every installed game that loads, in order of kind."""
    games: dict[str, IGame] = {}
    for plugin in getPlugins(IGame):
        try:
            games.setdefault(plugin.record.kind, plugin)
        except Exception as error:
            name = getattr(plugin, "name", plugin)
            log.critical("The game {name} failed to load: {error!r}", name=name, error=error)
    return [games[kind] for kind in sorted(games)]
