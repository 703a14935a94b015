"""The legal move that a board's sensors show, or the reason why they show none."""

import chess
from attrs import frozen

from boardsvc.games.chessrobot.rules.notation import IllegalMove, read_move

FEN_ORDER = [chess.square_mirror(square) for square in chess.SQUARES]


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
    vacated = board.occupied & ~occupancy.occupied
    fitting = [
        move for move in board.generate_legal_moves(vacated) if _fits(board, move, occupancy)
    ]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        fitting.sort(key=lambda move: (move.uci()[:4], -(move.promotion or 0)))
        raise SeveralFit([move.uci() for move in fitting])
    differences = occupancy.differences(board)
    differs = [chess.square_name(square) for square in FEN_ORDER if square in differences]
    raise NoneFits(_objection(board, differences, vacated), differs)


def _fits(board: chess.Board, move: chess.Move, occupancy: Occupancy) -> bool:
    after = board.copy(stack=False)
    after.push(move)
    return not occupancy.differences(after)


def _objection(board: chess.Board, differences: chess.SquareSet, vacated: chess.Bitboard) -> str:
    if not differences:
        return "the sensors show that nothing has moved"
    origins, targets = differences & vacated, differences - vacated
    if len(origins) == len(targets) == 1:
        try:
            read_move(board, chess.square_name(origins.pop()) + chess.square_name(targets.pop()))
        except IllegalMove as refusal:
            return refusal.reason
    return "no legal move fits the sensors; put the squares in `differs` back as they were"
