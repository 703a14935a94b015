"""The routes that robots and their UIs call."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.jsontext import JSONObject
from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.lobby import Lobby
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.robots import NotAvailable
from boardsvc.games.chessrobot.rules.notation import IllegalMove
from boardsvc.games.chessrobot.rules.referee import Answer, GameOver
from boardsvc.games.chessrobot.wire import replies
from boardsvc.games.chessrobot.wire.body import read_fields
from boardsvc.games.chessrobot.wire.requests import (
    read_path_id,
    read_play,
    read_sn,
    read_start,
    read_ticket,
)

Command = TypeVar("Command")

PLAIN_TEXT = "text/plain; charset=utf-8"


class RobotAPI:
    app = json_app(replies.STATUSES)

    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby

    def routes(self) -> Routes:
        return Routes(("/api/robots", "/api/games"), self.app, cors=True)

    @app.route("/api/robots", methods=["POST"])
    async def stand_by(self, request: Exchange) -> bytes:
        match = await self._lobby.stand_by(_Call(request).read(read_sn))
        return request.reply(replies.staged(match.id, match.state) if match else replies.NO_GAME)

    @app.route("/api/games", methods=["POST"])
    async def start(self, request: Exchange) -> bytes:
        call = _Call(request)
        try:
            match = await self._lobby.start(call.read(read_start), request.address)
        except NotAvailable as refusal:
            return call.decline(refusal, replies.NOT_AVAILABLE)
        return request.reply(replies.started(match.id, match.state))

    @app.route("/api/games/play", methods=["POST"])
    async def play(self, request: Exchange) -> bytes:
        call = _Call(request)
        ticket, play = call.read(lambda fields: (read_ticket(fields), read_play(fields)))
        match = await self._lobby.admit(ticket)
        return await call.answer(match.play(play))

    @app.route("/api/games/<game_id>/resign", methods=["POST"])
    async def resign(self, request: Exchange, game_id: str) -> bytes:
        call = _Call(request)
        ticket = call.read(lambda fields: read_ticket(fields, read_path_id(game_id)))
        match = await self._lobby.admit(ticket)
        return await call.answer(match.resign())

    @app.route("/api/games/board", methods=["POST"])
    async def board(self, request: Exchange) -> bytes:
        match = await self._lobby.admit(_Call(request).read(read_ticket))
        return request.reply_bytes(match.state.fen.encode(), PLAIN_TEXT)

    @app.route("/api/games/<game_id>/board", methods=["GET"])
    async def public_board(self, request: Exchange, game_id: str) -> bytes:
        match = await self._lobby.find(_Call(request).read(lambda _: read_path_id(game_id)))
        return request.reply_bytes(match.state.fen.encode(), PLAIN_TEXT)


class _Call:
    """A request, shown in the inspector under its robot, or else under its address."""

    def __init__(self, request: Exchange) -> None:
        self._request = request
        client = request.address
        try:
            self._fields = read_fields(request.body)
            with suppress(Refusal):
                client = f"robot {read_sn(self._fields)}"
        finally:
            self._trace = request.trace_as(RECORD.kind, client)

    def read(self, reader: Callable[[JSONObject], Command]) -> Command:
        command = reader(self._fields)
        self._trace.understood(command, len(self._request.body))
        return command

    async def answer(self, answering: Awaitable[Answer]) -> bytes:
        try:
            return self._request.reply(replies.answered(await answering))
        except IllegalMove as refusal:
            return self.decline(refusal, replies.ILLEGAL)
        except GameOver as refusal:
            status, result = replies.STATUSES[refusal.code], replies.RESULTS[refusal.ending]
            return self._request.refuse(refusal, status, result=result)

    def decline(self, refusal: Refusal, reply: JSONObject) -> bytes:
        """Refuse with status 200 and a fixed body, as clients expect; the reason goes beside it."""
        self._trace.refused(refusal)
        self._request.setHeader(replies.REASON_HEADER, refusal.reason)
        return self._request.reply(reply)
