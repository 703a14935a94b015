"""The operator's list of robots."""

from boardsvc.core import flags
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.record import timestamp
from boardsvc.games.chessrobot.lobby.cluster_presence import ClusterPresence
from boardsvc.games.chessrobot.lobby.robots import Robots

DEFAULT_PAGE, MAX_PAGE = 500, 1000


class OperatorAPI:
    app = json_app()

    def __init__(self, robots: Robots | ClusterPresence) -> None:
        self._robots = robots

    def routes(self) -> Routes:
        return Routes(("/api/v1/chess",), self.app, operator=True)

    @app.route("/api/v1/chess/robots", methods=["GET"])
    async def robots(self, request: Exchange) -> bytes:
        after = request.argument("after") or ""
        limit = request.parameter("limit", flags.whole_number(1, MAX_PAGE)) or DEFAULT_PAGE
        robots = [
            {
                "sn": robot.sn,
                "state": robot.state,
                "seen": timestamp(robot.seen),
                "game": robot.game,
                "simulated": robot.simulated,
            }
            for robot in await self._robots.page(after, limit)
        ]
        return request.reply({"robots": robots})
