"""A model of a robot's table, which knows no chess: pieces on squares, an arm and sensors."""

import chess


def pieces_of(board):
    return {chess.square_name(at): piece.symbol() for at, piece in board.piece_map().items()}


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
    marks = "wb." if colours else "110"
    letters = str(board).split()
    return "".join(marks[2 if each == "." else each.islower()] for each in letters)


def sensed_after(moves, colours=False):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return sensed(board, colours)
