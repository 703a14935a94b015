"""The map with all that is on it, and what each everyday command does there."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random

from boardsvc.games.zappy.rules import refusals
from boardsvc.games.zappy.rules.commands import (
    Broadcast,
    Eject,
    Fork,
    Forward,
    Left,
    Look,
    Right,
    Set,
    Take,
)
from boardsvc.games.zappy.rules.eggs import Eggs
from boardsvc.games.zappy.rules.entities import Player, Ritual
from boardsvc.games.zappy.rules.floor import Floor
from boardsvc.games.zappy.rules.grid import LEFT_OF, RIGHT_OF, Tile, pushed_from
from boardsvc.games.zappy.rules.listeners import PlayerListener, WorldListener
from boardsvc.games.zappy.rules.resources import Pile, Resource
from boardsvc.games.zappy.rules.schedule import Schedule
from boardsvc.games.zappy.rules.settings import MAX_EGGS, Settings

REFILL_TICKS = 20


class Land:
    """It carries out a command at once; when that happens is the world's business."""

    def __init__(
        self,
        settings: Settings,
        floor: Floor,
        rng: Random,
        schedule: Schedule,
        ais: PlayerListener,
        guis: WorldListener,
    ) -> None:
        self.grid = settings.grid
        # This saves a sixth of a `Look` at level 1.
        self._sight = lru_cache(maxsize=8192)(self.grid.sight)
        self.floor = floor
        self.eggs = Eggs(settings, rng, schedule, guis)
        self.players: dict[int, Player] = {}
        self.rituals_on: dict[Tile, list[Ritual]] = {}
        self._crowds: dict[Tile, list[Player]] = {}
        self._settings = settings
        self._rng = rng
        self._schedule = schedule
        self._ais = ais
        self._guis = guis
        self.refills = settings.refill
        self._refill_is_due = False
        self._plan_refill()

    def add(self, player: Player) -> None:
        self.players[player.number] = player
        self._crowds.setdefault(player.tile, []).append(player)

    def remove(self, player: Player) -> None:
        del self.players[player.number]
        self._step_off(player)

    def crowd_on(self, tile: Tile) -> Sequence[Player]:
        return self._crowds.get(tile, ())

    def others_with(self, player: Player) -> list[Player]:
        return [other for other in self._crowds[player.tile] if other is not player]

    def move(self, player: Player, tile: Tile) -> None:
        """As the operator does."""
        self.note_absence(player, f"the operator moved {player}")
        self._put(player, tile)
        self._guis.moved(player)

    def use_up(self, tile: Tile, stones: Pile) -> None:
        for stone in Resource:
            self.floor.add(tile, stone, -stones[stone])
        self._note_loss(tile, filter(stones.__getitem__, Resource), "another ritual used up")
        self._plan_refill()

    def lay_out(self, tile: Tile, pile: Pile) -> None:
        lessened = [each for each in Resource if pile[each] < self.floor.piles[tile][each]]
        self._note_loss(tile, lessened, "the operator removed")
        self.floor.lay_out(tile, pile)
        self._guis.tile_changed(tile, pile)
        self._plan_refill()

    def note_absence(self, player: Player, cause: str) -> None:
        """Keep what took a player from its ritual, in case that fails."""
        if player.ritual is not None:
            player.ritual.incidents[player] = f"{cause} on tick {self._schedule.tick}"

    def set_refills(self, refills: bool) -> None:
        self.refills = refills
        self._plan_refill()

    def sound(self, tile: Tile, text: bytes, speaker: Player | None = None) -> None:
        direction = self.grid.direction
        directions = [
            (hearer, direction(hearer.tile, hearer.facing, tile))
            for hearer in self.players.values()
            if hearer is not speaker
        ]
        self._ais.heard(text, directions)

    def forward(self, player: Player, _: Forward) -> None:
        self._put(player, self.grid.step(player.tile, player.facing))
        self._guis.moved(player)
        self._ais.succeeded(player)

    def turn(self, player: Player, command: Right | Left) -> None:
        player.facing = (RIGHT_OF if type(command) is Right else LEFT_OF)[player.facing]
        self._guis.moved(player)
        self._ais.succeeded(player)

    def look(self, player: Player, _: Look) -> None:
        crowds, piles = self._crowds, self.floor.piles
        eggs = self.eggs.by_tile if self._settings.look_eggs else {}
        sights = []
        for tile in self._sight(player.tile, player.facing, player.level):
            players = len(crowds[tile]) if tile in crowds else 0
            sights.append((players, len(eggs[tile]) if tile in eggs else 0, piles[tile]))
        self._ais.saw(player, sights)

    def take(self, player: Player, command: Take) -> None:
        resource = command.resource
        if not self.floor.piles[player.tile][resource]:
            self._ais.failed(player, refusals.NOT_ON_TILE[resource])
            return
        if not resource:
            player.last_food_taken = self._schedule.tick
            player.team.tally.food_taken += 1
        elif player.tile in self.rituals_on:
            self._note_loss(player.tile, [resource], f"{player} took")
        self._guis.took(player, resource)
        self._hand_over(player, resource, 1)
        self._plan_refill()

    def set_down(self, player: Player, command: Set) -> None:
        resource = command.resource
        if not player.inventory[resource]:
            self._ais.failed(player, refusals.NOT_CARRIED[resource])
            return
        self._guis.set_down(player, resource)
        self._hand_over(player, resource, -1)

    def broadcast(self, player: Player, command: Broadcast) -> None:
        self.sound(player.tile, command.text, speaker=player)
        self._guis.broadcast(player, command.text)
        self._ais.succeeded(player)

    def fork(self, player: Player, _: Fork) -> None:
        if player.team.egg_count >= MAX_EGGS:
            self._ais.failed(player, refusals.too_many_eggs())
            return
        self.eggs.lay(player.team, player.tile, player.number, self._settings.hatch)
        self._ais.succeeded(player)

    def eject(self, pusher: Player, _: Eject) -> None:
        settings, victims = self._settings, self.others_with(pusher)
        succeeds_anyway = settings.empty_eject_succeeds and not settings.look_eggs
        if not (victims or pusher.tile in self.eggs.by_tile or succeeds_anyway):
            self._ais.failed(pusher, refusals.NOTHING_TO_EJECT)
            return
        spares_eggs = settings.eject_spares_hidden_eggs and not settings.look_eggs
        eggs = [] if spares_eggs else self.eggs.break_all_on(pusher.tile)
        for victim in victims:
            self.note_absence(victim, f"{pusher} ejected {victim}")
            self._put(victim, self.grid.step(pusher.tile, pusher.facing))
            self._ais.was_pushed(victim, pushed_from(pusher.facing, victim.facing))
        self._guis.ejected(pusher, victims, eggs)
        self._ais.succeeded(pusher)

    def _note_loss(self, tile: Tile, stones: Iterable[Resource], who_did: str) -> None:
        for stone in stones:
            for ritual in self.rituals_on.get(tile, ()):
                ritual.incidents[stone] = f"{who_did} {stone.word} on tick {self._schedule.tick}"

    def _put(self, player: Player, tile: Tile) -> None:
        self._step_off(player)
        player.tile = tile
        self._crowds.setdefault(tile, []).append(player)

    def _step_off(self, player: Player) -> None:
        crowd = self._crowds[player.tile]
        crowd.remove(player)
        if not crowd:
            del self._crowds[player.tile]

    def _hand_over(self, player: Player, resource: Resource, count: int) -> None:
        self.floor.add(player.tile, resource, -count)
        player.inventory[resource] += count
        self._guis.inventory_changed(player)
        self._guis.tile_changed(player.tile, self.floor.piles[player.tile])
        self._ais.succeeded(player)

    def _plan_refill(self) -> None:
        """Refills keep to their beat, but only when something is gone: an idle world sleeps."""
        if self.refills and not (self._refill_is_due or self.floor.is_full):
            self._refill_is_due = True
            ticks = REFILL_TICKS - self._schedule.tick % REFILL_TICKS
            self._schedule.after(ticks, self._refill, self.floor)

    def _refill(self, floor: Floor) -> None:
        self._refill_is_due = False
        if self.refills and (changed := floor.refill(self._rng)):
            for tile in changed:
                self._guis.tile_changed(tile, floor.piles[tile])
            self._guis.refilled()
