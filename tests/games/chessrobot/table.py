"""A model of a robot's table, which knows no chess: pieces on squares, an arm and sensors."""

import chess

PIECES = [
    (chess.Piece(kind, colour).symbol(), kind, colour)
    for kind in chess.PIECE_TYPES
    for colour in chess.COLORS
]


def pieces_of(board):
    return {
        chess.SQUARE_NAMES[at]: letter
        for letter, kind, colour in PIECES
        for at in chess.scan_forward(board.pieces_mask(kind, colour))
    }


def carry_out(pieces, steps):
    """Fails if the arm grasps at nothing, or puts a piece on another."""
    pieces = dict(pieces)
    for step in steps:
        if step["op"] == "remove":
            assert pieces.pop(step["square"]) == step["piece"], f"{step} names another piece"
            continue
        moving = step["op"] == "move"
        target = step["to" if moving else "square"]
        assert target not in pieces, f"{step} lands on {pieces[target]}"
        pieces[target] = pieces.pop(step["from"]) if moving else step["piece"]
    return pieces


def sensed(board, colours=False):
    def marks(squares):  # from a8 to h1
        return f"{chess.flip_horizontal(squares):064b}"

    if not colours:
        return marks(board.occupied)
    both = zip(marks(board.occupied), marks(board.occupied_co[chess.WHITE]), strict=True)
    return "".join("w" if white == "1" else "b" if full == "1" else "." for full, white in both)


def sensed_after(moves, colours=False):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return sensed(board, colours)
