"""A running world as a spectator may see it."""

from boardsvc.core.text.json import JSONObject
from boardsvc.games.zappy.match.idle_time import IdleTime
from boardsvc.games.zappy.rules.entities import Player, Team
from boardsvc.games.zappy.rules.grid import Grid, Tile
from boardsvc.games.zappy.rules.world import World

# Larger lists would hold up the reactor for every request. The GUI wire has them.
MAX_LISTED = 10_000
MAX_HOLDING_BACK = 12


def view_of(world: World) -> JSONObject:
    grid = world.grid
    eggs = (
        {
            "number": egg.number,
            "team": egg.team.name,
            "mature": egg.is_mature,
            **_at(grid, egg.tile),
        }
        for egg in world.eggs.values()
    )
    return {
        "tick": world.tick,
        "hunger": world.hunger,
        "refill": world.land.refills,
        "width": grid.width,
        "height": grid.height,
        "teams": [_team(team) for team in world.teams.values()],
        "players": [player_view(grid, player) for player in world.players.values()],
        "rituals": [
            {"players": [player.number for player in ritual.participants], **_at(grid, ritual.tile)}
            for ritual in world.rituals
        ],
        "eggs": list(eggs) if len(world.eggs) <= MAX_LISTED else None,
        "tiles": world.floor.piles.copy() if grid.size <= MAX_LISTED else None,
    }


def held_back_view(idle_time: IdleTime) -> list[JSONObject]:
    return [
        {"player": player.number, "team": player.team.name, "share": share}
        for player, share in idle_time.longest(MAX_HOLDING_BACK)
    ]


def _at(grid: Grid, tile: Tile) -> JSONObject:
    x, y = grid.position(tile)
    return {"x": x, "y": y}


def _team(team: Team) -> JSONObject:
    return {"name": team.name, "players": len(team.players), "free_slots": team.free_slots}


def player_view(grid: Grid, player: Player) -> JSONObject:
    return {
        "number": player.number,
        "team": player.team.name,
        **_at(grid, player.tile),
        "orientation": int(player.facing),
        "level": player.level,
        "inventory": player.inventory.copy(),
    }
