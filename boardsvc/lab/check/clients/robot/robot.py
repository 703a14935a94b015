"""A chess robot's requests on their way to a real server, where a check can tamper with them."""

import json
from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias

from treq.client import HTTPClient
from twisted.internet.defer import Deferred
from twisted.web.client import Agent

from boardsvc.core.flags import Settings
from boardsvc.core.flags.server import DATA, HTTP_PORT, INTERFACE, SEED
from boardsvc.core.text.json import JSONObject
from boardsvc.games.chessrobot import options
from boardsvc.games.chessrobot.plugin import GAME
from boardsvc.lab.check.clients.robot.front import Call, Front, Reply, Request
from boardsvc.lab.check.clients.stage import Stage
from boardsvc.lab.check.clients.targets import LOOPBACK
from boardsvc.lab.check.verdicts import Failure, quoted, shown
from boardsvc.service import Server

STANDBY, EVENTS = "/api/robots", "/api/games/events"
PLAY, SENSE = MOVING = "/api/games/play", "/api/games/sense"
MAX_UNDER_WAY = 16  # requests
MAX_REFUSED_MOVES = 20
MOVE_SECONDS = 10  # for an arm, a simulated hand, or the pause before a request is repeated
STANDBY_SECONDS = 60  # after which the server takes a robot to be offline
_PASSED_ON = (b"content-type", b"authorization")
_PASSED_BACK = (b"content-type", b"retry-after", b"x-boardsvc-reason", b"x-boardsvc-code")


#: What the robot gets for a request. With None, its connection is closed instead.
Handler: TypeAlias = Callable[[Call], Awaitable[Reply | None]]


class Robot:
    def __init__(self, stage: Stage, server: Server) -> None:
        self.handler: Handler = self.forward
        #: How many requests it has made, by path.
        self.calls = dict.fromkeys((STANDBY, PLAY, SENSE, EVENTS), 0)
        self.accepted_moves = 0
        self.has_collected = False
        self.has_called = False
        self.ticket: JSONObject = {}
        self._stage = stage
        self._server = server
        self._http = HTTPClient(Agent(stage.reactor))
        self._under_way: set[Deferred[None]] = set()
        self._channels: set[Any] = set()
        self._fault: Failure | None = None
        self._is_standing_by = False
        self._last_refusal = ""

    @classmethod
    async def met(
        cls, stage: Stage, handler: Callable[["Robot"], Handler] | None = None
    ) -> "Robot":
        given = {
            INTERFACE.name: LOOPBACK,
            HTTP_PORT.name: 0,
            DATA.name: None,
            SEED.name: 1,
            options.ENGINE.name: options.ENGINE.parse("builtin"),
            options.THINK.name: 0.02,
        }
        server = Server(stage.reactor, [GAME], Settings(given))
        robot = cls(stage, server)
        robot.handler = handler(robot) if handler else robot.forward
        server.startService()
        stage.clean_ups.append(robot._close)
        stage.farewell = robot._send_home
        await server.ready
        await stage.start(Front(robot._receive, robot._channels))
        await stage.await_first_sign(lambda: robot.has_called or None)
        return robot

    @classmethod
    async def playing(cls, stage: Stage, colour: str = "white", moves: int = 1) -> "Robot":
        robot = await cls.met(stage)
        await robot.start_game(colour)
        await robot.collects()
        await robot.plays(moves)
        return robot

    async def until(
        self, has_happened: Callable[[], object], expected: str, extra: float = 0
    ) -> None:
        await self._stage.until(lambda: has_happened() or self._fault or None, expected, extra)
        if self._fault is not None:
            raise self._fault

    async def stands_by(self, expected: str = "`POST /api/robots/` with its `sn`") -> None:
        before = self.calls[STANDBY]
        await self.until(lambda: self.calls[STANDBY] > before, expected, STANDBY_SECONDS)

    async def serial_number(self) -> object:
        """As the server has read it, once the robot is available."""
        operator = {b"authorization": f"Bearer {self._server.access.token}".encode()}
        await self.until(lambda: self.calls[STANDBY], "`POST /api/robots/` with its `sn`")
        for _ in range(int(self._stage.patience / 0.05)):
            listed = await self._exchange(Call("GET", "/api/v1/chess/robots", b"", operator))
            await self.until(lambda: True, "a standby that the server takes")
            if robots := listed.fields["robots"]:
                return robots[0]["sn"]
            await self._stage.pause(0.05)
        raise Failure("a standby that makes the robot available", "none did")

    async def start_game(self, colour: str) -> None:
        """As a UI would."""
        start = {"sn": await self.serial_number(), "elo": 100, "player": colour}
        self._stage.transcript.add(f"(a UI starts a game in which the person is {colour})")
        game = (
            await self._exchange(Call("POST", "/api/games/", json.dumps(start).encode()))
        ).fields
        if "token" not in game:
            raise Failure("a robot that waits for a game", shown(str(game.get("error"))))
        self.ticket = {"id": game["id"], "token": game["token"]}
        self._under_way.add(Deferred.fromCoroutine(self._count_moves(colour)).addErrback(_ignore))

    async def resign(self) -> None:
        """As the UI would."""
        path = f"/api/games/{self.ticket['id']}/resign"
        await self._exchange(Call("POST", path, json.dumps(self.ticket).encode()))

    @property
    def uses_raw_readings(self) -> bool:
        return bool(self.calls[SENSE]) and not self.calls[PLAY]

    async def collects(self) -> None:
        await self.until(
            lambda: self.has_collected, "a standby, to collect its game", STANDBY_SECONDS
        )

    async def plays(self, moves: int = 1, expected: str = "") -> None:
        """Until that many more of its moves are accepted. Its person may make illegal ones."""
        goal, before = self.accepted_moves + moves, self.calls[PLAY]
        expected = expected or "`POST /api/games/play` with `id`, `token` and a legal move"

        def has_moved() -> bool:
            return (self.calls[PLAY], self.accepted_moves) != seen

        while self.accepted_moves < goal:
            seen = self.calls[PLAY], self.accepted_moves
            await self.until(has_moved, expected, MOVE_SECONDS)
            if self.calls[PLAY] - before > moves + MAX_REFUSED_MOVES:
                raise Failure(expected, f"{MAX_REFUSED_MOVES} refused moves{self._last_refusal}")

    async def forward(self, call: Call) -> Reply:
        reply = await self._exchange(call)
        if call.path == PLAY and (reason := reply.headers.get(b"x-boardsvc-reason")):
            self._last_refusal = f"; of the last, the server says: {shown(reason.decode())}"
        if reply.status in (400, 403, 404, 405, 413) and call.path.startswith("/api/"):
            error = shown(str(reply.fields.get("error", "")))
            got = f"{quoted(f'{call.method} {call.target}')} got status {reply.status}: {error}"
            self._fault = self._fault or Failure("a request that the server takes", got, error)
        return reply

    async def forward_at_once(self, call: Call) -> Reply:
        """A standby is not held."""
        return await self.forward(call.with_fields("wait") if call.path == STANDBY else call)

    async def _count_moves(self, colour: str) -> None:
        """From the game's events, as a move made by raw readings has no reply of its own."""
        seen = 0
        while True:
            follow = json.dumps({**self.ticket, "after": seen, "wait": STANDBY_SECONDS // 2})
            for event in (await self._exchange(Call("POST", EVENTS, follow.encode()))).fields[
                "events"
            ]:
                if event["type"] == "end":
                    return
                seen = event["n"]
                self.accepted_moves += (event["type"], event.get("player")) == (
                    "move",
                    colour.upper(),
                )
            self._stage.news.wake()

    async def _exchange(self, call: Call) -> Reply:
        url = f"http://{LOOPBACK}:{self._server.listeners['http'].port_number}{call.target}"
        response: Any = await self._http.request(
            call.method, url, data=call.body or None, headers=call.headers, allow_redirects=False
        )
        headers = _chosen(response.headers, _PASSED_BACK)
        return Reply(response.code, await response.content(), headers)

    def _receive(self, request: Request) -> None:
        target = request.uri.decode("latin-1")
        if len(self._under_way) >= MAX_UNDER_WAY or not target.startswith("/"):
            request.drop()
            return
        body = request.content.read() if request.content else b""
        headers = _chosen(request.requestHeaders, _PASSED_ON)
        call = Call(request.method.decode("latin-1"), target, body, headers)
        work = Deferred.fromCoroutine(self._answer(call, request))
        self._under_way.add(work)
        # What fails here is a request that its robot gave up, or one that is no HTTP to pass on.
        work.addErrback(lambda _: request.drop())
        work.addBoth(lambda _: self._under_way.discard(work))
        if not work.called:
            request.notifyFinish().addErrback(lambda _: work.cancel())

    async def _answer(self, call: Call, request: Request) -> None:
        transcript = self._stage.transcript
        transcript.add(f"R< {call.method} {call.target} {call.shown}".rstrip())
        self.has_called, self._is_standing_by = True, call.path == STANDBY
        if call.path in self.calls:
            self.calls[call.path] += 1
        self._stage.news.wake()
        if (reply := await self.handler(call)) is None:
            transcript.add("(the reply is lost: its connection is closed)")
            transcript.last_input = "a hang-up in place of a reply"
            request.drop()
        else:
            text = f"{reply.status} {reply.body.decode('latin-1')}"
            transcript.add(f"R> {text}")
            transcript.last_input = quoted(text)
            if call.path == STANDBY and "token" in reply.fields:
                self.has_collected, self._is_standing_by = True, False
            request.setResponseCode(reply.status)
            for name, value in {
                **reply.headers,
                b"content-length": b"%d" % len(reply.body),
            }.items():
                request.setHeader(name, value)
            request.write(reply.body)
            request.finish()
        self._stage.news.wake()

    async def _send_home(self) -> None:
        """A device must leave its game now, as the next check's server will not know it."""
        if self.ticket and not self._is_standing_by:
            self.handler, before = self.forward_at_once, self.calls[STANDBY]
            await self.resign()
            await self._stage.news.within(
                self._stage.patience, lambda: self.calls[STANDBY] > before or None
            )

    async def _close(self) -> None:
        for work in list(self._under_way):
            work.cancel()
        for channel in list(self._channels):
            channel.transport.abortConnection()
        await self._server.stopService()


def _ignore(failure: object) -> None:
    """It was cancelled, as its check is over."""


def _chosen(headers: Any, names: tuple[bytes, ...]) -> dict[bytes, bytes]:
    return {name: values[0] for name in names if (values := headers.getRawHeaders(name))}
