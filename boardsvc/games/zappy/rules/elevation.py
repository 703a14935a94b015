"""What a ritual needs, level by level, and what wins the game."""

from collections.abc import Mapping
from functools import lru_cache

from attrs import frozen

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules.entities import Team
from boardsvc.games.zappy.rules.resources import Pile, Resource
from boardsvc.games.zappy.rules.settings import Settings

TOP_LEVEL = 8
PLAYERS_TO_WIN = 6


@frozen
class Needs:
    players: int
    stones: Pile


# By the level that the players rise from. The first count of each pile is food.
NEEDS = {
    1: Needs(1, (0, 1, 0, 0, 0, 0, 0)),
    2: Needs(2, (0, 1, 1, 1, 0, 0, 0)),
    3: Needs(2, (0, 2, 0, 1, 0, 2, 0)),
    4: Needs(4, (0, 1, 1, 2, 0, 1, 0)),
    5: Needs(4, (0, 1, 2, 1, 3, 0, 0)),
    6: Needs(6, (0, 1, 2, 3, 0, 1, 0)),
    7: Needs(6, (0, 2, 2, 2, 2, 2, 1)),
}


def needs_under(settings: Settings) -> Mapping[int, Needs]:
    return NEEDS if settings.sibur_for_level_3 else NEEDS | {2: Needs(2, (0, 1, 1, 0, 0, 0, 0))}


@lru_cache(maxsize=1024)
def shortfall(
    level: int, needs: Needs | None, players: int, pile: Pile, *, at_end: bool = False
) -> Refusal | None:
    """Why so many players cannot rise from `level` on this pile, if they cannot."""
    if needs is None:
        return Refusal("top-level", f"level {TOP_LEVEL} is the highest; help the others to it")
    lacking = [
        f"{needs.stones[stone] - pile[stone]} more {stone.word}"
        for stone in Resource
        if pile[stone] < needs.stones[stone]
    ]
    if (absent := needs.players - players) > 0:
        lacking.insert(0, f"{absent} more player{'s' * (absent > 1)} of level {level}")
    if not lacking:
        return None
    *others, last = lacking
    listed = f"{', '.join(others)} and {last}" if others else last
    wanted = f"level {level + 1} needs {listed} on the tile"
    if at_end:
        return Refusal("ritual-spoiled", f"{wanted}; everything must stay until the ritual ends")
    return Refusal(
        "ritual-needs",
        f"{wanted}; stones count once they are `Set` down, and players unless in another ritual",
    )


def has_won(team: Team) -> bool:
    return sum(player.level == TOP_LEVEL for player in team.players.values()) >= PLAYERS_TO_WIN
