"""Every route of the HTTP port, put together."""

from collections.abc import Mapping, Sequence

from boardsvc.core.game import IGame
from boardsvc.core.host import Host
from boardsvc.core.http import Routes
from boardsvc.core.ports.listener import Listener
from boardsvc.web.access import OperatorAccess
from boardsvc.web.addresses import AddressRoutes
from boardsvc.web.console import ConsoleRoutes
from boardsvc.web.console_socket import ConsoleSocketRoutes
from boardsvc.web.matches import MatchRoutes
from boardsvc.web.operator import OperatorRoutes
from boardsvc.web.served_game import ServedGame
from boardsvc.web.site import Site
from boardsvc.web.status import StatusRoutes
from boardsvc.web.wires import WireRoutes


def build_site(
    host: Host,
    served: Sequence[ServedGame],
    installed: Sequence[IGame],
    access: OperatorAccess,
    listeners: Mapping[str, Listener] | None = None,
    routes: Sequence[Routes] = (),
) -> Site:
    """The history of every `installed` game can be read, also of one that is not `served`.

    `routes` are served and described as a game's are.
    """
    of_others = [*routes, *(of_game for each in served for of_game in each.service.routes)]
    own = [
        StatusRoutes(host, served, installed, of_others).routes,
        MatchRoutes(host.registry, installed, host.connections).routes,
        AddressRoutes(host, {} if listeners is None else listeners).routes,
        WireRoutes(served, host.connections).routes,
        ConsoleSocketRoutes(host.connections).routes,
        OperatorRoutes(host).routes,
        ConsoleRoutes(installed).routes,
    ]
    return Site(host.connections, [*own, *of_others], access)
