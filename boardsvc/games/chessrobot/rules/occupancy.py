"""The legal move that a board's sensors show, or the reason why they show none."""

from collections.abc import Callable

import chess
from attrs import frozen

from boardsvc.games.chessrobot.rules import objections
from boardsvc.games.chessrobot.rules.objections import IllegalMove

FEN_ORDER = [chess.square_mirror(square) for square in chess.SQUARES]

# How a board may stand, or its sensors be wired, with the flips that set a reading right.
_MISALIGNMENTS = {
    "the board is turned half round": (chess.flip_vertical, chess.flip_horizontal),
    "the ranks are mirrored (a1 comes first)": (chess.flip_vertical,),
    "the files are mirrored (h8 comes first)": (chess.flip_horizontal,),
    "the board is turned a quarter left": (chess.flip_diagonal, chess.flip_vertical),
    "the board is turned a quarter right": (chess.flip_vertical, chess.flip_diagonal),
    "it is mirrored in the a1-h8 diagonal": (chess.flip_diagonal,),
    "it is mirrored in the a8-h1 diagonal": (chess.flip_anti_diagonal,),
}


@frozen
class Occupancy:
    """The squares that hold a piece. Some sensors know which of those are `white`, and a camera
    also the `kinds`: the squares of the pawns, then of the knights, and so on."""

    occupied: chess.Bitboard
    white: chess.Bitboard | None = None
    kinds: tuple[chess.Bitboard, ...] = ()

    @classmethod
    def of(cls, board: chess.BaseBoard) -> "Occupancy":
        return cls(board.occupied, board.occupied_co[chess.WHITE], _kinds(board))

    def mismatch(self, board: chess.BaseBoard) -> chess.Bitboard:
        squares = self.occupied ^ board.occupied
        if self.white is not None:
            squares |= self.white ^ board.occupied_co[chess.WHITE]
        for sensed, actual in zip(self.kinds, _kinds(board) if self.kinds else (), strict=True):
            squares |= sensed ^ actual
        return squares

    def flipped(self, *flips: Callable[[chess.Bitboard], chess.Bitboard]) -> "Occupancy":
        occupied, white, kinds = self.occupied, self.white, self.kinds
        for flip in flips:
            occupied, white, kinds = flip(occupied), white and flip(white), tuple(map(flip, kinds))
        return Occupancy(occupied, white, kinds)

    def within(self, squares: chess.Bitboard) -> "Occupancy":
        """With every other square empty."""
        return self.flipped(squares.__and__)

    def marks(self) -> str:
        """As a client sends it."""
        return "".join(self._mark(chess.BB_SQUARES[square]) for square in FEN_ORDER)

    def _mark(self, square: chess.Bitboard) -> str:
        if self.white is None:
            return "1" if self.occupied & square else "0"
        for letter, squares in zip("pnbrqk", self.kinds, strict=False):
            if squares & square:
                return letter.upper() if self.white & square else letter
        return "w" if self.white & square else "b" if self.occupied & square else "."

    def __repr__(self) -> str:
        return f"Occupancy({self.marks()})"


def _kinds(board: chess.BaseBoard) -> tuple[chess.Bitboard, ...]:
    return board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings


def square_names(squares: chess.Bitboard) -> list[str]:
    return [chess.square_name(square) for square in FEN_ORDER if squares >> square & 1]


class SeveralFit(IllegalMove):
    def __init__(self, candidates: list[str]) -> None:
        choice = ", ".join(candidates)
        super().__init__("several-moves-fit", f"the sensors fit {choice}; send one as `move`")
        self.candidates = candidates


class NoneFits(IllegalMove):
    def __init__(self, reason: str, differs: list[str]) -> None:
        super().__init__("no-move-fits", reason)
        self.differs = differs


def sense_move(board: chess.Board, occupancy: Occupancy) -> chess.Move:
    """If sensors cannot tell what a pawn became, each promotion is a candidate, the queen first."""
    fitting = _moves_that_fit(board, occupancy)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        fitting.sort(key=lambda move: (move.uci()[:4], -(move.promotion or 0)))
        raise SeveralFit([move.uci() for move in fitting])
    raise NoneFits(_objection(board, occupancy), differing_squares(board, occupancy))


def differing_squares(board: chess.Board, occupancy: Occupancy) -> list[str]:
    return square_names(occupancy.mismatch(board))


def misalignment(board: chess.Board, occupancy: Occupancy) -> str | None:
    """How the sensors would have to be wired for this reading to be that position."""
    causes = [
        cause
        for cause, flips in _MISALIGNMENTS.items()
        if not occupancy.flipped(*flips).mismatch(board)
    ]
    return f"the sensors fit if {', or if '.join(causes)}" if causes else None


def _moves_that_fit(board: chess.Board, occupancy: Occupancy) -> list[chess.Move]:
    vacated = board.occupied & ~occupancy.occupied
    # Only a capture fills no square. python-chess finds castling by the square of its rook.
    targets = (occupancy.occupied & ~board.occupied or occupancy.occupied) | vacated
    moves = board.generate_legal_moves(vacated, targets)
    return [move for move in moves if _fits(board, move, occupancy)]


def _fits(board: chess.Board, move: chess.Move, occupancy: Occupancy) -> bool:
    after = board.copy(stack=False)
    after.push(move)
    return not occupancy.mismatch(after)


def _objection(board: chess.Board, occupancy: Occupancy) -> str:
    differences = chess.SquareSet(occupancy.mismatch(board))
    if not differences:
        return "the sensors show that nothing has moved"
    vacated = board.occupied & ~occupancy.occupied
    origins, targets = differences & vacated, differences - vacated
    reason = None
    if len(origins) == len(targets) == 1:
        move = chess.Move(origins.pop(), targets.pop())
        if not any(
            each.to_square == move.to_square for each in board.generate_legal_moves(vacated)
        ):
            reason = objections.to_move(board, move)
    if causes := _misalignments(board, occupancy):
        misaligned = f"the sensors fit {', or '.join(causes)}; send the squares from a8 to h1"
        return f"{reason}; or {misaligned}" if reason else misaligned
    return (
        reason or "no legal move fits the sensors; put the squares in `differs` back as they were"
    )


def _misalignments(board: chess.Board, occupancy: Occupancy) -> list[str]:
    return [
        f"{moves[0]} if {cause}"
        for cause, flips in _MISALIGNMENTS.items()
        if (moves := _moves_that_fit(board, occupancy.flipped(*flips)))
    ]
