"""A gantry under the board, whose magnet drags pieces: from the server's steps to G-code for GRBL.

    curl -s localhost:8080/api/games/setup -d from=FEN -d fen=FEN | python gantry.py FEN

Places are counted in half squares from the middle of a1, so the lines between squares are places
too. A piece goes along those lines wherever a straighter way is too narrow.
"""

import heapq
import json
import math
import sys
from collections import Counter
from itertools import pairwise, product

from table import START, pieces_of

SQUARE_MM = 50
#: Pieces must be narrower than half a square, to pass between two others.
PIECE_MM = 24
DRAG_MM_A_MINUTE = 3000
MAGNET_SECONDS = 0.2

# Three columns beside the board for each colour: White's left of the a-file, Black's right of h.
WHITE_STORE = list(product((-4, -6, -8), range(0, 16, 2)))
BLACK_STORE = list(product((18, 20, 22), range(0, 16, 2)))
LEFT, RIGHT, BOTTOM, TOP = -9, 23, -1, 15
#: One set, and a second queen for each side.
PIECES = Counter([*pieces_of(START).values(), "Q", "q"])

#: Home, millimetres, absolute, and the home corner is the origin.
PREAMBLE = ["$H", "G21 G90", "G92 X0 Y0"]


def place_of(square):
    return 2 * "abcdefgh".index(square[0]), 2 * (int(square[1]) - 1)


def in_mm(place):
    return f"X{(place[0] - LEFT) * SQUARE_MM / 2:g} Y{(place[1] - BOTTOM) * SQUARE_MM / 2:g}"


def store_for(piece):
    return WHITE_STORE if piece.isupper() else BLACK_STORE


class Gantry:
    """It knows where each piece is. Those that `fen` lacks begin in the stores, in order."""

    def __init__(self, fen=START):
        self.pieces = {place_of(square): piece for square, piece in pieces_of(fen).items()}
        for piece in sorted((PIECES - Counter(self.pieces.values())).elements()):
            self.pieces[self.free_place(piece)] = piece

    def g_code(self, steps):
        """Call it for the person's moves too, and drop those lines. They put a piece that they
        take in the first gap of its store."""
        lines = []
        for step in steps:
            match step:
                case {"op": "move", "from": origin, "to": target}:
                    lines += self.drag(place_of(origin), place_of(target))
                case {"op": "remove", "square": square, "piece": piece}:
                    lines += self.drag(place_of(square), self.free_place(piece))
                case {"op": "place", "square": square, "piece": piece}:
                    lines += self.fetch(piece, place_of(square))
        # GRBL's `ok` means only that a line is queued. A dwell's comes once motion has ended.
        return [*lines, "G4 P0.01"]

    def free_place(self, piece):
        for place in store_for(piece):
            if place not in self.pieces:
                return place
        raise ValueError(f"there is no room beside the board for another {piece}")

    def fetch(self, piece, target):
        stored = [place for place in store_for(piece) if self.pieces.get(place) == piece]
        if stored:
            return self.drag(min(stored, key=lambda place: math.dist(place, target)), target)
        place = self.free_place(piece)
        self.pieces[place] = piece
        # M0 waits for the cycle start button.
        return [f"M0 (put a spare {piece} at {in_mm(place)})", *self.drag(place, target)]

    def drag(self, origin, target):
        piece = self.pieces.pop(origin)
        turns = corners(self.path(origin, target))
        self.pieces[target] = piece
        return [
            f"G0 {in_mm(origin)}",
            "M8",
            f"G4 P{MAGNET_SECONDS}",
            *(f"G1 {in_mm(place)} F{DRAG_MM_A_MINUTE}" for place in turns),
            "M9",
            f"G4 P{MAGNET_SECONDS}",
        ]

    def path(self, origin, target):
        """The shortest, by A*."""
        frontier, came_from = [(0, 0, origin, None)], {}
        while target not in came_from:
            _, length, place, before = heapq.heappop(frontier)
            if place not in came_from:
                came_from[place] = before
                for near in self.neighbours(place):
                    longer = length + math.dist(place, near)
                    heapq.heappush(
                        frontier, (longer + math.dist(near, target), longer, near, place)
                    )
        path = [target]
        while path[-1] != origin:
            path.append(came_from[path[-1]])
        return path[::-1]

    def neighbours(self, place):
        """A diagonal may not cut the corner of a piece."""
        x, y = place
        for near_x, near_y in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
            is_inside = LEFT <= near_x <= RIGHT and BOTTOM <= near_y <= TOP
            passed = {(near_x, near_y), (near_x, y), (x, near_y)}
            if is_inside and passed.isdisjoint(self.pieces):
                yield near_x, near_y


def corners(path):
    """Where it turns, and its end."""
    headings = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(path)]
    turns = zip(path[1:], pairwise([*headings, None]), strict=True)
    return [place for place, (before, after) in turns if before != after]


def send(port, lines):
    """To GRBL, on a binary file such as pyserial's `Serial("/dev/ttyUSB0", 115200)`."""
    for line in lines:
        port.write(f"{line}\n".encode())
        while (answer := port.readline().strip()) != b"ok":
            if answer.startswith((b"error", b"ALARM")):
                raise OSError(f"GRBL answered {line} with {answer.decode()}")


if __name__ == "__main__":
    gantry = Gantry(" ".join(sys.argv[1:]) or START)
    print(*PREAMBLE, *gantry.g_code(json.load(sys.stdin)["steps"]), sep="\n")
