"""Hundreds of clients in one thread, lean enough to leave the server a core.

A player is a generator. It yields the socket that it waits for, and is sent what came. It plays
game after game, answers at once, and fails on any refusal.
"""

import json
import select
import socket
import time

import chess

from benchmarks.players import HOST, http_request
from boardsvc.games.einstein.rules import Side, reachable

STALLED = 30
ENDINGS = (b"win,", b"lose,")
TEXT, BINARY, CLOSE = 1, 2, 8
HANDSHAKE = (
    "GET {} HTTP/1.1\r\nHost: a\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
OKEY_JOIN = b'{"action":"room","command":"random"}'


class Crowd:
    def __init__(self):
        self.commands = 0
        self._poll = select.epoll()
        self._waiting = {}

    def __len__(self):
        return len(self._waiting)

    def add(self, player):
        self._wait(player, next(player))

    def play(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            if not (ready := self._poll.poll(STALLED)):
                raise TimeoutError("the server has stopped answering")
            for descriptor, _ in ready:
                player, client = self._waiting[descriptor]
                if not (data := client.recv(65536)):
                    raise ConnectionError("the server hung up")
                try:
                    if (following := player.send(data)) is not client:
                        self._wait(player, following)
                except StopIteration:
                    del self._waiting[descriptor]

    def close(self):
        for _, client in self._waiting.values():
            client.close()
        self._poll.close()

    def _wait(self, player, client):
        self._poll.register(client, select.EPOLLIN)
        self._waiting[client.fileno()] = player, client


def connect(port):
    client = socket.socket()
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    client.connect((HOST, port))
    return client


def post(client, path, fields):
    """Gives the head of the reply, and its JSON."""
    client.send(http_request("POST", path, json.dumps(fields).encode()))
    reply = yield client
    while not reply.removesuffix(b"0\r\n\r\n").rstrip().endswith(b"}") or (
        b"chunked" in reply and not reply.endswith(b"\r\n0\r\n\r\n")
    ):
        reply += yield client
    head, _, body = reply.partition(b"\r\n\r\n")
    if not head.startswith(b"HTTP/1.1 200"):
        raise ConnectionError(f"the server said {reply!r}")
    return head, json.loads(body[body.index(b"{") : body.rindex(b"}") + 1])


class WebSocket:
    """A client's end, for whole messages of under 64 KiB. A library's would be the bottleneck."""

    def __init__(self, client, opcode=TEXT):
        self._client = client
        self._first_byte = 0x80 | opcode
        self._unread = b""

    def open(self, path):
        self._client.send(HANDSHAKE.format(path).encode())
        head, _, self._unread = (yield self._client).partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 101"):
            raise ConnectionError(f"the server said {head!r}")

    def send(self, message):
        size = len(message)
        length = b"%c" % (0x80 | size) if size < 126 else b"\xfe" + size.to_bytes(2)
        self._client.send(b"%c%s\0\0\0\0%s" % (self._first_byte, length, message))

    def messages(self, data=b""):
        """Those that have come whole, now that `data` has."""
        data, messages = self._unread + data, []
        while len(data) > 1:
            start, size = (2, data[1]) if data[1] < 126 else (4, int.from_bytes(data[2:4]))
            if len(data) < start + size:
                break
            if data[0] & 0x0F < CLOSE:
                messages.append(data[start : start + size])
            data = data[start + size :]
        self._unread = data
        return messages


class Board:
    """An EinStein board that never moves diagonally, which makes for games of some 40 moves."""

    STEPS = [[reachable(side, cell)[:1] for cell in range(25)] for side in Side]
    game, seats, opening = "einstein", 2, b""

    def __init__(self):
        self.over = False
        self._update = b""

    def answer(self, data):
        if data.startswith(b"abort"):
            raise ConnectionError("the game was aborted")
        self.over = data.endswith(ENDINGS)
        update, prompted, piece = data.rpartition(b"move,")
        self._update = (update if prompted else data) or self._update
        if not prompted:
            return None
        piece = int(piece[:-1])
        cell = int(self._update.split(b",")[piece - 13])
        return b"move,%d,%d," % (piece, self.STEPS[piece > 5][cell][0])


class OkeyPlayer:
    """Joins any room, and throws what it draws, until the stock runs out."""

    game, seats, opening = "okey", 4, OKEY_JOIN

    def __init__(self):
        self.over = False

    def answer(self, data):
        if b'"error"' in data:
            raise ConnectionError(f"the server said {data!r}")
        self.over = b'"action":"end"' in data
        if (start := data.find(b'"action":"get",')) >= 0:
            room = data[start + 15 : data.index(b',"hand"', start)]
            hand = data[data.index(b'"hand"', start) : data.index(b',"indicator"', start)]
            self._throw = b'{"action":"game","command":"throw",%s,%s}' % (room, hand)
            return b'{"action":"game","command":"draw",%s}' % room
        return self._throw if b'"action":"throw","get"' in data else None


def seated(crowd, kind, port):
    """A Board or an OkeyPlayer, on a new connection for each game."""
    while True:
        with connect(port) as client:
            player = kind()
            if kind.opening:
                client.send(kind.opening)
            while not player.over:
                if command := player.answer((yield client)):
                    client.send(command)
                    crowd.commands += 1


def seated_by_websocket(crowd, kind, port):
    while True:
        with connect(port) as client:
            player, wire = kind(), WebSocket(client)
            yield from wire.open(f"/api/v1/ws/{kind.game}")
            if kind.opening:
                wire.send(kind.opening)
            while not player.over:
                messages = wire.messages() or wire.messages((yield client))
                if messages and (command := player.answer(b"".join(messages))):
                    wire.send(command)
                    crowd.commands += 1


def chess_robot(crowd, port, random, sn, elo):
    """A robot whose person moves at random."""
    client = None

    def ask(path, **fields):
        nonlocal client
        client = client or connect(port)
        head, reply = yield from post(client, path, {"sn": sn, **fields})
        if b"Connection: close" in head:  # gunicorn's sync worker keeps no connection
            client.close()
            client = None
        return reply

    while True:
        yield from ask("/api/robots/")
        game = yield from ask("/api/games/", player="white", elo=elo)
        board, ticket = chess.Board(), {"id": game["id"], "token": game["token"]}
        while True:
            board.push(move := random.choice(list(board.legal_moves)))
            reply = yield from ask("/api/games/play/", **ticket, move=move.uci())
            crowd.commands += 1
            if reply["result"] != "AI_MOVE":
                break
            board.push(chess.Move.from_uci(reply["move"]))
