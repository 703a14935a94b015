"""A game of OpenSpiel's `einstein_wurfelt_nicht`, in our numbers.

There white starts at the bottom right and moves first. So white is red, on a board turned half
round, and each cube keeps its number.
"""

import pyspiel

from boardsvc.games.einstein.rules import DEAD, LAST_CELL, Move, Rolled, Side

GAME = pyspiel.load_game("einstein_wurfelt_nicht")
SIDES = (Side.BLUE, Side.RED)  # by player number
CUBES = [f"{colour}{number}" for colour in "wb" for number in range(1, 7)]
DIRECTIONS = {"diag": 6, "down": 5, "right": 1, "up": 5, "left": 1}


class SpielGame:
    def __init__(self, random):
        self._random = random
        self.state = GAME.new_initial_state()
        for _ in SIDES:  # each side's layout
            self.state.apply_action(random.choice(self.state.legal_actions()))

    @property
    def cells(self):
        board = str(self.state).replace("|", " ").split()
        return tuple(LAST_CELL - board.index(cube) if cube in board else DEAD for cube in CUBES)

    @property
    def winner(self):
        return SIDES[self.state.returns().index(1)] if self.state.is_terminal() else None

    def roll(self, die=None):
        die = die or self._random.randint(1, 6)
        self.state.apply_action(die - 1)
        return Rolled(SIDES[self.state.current_player()], die)

    def actions(self):
        """Each legal Move, and its action. They are read from names such as `W3-diag*`."""
        cells, actions = self.cells, {}
        for action in self.state.legal_actions():
            cube, direction = self.state.action_to_string(action).lower().rstrip("*").split("-")
            piece = CUBES.index(cube)
            ahead = 1 if cube.startswith("w") else -1
            actions[Move(piece, cells[piece] + ahead * DIRECTIONS[direction])] = action
        return actions

    def captures(self, move):
        return self.state.action_to_string(self.actions()[move]).endswith("*")

    def play(self, move):
        self.state.apply_action(self.actions()[move])
