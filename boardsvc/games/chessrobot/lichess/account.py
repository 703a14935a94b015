"""One owner's requests to Lichess, within its limits. Nothing here logs or repeats the token."""

from collections import deque
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from attrs import frozen
from treq.client import HTTPClient
from twisted.internet.defer import CancelledError, Deferred, DeferredLock
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from twisted.web.client import Agent, HTTPConnectionPool
from twisted.web.http_headers import Headers
from zope.interface import implementer

from boardsvc.core.clock import IClock
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.scheduling.signal import Signal
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.text.json import JSONObject, decode_json
from boardsvc.games.chessrobot.rules.commands import OutOfStep

#: A stream has a blank line about every 7 s.
SILENCE_SECONDS = 15.0
SECONDS_AFTER_429 = 60.0
LONGEST_LINE = 64 * 1024
MOST_LINES_QUEUED = 256
MOST_REQUESTS_QUEUED = 8


class LichessAway(Unavailable):
    """No answer came. What was asked may have been done."""

    def __init__(self, cause: str) -> None:
        super().__init__("lichess-away", f"Lichess {cause}; send the request again")


class TooManyRequests(Unavailable):
    def __init__(self) -> None:
        super().__init__("lichess-busy", "Lichess has had too many requests; wait a minute")


class LichessRefused(OutOfStep):
    def __init__(self, reason: str) -> None:
        super().__init__("lichess-refused", reason)


class Lines(Protocol):
    """A reply's body as JSON Lines. It ends at a silence, or past a limit."""

    def __init__(self, clock: IClock) -> None:
        self._lines: deque[JSONObject] = deque()
        self._rest = b""
        self._ended = False
        self._arrived = Signal()
        self._silence = Timer(clock, self.close)
        self._silence.start(SILENCE_SECONDS)

    async def next(self) -> JSONObject | None:
        """None at the end."""
        while not (self._lines or self._ended):
            await self._arrived.wait()
        return self._lines.popleft() if self._lines else None

    def nudge(self) -> None:
        """Give the reader an empty line, so that it looks round."""
        if not self._lines:
            self._lines.append({})
            self._arrived.set()

    def close(self) -> None:
        if not self._ended:
            transport: Any = self.transport
            self._end()
            transport.stopProducing()

    def dataReceived(self, data: bytes) -> None:
        if self._ended:
            return
        self._silence.start(SILENCE_SECONDS)
        *lines, self._rest = (self._rest + data).split(b"\n")
        for line in lines:
            self._add(line)
        if len(self._rest) > LONGEST_LINE or len(self._lines) > MOST_LINES_QUEUED:
            self.close()
        self._arrived.set()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if not self._ended:
            self._add(self._rest)
            self._end()

    def _add(self, line: bytes) -> None:
        with suppress(Refusal, ValueError):
            if line.strip() and isinstance(value := decode_json(line), dict):
                self._lines.append(value)

    def _end(self) -> None:
        self._ended = True
        self._silence.cancel()
        self._arrived.set()


@implementer(IStreamClientEndpoint)
@frozen
class _QuietEndpoint:
    endpoint: Any

    def connect(self, protocolFactory: Any) -> Any:
        protocolFactory.noisy = False
        return self.endpoint.connect(protocolFactory)


class _QuietPool(HTTPConnectionPool):
    """Twisted's own logs two lines for each connection, and so for each move."""

    def getConnection(self, key: object, endpoint: object) -> Any:
        return super().getConnection(key, _QuietEndpoint(endpoint))


class Account:
    def __init__(self, reactor: Any, clock: IClock, url: str, token: str) -> None:
        self._http = HTTPClient(Agent(reactor, pool=_QuietPool(reactor, persistent=False)))
        self._reactor = reactor
        self._clock = clock
        self._url = url
        self._token = token
        self._one_at_a_time = DeferredLock()
        self._barred_until = 0.0

    async def open(self, path: str, form: dict[str, str] | None = None) -> Lines:
        """With a `form`, even an empty one, it is a POST. The caller closes what it gets."""
        if len(self._one_at_a_time.waiting) >= MOST_REQUESTS_QUEUED:
            raise TooManyRequests()
        async with self._one_at_a_time:
            if self._clock.seconds() < self._barred_until:
                raise TooManyRequests()
            response = await self._send(path, form)
            if response.code == HTTPStatus.TOO_MANY_REQUESTS:
                self._barred_until = self._clock.seconds() + SECONDS_AFTER_429
        lines = Lines(self._clock)
        response.deliverBody(lines)
        if response.code in (HTTPStatus.OK, HTTPStatus.CREATED):
            return lines
        try:
            raise self._refusal(response.code, await lines.next() or {})
        finally:
            lines.close()

    async def post(self, path: str) -> None:
        (await self.open(path, {})).close()

    async def _send(self, path: str, form: dict[str, str] | None) -> Any:
        sent: Deferred[Any] = self._http.request(
            "GET" if form is None else "POST",
            self._url + path,
            headers=Headers(
                {"Authorization": [f"Bearer {self._token}"], "User-Agent": ["boardsvc"]}
            ),
            data=form or None,
            allow_redirects=False,
            unbuffered=True,
            reactor=self._reactor,
        )
        try:
            return await _cancellable(sent).addTimeout(SILENCE_SECONDS, self._clock)
        except CancelledError:
            raise
        # Names, sockets, TLS and HTTP each fail in classes of their own.
        except Exception as failure:
            raise LichessAway(f"did not answer ({type(failure).__name__})") from None

    def _refusal(self, status: int, body: JSONObject) -> Refusal:
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return TooManyRequests()
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return LichessRefused("Lichess refuses this robot's token, which needs `board:play`")
        if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.NOT_FOUND):
            said = str(body.get("error", HTTPStatus(status).phrase)).replace(self._token, "...")
            return LichessRefused(f"Lichess says {quote(said, 200)}")
        return LichessAway(f"answered {status}")


def _cancellable(sent: Deferred[Any]) -> Deferred[Any]:
    """Twisted reports a cancelled request as one that failed, even as a name that was not found."""

    def cancel(outcome: Deferred[Any]) -> None:
        outcome.errback(CancelledError())
        sent.cancel()

    outcome: Deferred[Any] = Deferred(cancel)
    sent.addBoth(lambda result: None if outcome.called else outcome.callback(result))
    return outcome
