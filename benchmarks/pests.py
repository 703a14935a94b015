"""Bad clients. Each runs until its process is ended, and comes back whenever it is thrown out."""

import asyncio
import hashlib
import json
import os
import socket
import ssl
import struct
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache, partial
from itertools import cycle

from attrs import evolve, frozen

from benchmarks import crowd, players
from benchmarks.players import http_request
from benchmarks.servers import Operator
from boardsvc.core.http.body import MAX_URL_ENCODED
from tests.games.okey.room import wired

BLOCK = 64 * 1024
CONTINUATION, TEXT, BINARY, PING, FINAL = 0, 1, 2, 9, 0x80
UPGRADE = (
    b"GET %s HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


def frame(payload, kind=FINAL | BINARY):
    """Masked with zeros, which leaves the payload as it is."""
    size = len(payload)
    if size < 126:
        length = bytes([0x80 | size])
    else:
        length = (
            struct.pack("!BH", 0xFE, size) if size < 1 << 16 else struct.pack("!BQ", 0xFF, size)
        )
    return bytes([kind]) + length + bytes(4) + payload


class Link:
    """One connection. Each call gives the rest of the crowd a turn, even if it need not wait."""

    def __init__(self, plain):
        self.socket = plain
        self.needs_frames = False
        self._loop = asyncio.get_running_loop()
        self._buffer = b""

    async def send(self, data):
        await self._loop.sock_sendall(self.socket, frame(data) if self.needs_frames else data)
        await asyncio.sleep(0)

    async def read(self):
        await asyncio.sleep(0)
        if not (data := await self._loop.sock_recv(self.socket, BLOCK * 4)):
            raise EOFError
        return data

    async def until(self, terminator):
        while terminator not in self._buffer:
            self._buffer += await self.read()
        found, _, self._buffer = self._buffer.partition(terminator)
        return found

    async def discard(self):
        while True:
            await self.read()

    async def pour(self, message, first=b""):
        block = message * (BLOCK // len(message) + 1)
        await self.send(first)
        while True:
            await self.send(block)


@frozen
class Pest:
    #: The kind of game whose port it is on, or "http".
    port: str
    #: Given a way to connect, it misbehaves until its connection ends.
    act: Callable[[Callable], Awaitable[None]]
    flags: tuple = ()
    #: The most that it may add to another game's p99, in ms.
    rise: int = 25
    #: Whether its port speaks TLS.
    secure: bool = False
    #: The path of the WebSocket that it comes by, and whether its bytes still need frames.
    websocket: str | None = None
    needs_frames: bool = False
    #: Given the server's ports, it stores what the pest will ask for.
    prepare: Callable[[dict], None] = lambda ports: None

    def over_websocket(self):
        return evolve(self, websocket=f"/api/v1/ws/{self.port}", needs_frames=True)

    def run(self, ports, count):
        """All in one thread, so that a crowd takes no more of the machine than one does."""

        async def again_and_again():
            while True:
                try:
                    await self.act(partial(self._connected, ports))
                except* (OSError, EOFError):
                    await asyncio.sleep(0)

        async def everyone():
            await asyncio.gather(*(again_and_again() for _ in range(count)))

        asyncio.run(everyone())

    @asynccontextmanager
    async def _connected(self, ports):
        with socket.socket() as plain:
            plain.setblocking(False)
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = ports["http" if self.websocket else self.port]
            await asyncio.get_running_loop().sock_connect(plain, (players.HOST, port))
            link = Link(plain)
            if self.websocket:
                await link.send(UPGRADE % self.websocket.encode())
                await link.until(b"\r\n\r\n")
                link.needs_frames = self.needs_frames
            yield link


class Control(Pest):
    """It keeps every core busy, as a crowd and the server do between them, and never connects."""

    def run(self, ports, count):
        def spin():
            while True:
                hashlib.sha256(bytes(1 << 24))  # without the GIL

        for _ in range(os.cpu_count()):
            threading.Thread(target=spin).start()


class RoundRobin(Pest):
    """No bad client, but the largest tournament, played flat out. A crowd adds spectators."""

    ENTRANTS, SPECTATORS = 128, 30

    @classmethod
    def begin(cls, ports):
        entrants = [{"name": f"Team {n}", "key": f"key {n}"} for n in range(cls.ENTRANTS)]
        terms = {"kind": "einstein", "format": "round-robin", "players": entrants}
        Operator(ports["http"]).post("/api/v1/operator/tournaments", terms)

    def run(self, ports, count):
        def spectate(delay):
            """As the projector's page does."""
            http, since = Operator(ports["http"]), ""
            time.sleep(delay)
            while True:
                since = http.get(f"/api/v1/tournaments/1?changes=true&since={since}")["version"]
                time.sleep(1)

        for number in range(self.SPECTATORS if count > 1 else 0):
            threading.Thread(target=spectate, args=(number / self.SPECTATORS,)).start()
        boards = crowd.Crowd()
        for number in range(self.ENTRANTS):
            keyed = type("Entrant", (crowd.Board,), {"opening": b"key,key %d," % number})
            boards.add(crowd.seated(boards, keyed, ports["einstein"]))
        boards.play(float("inf"))


async def _together(*coroutines):
    async with asyncio.TaskGroup() as group:
        for coroutine in coroutines:
            group.create_task(coroutine)


def flood(message, first=b"", reads=True):
    async def act(connect):
        async with connect() as link:
            await _together(link.pour(message, first), *([link.discard()] if reads else []))

    return act


def listen(first):
    async def act(connect):
        async with connect() as link:
            await link.send(first)
            await link.discard()

    return act


def trickle(text, first=b"", pause=0.001):
    async def act(connect):
        async with connect() as link:
            await link.send(first)
            for byte in cycle(text):
                await link.send(bytes([byte]))
                await asyncio.sleep(pause)

    return act


async def churn(connect):
    async with connect() as link:
        link.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


@cache
def client_hello():
    hello = ssl.MemoryBIO()
    client = ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), hello, False, "localhost")
    with suppress(ssl.SSLWantReadError):
        client.do_handshake()
    return hello.read()


async def churn_handshakes(connect):
    """The same hello each time costs the client nothing, and the server a signature."""
    async with connect() as link:
        link.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        await link.send(client_hello())
        await link.read()


async def fork(connect):
    async with connect() as link:
        await link.send(b"red\n" + b"Fork\n" * 10)
        while True:
            await link.until(b"\n")
            await link.send(b"Fork\n")


def _get(path, **options):
    return http_request("GET", path, **options)


def _console_request(number):
    request = {"id": number, "follow": f"{RECORDED}/events?views=on"}
    return frame(json.dumps(request).encode(), FINAL | TEXT)


BIG_MAP = ("--zappy-width", 500, "--zappy-height", 500)
FAST = ("--zappy-freq", 10_000, "--zappy-no-hunger")
SLOTS = ("--zappy-slots", 200)
BROADCAST = b"Broadcast %s\n" % (b"x" * 8000)
# Two okeys among tiles that nearly fit in many ways, for which the judge searches longest.
_HAND = (
    "black2 black3 black4 blue2 blue3 blue4 blue4 yellow2 yellow3 yellow3 yellow4 yellow5 "
    "yellow13 yellow13"
)
CHECK = json.dumps({"indicator": wired("yellow12")[0], "hand": wired(_HAND)}).encode()
FORM = b"a=".ljust(MAX_URL_ENCODED, b"%")
LISTS = b"[" + b"[]," * (BLOCK // 3 - 1) + b"1]"
CHUNKED = b"POST /api/robots HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
#: Match 1 is Zappy's world. The benchmark plays match 2, of Okey, to its end before it begins.
RECORDED = "/api/v1/matches/2"
LONG_CHESS = "/api/v1/matches/3"

CONTROL = Control("http", None)

_ON_GAME_PORTS = {
    "arduino floods noise": Pest("einstein", flood(b"a,")),
    "arduino floods start": Pest("einstein", flood(b"start,")),
    "arduino never reads": Pest("einstein", flood(b"start,", reads=False)),
    "arduino trickles": Pest("einstein", trickle(b"move,1,")),
    "arduino opens and drops": Pest("einstein", churn),
    "okey floods noise": Pest("okey", flood(b"{}")),
    "okey floods joins": Pest("okey", flood(b'{"action":"room","command":"join","game_id":1}')),
    "okey never reads": Pest("okey", flood(b"{}", reads=False)),
    "okey trickles": Pest("okey", trickle(b" ", b"{" + b'"{"\\""' * 2600, pause=0.7)),
    "okey opens and drops": Pest("okey", churn),
    "zappy floods noise": Pest("zappy", flood(b"\n", b"red\n"), FAST + SLOTS),
    "zappy floods Look": Pest("zappy", flood(b"Look\n", b"red\n"), FAST + SLOTS),
    "zappy floods broadcasts": Pest("zappy", flood(BROADCAST, b"red\n"), FAST + SLOTS),
    "zappy broadcasts, never reads": Pest(
        "zappy", flood(BROADCAST, b"red\n", reads=False), FAST + SLOTS
    ),
    "zappy never reads": Pest(
        "zappy", flood(b"Connect_nbr\n", b"red\n", reads=False), FAST + SLOTS
    ),
    "zappy GUI floods sst": Pest("zappy", flood(b"sst 99\n", b"GRAPHIC\n")),
    "zappy GUI floods noise": Pest("zappy", flood(b"x\n", b"GRAPHIC\n")),
    "zappy GUI only joins": Pest("zappy", listen(b"GRAPHIC\n"), BIG_MAP),
    "zappy GUI loops mct": Pest("zappy", flood(b"mct\n", b"GRAPHIC\n"), BIG_MAP),
    "zappy GUI never reads": Pest("zappy", flood(b"mct\n", b"GRAPHIC\n", reads=False), BIG_MAP),
    "zappy forks": Pest("zappy", fork, FAST + SLOTS),
    "zappy trickles": Pest("zappy", trickle(b"a", b"red\n"), SLOTS),
    "zappy opens and drops": Pest("zappy", churn),
}

PESTS = {
    **_ON_GAME_PORTS,
    "a round robin of 128": RoundRobin("einstein", None, rise=15, prepare=RoundRobin.begin),
    "tls opens and drops": Pest("zappy", churn_handshakes, secure=True),
    "http pipelines": Pest("http", flood(_get("/healthz"))),
    "http pipelines errors": Pest("http", flood(_get("/nowhere"))),
    "http never reads": Pest("http", flood(_get("/api/v1/openapi.json"), reads=False)),
    "http floods chunks": Pest("http", flood(b"1\r\na\r\n", CHUNKED)),
    "http floods forms": Pest("http", flood(http_request("POST", "/api/robots", FORM))),
    "http floods JSON": Pest("http", flood(http_request("POST", "/api/robots", LISTS))),
    "http oversized bodies": Pest("http", flood(b"1000\r\n%s\r\n" % bytes(4096), CHUNKED)),
    "http trickles": Pest("http", trickle(b"X: y\r\n", b"GET / HTTP/1.1\r\n")),
    "http opens and drops": Pest("http", churn),
    "http feed never reads": Pest(
        "http", flood(b"x", _get("/api/v1/matches/1", feed=True), reads=False), FAST
    ),
    "http floods chess views": Pest(
        "http", flood(_get(f"{LONG_CHESS}/events?views=on")), prepare=players.long_chess_game
    ),
    **{
        f"http floods {name}": Pest("http", flood(request))
        for name, request in {
            "okey/check": http_request("POST", "/api/v1/okey/check", CHECK),
            "history": _get("/api/v1/matches?limit=500"),
            "export": _get(f"{RECORDED}/export"),
            "events": _get(f"{RECORDED}/events?views=on"),
            "metrics": _get("/metrics"),
        }.items()
    },
    **{f"ws {name}": pest.over_websocket() for name, pest in _ON_GAME_PORTS.items()},
    **{
        f"ws floods {name}": Pest("http", act, websocket=path)
        for name, act, path in (
            ("pings", flood(frame(b"", FINAL | PING)), "/api/v1/ws/okey"),
            ("fragments", flood(frame(b"a", CONTINUATION), frame(b"a", BINARY)), "/api/v1/ws/okey"),
            ("the console", flood(b"".join(map(_console_request, range(64)))), "/api/v1/feeds"),
        )
    },
}
