"""Bad clients. Each runs until its process is ended, and comes back whenever it is thrown out."""

import hashlib
import json
import os
import socket
import struct
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from itertools import cycle

from attrs import frozen

from benchmarks.players import Client, http_request
from boardsvc.core.http.body import MAX_URL_ENCODED
from tests.games.okey.room import wired

BLOCK = 64 * 1024
CROWD = 16


@frozen
class Pest:
    #: The kind of game whose port it is on, or "http".
    port: str
    #: Given that port's number, it misbehaves until its connection ends.
    act: Callable[[int], None]
    flags: tuple = ()
    connections: int = 1

    def run(self, ports):
        def again_and_again():
            while True:
                with suppress(OSError, EOFError):
                    self.act(ports[self.port])

        for _ in range(self.connections):
            threading.Thread(target=again_and_again).start()


def _discard(client):
    with suppress(OSError):
        while client.socket.recv(1 << 20):
            pass


def flood(message, first=b"", reads=True):
    def act(port):
        block = message * (BLOCK // len(message) + 1)
        with closing(Client(port)) as client:
            if reads:
                threading.Thread(target=_discard, args=(client,)).start()
            client.send(first)
            while True:
                client.send(block)

    return act


def trickle(text, first=b"", pause=0.001):
    def act(port):
        with closing(Client(port)) as client:
            client.send(first)
            for byte in cycle(text):
                client.send(bytes([byte]))
                time.sleep(pause)

    return act


def spin(port):
    """The control: it keeps a core busy, without the GIL, and never connects."""
    hashlib.sha256(bytes(1 << 24))


def churn(port):
    with closing(Client(port)) as client:
        client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def fork(port):
    with closing(Client(port)) as client:
        client.send(b"red\n" + b"Fork\n" * 10)
        while client.until(b"\n"):
            client.send(b"Fork\n")


def wire(reads, port):
    """A page's Zappy GUI that asks for the map all the time."""
    with closing(Client(port)) as feed:
        feed.send(http_request("POST", "/api/v1/wires/zappy", feed=True))
        feed.until(b'"key":"')
        post = partial(http_request, "POST", "/api/v1/wires/zappy/" + feed.until(b'"').decode())
        if reads:
            threading.Thread(target=_discard, args=(feed,)).start()
        flood(post(b"mct\n" * 1000), post(b"GRAPHIC\n"))(port)


def _get(path, **options):
    return http_request("GET", path, **options)


BIG_MAP = ("--zappy-width", 500, "--zappy-height", 500)
FAST = ("--zappy-freq", 10_000, "--zappy-no-hunger")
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

PESTS = {
    "control: busy cores": Pest("http", spin, connections=os.cpu_count()),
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
    "zappy floods noise": Pest("zappy", flood(b"\n", b"red\n"), FAST),
    "zappy floods Look": Pest("zappy", flood(b"Look\n", b"red\n"), FAST),
    "zappy floods broadcasts": Pest(
        "zappy", flood(b"Broadcast %s\n" % (b"x" * 8000), b"red\n"), FAST
    ),
    "zappy never reads": Pest("zappy", flood(b"Connect_nbr\n", b"red\n", reads=False), FAST),
    "zappy GUI floods sst": Pest("zappy", flood(b"sst 99\n", b"GRAPHIC\n")),
    "zappy GUI floods noise": Pest("zappy", flood(b"x\n", b"GRAPHIC\n")),
    "zappy GUI loops mct": Pest("zappy", flood(b"mct\n", b"GRAPHIC\n"), BIG_MAP),
    "zappy GUI never reads": Pest("zappy", flood(b"mct\n", b"GRAPHIC\n", reads=False), BIG_MAP),
    "zappy forks": Pest("zappy", fork, FAST, connections=6),
    "zappy trickles": Pest("zappy", trickle(b"a", b"red\n")),
    "zappy opens and drops": Pest("zappy", churn),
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
    "http wire loops mct": Pest("http", partial(wire, True), BIG_MAP),
    "http wire never reads": Pest("http", partial(wire, False), BIG_MAP),
    **{
        f"http floods {name}": Pest("http", flood(request), connections=CROWD)
        for name, request in {
            "okey/check": http_request("POST", "/api/v1/okey/check", CHECK),
            "history": _get("/api/v1/matches?limit=500"),
            "export": _get(f"{RECORDED}/export"),
            "events": _get(f"{RECORDED}/events?views=on"),
            "metrics": _get("/metrics"),
        }.items()
    },
}
