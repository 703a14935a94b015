"""The hardware, simulated: pieces, sensors, an arm, and a person who moves at random.

Replace the five async methods with your own. Only the pretend person needs to know any chess.
"""

import random

import chess


class Table:
    def __init__(self):
        self.pieces = chess.BaseBoard()
        self.last_move = None

    async def set_up(self, fen=chess.STARTING_FEN):
        """Have the person arrange the pieces as in `fen`."""
        self.pieces = chess.BaseBoard(fen.split()[0])

    async def persons_move(self, fen):
        """Wait until the person presses the button, and read the sensors from a8 to h1.

        It is cancelled if something else happens first, such as a takeback from a phone.
        """
        board = chess.Board(fen)
        if board.board_fen() != self.pieces.board_fen():
            raise RuntimeError(f"the pieces stand as {self.pieces.board_fen()}, not as {fen}")
        self.last_move = random.choice(list(board.legal_moves))
        print(f"person: {board.san_and_push(self.last_move)}")
        self.pieces = chess.BaseBoard(board.board_fen())
        squares = (chess.square(file, rank) for rank in range(7, -1, -1) for file in range(8))
        return "".join("1" if self.pieces.piece_at(square) else "0" for square in squares)

    async def ask_which(self, candidates):
        """Let the person say which move it was, when the sensors cannot tell."""
        print(f"which of {', '.join(candidates)}?")
        return self.last_move.uci()

    async def ask_to_agree(self, offer):
        """Let the person answer the opponent's offer of a "draw" or a "takeback"."""
        print(f"the opponent offers a {offer}")
        return offer == "takeback"

    async def carry_out(self, steps):
        """Drive the arm."""
        for step in steps:
            print("arm:", *step.values())
            match step:
                case {"op": "remove", "square": square}:
                    self.lift(square)
                case {"op": "move", "from": origin, "to": target}:
                    self.lower(target, self.lift(origin))
                case {"op": "place", "square": square, "piece": letter}:
                    self.lower(square, chess.Piece.from_symbol(letter))

    def lift(self, square):
        return self.pieces.remove_piece_at(chess.parse_square(square))

    def lower(self, square, piece):
        self.pieces.set_piece_at(chess.parse_square(square), piece)
