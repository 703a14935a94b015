"""The hardware, simulated: pieces, 64 switches, lights, an arm, and a person who moves at random.

Replace the six methods of Table that have a docstring with your own. None needs to know chess.
"""

import random
from collections import deque

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"
SQUARES = [file + rank for rank in "87654321" for file in "abcdefgh"]
#: How many scans of the sensors pass between two acts of a hand, or of the arm. The server takes
#: a change that is undone within 0.05 s for a flicker.
SCANS_AN_ACT = 7


def square_index(square):
    return SQUARES.index(square)


def pieces_of(fen):
    rows = fen.split()[0].replace("/", "")
    letters = "".join("." * int(each) if each.isdigit() else each for each in rows)
    return {square: each for square, each in zip(SQUARES, letters, strict=True) if each != "."}


def reading_of(fen):
    pieces = pieces_of(fen)
    return "".join("1" if square in pieces else "0" for square in SQUARES)


class Table:
    #: A program makes this person's moves, which Lichess forbids. Set it to False for a real one.
    is_automatic = True

    def __init__(self):
        self.pieces = pieces_of(START)
        # The switches follow the pieces one act at a time, as they would a real hand or arm.
        self.acts = deque()  # each a square, and the piece put there, or None if one was lifted
        self.shown = dict(self.pieces)
        self.scans = 0
        self.lit = []

    def read_sensors(self):
        """The switches from a8 to h1, as 0 and 1. A thread calls it a hundred times a second."""
        self.scans += 1
        if self.acts and self.scans % SCANS_AN_ACT == 0:
            square, piece = self.acts.popleft()
            self.shown[square] = piece
        return "".join("1" if self.shown.get(square) else "0" for square in SQUARES)

    def light(self, state, squares):
        """Show where the pieces differ from the game. `state` says why."""
        if state == "wrong" and squares != self.lit:
            print("wrong:", *squares)
        self.lit = squares if state == "wrong" else []

    def carry_out(self, steps):
        """Drive the arm, and return once it is done. gantry.py turns steps into G-code."""
        for step in steps:
            print("arm:", *step.values())
            match step:
                case {"op": "remove", "square": square}:
                    self.lift(square)
                case {"op": "move", "from": origin, "to": target}:
                    self.put(target, self.lift(origin))
                case {"op": "place", "square": square, "piece": letter}:
                    self.put(square, letter)

    def ask_for_position(self, fen):
        """Have the person check that the pieces stand as in `fen`. The lights help."""
        self.pieces = pieces_of(fen)
        self.shown = dict(self.pieces)

    def prompt_move(self, legal):
        """Tell the person that it is their turn. `legal` has their moves, such as e2e4."""
        move = random.choice([each for each in legal if each[4:] in ("", "q")])
        print(f"person: {move}")
        self.make_by_hand(move)

    def ask_to_agree(self, offer):
        """Let the person answer an offer of a draw, a takeback, a pause or to resume."""
        print(f"the opponent offers a {offer}")
        return offer != "draw"

    def make_by_hand(self, move):
        origin, target = move[:2], move[2:4]
        piece, files = self.lift(origin), ord(target[0]) - ord(origin[0])
        if target in self.pieces:
            self.lift(target)
        elif piece in "Pp" and files:
            self.lift(target[0] + origin[1])
        self.put(target, {"P": "Q", "p": "q"}[piece] if move[4:] else piece)
        if piece in "Kk" and abs(files) == 2:
            corner, beside = ("h", "f") if files > 0 else ("a", "d")
            self.put(beside + origin[1], self.lift(corner + origin[1]))

    def lift(self, square):
        self.acts.append((square, None))
        return self.pieces.pop(square)

    def put(self, square, piece):
        if square in self.pieces:
            raise RuntimeError(f"{piece} was put on the {self.pieces[square]} at {square}")
        self.acts.append((square, piece))
        self.pieces[square] = piece
