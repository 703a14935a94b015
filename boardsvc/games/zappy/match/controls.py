"""What an operator can do to a running world, from standard input or over HTTP.

Each control checks all of its arguments, and raises a Refusal, before it changes anything.
"""

from collections.abc import Mapping, Sequence

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.match.pace import MAX_FREQ
from boardsvc.games.zappy.rules import refusals
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.resources import Pile, Resource
from boardsvc.games.zappy.rules.settings import MAX_CARRIED, MAX_EGGS, MAX_ON_TILE
from boardsvc.games.zappy.wire.parser import MAX_LINE


class Controls:
    def __init__(self, live: LiveWorld) -> None:
        self._live = live

    def set_world(
        self,
        *,
        paused: bool | None = None,
        freq: int | None = None,
        hunger: bool | None = None,
        refill: bool | None = None,
        slots: int | None = None,
    ) -> None:
        """`slots` lays eggs, until each team has so many players and eggs."""
        _check("freq", freq, 1, MAX_FREQ)
        _check("slots", slots, 0, MAX_EGGS)
        live = self._live
        with live.editing() as world:
            if paused is not None:
                if paused != live.clock.paused:
                    live.say("paused" if paused else "resumed")
                live.clock.set_paused(paused)
            if freq is not None:
                live.change_freq(freq)
            if hunger is not None:
                world.set_hunger(hunger)
            if refill is not None:
                world.land.set_refills(refill)
            if slots is not None:
                world.slots = slots
                for team in world.teams.values():
                    world.land.eggs.scatter(team, slots - len(team.players) - team.egg_count)

    def set_tile(self, x: int, y: int, counts: Mapping[Resource, int]) -> None:
        with self._live.editing() as world:
            tile = world.tile_at(x, y)
            world.land.lay_out(tile, _changed(world.floor.piles[tile], counts, MAX_ON_TILE))

    def set_player(
        self,
        number: int,
        *,
        at: tuple[int, int] | None = None,
        level: int | None = None,
        inventory: Mapping[Resource, int] | None = None,
    ) -> None:
        _check("level", level, 1, TOP_LEVEL)
        with self._live.editing() as world:
            player = world.player(number)
            tile = None if at is None else world.tile_at(*at)
            carried = _changed(player.inventory, inventory or {}, MAX_CARRIED)
            if level is not None and player.ritual is not None:
                raise refusals.in_ritual(number)
            if tile is not None:
                world.land.move(player, tile)
            if inventory:
                world.set_inventory(player, carried)
            if level is not None:  # last, as it may win the game
                world.set_level(player, level)

    def kill(self, number: int) -> None:
        with self._live.editing() as world:
            world.kill(world.player(number), refusals.KILLED)

    def lay_egg(self, team: str, x: int, y: int) -> None:
        with self._live.editing() as world:
            owner, tile = world.team(team), world.tile_at(x, y)
            if owner.egg_count >= MAX_EGGS:
                raise refusals.too_many_eggs()
            world.land.eggs.lay(owner, tile)

    def begin_ritual(self, x: int, y: int, level: int | None = None) -> None:
        _check("level", level, 1, TOP_LEVEL)
        with self._live.editing() as world:
            world.rituals.begin_without_caster(world.tile_at(x, y), level)

    def broadcast(self, text: str, x: int, y: int) -> None:
        with self._live.editing() as world:
            world.land.sound(world.tile_at(x, y), _one_line(text))
            self._live.say(f"broadcast from {x} {y}: {text}")  # `pbc` needs a player

    def tell_ais(self, text: str) -> None:
        self._live.tell_ais(_one_line(text))

    def tell_guis(self, text: str) -> None:
        _one_line(text)
        self._live.say(text)


def _check(name: str, value: int | None, low: int, high: int) -> None:
    if value is not None and not low <= value <= high:
        raise Refusal("out-of-range", f"{name} must be from {low} to {high}, not {value}")


def _changed(pile: Sequence[int], counts: Mapping[Resource, int], most: int) -> Pile:
    for resource, count in counts.items():
        _check(resource.word, count, 0, most)
    return tuple(counts.get(resource, pile[resource]) for resource in Resource)


def _one_line(text: str) -> bytes:
    line = text.encode("utf-8", "replace")
    if not 0 < len(line) <= MAX_LINE or b"\n" in line or b"\r" in line:
        raise Refusal("bad-text", f"the text must be one line of 1 to {MAX_LINE:,} bytes")
    return line
