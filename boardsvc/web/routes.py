"""Every route of the HTTP port, put together."""

from collections.abc import Mapping, Sequence

from boardsvc.core.flags.server import TRUSTED_PROXIES
from boardsvc.core.game import IGame
from boardsvc.core.host import Host
from boardsvc.core.http import Routes
from boardsvc.core.ports.listener import Listener
from boardsvc.web.access import OperatorAccess
from boardsvc.web.addresses import AddressRoutes
from boardsvc.web.console import ConsoleRoutes
from boardsvc.web.feed_socket import FeedSocketRoutes
from boardsvc.web.gate import Gate
from boardsvc.web.matches import MatchRoutes
from boardsvc.web.openapi import OpenAPIRoutes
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
    gate = Gate(host, access, installed)
    addresses = AddressRoutes(host, {} if listeners is None else listeners)
    proxies = host.settings[TRUSTED_PROXIES]
    site = Site(host.connections, gate, proxies, addresses.lan_origin)
    every = [
        StatusRoutes(host, served, installed).routes,
        MatchRoutes(host, installed).routes,
        addresses.routes,
        WireRoutes(served, host, gate).routes,
        FeedSocketRoutes(site, host.connections).routes,
        OperatorRoutes(host).routes,
        ConsoleRoutes(installed).routes,
        *routes,
        *(of_game for each in served for of_game in each.service.routes),
    ]
    for each in (*every, OpenAPIRoutes(every).routes):
        site.mount(each)
    return site
