"""Rituals, from the gathering of their participants to each one's result."""

from collections.abc import Callable, Iterator
from operator import attrgetter

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules import elevation, refusals
from boardsvc.games.zappy.rules.commands import Incantation
from boardsvc.games.zappy.rules.entities import Player, Ritual
from boardsvc.games.zappy.rules.grid import Tile
from boardsvc.games.zappy.rules.land import Land
from boardsvc.games.zappy.rules.listeners import PlayerListener, WorldListener
from boardsvc.games.zappy.rules.schedule import Schedule


class Rituals:
    def __init__(
        self,
        land: Land,
        schedule: Schedule,
        ais: PlayerListener,
        guis: WorldListener,
        on_freed: Callable[[list[Player]], None],
    ) -> None:
        """`on_freed` is given the participants of each ritual that has ended."""
        self._running: list[Ritual] = []
        self._land = land
        self._schedule = schedule
        self._ais = ais
        self._guis = guis
        self._on_freed = on_freed

    def __iter__(self) -> Iterator[Ritual]:
        return iter(self._running)

    def cast(self, caster: Player) -> None:
        """The caster's `Incantation` stays first in its queue until it is answered."""
        participants = [caster] + [
            other
            for other in self._land.others_with(caster)
            if other.level == caster.level and other.ritual is None
        ]
        pile = self._land.floor.piles[caster.tile]
        if refusal := elevation.shortfall(caster.level, len(participants), pile):
            caster.queue.popleft()
            self._ais.failed(caster, refusal)
        else:
            self._begin(Ritual(caster.tile, caster.level, caster, participants))

    def begin_without_caster(self, tile: Tile, level: int | None = None) -> None:
        """Begin a ritual that nobody cast, by default at the level of the tile's oldest player."""
        crowd = sorted(self._land.crowd_on(tile), key=attrgetter("number"))
        free = [player for player in crowd if player.ritual is None]
        level = level or (free[0].level if free else 1)
        participants = [player for player in free if player.level == level]
        if refusal := elevation.shortfall(level, len(participants), self._land.floor.piles[tile]):
            raise Refusal(refusal.code, refusal.reason)  # a cached one would keep its tracebacks
        self._begin(Ritual(tile, level, None, participants))

    def lose(self, player: Player) -> None:
        """A player has left the world."""
        if ritual := player.ritual:
            ritual.participants.remove(player)
            if not ritual.participants:
                self._end(ritual)

    def _begin(self, ritual: Ritual) -> None:
        self._running.append(ritual)
        for player in ritual.participants:
            player.ritual = ritual
            if player.due is not None:
                player.ticks_left, player.due = player.due - self._schedule.tick, None
            self._ais.began_rising(player)
        self._guis.ritual_began(ritual)
        self._schedule.after(Incantation.ticks, self._end, ritual)

    def _end(self, ritual: Ritual) -> None:
        if ritual not in self._running:  # it ended early, with its last participant
            return
        self._running.remove(ritual)
        if ritual.caster and ritual.caster.alive:
            ritual.caster.queue.popleft()
        self._guis.ritual_ended(ritual, self._judge(ritual))
        self._guis.tile_changed(ritual.tile, self._land.floor.piles[ritual.tile])
        # All are free before any goes on, since its next command may begin another ritual.
        for player in ritual.participants:
            player.ritual = None
        self._on_freed(ritual.participants)

    def _judge(self, ritual: Ritual) -> bool:
        """Give each participant its result; returns whether the ritual succeeded."""
        present = sum(player.tile == ritual.tile for player in ritual.participants)
        pile = self._land.floor.piles[ritual.tile]
        spoiled = elevation.shortfall(ritual.level, present, pile, at_end=True)
        for player in ritual.participants:
            if player.tile != ritual.tile:
                self._ais.failed(player, refusals.PUSHED_AWAY)
            elif spoiled:
                self._ais.failed(player, spoiled)
            else:
                player.level = ritual.level + 1
                self._ais.rose(player)
                self._guis.level_changed(player)
        if not spoiled:
            self._land.use_up(ritual.tile, elevation.NEEDS[ritual.level].stones)
        return not spoiled
