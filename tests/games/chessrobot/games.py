"""Games that reach each ending, in SAN."""

import chess

from boardsvc.games.chessrobot.rules.events import Colour, Configured, Staged
from boardsvc.games.chessrobot.rules.game import Game, apply
from boardsvc.games.chessrobot.rules.turns import RULES

TOKEN = "the-token"

BLACK_MATES = "f3 e5 g4 Qh4#"
WHITE_MATES = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
WHITE_STALEMATES = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7+ Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"
BLACK_REPEATS_FIVEFOLD = " ".join(["Nf3 Nf6 Ng1 Ng8"] * 4)


def in_uci(moves, fen=chess.STARTING_FEN):
    board = chess.Board(fen)
    return [board.push_san(san).uci() for san in moves.split()]


def after(moves="", person=Colour.WHITE, fen=chess.STARTING_FEN):
    game = apply(Game(), Staged("1", TOKEN, 1200, person))
    game = apply(game, Configured(fen))
    for uci in in_uci(moves, fen):
        for event in RULES.play(game, game.turn, chess.Move.from_uci(uci), None):
            game = apply(game, event)
    return game
