"""Well-behaved clients on blocking sockets. Each generator plays one game, a move for each
`next`, and hangs up when it is closed."""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from random import Random

import chess

from tests.games.einstein.boards import answer

HOST = "127.0.0.1"
TIMEOUT = 60
#: What the server needs so that a reply takes no longer than the work.
NO_GAPS = ("--arduino-gap", 0, "--okey-gap", 0)


class Client:
    def __init__(self, port, tls=None):
        self.socket = socket.create_connection((HOST, port), TIMEOUT)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname="localhost")
        self.send = self.socket.sendall
        self.close = self.socket.close
        self._buffer = b""

    def receive(self):
        if not (data := self.socket.recv(65536)):
            raise EOFError
        return data

    def until(self, terminator):
        while terminator not in self._buffer:
            self._buffer += self.receive()
        found, _, self._buffer = self._buffer.partition(terminator)
        return found

    def drain(self):
        """Read until the server hangs up, yielding whenever nothing has come."""
        self.socket.setblocking(False)
        while True:
            try:
                if not self.socket.recv(1 << 20):
                    return
            except BlockingIOError:
                yield


def einstein(ports, connect=Client):
    """Both boards of a match. Nobody else may connect while they do."""
    with ExitStack() as stack:
        pair = [stack.enter_context(closing(connect(ports["einstein"]))) for _ in range(2)]
        mover, other = pair
        while True:
            while (word := mover.until(b",")) != b"move":
                if word in (b"win", b"lose", b"abort"):
                    return
                if word == b"update":
                    cells = [int(mover.until(b",")) for _ in range(12)]
            move = answer(cells, int(mover.until(b",")))
            yield
            mover.send(move)
            mover, other = other, mover


def _ask(seat, action, command, **fields):
    seat.send(json.dumps({"action": action, "command": command, **fields}).encode() + b"\n")


def _hear(seat, *keys, action=None):
    while True:
        message = json.loads(seat.until(b"\n"))
        if "error" in message:
            raise RuntimeError(message)
        if message.get("action") == "end":
            return None
        if message.get("action") == action and all(key in message for key in keys):
            return message


def okey(ports, bots=0, connect=Client):
    """The people of a room, who throw what they draw."""
    with ExitStack() as stack:
        seats = [stack.enter_context(closing(connect(ports["okey"]))) for _ in range(4 - bots)]
        _ask(seats[0], "room", "create", bots=bots)
        room = _hear(seats[0], "token")["game_id"]
        for guest in seats[1:]:
            _ask(guest, "room", "join", game_id=room)
            _hear(guest, "token")
        while True:
            for seat in seats:
                if not (prompt := _hear(seat, "hand", action="get")):
                    return
                yield
                _ask(seat, "game", "draw", game_id=room)
                if not _hear(seat, "get", action="throw"):
                    return
                yield
                _ask(seat, "game", "throw", game_id=room, hand=prompt["hand"])


def zappy(ports, random):
    """A player that wanders until it starves."""
    commands = (b"Forward", b"Left", b"Look", b"Take food", b"Broadcast hi", b"Inventory")
    with closing(Client(ports["zappy"])) as client:
        client.send(random.choice([b"red\n", b"blue\n"]))
        client.until(b"\n")
        while client.until(b"\n") not in (b"ko", b"dead") or random.random() < 0.9:
            yield
            client.send(random.choice(commands) + b"\n")


def chess_robot(ports, random, sn):
    """A robot whose person moves at random."""
    with closing(HTTPConnection(HOST, ports["http"], TIMEOUT)) as http:

        def post(path, **fields):
            http.request("POST", path, json.dumps(fields))
            return json.load(http.getresponse())

        while not (game := post("/api/robots", sn=sn)):
            post("/api/games", sn=sn, player="white", elo=800)
        board = chess.Board()
        while True:
            yield
            board.push(move := random.choice(list(board.legal_moves)))
            reply = post("/api/games/play", id=game["id"], token=game["token"], move=move.uci())
            if reply["result"] != "AI_MOVE":
                return
            board.push_uci(reply["move"])


def long_chess_game(ports, plies=800):
    """Two people who avoid every ending. It is played at once, and is no generator."""
    random, board = Random(1), chess.Board()
    with closing(HTTPConnection(HOST, ports["http"], TIMEOUT)) as http:

        def post(path, **fields):
            http.request("POST", path, json.dumps(fields))
            if "error" in (reply := json.load(http.getresponse())):
                raise RuntimeError(reply)
            return reply

        def goes_on(move):
            board.push(move)
            ends = board.is_game_over() or board.is_repetition(2)
            board.pop()
            return not ends

        post("/api/robots", sn="long")
        game = post("/api/games", sn="long", player="white", opponent="person")
        tokens = {chess.WHITE: game["token"], chess.BLACK: game["opponent_token"]}
        while board.ply() < plies:
            moves = sorted(board.legal_moves, key=lambda _: random.random())
            moves.sort(key=lambda move: board.is_zeroing(move) != (board.halfmove_clock > 40))
            move = next(filter(goes_on, moves))
            post(
                "/api/games/play",
                id=game["id"],
                token=tokens[board.turn],
                move=move.uci(),
                wait=0.001,
            )
            board.push(move)


def listener(port, request):
    """A GUI or a spectator, which reads whatever it is sent."""
    with closing(Client(port)) as client:
        client.send(request)
        yield from client.drain()


def http_request(method, path, body=b"", feed=False):
    headers = "Accept: text/event-stream\r\n" if feed else ""
    headers += "Content-Type: application/json\r\n" if body.startswith(b"{") else ""
    head = f"{method} {path} HTTP/1.1\r\nHost: a\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
    return head.encode() + body
