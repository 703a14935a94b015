"""Games that reach each ending, in SAN."""

import chess

from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.game import Colour, Game, Staged, apply

TOKEN = "the-token"

BLACK_MATES = "f3 e5 g4 Qh4#"
WHITE_MATES = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
WHITE_STALEMATES = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7+ Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"
BLACK_REPEATS_FIVEFOLD = " ".join(["Nf3 Nf6 Ng1 Ng8"] * 4)


def in_uci(moves):
    board = chess.Board()
    return [board.push_san(san).uci() for san in moves.split()]


def after(moves="", person=Colour.WHITE):
    game = apply(Game(), Staged("1", TOKEN, 1200, person))
    for uci in in_uci(moves):
        for event in referee.make(game.board(), chess.Move.from_uci(uci)):
            game = apply(game, event)
    return game
