"""A UCI program that shows one fault a run: the next word in a file of faults."""

import os
import sys
import time
from pathlib import Path

import chess


def serve(folder):
    fault, *later = (folder / "faults").read_text().split() or ["none"]
    (folder / "faults").write_text(" ".join(later))
    with (folder / "pids").open("a") as pids:
        print(os.getpid(), file=pids)
    for line in sys.stdin:
        with (folder / "heard").open("a") as heard:
            heard.write(line)
        match line.split():
            case ["uci"]:
                print("option name Hash type spin default 16 min 1 max 64")
                print("option name Style type string default wild")
                print("uciok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "startpos"]:
                board = chess.Board()
            case ["position", "fen", *words]:
                board = chess.Board(" ".join(words[:6]))
                for move in words[7:]:
                    board.push_uci(move)
            case ["go", *_]:
                think(fault, board, folder)


def think(fault, board, folder):
    match fault:
        case "die":
            sys.exit("out of cheese")
        case "hang":
            (folder / "hanging").touch()
            time.sleep(600)
        case "babble":
            print("x" * 100_000, end="", flush=True)
        case "none":
            print("bestmove", min(move.uci() for move in board.legal_moves), flush=True)
        case move:
            print("bestmove", move, flush=True)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
