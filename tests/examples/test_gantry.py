"""examples/robot/gantry.py, whose G-code is run by a model of the machine that knows no chess."""

import io
import math
import re
import runpy
import sys
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import chess
from hypothesis import given, settings
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.chessrobot.rules.arm import backwards, steps_to_make, steps_to_set_up
from boardsvc.games.chessrobot.wire.detail import of_steps
from tests.support.checkout import ROOT

FOLDER = ROOT / "examples" / "robot"
with patch.object(sys, "path", [str(FOLDER), *sys.path]):
    example = SimpleNamespace(**runpy.run_path(FOLDER / "gantry.py"))
del sys.modules["table"]

WIDTH, DEPTH, A1 = 800, 400, (225, 25)
WORDS = re.compile(r"G0 X\S+ Y\S+|G1 X\S+ Y\S+ F\d+|G4 P[\d.]+|M8|M9|M0 \([^()]*\)")


def point_in(line):
    return tuple(map(float, re.search(r"X([-\d.]+) Y([-\d.]+)", line).groups()))


def clearance(point, start, end):
    along = [b - a for a, b in zip(start, end, strict=True)]
    share = sum((p - a) * d for p, a, d in zip(point, start, along, strict=True))
    share = min(max(share / math.hypot(*along) ** 2, 0), 1)
    return math.dist(point, [a + share * d for a, d in zip(start, along, strict=True)])


class Machine:
    def __init__(self, gantry):
        self.pieces = {point_in(example.in_mm(at)): piece for at, piece in gantry.pieces.items()}
        self.at, self.held = (0, 0), None

    def run(self, lines):
        for line in lines:
            assert len(line) < 80 and WORDS.fullmatch(line), line
            if line == "M8":
                self.held = self.pieces.pop(self.at)
            elif line == "M9":
                self.pieces[self.at], self.held = self.held, None
            elif line.startswith("M0"):
                assert point_in(line) not in self.pieces
                self.pieces[point_in(line)] = line.split()[4]
            elif line.startswith(("G0", "G1")):
                self.go(line, point_in(line))
        assert self.held is None and lines[-1].startswith("G4")

    def go(self, line, end):
        assert 0 <= end[0] <= WIDTH and 0 <= end[1] <= DEPTH, line
        assert line.startswith("G1") == bool(self.held), line
        for point, piece in self.pieces.items() if self.held else ():
            gap = clearance(point, self.at, end) - example.PIECE_MM
            assert gap > 0, f"{line} drags {self.held} into the {piece} at {point}"
        self.at = end

    def board(self):
        board = chess.BaseBoard(None)
        for (x, y), piece in self.pieces.items():
            file, rank = (x - A1[0]) / 50, (y - A1[1]) / 50
            if 0 <= file < 8:
                assert file.is_integer() and rank.is_integer()
                square = chess.square(int(file), int(rank))
                board.set_piece_at(square, chess.Piece.from_symbol(piece))
        return board.board_fen()


class Gantry(SynchronousTestCase):
    def begin(self, fen=chess.STARTING_FEN):
        self.gantry = example.Gantry(fen)
        self.machine = Machine(self.gantry)

    def carry_out(self, steps, wanted):
        lines = self.gantry.g_code(of_steps(steps))
        self.machine.run(lines)
        self.assertEqual(self.machine.board(), wanted.board_fen())
        return lines

    @settings(max_examples=8, deadline=None, derandomize=True)
    @given(st.integers())
    def test_no_piece_touches_another_in_a_whole_game_a_takeback_and_a_reset(self, seed):
        self.begin()
        board, random = chess.Board(), Random(seed)
        while not board.is_game_over():
            move = random.choice(list(board.legal_moves))
            steps = steps_to_make(board, move)
            board.push(move)
            self.carry_out(steps, board)
        board.pop()
        self.carry_out(backwards(steps), board)
        self.carry_out(steps_to_set_up(board, chess.Board()), chess.Board())

    def test_a_knight_leaves_between_the_pawns_and_a_pawn_goes_straight(self):
        self.begin()
        for uci, legs in ("g1f3", range(2, 5)), ("e7e5", [1]):
            board = chess.Board(self.machine.board())
            steps = steps_to_make(board, move := chess.Move.from_uci(uci))
            board.set_piece_at(move.to_square, board.remove_piece_at(move.from_square))
            self.assertIn(sum(line[:2] == "G1" for line in self.carry_out(steps, board)), legs)

    def test_it_waits_for_a_piece_that_the_set_lacks(self):
        self.begin()
        wanted = chess.BaseBoard("4k3/8/8/8/8/8/8/QQQ1K3")
        lines = self.carry_out(steps_to_set_up(chess.Board(), wanted), wanted)
        self.assertEqual(sum(line.startswith("M0 (put a spare Q") for line in lines), 1)

    def test_each_line_waits_for_grbls_ok_and_an_error_stops_the_rest(self):
        written, answers = [], io.BytesIO(b"Grbl 1.1h\r\nok\r\nerror:20\r\n")
        port = SimpleNamespace(write=written.append, readline=answers.readline)
        self.assertRaises(OSError, example.send, port, ["$H", "G7", "M8"])
        self.assertEqual(written, [b"$H\n", b"G7\n"])
