"""The routes that robots and their UIs call."""

import math
from collections.abc import Callable
from functools import partial
from importlib.resources import files

from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.http.shortcut import QuickRoutes
from boardsvc.core.refusal import Unavailable
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.api.call import Call
from boardsvc.games.chessrobot.api.keys import RobotKeys
from boardsvc.games.chessrobot.lobby import Lobby, Seat
from boardsvc.games.chessrobot.lobby.robots import NotAvailable
from boardsvc.games.chessrobot.pgn import write_pgn
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.reviews import Reviews
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.commands import OutOfStep, Play
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.offers import Outcome
from boardsvc.games.chessrobot.rules.positions import board_at
from boardsvc.games.chessrobot.wire import detail, feed, replies
from boardsvc.games.chessrobot.wire.requests import (
    read_ask,
    read_follow,
    read_path_id,
    read_play,
    read_standby,
    read_start,
)

PLAIN_TEXT = "text/plain; charset=utf-8"


class RobotAPI:
    app = json_app(replies.STATUSES)

    def __init__(
        self,
        lobby: Lobby,
        reviews: Reviews,
        keys: RobotKeys | None,
        loses_reply: Callable[[], bool],
    ) -> None:
        self._lobby = lobby
        self._reviews = reviews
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
        keyed = self._keys is not None
        seat = await self._lobby.stand_by(standby, request.address, keyed, call.explain)
        if seat is None:
            return await call.reply(replies.NO_GAME)
        call.match, game = seat.match, seat.match.state
        resume = standby.resume and (keyed or game.terms.in_tournament)
        fields = (replies.resumed if resume else replies.staged)(seat.match.id, game, seat.side)
        return await call.reply(fields, partial(detail.of_game, game, seat.side))

    @app.route("/api/games", methods=["POST"])
    async def start(self, request: Exchange) -> bytes:
        call = self._call(request)
        start = call.read(read_start)
        try:
            match = call.match = await self._lobby.start(start, request.address)
        except NotAvailable as refusal:
            call.explain(refusal)
            return await call.reply(replies.NOT_AVAILABLE, partial(dict, reason=refusal.reason))
        game, side = match.state, match.state.terms.starter
        fields = replies.started(match.id, game, side)
        if game.terms.between_people and side.other not in game.terms.robots:
            fields |= replies.invitation(match.id, game, call.origin)
        return await call.reply(fields, partial(detail.of_game, game, side))

    @app.route("/api/games/play", methods=["POST"])
    async def play(self, request: Exchange) -> bytes:
        call = self._call(request)
        seat, play = await call.admit(self._lobby, None, read_play)
        try:
            return await self._play(call, seat, play)
        except IllegalMove as refusal:
            return await _illegal(call, seat, refusal)
        except OutOfStep as refusal:
            return call.refuse(refusal)

    @app.route("/api/games/events", methods=["POST"])
    async def events(self, request: Exchange) -> bytes:
        call = self._call(request)
        seat, follow = await call.admit(self._lobby, None, read_follow)
        await seat.match.follow(seat.side)
        match = call.match = await self._lobby.watch(
            seat.match.id, follow.wait, lambda game: game.end or len(game.history) > follow.after
        )
        return await _reply(call, Seat(match, seat.side), feed.page(match.state, seat.side, follow))

    @app.route("/api/games/<game_id>/resign", methods=["POST"])
    async def resign(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        seat, _ = await call.admit(self._lobby, game_id, _nothing_more)
        try:
            await seat.match.resign(seat.side)
        except OutOfStep as refusal:
            return call.refuse(refusal)
        return await _reply(call, seat, replies.RESIGNED)

    @app.route("/api/games/<game_id>/abort", methods=["POST"])
    async def abort(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        seat, _ = await call.admit(self._lobby, game_id, _nothing_more)
        try:
            await seat.match.abort(seat.side)
        except OutOfStep as refusal:
            return call.refuse(refusal)
        return await _reply(call, seat, replies.RESIGNED)

    @app.route("/api/games/<game_id>/takeback", methods=["POST"])
    async def take_back(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        seat, ask = await call.admit(self._lobby, game_id, read_ask)
        fields: JSONObject = {}
        try:
            if call.asks_for("reopen") and seat.match.state.end:
                seat = Seat(await self._lobby.reopen(seat, request.address), seat.side)
                call.match, outcome = seat.match, Outcome.DONE
                fields = replies.started(seat.match.id, seat.match.state, seat.side)
            else:
                outcome = await seat.match.take_back(seat.side, ask)
        except OutOfStep as refusal:
            return call.refuse(refusal)
        fields |= replies.taken_back(seat.match.state, seat.side, outcome)
        return await _reply(call, seat, fields)

    @app.route("/api/games/<game_id>/draw", methods=["POST"])
    async def draw(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        seat, ask = await call.admit(self._lobby, game_id, read_ask)
        try:
            outcome = await seat.match.draw(seat.side, ask)
        except OutOfStep as refusal:
            return call.refuse(refusal)
        return await _reply(call, seat, replies.drawn(outcome))

    @app.route("/api/games/<game_id>/hint", methods=["POST"])
    async def hint(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        seat, _ = await call.admit(self._lobby, game_id, _nothing_more)
        game = seat.match.state
        try:
            move = await seat.match.hint()
        except OutOfStep as refusal:
            return call.refuse(refusal)
        return await call.reply(
            {"move": move.uci()},
            lambda: detail.of_position(game, None) | {"san": board_at(game.fen).san(move)},
        )

    @app.route("/api/games/board", methods=["POST"])
    async def board(self, request: Exchange) -> bytes:
        call = self._call(request)
        seat, _ = await call.admit(self._lobby, None, _nothing_more)
        return await _board(call, seat)

    @app.route("/api/games/<game_id>/board", methods=["GET"])
    async def public_board(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        match = call.match = await self._lobby.find(call.read(lambda _: read_path_id(game_id)))
        return await _board(call, Seat(match, match.state.terms.starter))

    @app.route("/api/games/<game_id>/pgn", methods=["GET"])
    async def pgn(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        match = await self._lobby.find(call.read(lambda _: read_path_id(game_id)))
        review = await self._reviews.of(match.id, match.state) if call.asks_for("review") else None
        return await call.reply_bytes(write_pgn(match.row, match.state, review), RECORD.export_type)

    @app.route("/api/games/<game_id>/review", methods=["GET"])
    async def review(self, request: Exchange, game_id: str) -> bytes:
        call = self._call(request)
        match = await self._lobby.find(call.read(lambda _: read_path_id(game_id)))
        return await call.reply(replies.reviewed(await self._reviews.of(match.id, match.state)))

    async def _play(self, call: Call, seat: Seat, play: Play) -> bytes:
        game = await seat.match.play(seat.side, play)
        index = referee.last_move_of(game, seat.side)
        assert index is not None
        answer = referee.answer_to(game, index)
        if answer is None:
            call.match = await self._lobby.watch(
                seat.match.id, play.wait or math.inf, lambda game: referee.is_answered(game, index)
            )
            game = call.match.state
            answer = referee.answer_to(game, index)
        if answer is None and play.wait is None:  # A robot that did not ask knows no WAITING.
            raise Unavailable(
                "shutting-down", "the move was taken, but the server is stopping; send it again"
            )
        fields = replies.answered(play, game.history[index], answer)
        return await call.reply(fields, partial(detail.of_answer, game, seat.side, answer))


def _nothing_more(fields: JSONObject) -> None:
    return None


async def _reply(call: Call, seat: Seat, fields: JSONObject) -> bytes:
    game = seat.match.state
    return await call.reply(fields, partial(detail.of_position, game, game.ending))


async def _illegal(call: Call, seat: Seat, refusal: IllegalMove) -> bytes:
    game, fields = seat.match.state, replies.illegal(refusal)
    call.explain(refusal)
    if isinstance(refusal, referee.PutBack):
        fields["takeback"] = await seat.match.put_back(seat.side, game.ply) is Outcome.OFFERED
    return await call.reply(fields, partial(detail.of_position, game, refusal.reason))


async def _board(call: Call, seat: Seat) -> bytes:
    game = seat.match.state
    if call.wants_detail:
        return await call.reply({}, partial(detail.of_game, game, seat.side))
    return await call.reply_bytes(game.fen.encode(), PLAIN_TEXT)
