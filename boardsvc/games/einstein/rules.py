"""The board, the die, and what is legal."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from random import Random
from typing import TypeAlias

from attrs import define, evolve, field, frozen

from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnrecord.seating import Bot, Erred, Keyed, Named, Person, Seating
from boardsvc.core.turnrules import Score, TurnRules

SIZE = 5
LAST_CELL = SIZE * SIZE - 1
DEAD = -1

#: The cell of each of the twelve pieces.
Cells: TypeAlias = tuple[int, ...]

START: Cells = (0, 1, 2, 5, 6, 10, 14, 18, 19, 22, 23, 24)


class Side(StrEnum):
    RED = "red"
    BLUE = "blue"

    @staticmethod
    def of(piece: int) -> "Side":
        return Side.RED if piece in Side.RED.pieces else Side.BLUE

    @cached_property
    def opponent(self) -> "Side":
        return Side.BLUE if self is Side.RED else Side.RED

    @cached_property
    def pieces(self) -> range:
        return range(6) if self is Side.RED else range(6, 12)

    @cached_property
    def goal(self) -> int:
        return LAST_CELL if self is Side.RED else 0


class Layout(StrEnum):
    FIXED = "fixed"
    RANDOM = "random"


class Victory(StrEnum):
    GOAL = "goal"
    CAPTURE = "capture"
    TIMEOUT = "timeout"
    ILLEGAL_MOVES = "illegal-moves"
    ABSENCE = "absence"
    RESIGNATION = "resignation"


class OutOfTurn(Refusal):
    def __init__(self) -> None:
        super().__init__("out-of-turn", "it is not your turn; wait for `move`")


@frozen
class Move:
    piece: int
    cell: int


@frozen
class Started:
    cells: Cells
    bots: tuple[Side, ...] = ()  # the sides that the server plays


@frozen
class Terms:
    """What becomes of a registered player whose board goes."""

    grace: float = 0  # its seconds to come back in, after which it forfeits
    tournament: bool = False  # then `abort,` loses too


@frozen
class Rolled:
    side: Side
    die: int


@frozen
class Moved:
    piece: int
    cell: int


@frozen
class Won:
    side: Side
    by: Victory


@frozen
class Aborted:
    side: Side


@frozen
class Dropped:
    """The server closed that side's connection."""

    side: Side
    cause: str  # the code of the refusal


Ending: TypeAlias = Won | Aborted | Dropped | Stopped
Event: TypeAlias = Started | Named | Keyed | Erred | Terms | Rolled | Moved | Ending


@frozen
class Step:
    piece: int
    origin: int
    cell: int


# Treat it as frozen. A move makes two, and a frozen class takes four times as long to make.
@define(unsafe_hash=True)
class Game:
    cells: Cells = START
    started: bool = False
    bots: tuple[Side, ...] = ()
    roll: Rolled | None = None  # of the turn that is open
    last_step: Step | None = None
    move_count: int = 0
    seating: Seating = field(default=Seating.empty(Side), hash=False)
    terms: Terms = Terms()
    ending: Ending | None = None

    @property
    def phase(self) -> Phase:
        if self.ending is not None:
            return Phase.FINISHED
        return Phase.PLAYING if self.started else Phase.WAITING

    @property
    def turn(self) -> Side | None:
        return self.roll.side if self.roll else None


@frozen
class Viewpoint:
    """How one player numbers pieces and cells. Each mapping is its own inverse."""

    mirrored: bool = False

    def piece(self, piece: int) -> int:
        return len(START) - 1 - piece if self.mirrored else piece

    def cell(self, cell: int) -> int:
        return LAST_CELL - cell if self.mirrored and cell != DEAD else cell

    def cells(self, cells: Cells) -> Cells:
        return tuple(map(self.cell, reversed(cells))) if self.mirrored else cells


UPRIGHT = Viewpoint()
MIRRORED = Viewpoint(mirrored=True)

_ROLLS = {side: [Rolled(side, die) for die in range(1, 7)] for side in Side}
# There are few of these, and finding one is quicker than making it.
_moved, _step = lru_cache(1024)(Moved), lru_cache(1024)(Step)


@cache
def reachable(side: Side, cell: int) -> Sequence[int]:
    row, column = divmod(cell, SIZE)
    ahead = 1 if side is Side.RED else -1
    return [
        (row + down) * SIZE + column + across
        for down, across in ((0, ahead), (ahead, 0), (ahead, ahead))
        if 0 <= row + down < SIZE and 0 <= column + across < SIZE
    ]


def movable(cells: Cells, roll: Rolled) -> list[int]:
    """The pieces that a roll allows: the nearer in number first, and the lower on a tie."""
    rolled = roll.side.pieces[roll.die - 1]
    if cells[rolled] != DEAD:
        return [rolled]
    below, above, own = rolled - 1, rolled + 1, roll.side.pieces
    while below in own and cells[below] == DEAD:
        below -= 1
    while above in own and cells[above] == DEAD:
        above += 1
    if below not in own or above not in own:
        return [below] if below in own else [above] if above in own else []
    return [below, above] if rolled - below <= above - rolled else [above, below]


def moves_of(cells: Cells, piece: int) -> list[Move]:
    return [Move(piece, cell) for cell in reachable(Side.of(piece), cells[piece])]


def legal_moves(cells: Cells, roll: Rolled) -> list[Move]:
    return [move for piece in movable(cells, roll) for move in moves_of(cells, piece)]


def after_move(cells: Cells, piece: int, cell: int) -> Cells:
    after = list(cells)
    if cell in cells:
        after[cells.index(cell)] = DEAD
    after[piece] = cell
    return tuple(after)


def victory(cells: Cells, side: Side) -> Victory | None:
    ours, theirs = (cells[:6], cells[6:]) if side is Side.RED else (cells[6:], cells[:6])
    if side.goal in ours:
        return Victory.GOAL
    if max(theirs) == DEAD:
        return Victory.CAPTURE
    return None


def decide_start(layout: Layout, random: Random, bots: tuple[Side, ...] = ()) -> Sequence[Event]:
    cells = START
    if layout is Layout.RANDOM:
        cells = (*random.sample(START[:6], 6), *random.sample(START[6:], 6))
    return [Started(cells, bots), Rolled(Side.RED, random.randint(1, 6))]


def open_roll(game: Game, side: Side) -> Rolled:
    """The roll that `side` must play now, or a Refusal if it is not its turn."""
    if game.roll is None or game.roll.side is not side:
        raise OutOfTurn()
    return game.roll


def decide_move(
    game: Game, side: Side, move: Move, random: Random, viewpoint: Viewpoint = UPRIGHT
) -> Sequence[Event]:
    """`move`, and any refusal of it, are in the numbers of `viewpoint`."""
    piece, cell = viewpoint.piece(move.piece), viewpoint.cell(move.cell)
    if piece not in (pieces := movable(game.cells, open_roll(game, side))):
        allowed = _either(map(viewpoint.piece, pieces))
        raise Refusal("wrong-piece", f"this roll moves piece {allowed}, not {move.piece}")
    origin = game.cells[piece]
    if cell not in reachable(side, origin):
        where = f"piece {move.piece} on cell {viewpoint.cell(origin)}"
        targets = _either(map(viewpoint.cell, reachable(side, origin)))
        raise Refusal("unreachable-cell", f"{where} can reach {targets}, not {move.cell}")
    if by := victory(after_move(game.cells, piece, cell), side):
        return [Moved(piece, cell), Won(side, by)]
    return [_moved(piece, cell), random.choice(_ROLLS[side.opponent])]


def apply(game: Game, event: Event) -> Game:
    match event:
        # These two come with every move, and `evolve` would triple their cost.
        case Rolled():
            cells, step, count = game.cells, game.last_step, game.move_count
            return Game(cells, True, game.bots, event, step, count, game.seating, game.terms)
        case Moved():
            piece, cell = event.piece, event.cell
            cells, step = after_move(game.cells, piece, cell), _step(piece, game.cells[piece], cell)
            count = game.move_count + 1
            return Game(cells, True, game.bots, None, step, count, game.seating, game.terms)
        case Started(cells, bots):
            return evolve(game, cells=cells, started=True, bots=bots, seating=_seating(bots))
        case Named() | Keyed() | Erred():
            return evolve(game, seating=game.seating.after(evolve(event, seat=Side(event.seat))))
        case Terms():
            return evolve(game, terms=event)
        case Won() | Aborted() | Dropped() | Stopped():
            return evolve(game, roll=None, ending=event)


class EinsteinRules(TurnRules[Game, Side, Move, Event, Game]):
    """The game has no secrets, so every view is the whole of it."""

    seats = tuple(Side)

    def initial(self) -> Game:
        return Game()

    def apply(self, state: Game, event: Event) -> Game:
        return apply(state, event)

    def start(self, state: Game, random: Random) -> Sequence[Event]:
        return decide_start(Layout.FIXED, random)

    def to_move(self, state: Game) -> Side | None:
        return state.turn

    def legal_moves(self, state: Game, seat: Side) -> Sequence[Move]:
        return legal_moves(state.cells, open_roll(state, seat))

    def play(self, state: Game, seat: Side, move: Move, random: Random) -> Sequence[Event]:
        return decide_move(state, seat, move, random)

    def view_for(self, state: Game, seat: Side | None) -> Game:
        return state

    def result(self, state: Game) -> Mapping[Side, Score] | None:
        return self.won_by(state.ending.side) if isinstance(state.ending, Won) else None


@cache
def _seating(bots: tuple[Side, ...]) -> Seating:
    return Seating({side: Bot() if side in bots else Person() for side in Side})


def _either(numbers: Iterable[int]) -> str:
    *others, last = map(str, sorted(numbers))
    return f"{', '.join(others)} or {last}" if others else last
