"""Why the world says no. Those that a busy player meets all the time are made only once."""

from collections.abc import Iterable
from functools import cache

from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.zappy.rules.grid import Grid
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.settings import MAX_EGGS

NOT_ON_TILE = {
    resource: Refusal(
        "not-on-tile",
        f"no {resource.word} lay on the tile when `Take` ended; take only what tile 0 of a fresh "
        "`Look` shows",
    )
    for resource in Resource
}
NOT_CARRIED = {
    resource: Refusal(
        "not-carried", f"the player carries no {resource.word} to `Set`; check with `Inventory`"
    )
    for resource in Resource
}
NOTHING_TO_EJECT = Refusal(
    "nothing-to-eject",
    "no other player and no egg was on the tile; one `player` on tile 0 of a `Look` is the looker",
)
PUSHED_AWAY = Refusal(
    "pushed-away", "the player was ejected from the ritual's tile; go back and begin again"
)
STARVED = Refusal(
    "starved", "the player had no food at mealtime; it must `Take food` once in 126 ticks"
)
KILLED = Refusal("killed", "the operator killed the player")
DEATHS = (STARVED.code, KILLED.code)
RITUAL_FAILURES = frozenset({"ritual-needs", "ritual-spoiled", "pushed-away", "top-level"})

# What even a well-written AI runs into, and so is no news for the log.
PART_OF_PLAY = frozenset({"not-on-tile", "not-carried", "nothing-to-eject", *RITUAL_FAILURES})


@cache
def queue_full(limit: int) -> Refusal:
    return Refusal(
        "queue-full",
        f"the command was dropped without a reply, as {limit} were unanswered already; "
        "wait for a reply before sending more",
    )


def too_many_eggs() -> Refusal:
    return Refusal(
        "too-many-eggs", f"the team has {MAX_EGGS:,} eggs, the limit; connect clients to hatch some"
    )


def world_over() -> Refusal:
    return Refusal("world-over", "this world has ended; connect again when the next begins")


def unknown_team(name: str, teams: Iterable[str]) -> Refusal:
    known = ", ".join(f"`{team}`" for team in teams)
    return Refusal("unknown-team", f"there is no team {quote(name)}; the teams are {known}")


def no_such_tile(x: int, y: int, grid: Grid) -> Refusal:
    return Refusal(
        "no-such-tile",
        f"({x}, {y}) is off the map; X is 0 to {grid.width - 1}, Y 0 to {grid.height - 1}",
    )


def no_such_player(number: int) -> Refusal:
    return Refusal("no-such-player", f"no player {number} is alive")


def in_ritual(number: int) -> Refusal:
    return Refusal("in-ritual", f"player {number} keeps its level until its ritual has ended")


def team_full(name: str) -> Refusal:
    return Refusal(
        "team-full", f"team `{name}` has no mature egg; one of its players must `Fork` first"
    )
