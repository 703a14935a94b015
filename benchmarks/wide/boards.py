"""Scenes of real boards: a chess robot, and an Arduino on a serial port."""

import io
import os
import tty
from contextlib import ExitStack
from itertools import cycle, islice

from chess import BB_SQUARES, SquareSet
from chess.pgn import read_game

from benchmarks import players
from benchmarks.players import NO_GAPS, Client
from benchmarks.servers import Server


def chess(watch, scale, folder):
    """A game of chess of 80 plies, and of 800"""
    with Server("--data", folder, "--games", "chess") as watch.server:
        with watch("play it", "HTTP"):
            players.long_chess_game(watch.server.ports, 80 * scale)
        watch.get("its view", "/api/v1/matches/1")
        watch.get("its events", "/api/v1/matches/1/events")
        last = f"views=true&after={80 * scale - 25}&limit=25"  # as a replay asks
        watch.get("its last 25 views", f"/api/v1/matches/1/events?{last}")
        watch.get("its PGN", "/api/v1/matches/1/export")
        watch.command("its PGN", "export", "--data", folder, 1)
        watch.page("its board", "/match/1", "main svg")
        watch.page("its replay", "/match/1/replay/0", "main input[type=range]")


def robot(watch, scale, folder):
    """A game of 60 plies at one board with a clock, and of 600, the most that is reviewed"""
    with Server("--data", folder, "--games", "chess") as watch.server:
        post = watch.server.post
        players.long_chess_game(watch.server.ports, 60 * scale)
        game = read_game(io.StringIO(watch.server.text("/api/v1/matches/1/export")))
        post("/api/robots", {"sn": "one"})
        terms = {"sn": "one", "player": "white", "opponent": "board", "clock": "600+5"}
        begun = post("/api/games", terms)
        ticket, path = {"id": begun["id"], "token": begun["token"]}, f"/api/games/{begun['id']}"
        with watch("play it", "HTTP"):
            for move in game.mainline_moves():
                post("/api/games/play", ticket | {"move": move.uci()})
        board = game.end().board()
        lifted = [board.occupied & ~BB_SQUARES[move.from_square] for move in board.legal_moves]
        readings = [_switches(each) for lift in lifted for each in (board.occupied, lift)]
        watch.post("sense: a first reading", "/api/games/sense", ticket | readings[0])
        with watch("sense: 200 pieces lifted or put back", "HTTP", grows=False):
            for reading in islice(cycle(readings), 1, 201):
                post("/api/games/sense", ticket | reading)
        watch.post("the steps to set it up again", "/api/games/setup", ticket, grows=False)
        watch.post("take a move back", f"{path}/takeback", ticket)
        watch.get("its PGN, with the clock", f"{path}/pgn")
        post(f"{path}/resign", ticket)
        with watch("review it", "HTTP"):
            watch.server.get(f"{path}/review")
        watch.get("its PGN, with the review", f"{path}/pgn?review=true")


def _switches(occupied):
    ranks = SquareSet(occupied).mirror()  # from a8, as in a FEN
    return {"occupancy": "".join("01"[full] for full in ranks.tolist())}


class SerialBoard(Client):
    """The board's end of a pseudo-terminal. It prints `chatter` before each move."""

    def __init__(self, chatter):
        board, self._host = os.openpty()
        tty.setraw(self._host)
        self.device = os.ttyname(self._host)
        self._line = io.FileIO(board, "r+")
        self._chatter, self._buffer = chatter, b""

    def receive(self):
        return self._line.read(65536)

    def send(self, move):
        self._line.write(self._chatter + move)

    def close(self):
        self._line.close()
        os.close(self._host)


def bridge(watch, scale, folder):
    """A game of two boards on USB that print 10 debug lines for each move, and 100"""
    chatter = b"# thinking about it\r\n" * 10 * scale
    with Server("--data", folder, "--seed", 1, *NO_GAPS) as watch.server, ExitStack() as stack:
        where = ("--host", players.HOST, "--port", watch.server.ports["einstein"])
        boards = [SerialBoard(chatter) for _ in range(2)]
        for board in boards:
            stack.enter_context(watch.running("bridge", board.device, *where))("connected to")
        with watch("play through the bridge", "serial"):
            list(players.einstein(watch.server.ports, connect=lambda port: boards.pop(0)))
