"""Positions for tests: set up by hand, or reached by random play."""

from functools import reduce

from boardsvc.games.einstein import rules


def board(cells_by_piece):
    return tuple(cells_by_piece.get(piece, rules.DEAD) for piece in range(12))


def random_game(random):
    """The game at each turn, and at its end."""
    game = reduce(rules.apply, rules.decide_start(rules.Layout.RANDOM, random), rules.Game())
    while game.ending is None:
        yield game
        move = random.choice(rules.legal_moves(game.cells, game.roll))
        game = reduce(rules.apply, rules.decide_move(game, game.turn, move, random), game)
    yield game
