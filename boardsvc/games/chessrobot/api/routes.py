"""The routes that robots and their UIs call."""

import math
from collections.abc import Awaitable, Callable
from functools import partial

from attrs import define

from boardsvc.core.http import Exchange, Routes, json_app, typed
from boardsvc.core.http.caller import Forbidden
from boardsvc.core.refusal import Unavailable
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot.api import shapes
from boardsvc.games.chessrobot.api.call import Call, Command
from boardsvc.games.chessrobot.api.keys import RobotKeys
from boardsvc.games.chessrobot.lichess.service import Lichess
from boardsvc.games.chessrobot.lobby.games import Games, Seat
from boardsvc.games.chessrobot.lobby.robots import NotAvailable
from boardsvc.games.chessrobot.lobby.staging import Staging, Starter
from boardsvc.games.chessrobot.lobby.standbys import Standbys
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.pgn import write_pgn
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.reviews import Reviews
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.arm import steps_to_set_up
from boardsvc.games.chessrobot.rules.commands import (
    Ask,
    Follow,
    Opponent,
    OutOfStep,
    Play,
    Sense,
    Start,
)
from boardsvc.games.chessrobot.rules.events import Proposal
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.occupancy import SeveralFit
from boardsvc.games.chessrobot.rules.offers import Outcome
from boardsvc.games.chessrobot.rules.positions import board_at
from boardsvc.games.chessrobot.sensing import Sensing
from boardsvc.games.chessrobot.wire import detail, feed, replies, requests

PLAIN_TEXT = "text/plain; charset=utf-8"
#: The FEN is plain text, unless `detail` makes it JSON.
TEXT_OR_JSON = "*/*"

_NOT_THE_OWNER = "only the operator's token, or the robot's key, starts a game on Lichess"

# A token, or the robot's address, is all that these ask for. So they are open to the internet.
_of_robot = partial(typed, internet=True, refuses=(403, 409, 413, 503))
_of_game = partial(typed, internet=True, refuses=(403, 404, 409, 410, 413, 503))


@define(slots=False, eq=False)
class RobotAPI:
    app = json_app(replies.STATUSES)

    _call: Callable[[Exchange], Call]
    _keys: RobotKeys | None
    _standbys: Standbys
    _staging: Staging
    _lichess: Lichess
    _games: Games
    _sensing: Sensing
    _reviews: Reviews

    def routes(self) -> Routes:
        return Routes(prefixes=("/api/robots", "/api/games"), app=self.app, cors=True)

    @app.route("/api/robots", methods=["POST"])
    @_of_robot(
        path="/api/robots/",
        body=shapes.ChessStandby,
        reply=shapes.ChessStagedGame | shapes.ChessNoGame,
    )
    async def stand_by(self, request: Exchange) -> bytes:
        """Make a robot available, or collect its game"""
        call = self._call(request)
        standby = call.read(requests.read_standby)
        if self._keys is not None:
            self._keys.admit(standby.sn, request.bearer or standby.key)
        keyed = self._keys is not None
        seat = await self._standbys.stand_by(standby, request.address, keyed, call.explain)
        if seat is None:
            return await call.reply(replies.NO_GAME)
        call.match, game = seat.match, seat.match.state
        call.identify(seat)
        shape = replies.resumed if standby.resume else replies.staged
        fields = shape(seat.match.id, game, seat.side)
        return await call.reply(fields, partial(detail.of_game, game, seat.side))

    @app.route("/api/games", methods=["POST"])
    @_of_robot(
        path="/api/games/",
        body=shapes.ChessStart,
        reply=shapes.ChessStartedGame | shapes.ChessNotAvailable | shapes.ChessAnswer,
    )
    async def start(self, request: Exchange) -> bytes:
        """Stage a game on an available robot"""
        call = self._call(request)
        start = call.read(requests.read_start)
        try:
            if start.opponent is Opponent.LICHESS:
                return await self._start_on_lichess(request, call, start)
            match = await self._staging.start(start, Starter(request.address, request.is_operator))
        except NotAvailable as refusal:
            call.explain(refusal)
            return await call.reply(replies.NOT_AVAILABLE, partial(dict, reason=refusal.reason))
        return await _started(request, call, match)

    @app.route("/api/games/play", methods=["POST"])
    @_of_game(body=shapes.ChessPlay, reply=shapes.ChessAnswer | shapes.ChessIllegal)
    async def play(self, request: Exchange) -> bytes:
        """Report the person's move, and get the robot's"""
        call = self._call(request)
        seat, play = await call.admit(self._games, None, requests.read_play)
        try:
            return await self._play(call, seat, play)
        except IllegalMove as refusal:
            return await _illegal(call, seat, refusal)
        except OutOfStep as refusal:
            return call.refuse(refusal)

    @app.route("/api/games/sense", methods=["POST"])
    @_of_game(body=shapes.ChessSense, reply=shapes.ChessSensed)
    async def sense(self, request: Exchange) -> bytes:
        """Report a change of the sensors. The server plays each move once it is over."""

        async def act(call: Call, seat: Seat, sense: Sense) -> JSONObject:
            return replies.sensed(self._sensing.read(seat, sense))

        return await self._act(request, None, requests.read_sense, act)

    @app.route("/api/games/events", methods=["POST"])
    @_of_game(body=shapes.ChessFollow, reply=shapes.ChessEvents)
    async def events(self, request: Exchange) -> bytes:
        """What has happened in the game"""

        async def act(call: Call, seat: Seat, follow: Follow) -> JSONObject:
            await seat.match.follow(seat.side)
            match = call.match = await self._games.watch(
                seat.match.id,
                follow.wait,
                lambda game: game.end or len(game.history) > follow.after,
            )
            return feed.page(match.state, seat.side, follow)

        return await self._act(request, None, requests.read_follow, act)

    @app.route("/api/games/<game_id>/resign", methods=["POST"])
    @_of_game(body=shapes.ChessResign, reply=shapes.ChessAnswer)
    async def resign(self, request: Exchange, game_id: str) -> bytes:
        """Resign for the person"""

        async def act(call: Call, seat: Seat, _: None) -> JSONObject:
            game, side = seat.match.state, seat.side
            if game.terms.one_board:
                side = requests.read_resigner(call.fields) or game.turn
            await seat.match.resign(side)
            return replies.RESIGNED

        return await self._act(request, game_id, _nothing_more, act)

    @app.route("/api/games/<game_id>/abort", methods=["POST"])
    @_of_game(body=shapes.ChessTicket, reply=shapes.ChessAnswer)
    async def abort(self, request: Exchange, game_id: str) -> bytes:
        """End the game with no result, before one's second move"""

        async def act(call: Call, seat: Seat, _: None) -> JSONObject:
            await seat.match.abort(seat.side)
            return replies.RESIGNED

        return await self._act(request, game_id, _nothing_more, act)

    @app.route("/api/games/<game_id>/takeback", methods=["POST"])
    @_of_game(body=shapes.ChessTakeback, reply=shapes.ChessTakenBack)
    async def take_back(self, request: Exchange, game_id: str) -> bytes:
        """Undo the person's last move and its answer, or offer to"""

        async def act(call: Call, seat: Seat, ask: Ask) -> JSONObject:
            if not (call.asks_for("reopen") and seat.match.state.end):
                outcome = await seat.match.take_back(seat.side, ask)
                return replies.taken_back(seat.match.state, seat.side, outcome)
            match = call.match = await self._staging.reopen(seat, Starter(request.address))
            fields = replies.started(match.id, match.state, seat.side)
            return fields | replies.taken_back(match.state, seat.side, Outcome.DONE)

        return await self._act(request, game_id, requests.read_ask, act)

    @app.route("/api/games/<game_id>/draw", methods=["POST"])
    @_of_game(body=shapes.ChessAsk, reply=shapes.ChessRuling)
    async def draw(self, request: Exchange, game_id: str) -> bytes:
        """Claim, offer, accept or decline a draw"""

        async def act(call: Call, seat: Seat, ask: Ask) -> JSONObject:
            return replies.drawn(await seat.match.draw(seat.side, ask))

        return await self._act(request, game_id, requests.read_ask, act)

    @app.route("/api/games/<game_id>/pause", methods=["POST"])
    @_of_game(body=shapes.ChessAsk, reply=shapes.ChessRuling)
    async def pause(self, request: Exchange, game_id: str) -> bytes:
        """Stop the clock of an unrated game, or offer to"""
        return await self._act(request, game_id, requests.read_ask, partial(_pause, Proposal.PAUSE))

    @app.route("/api/games/<game_id>/resume", methods=["POST"])
    @_of_game(body=shapes.ChessAsk, reply=shapes.ChessRuling)
    async def resume(self, request: Exchange, game_id: str) -> bytes:
        """End a pause, or offer to"""
        return await self._act(
            request, game_id, requests.read_ask, partial(_pause, Proposal.RESUME)
        )

    @app.route("/api/games/<game_id>/hint", methods=["POST"])
    @_of_game(body=shapes.ChessTicket, reply=shapes.ChessHint)
    async def hint(self, request: Exchange, game_id: str) -> bytes:
        """The engine's best move. The game is then not rated."""
        call = self._call(request)
        seat, _ = await call.admit(self._games, game_id, _nothing_more)
        game = seat.match.state
        try:
            move = await seat.match.hint()
        except OutOfStep as refusal:
            return call.refuse(refusal)
        return await call.reply(
            {"move": move.uci()},
            lambda: detail.of_position(game, None) | {"san": board_at(game.fen).san(move)},
        )

    @app.route("/api/games/setup", methods=["POST"])
    @_of_game(body=shapes.ChessSetup, reply=shapes.ChessSteps)
    async def set_up(self, request: Exchange) -> bytes:
        """The steps that set a position up, from a game's or from any other. It changes nothing."""
        call = self._call(request)
        if call.has("from"):
            present = call.read(partial(requests.read_position, name="from"))
        else:
            seat, _ = await call.admit(self._games, None, _nothing_more)
            present = board_at(seat.match.state.fen)
        steps = steps_to_set_up(present, requests.read_position(call.fields, "fen"))
        return await call.reply({"steps": detail.of_steps(steps)})

    @app.route("/api/games/board", methods=["POST"])
    @_of_game(body=shapes.ChessTicket, reply=shapes.ChessDetail | str, media=TEXT_OR_JSON)
    async def board(self, request: Exchange) -> bytes:
        """The position, as a FEN in plain text, or with `detail` as JSON"""
        call = self._call(request)
        seat, _ = await call.admit(self._games, None, _nothing_more)
        return await _board(call, seat)

    @app.route("/api/games/<game_id>/board", methods=["GET"])
    @_of_game(query=shapes.DetailQuery, reply=shapes.ChessDetail | str, media=TEXT_OR_JSON)
    async def public_board(self, request: Exchange, game_id: str) -> bytes:
        """The same, with no token"""
        call = self._call(request)
        match = await self._look_up(request, call, game_id)
        return await _board(call, Seat(match, match.state.terms.starter))

    @app.route("/api/games/<game_id>/sensors", methods=["GET"])
    @_of_game(reply=shapes.ChessSensors)
    async def sensors(self, request: Exchange, game_id: str, query: shapes.SensorsQuery) -> bytes:
        """What the game's boards last sent to `sense`"""
        number = requests.read_path_id(game_id)
        await request.require_match(number)
        await self._games.find(number)
        return request.reply(await self._sensing.watch(number, query.after, query.wait))

    @app.route("/api/games/<game_id>/pgn", methods=["GET"])
    @_of_game(query=shapes.PgnQuery, media=RECORD.export_type)
    async def pgn(self, request: Exchange, game_id: str) -> bytes:
        """The game as PGN"""
        call = self._call(request)
        match = await self._look_up(request, call, game_id)
        review = await self._reviews.of(match.id, match.state) if call.asks_for("review") else None
        return await call.reply_bytes(write_pgn(match.row, match.state, review), RECORD.export_type)

    @app.route("/api/games/<game_id>/review", methods=["GET"])
    @_of_game(reply=shapes.ChessReview)
    async def review(self, request: Exchange, game_id: str) -> bytes:
        """The engine's review of a finished game"""
        call = self._call(request)
        match = await self._look_up(request, call, game_id)
        return await call.reply(replies.reviewed(await self._reviews.of(match.id, match.state)))

    async def _act(
        self,
        request: Exchange,
        path_id: str | None,
        reader: Callable[[JSONObject], Command],
        act: Callable[[Call, Seat, Command], Awaitable[JSONObject]],
    ) -> bytes:
        """Carry out a command that has a game's token. Its detail is the position that it left."""
        call = self._call(request)
        seat, command = await call.admit(self._games, path_id, reader)
        try:
            fields = await act(call, seat, command)
        except OutOfStep as refusal:
            return call.refuse(refusal)
        game = (call.match or seat.match).state
        return await call.reply(fields, partial(detail.of_position, game, game.ending))

    async def _look_up(self, request: Exchange, call: Call, path_id: str) -> ChessMatch:
        game_id = call.read(lambda _: requests.read_path_id(path_id))
        await request.require_match(game_id)
        call.match = await self._games.find(game_id)
        return call.match

    async def _start_on_lichess(self, request: Exchange, call: Call, start: Start) -> bytes:
        if not request.is_operator:
            if self._keys is None:
                raise Forbidden("not-the-owner", _NOT_THE_OWNER)
            self._keys.admit(start.sn, request.bearer or requests.read_key(call.fields))
        if call.asks_for("cancel"):
            self._lichess.cancel(start.sn)
            return await call.reply(replies.RESIGNED)
        starter, wait = Starter(request.address, trusted=True), requests.read_wait(call.fields)
        match = await self._lichess.start(start, starter, wait)
        return await (_started(request, call, match) if match else call.reply(replies.WAITING))

    async def _play(self, call: Call, seat: Seat, play: Play) -> bytes:
        game = await seat.match.play(seat.side, play)
        index = referee.last_move_of(game, game.last_mover(seat.side))
        assert index is not None
        answer = referee.answer_to(game, index)
        if answer is None and not game.terms.one_board:
            call.match = await self._games.watch(
                seat.match.id, play.wait or math.inf, lambda game: referee.is_answered(game, index)
            )
            game = call.match.state
            answer = referee.answer_to(game, index)
            if answer is None and play.wait is None:  # A robot that did not ask knows no WAITING.
                raise Unavailable(
                    "shutting-down", "the move was taken, but the server is stopping; send it again"
                )
        fields = replies.answered(game, play, game.history[index], answer)
        return await call.reply(fields, partial(detail.of_answer, game, seat.side, answer))


def _nothing_more(fields: JSONObject) -> None:
    return None


async def _started(request: Exchange, call: Call, match: ChessMatch) -> bytes:
    call.match, game, side = match, match.state, match.state.terms.starter
    fields = replies.started(match.id, game, side)
    if game.terms.opponent is Opponent.PERSON and side.other not in game.terms.robots:
        fields |= replies.invitation(match.id, game, request.origin())
    return await call.reply(fields, partial(detail.of_game, game, side))


async def _pause(what: Proposal, call: Call, seat: Seat, ask: Ask) -> JSONObject:
    outcome = await seat.match.pause(seat.side, ask, what)
    return replies.paused(seat.match.state, outcome)


async def _illegal(call: Call, seat: Seat, refusal: IllegalMove) -> bytes:
    fields = replies.illegal(refusal)
    call.explain(refusal)
    if isinstance(refusal, referee.PutBack):
        outcome = await seat.match.put_back(seat.side, seat.match.state.ply)
        fields["takeback"] = outcome is not Outcome.DECLINED
    elif not isinstance(refusal, SeveralFit):
        await seat.match.note_refusal(seat.side)
    return await call.reply(fields, partial(detail.of_position, seat.match.state, refusal.reason))


async def _board(call: Call, seat: Seat) -> bytes:
    game = seat.match.state
    if call.wants_detail:
        return await call.reply({}, partial(detail.of_game, game, seat.side))
    return await call.reply_bytes(game.fen.encode(), PLAIN_TEXT)
