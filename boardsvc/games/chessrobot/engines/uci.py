"""The lines of the Universal Chess Interface, with no I/O: what to tell an engine, and when."""

import re

from attrs import frozen

from boardsvc.games.chessrobot.engines.strength import Question

_ELO_OPTION = re.compile(r"option name UCI_Elo type spin .*\bmin (\d{1,5}) max (\d{1,5})\b")

# An engine with no Elo of its own is taken to span this, from one ply deep to unlimited.
_ASSUMED_RANGE = (1350, 2850)
_ONE_PLY_ELO = 1200
_POINTS_A_PLY = 130


@frozen
class Abilities:
    """The range of `elo` that an engine covers, and whether it has an option to set it."""

    floor: int
    ceiling: int
    has_elo: bool

    @staticmethod
    def read(greeting: list[str]) -> "Abilities":
        for line in greeting:
            if option := _ELO_OPTION.match(line):
                return Abilities(int(option[1]), int(option[2]), has_elo=True)
        return Abilities(*_ASSUMED_RANGE, has_elo=False)


def settings(abilities: Abilities, elo: int) -> list[str]:
    if not abilities.has_elo:
        return []
    if elo > abilities.ceiling:
        return ["setoption name UCI_LimitStrength value false"]
    return [
        "setoption name UCI_LimitStrength value true",
        f"setoption name UCI_Elo value {max(elo, abilities.floor)}",
    ]


def depth_for(elo: int) -> int:
    return 1 + max(0, elo - _ONE_PLY_ELO) // _POINTS_A_PLY


def search(abilities: Abilities, elo: int, question: Question, seconds: float) -> list[str]:
    """Depth sets the strength and time only bounds it, so a busy machine plays no worse."""
    position = f"position fen {question.fen}"
    if question.moves:
        position += f" moves {' '.join(question.moves)}"
    go = f"go movetime {max(1, round(seconds * 1000))}"
    if elo <= abilities.ceiling:
        go += f" depth {depth_for(elo)}"
    if question.candidates:
        go += f" searchmoves {' '.join(question.candidates)}"
    return [position, go]
