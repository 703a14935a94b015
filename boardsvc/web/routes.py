"""Every route of the HTTP port, put together."""

from collections.abc import Sequence

from boardsvc.core.game import IGame
from boardsvc.core.host import Host
from boardsvc.web.access import OperatorAccess
from boardsvc.web.console import ConsoleRoutes
from boardsvc.web.matches import MatchRoutes
from boardsvc.web.operator import OperatorRoutes
from boardsvc.web.served_game import ServedGame
from boardsvc.web.site import Site
from boardsvc.web.status import StatusRoutes
from boardsvc.web.wires import WireRoutes


def build_site(
    host: Host, served: Sequence[ServedGame], installed: Sequence[IGame], access: OperatorAccess
) -> Site:
    """The history of every `installed` game can be read, also of one that is not `served`."""
    of_games = [routes for each in served for routes in each.service.routes]
    own = [
        StatusRoutes(host, served, installed, of_games).routes,
        MatchRoutes(host.registry, installed, host.clock).routes,
        WireRoutes(served, host.clock).routes,
        OperatorRoutes(host).routes,
        ConsoleRoutes(installed).routes,
    ]
    return Site(host.connections, [*own, *of_games], access)
