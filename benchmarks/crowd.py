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
OKEY_JOIN = b'{"action":"room","command":"random"}'


class Crowd:
    def __init__(self):
        self.commands = 0
        self.received = 0
        self._poll = select.epoll()
        self._waiting = {}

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
                self.received += len(data)
                if (following := player.send(data)) is not client:
                    self._wait(player, following)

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


class Board:
    """An EinStein board that never moves diagonally, which makes for games of some 40 moves."""

    STEPS = [[reachable(side, cell)[:1] for cell in range(25)] for side in Side]
    seats, opening = 2, b""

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

    seats, opening = 4, OKEY_JOIN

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


def chess_robot(crowd, port, random, sn, elo):
    """A robot whose person moves at random."""
    client = None

    def post(path, **fields):
        nonlocal client
        client = client or connect(port)
        client.send(http_request("POST", path, json.dumps({"sn": sn, **fields}).encode()))
        reply = yield client
        while not reply.rstrip().endswith(b"}"):
            reply += yield client
        head, _, body = reply.partition(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise ConnectionError(f"the server said {reply!r}")
        if b"Connection: close" in head:  # gunicorn's sync worker keeps no connection
            client.close()
            client = None
        return json.loads(body)

    while True:
        yield from post("/api/robots/")
        game = yield from post("/api/games/", player="white", elo=elo)
        board, ticket = chess.Board(), {"id": game["id"], "token": game["token"]}
        while True:
            board.push(move := random.choice(list(board.legal_moves)))
            reply = yield from post("/api/games/play/", **ticket, move=move.uci())
            crowd.commands += 1
            if reply["result"] != "AI_MOVE":
                break
            board.push(chess.Move.from_uci(reply["move"]))
