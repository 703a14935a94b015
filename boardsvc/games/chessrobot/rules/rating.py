"""Which games say how well a player plays, and so are rated."""

import chess

from boardsvc.core.strategy import BotLevel
from boardsvc.games.chessrobot.rules.game import Terms

ELO_OF_LEVEL = {BotLevel.EASY: 800, BotLevel.NORMAL: 1400, BotLevel.HARD: 2000}
LEVEL_OF_ELO = {elo: level for level, elo in ELO_OF_LEVEL.items()}


def is_fair_test(terms: Terms) -> bool:
    """From the start, with no help, against a bot's level or a person with a token of their own."""
    if terms.helped or terms.one_board or terms.lichess or terms.setup.fen != chess.STARTING_FEN:
        return False
    return terms.between_people or terms.elo in LEVEL_OF_ELO


def is_rated(terms: Terms) -> bool:
    people = terms.seating.people.values()
    return is_fair_test(terms) and bool(people) and all(each.player for each in people)
