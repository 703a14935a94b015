"""Where each thing lies in a Zappy observation, which is one vector of float32."""

from boardsvc.envs.zappy.actions import ACTIONS, WORDS
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.resources import Resource

DIRECTIONS = 9  # 0 is the player's own tile, 1 is ahead, and the rest go round by the left
TILE_SIZE = 2 + len(Resource)  # other players, eggs, food and the six stones
TILES_IN_SIGHT = (TOP_LEVEL + 1) ** 2


def _after(previous: slice, length: int) -> slice:
    return slice(previous.stop, previous.stop + length)


LEVEL = 0
#: 1 while the last action or a ritual is under way. The agent's action is then ignored.
BUSY = 1
#: 1 if the last action was answered by `ko`, or a ritual has failed since.
FAILED = 2
#: As the server last told it.
FREE_SLOTS = 3
TICKS_SINCE_INVENTORY = 4
TICKS_SINCE_LOOK = 5
#: Where the player stands, seen from its last `Look`: tiles ahead, and tiles to the right.
AHEAD = 6
RIGHT = 7
#: Quarter turns to the right since the last `Look`, from 0 to 3.
TURNS = 8
#: The last `Inventory`, and what was taken or set down since. Meals are not told.
INVENTORY = slice(9, 9 + len(Resource))
#: One-hot.
LAST_ACTION = _after(INVENTORY, len(ACTIONS))
#: By direction: the ejections since the last action began.
PUSHED = _after(LAST_ACTION, DIRECTIONS)
#: By word and direction: the broadcasts since then. After our words comes any other text.
HEARD = _after(PUSHED, (len(WORDS) + 1) * DIRECTIONS)
#: The last `Look`, by tile. The tiles beyond the player's level are zero.
SIGHT = _after(HEARD, TILES_IN_SIGHT * TILE_SIZE)

SIZE = SIGHT.stop
