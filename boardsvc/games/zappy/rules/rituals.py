"""Rituals, from the gathering of their participants to each one's result."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from operator import attrgetter

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules import elevation, refusals
from boardsvc.games.zappy.rules.commands import Incantation
from boardsvc.games.zappy.rules.entities import Player, Ritual
from boardsvc.games.zappy.rules.grid import Tile
from boardsvc.games.zappy.rules.land import Land
from boardsvc.games.zappy.rules.listeners import PlayerListener, WorldListener
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.schedule import Schedule

MAX_CAUSES = 6  # that one refusal names

_WENT = {"disconnected": "disconnected", "dropped": "was dropped by the operator"}


class Rituals:
    def __init__(
        self,
        needs: Mapping[int, elevation.Needs],
        land: Land,
        schedule: Schedule,
        ais: PlayerListener,
        guis: WorldListener,
        on_freed: Callable[[list[Player]], None],
    ) -> None:
        """`on_freed` is given the participants of each ritual that has ended."""
        self._running: list[Ritual] = []
        self._needs = needs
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
        if refusal := self._shortfall(caster.tile, caster.level, len(participants)):
            caster.queue.popleft()
            self._ais.failed(caster, refusal)
        else:
            self._begin(
                Ritual(caster.tile, caster.level, caster, participants, self._schedule.tick)
            )

    def begin_without_caster(self, tile: Tile, level: int | None = None) -> None:
        """Begin a ritual that nobody cast, by default at the level of the tile's oldest player."""
        crowd = sorted(self._land.crowd_on(tile), key=attrgetter("number"))
        free = [player for player in crowd if player.ritual is None]
        level = level or (free[0].level if free else 1)
        participants = [player for player in free if player.level == level]
        if refusal := self._shortfall(tile, level, len(participants)):
            raise Refusal(refusal.code, refusal.reason)  # a cached one would keep its tracebacks
        self._begin(Ritual(tile, level, None, participants, self._schedule.tick))

    def lose(self, player: Player) -> None:
        """A player has left the world."""
        if ritual := player.ritual:
            self._land.note_absence(player, f"{player} {_WENT.get(player.fate, 'died')}")
            self._count_time(player, ritual)
            ritual.participants.remove(player)
            if not ritual.participants:
                self._end(ritual)

    def _shortfall(
        self, tile: Tile, level: int, players: int, at_end: bool = False
    ) -> Refusal | None:
        pile = self._land.floor.piles[tile]
        return elevation.shortfall(level, self._needs.get(level), players, pile, at_end=at_end)

    def _begin(self, ritual: Ritual) -> None:
        self._running.append(ritual)
        self._land.rituals_on.setdefault(ritual.tile, []).append(ritual)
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
        self._land.rituals_on[ritual.tile].remove(ritual)
        if not self._land.rituals_on[ritual.tile]:
            del self._land.rituals_on[ritual.tile]
        if ritual.caster and ritual.caster.alive:
            ritual.caster.queue.popleft()
        risen = self._judge(ritual)
        self._guis.ritual_ended(ritual, risen, self._land.floor.piles[ritual.tile])
        # All are free before any goes on, since its next command may begin another ritual.
        for player in ritual.participants:
            player.ritual = None
            self._count_time(player, ritual)
        self._on_freed(ritual.participants)

    def _count_time(self, player: Player, ritual: Ritual) -> None:
        player.team.tally.ticks[Incantation] += self._schedule.tick - ritual.began

    def _judge(self, ritual: Ritual) -> list[Player]:
        """Give each participant its result; returns those who rose."""
        present = [player for player in ritual.participants if player.tile == ritual.tile]
        spoiled = self._shortfall(ritual.tile, ritual.level, len(present), at_end=True)
        for player in ritual.participants:
            if player not in present:
                self._ais.failed(player, _explained(refusals.PUSHED_AWAY, ritual, [player]))
            elif spoiled:
                self._ais.failed(player, _explained(spoiled, ritual, self._missed(ritual, present)))
            else:
                player.level = ritual.level + 1
                self._ais.rose(player)
        if spoiled:
            return []
        self._land.use_up(ritual.tile, self._needs[ritual.level].stones)
        return present

    def _missed(self, ritual: Ritual, present: list[Player]) -> Iterator[Player | Resource]:
        """Of what was taken from a ritual, that which it lacks at its end."""
        needs, pile = self._needs[ritual.level], self._land.floor.piles[ritual.tile]
        for each in ritual.incidents:
            if isinstance(each, Resource):
                if pile[each] < needs.stones[each]:
                    yield each
            elif each not in present and len(present) < needs.players:
                yield each


def _explained(refusal: Refusal, ritual: Ritual, missed: Iterable[Player | Resource]) -> Refusal:
    causes = [ritual.incidents[each] for each in missed if each in ritual.incidents]
    return Refusal(refusal.code, "; ".join([refusal.reason, *causes[:MAX_CAUSES]]))
