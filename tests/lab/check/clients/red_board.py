"""An EinStein board that takes itself for red: `red_board.py HOST PORT [again]`."""

import socket
import sys


def tokens(server):
    rest = b""
    while data := server.recv(1024):
        *whole, rest = (rest + data).split(b",")
        yield from whole


def play():
    with socket.create_connection((sys.argv[1], int(sys.argv[2]))) as server:
        words = tokens(server)
        for word in words:
            if word == b"update":
                cells = [int(next(words)) for _ in range(12)]
            elif word == b"move":
                cell = cells[piece := int(next(words))]
                server.sendall(b"move,%d,%d," % (piece, cell + (5 if cell % 5 == 4 else 1)))


play()
while sys.argv[3:]:
    play()
