"""The routes of players and tournaments, put together."""

from boardsvc.core.host import Host
from boardsvc.core.http import Routes
from boardsvc.tournaments.api import PublicRoutes
from boardsvc.tournaments.operator_api import OperatorRoutes
from boardsvc.tournaments.service import Tournaments


def tournament_routes(tournaments: Tournaments, host: Host) -> list[Routes]:
    return [
        PublicRoutes(tournaments, host.connections.fair_queue).routes,
        OperatorRoutes(tournaments, host.workers).routes,
    ]
