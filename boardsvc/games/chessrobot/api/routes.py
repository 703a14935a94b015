"""The routes that robots and their UIs call, and the operator's list of robots."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files

from boardsvc.core import flags
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.http.shortcut import QuickRoutes
from boardsvc.core.record import timestamp
from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.api.call import Call
from boardsvc.games.chessrobot.api.keys import RobotKeys
from boardsvc.games.chessrobot.lobby.fleet import Fleet
from boardsvc.games.chessrobot.lobby.robots import NotAvailable, Robots
from boardsvc.games.chessrobot.lobby.staging import Lobby
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.referee import OutOfStep
from boardsvc.games.chessrobot.wire import detail, replies
from boardsvc.games.chessrobot.wire.requests import (
    read_path_id,
    read_play,
    read_ply,
    read_standby,
    read_start,
    read_ticket,
)

PLAIN_TEXT = "text/plain; charset=utf-8"
DEFAULT_PAGE, MAX_PAGE = 500, 1000


class RobotAPI:
    app = json_app(replies.STATUSES)

    def __init__(
        self, lobby: Lobby, keys: RobotKeys | None, loses_reply: Callable[[], bool]
    ) -> None:
        self._lobby = lobby
        self._keys = keys
        self._call = partial(Call, keyed=keys is not None, loses_reply=loses_reply)

    def routes(self) -> Routes:
        return QuickRoutes(
            prefixes=("/api/robots", "/api/games"),
            app=self.app,
            cors=True,
            openapi=files(__package__) / "openapi.json",
            statuses=replies.STATUSES,
        )

    @app.route("/api/robots", methods=["POST"])
    async def stand_by(self, request: Exchange) -> bytes:
        call = self._call(request)
        standby = call.read(read_standby)
        if self._keys is not None:
            self._keys.admit(standby.sn, call.bearer or standby.key)
        elif standby.resume:
            reason = "`resume` is ignored, as this server has no robot keys to tell who is asking"
            call.explain(Refusal("resume-needs-keys", reason))
        resume = standby.resume and self._keys is not None
        match = await self._lobby.stand_by(standby.sn, standby.wait, resume)
        if match is None:
            return await call.reply(replies.NO_GAME)
        game, reply = match.state, replies.resumed if resume else replies.staged
        return await call.reply(reply(match.id, game), partial(detail.of_game, game))

    @app.route("/api/games", methods=["POST"])
    async def start(self, request: Exchange) -> bytes:
        call = self._call(request)
        try:
            match = await self._lobby.start(call.read(read_start), request.address)
        except NotAvailable as refusal:
            call.explain(refusal)
            return await call.reply(replies.NOT_AVAILABLE, partial(dict, reason=refusal.reason))
        game = match.state
        return await call.reply(replies.started(match.id, game), partial(detail.of_game, game))

    @app.route("/api/games/play", methods=["POST"])
    async def play(self, request: Exchange) -> bytes:
        call = self._call(request)
        ticket, play = call.read(lambda fields: (read_ticket(fields), read_play(fields)))
        match = await self._lobby.admit(ticket)
        try:
            game = await match.play(play)
        except IllegalMove as refusal:
            call.explain(refusal)
            position = partial(detail.of_position, match.state, refusal.reason)
            return await call.reply(replies.illegal(refusal), position)
        except OutOfStep as refusal:
            return _out_of_step(call, refusal, match.state)
        return await call.reply(replies.answered(game, play), partial(detail.of_answer, game))

    @app.route("/api/games/<game_id>/resign", methods=["POST"])
    async def resign(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        ticket = call.read(lambda fields: read_ticket(fields, read_path_id(game_id)))
        match = await self._lobby.admit(ticket)
        try:
            game = await match.resign()
        except OutOfStep as refusal:
            return _out_of_step(call, refusal, match.state)
        return await call.reply(replies.RESIGNED, partial(detail.of_position, game, game.ending))

    @app.route("/api/games/<game_id>/takeback", methods=["POST"])
    async def take_back(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        ticket, ply = call.read(
            lambda fields: (read_ticket(fields, read_path_id(game_id)), read_ply(fields))
        )
        match = await self._lobby.admit(ticket)
        try:
            game = await match.take_back(ply)
        except OutOfStep as refusal:
            return _out_of_step(call, refusal, match.state)
        return await call.reply(replies.taken_back(game), partial(detail.of_position, game, None))

    @app.route("/api/games/board", methods=["POST"])
    async def board(self, request: Exchange) -> bytes:
        call = self._call(request)
        match = await self._lobby.admit(call.read(read_ticket))
        return await _board(call, match.state)

    @app.route("/api/games/<game_id>/board", methods=["GET"])
    async def public_board(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        match = await self._lobby.find(call.read(lambda _: read_path_id(game_id)))
        return await _board(call, match.state)

    @app.route("/api/games/<game_id>/pgn", methods=["GET"])
    async def pgn(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        match = await self._lobby.find(call.read(lambda _: read_path_id(game_id)))
        return await call.reply_bytes(RECORD.export_end(match.row, match.state), RECORD.export_type)


class OperatorAPI:
    app = json_app()

    def __init__(self, robots: Robots | Fleet) -> None:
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


async def _board(call: Call, game: Game) -> bytes:
    if call.wants_detail:
        return await call.reply(detail.of_game(game))
    return await call.reply_bytes(game.fen.encode(), PLAIN_TEXT)


def _out_of_step(call: Call, refusal: OutOfStep, game: Game) -> bytes:
    position = partial(detail.of_position, game, game.ending or refusal.reason)
    return call.refuse(refusal, replies.out_of_step(refusal), position)
