"""The routes of players and tournaments, put together."""

from boardsvc.core.host import Host
from boardsvc.core.http import Routes
from boardsvc.tournaments.api import PublicRoutes
from boardsvc.tournaments.operator_api import OperatorRoutes
from boardsvc.tournaments.register_api import RegisterRoutes
from boardsvc.tournaments.service import Tournaments


def tournament_routes(tournaments: Tournaments, host: Host) -> list[Routes]:
    return [
        PublicRoutes(tournaments, host).routes,
        RegisterRoutes(tournaments, host).routes,
        OperatorRoutes(tournaments).routes,
    ]
