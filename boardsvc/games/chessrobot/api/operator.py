"""The operator's list of robots."""

from collections.abc import Container

from boardsvc.core.http import Exchange, Routes, json_app, typed
from boardsvc.core.record import timestamp
from boardsvc.games.chessrobot.api.shapes import ChessRobot, ChessRobots, RobotsQuery
from boardsvc.games.chessrobot.lobby.cluster_presence import ClusterPresence
from boardsvc.games.chessrobot.lobby.robots import RobotPresence, Robots


class OperatorAPI:
    app = json_app()

    def __init__(self, robots: Robots | ClusterPresence, on_lichess: Container[str]) -> None:
        self._robots = robots
        self._on_lichess = on_lichess

    def routes(self) -> Routes:
        return Routes(("/api/v1/chess",), self.app, operator=True)

    @app.route("/api/v1/chess/robots", methods=["GET"])
    @typed()
    async def robots(self, request: Exchange, query: RobotsQuery) -> ChessRobots:
        """The robots that the server knows, in order of `sn`"""
        page = await self._robots.page(query.after, query.limit)
        return {"robots": [await self._describe(robot) for robot in page]}

    async def _describe(self, robot: RobotPresence) -> ChessRobot:
        return {
            "sn": robot.sn,
            "state": robot.state,
            "seen": timestamp(robot.seen),
            "game": robot.game,
            "simulated": robot.simulated,
            "address": await self._robots.address_of(robot.sn),
            "lichess": robot.sn in self._on_lichess,
        }
