"""One request to the robots' API: read, shown in the inspector, and answered."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from twisted.internet.defer import Deferred

from boardsvc.core.connection.inspector import Trace
from boardsvc.core.http import Exchange
from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.games.chessrobot.lobby.games import Games, Seat
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.rules.commands import OutOfStep
from boardsvc.games.chessrobot.wire import detail, replies
from boardsvc.games.chessrobot.wire.fields import KEYS, given, serial_number, switch, without_keys
from boardsvc.games.chessrobot.wire.requests import read_path_id, read_ticket

Command = TypeVar("Command")


class Call:
    """It is traced under its robot, or else under its address.

    Where robots are `keyed`, any part of a body that is not understood could be a key.
    """

    _trace: Trace

    def __init__(self, request: Exchange, keyed: bool, loses_reply: Callable[[], bool]) -> None:
        self._request = request
        self._keyed = keyed
        self._loses_reply = loses_reply
        self.fields: JSONObject = {}
        self.wants_detail = False
        #: The game that the reply is about, once that is known.
        self.match: ChessMatch | None = None

    def has(self, name: str) -> bool:
        with suppress(Refusal):  # Reading the request says what is wrong with it.
            return given(self._request.fields(self._keyed), name)
        return False

    def asks_for(self, name: str) -> bool:
        """A switch, in the body or in the query string."""
        fields = self.fields if name in self.fields else {name: self._request.argument(name)}
        return switch(fields, name)

    def read(self, reader: Callable[[JSONObject], Command]) -> Command:
        command = None
        try:
            self._read_body()
            command = reader(self.fields)
        finally:
            self._open_trace(self._named_robot(), command)
        return command

    async def admit(
        self, games: Games, path_id: str | None, reader: Callable[[JSONObject], Command]
    ) -> tuple[Seat, Command]:
        """Read a request that has a game's token, which also tells whose robot it is about."""
        understood = sn = None
        try:
            self._read_body()
            ticket = read_ticket(self.fields, None if path_id is None else read_path_id(path_id))
            command = reader(self.fields)
            understood = ticket if command is None else (ticket, command)
            seat = await games.admit(ticket)
            self.match, sn = seat.match, seat.match.state.terms.robots.get(seat.side)
        finally:
            named = self._named_robot() if sn is None and given(self.fields, "sn") else None
            self._open_trace(sn or named, understood)
        self.identify(seat)
        return seat, command

    def explain(self, refusal: Refusal) -> None:
        """Some refusals have status 200 and a fixed body, so the reason goes in a header."""
        self._trace.refused(refusal)
        reason = refusal.reason.encode("ascii", "backslashreplace")
        self._request.setHeader(replies.REASON_HEADER, reason)
        self._request.setHeader(replies.CODE_HEADER, refusal.code)

    def identify(self, seat: Seat) -> None:
        """The inspector shows a registered player its own robot's requests."""
        self._trace.player = seat.match.state.terms.seating.people[seat.side].player

    async def reply(self, fields: JSONObject, more: Callable[[], JSONObject] = dict) -> bytes:
        return await self.reply_bytes(encode_json(self._with(fields, more)), "application/json")

    async def reply_bytes(self, body: bytes, content_type: str) -> bytes:
        if self._loses_reply():
            self._trace.sent(b"nothing: --rough-network dropped the reply")
            self._request.loseConnection()
            await Deferred[None]()  # Klein cancels this once the connection has closed.
        return self._request.reply_bytes(body, content_type)

    def refuse(self, refusal: OutOfStep) -> bytes:
        assert self.match is not None
        game = self.match.state
        fields = self._with(
            replies.out_of_step(game, refusal),
            lambda: detail.of_position(game, game.ending or refusal.reason),
        )
        self._request.setHeader(replies.CODE_HEADER, refusal.code)
        return self._request.refuse(refusal, replies.STATUSES[refusal.code], **fields)

    def _read_body(self) -> None:
        self.fields = self._request.fields(self._keyed)
        self.wants_detail = self.asks_for("detail")

    def _named_robot(self) -> str | None:
        with suppress(Refusal):
            return serial_number(self.fields)
        return None

    def _open_trace(self, sn: str | None, understood: object) -> None:
        request, size = self._request, len(self._request.body)
        may_hold_key = not KEYS.isdisjoint(self.fields) or b"player_key" in request.body
        if request.body and (self._keyed or may_hold_key):
            request.body = without_keys(self.fields)
        self._trace = request.trace_as(RECORD.kind, f"robot {sn}" if sn else request.address)
        if understood is not None:
            self._trace.understood(understood, size)

    def _with(self, fields: JSONObject, more: Callable[[], JSONObject]) -> JSONObject:
        if not self.wants_detail:
            return fields
        extra = more()
        if self.match is not None and (reading := self.match.clock_reading()):
            extra["clock"] = reading
        return fields | {name: value for name, value in extra.items() if name not in fields}
