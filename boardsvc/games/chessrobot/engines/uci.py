"""The lines of the Universal Chess Interface, with no I/O: what to tell an engine, and when."""

import re
from collections.abc import Mapping

from attrs import field, frozen

from boardsvc.games.chessrobot.engines.engine import MATE, Position

# An engine with no Elo of its own is taken to span this, from two plies deep to unlimited.
ASSUMED_RANGE = (1400, 2850)
_ONE_PLY_ELO = 1200
_POINTS_A_PLY = 130

_SCORE = re.compile(rb" score (cp|mate) ([-+]?\d{1,9})\b")


@frozen
class Program:
    """A UCI engine as the operator set it up, and as it described itself."""

    command: tuple[str, ...]
    options: Mapping[str, str] = field(factory=dict)
    #: The range of its `UCI_Elo`, if that is ours to set.
    elo_range: tuple[int, int] | None = None
    #: If given, the size of every search, whatever the `elo`.
    nodes: int | None = None

    def covers(self, elo: int) -> bool:
        return self.nodes is not None or elo >= (self.elo_range or ASSUMED_RANGE)[0]


def set_options(options: Mapping[str, str]) -> list[str]:
    return [f"setoption name {name} value {value}" for name, value in options.items()]


def strength(program: Program, elo: int | None) -> dict[str, str]:
    """The options for playing at `elo`, or with None at full strength."""
    if program.elo_range is None:
        return {}
    floor, ceiling = program.elo_range
    if elo is None or elo > ceiling:
        return {"UCI_LimitStrength": "false"}
    return {"UCI_LimitStrength": "true", "UCI_Elo": str(max(elo, floor))}


def depth_for(elo: int) -> int:
    return 1 + max(0, elo - _ONE_PLY_ELO) // _POINTS_A_PLY


def limit_for(program: Program, elo: int) -> str:
    """Depth sets the strength and time only bounds it, so a busy machine plays no worse."""
    if program.nodes is not None:
        return f"nodes {program.nodes}"
    return f"depth {depth_for(elo)}" if elo <= (program.elo_range or ASSUMED_RANGE)[1] else ""


def set_position(position: Position) -> str:
    moves = f" moves {' '.join(position.moves)}" if position.moves else ""
    return f"position fen {position.root}{moves}"


def go(seconds: float, limit: str) -> str:
    return f"go movetime {max(1, round(seconds * 1000))} {limit}".rstrip()


def scores_best_line(info: bytes) -> bool:
    return b" score " in info and (b" multipv 1 " in info or b" multipv " not in info)


def read_score(info: bytes) -> int:
    """For the side to move. An engine that gives none is taken to see no advantage."""
    if not (score := _SCORE.search(info)):
        return 0
    number = int(score[2])
    if score[1] == b"cp":
        return max(-MATE // 2, min(number, MATE // 2))
    return MATE - (2 * number - 1) if number > 0 else -MATE - 2 * number
