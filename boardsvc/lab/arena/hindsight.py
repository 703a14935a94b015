"""Why a team got no further: where its time and food went, and what its next ritual lacked."""

from collections import Counter

from attrs import Factory, define, frozen

from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.elevation import needs_under
from boardsvc.games.zappy.rules.entities import Team
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire.vocabulary import ENGLISH

IDLE, INVALID = "idle", "invalid"
PLAYERS = "players"


@frozen
class Lack:
    level: int  # the one that the team did not reach
    #: How many more players, and of each stone, it needed than it ever had at one time.
    missing: tuple[tuple[str, int], ...]


@define
class BestEffort:
    """The most that a team's players of its highest level have had at any one time."""

    level: int = 0
    most: Counter[str] = Factory(Counter)

    def note(self, team: Team) -> None:
        level = max((player.level for player in team.players.values()), default=0)
        if level > self.level:
            self.level, self.most = level, Counter()
        peers = [player for player in team.players.values() if player.level == self.level]
        held = {stone.word: sum(each.inventory[stone] for each in peers) for stone in Resource}
        self.most |= Counter({PLAYERS: len(peers), **held})

    def lack(self, world: World) -> Lack | None:
        if (needs := needs_under(world.settings).get(self.level)) is None:
            return None
        stones = {stone.word: needs.stones[stone] for stone in Resource}
        missing = Counter({PLAYERS: needs.players, **stones}) - self.most
        return Lack(self.level + 1, tuple(missing.items()))


def time_spent(team: Team, world: World) -> Counter[str]:
    """Its players' ticks by command, in Epitech's words."""
    spent: Counter[str] = Counter()
    for kind, ticks in team.tally.ticks.items():
        spent[_name(kind)] += ticks
    lived = team.tally.lived + sum(world.tick - each.born for each in team.players.values())
    spent[IDLE] = lived - spent.total()
    return +spent


def _name(kind: type[Command]) -> str:
    return ENGLISH.commands[kind].decode() if kind in ENGLISH.commands else INVALID
