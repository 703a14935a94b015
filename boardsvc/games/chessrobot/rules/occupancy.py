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
    """The squares that hold a piece and, if the sensors know colours, which of them are White's."""

    occupied: chess.Bitboard
    white: chess.Bitboard | None = None

    def differences(self, board: chess.Board) -> chess.SquareSet:
        squares = chess.SquareSet(self.occupied ^ board.occupied)
        if self.white is not None:
            squares |= self.white ^ board.occupied_co[chess.WHITE]
        return squares

    def flipped(self, *flips: Callable[[chess.Bitboard], chess.Bitboard]) -> "Occupancy":
        occupied, white = self.occupied, self.white
        for flip in flips:
            occupied, white = flip(occupied), white and flip(white)
        return Occupancy(occupied, white)

    def __repr__(self) -> str:
        """As a client sends it, for the inspector."""
        occupied, white = chess.SquareSet(self.occupied), chess.SquareSet(self.white or 0)
        marks = "01" if self.white is None else ".bw"
        squares = "".join(marks[(each in occupied) + (each in white)] for each in FEN_ORDER)
        return f"Occupancy({squares})"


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
    """Sensors cannot tell what a pawn became, so each promotion is a candidate, the queen first."""
    fitting = _moves_that_fit(board, occupancy)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        fitting.sort(key=lambda move: (move.uci()[:4], -(move.promotion or 0)))
        raise SeveralFit([move.uci() for move in fitting])
    raise NoneFits(_objection(board, occupancy), differing_squares(board, occupancy))


def differing_squares(board: chess.Board, occupancy: Occupancy) -> list[str]:
    differences = occupancy.differences(board)
    return [chess.square_name(square) for square in FEN_ORDER if square in differences]


def _moves_that_fit(board: chess.Board, occupancy: Occupancy) -> list[chess.Move]:
    vacated = board.occupied & ~occupancy.occupied
    return [move for move in board.generate_legal_moves(vacated) if _fits(board, move, occupancy)]


def _fits(board: chess.Board, move: chess.Move, occupancy: Occupancy) -> bool:
    after = board.copy(stack=False)
    after.push(move)
    return not occupancy.differences(after)


def _objection(board: chess.Board, occupancy: Occupancy) -> str:
    differences = occupancy.differences(board)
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
