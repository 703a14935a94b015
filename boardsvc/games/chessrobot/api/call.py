"""One request to the robots' API: read, shown in the inspector, and answered."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from twisted.internet.defer import Deferred

from boardsvc.core.http import Exchange
from boardsvc.core.jsontext import JSONObject, encode_json
from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.wire import replies
from boardsvc.games.chessrobot.wire.requests import read_sn, read_switch, without_keys

Command = TypeVar("Command")


class Call:
    """It is traced under its robot, or else under its address.

    Where robots are `keyed`, any part of a body that is not understood could be a key.
    """

    def __init__(self, request: Exchange, keyed: bool, loses_reply: Callable[[], bool]) -> None:
        self._request = request
        self._loses_reply = loses_reply
        self._size = len(request.body)
        self._fields: JSONObject = {}
        client = request.address
        try:
            self._fields = request.fields(keyed)
            with suppress(Refusal):
                client = f"robot {read_sn(self._fields)}"
        finally:
            if request.body and (keyed or "key" in self._fields):
                request.body = without_keys(self._fields)
            self._trace = request.trace_as(RECORD.kind, client)
        self.wants_detail = read_switch(
            {"detail": request.argument("detail"), **self._fields}, "detail"
        )

    @property
    def bearer(self) -> str | None:
        header = self._request.getHeader(b"Authorization") or b""
        scheme, _, credential = header.decode("latin-1").strip().partition(" ")
        return credential.strip() or None if scheme.lower() == "bearer" else None

    def read(self, reader: Callable[[JSONObject], Command]) -> Command:
        command = reader(self._fields)
        self._trace.understood(command, self._size)
        return command

    def explain(self, refusal: Refusal) -> None:
        """Some refusals have status 200 and a fixed body, so the reason goes in a header."""
        self._trace.refused(refusal)
        self._request.setHeader(
            replies.REASON_HEADER, refusal.reason.encode("ascii", "backslashreplace")
        )

    async def reply(self, fields: JSONObject, detail: Callable[[], JSONObject] = dict) -> bytes:
        return await self.reply_bytes(encode_json(self._with(fields, detail)), "application/json")

    async def reply_bytes(self, body: bytes, content_type: str) -> bytes:
        if self._loses_reply():
            self._trace.sent(b"nothing: --rough-network dropped the reply")
            self._request.loseConnection()
            await Deferred[None]()  # Klein cancels this once the connection has closed.
        return self._request.reply_bytes(body, content_type)

    def refuse(
        self, refusal: Refusal, fields: JSONObject, detail: Callable[[], JSONObject]
    ) -> bytes:
        status = replies.STATUSES[refusal.code]
        return self._request.refuse(refusal, status, **self._with(fields, detail))

    def _with(self, fields: JSONObject, detail: Callable[[], JSONObject]) -> JSONObject:
        if not self.wants_detail:
            return fields
        return fields | {name: value for name, value in detail().items() if name not in fields}
