"""One game: who lives in it, and when their commands and meals happen."""

from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import Any

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules import commands, elevation, refusals
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.entities import Player, Team
from boardsvc.games.zappy.rules.floor import Floor
from boardsvc.games.zappy.rules.grid import Orientation, Tile
from boardsvc.games.zappy.rules.land import Land
from boardsvc.games.zappy.rules.listeners import PlayerListener, WorldListener
from boardsvc.games.zappy.rules.resources import Pile, Resource
from boardsvc.games.zappy.rules.rituals import Rituals
from boardsvc.games.zappy.rules.schedule import Schedule
from boardsvc.games.zappy.rules.settings import MEAL_TICKS, Settings, Start

# Of the commands that meet a full but leaky queue, the first few are lost, and then every other.
LEAKS_AFTER = 5
MAX_LEAKY_QUEUE = 100
# These take time, and nothing happens as they begin.
_PLAIN = frozenset(
    {
        commands.Forward,
        commands.Right,
        commands.Left,
        commands.Look,
        commands.Inventory,
        commands.Broadcast,
        commands.Eject,
        commands.Take,
        commands.Set,
    }
)


class World:
    """Drive it with `join`, `submit`, `leave` and `advance_to`. Time ends when a team wins."""

    def __init__(
        self,
        settings: Settings,
        rng: Random,
        ais: PlayerListener,
        guis: WorldListener,
        floor: Floor | None = None,
    ) -> None:
        """A large `floor` takes a while to fill, so a caller may bring one that it has filled."""
        self.settings = settings
        self.grid = settings.grid
        self.floor = floor or Floor(self.grid)
        if not settings.bare:
            self.floor.refill(rng)
        for tile, pile in settings.piles.items():
            self.floor.lay_out(tile, pile)
        self.hunger = settings.hunger
        self.slots = settings.slots
        self._rng = rng
        self._ais = ais
        self._guis = guis
        self.schedule = Schedule(_player_number if settings.by_number else None)
        self._numbers = count()
        self.land = Land(settings, self.floor, rng, self.schedule, ais, guis)
        self.players = self.land.players
        self.eggs = self.land.eggs.by_number
        self.teams = {name: Team(name) for name in settings.teams}
        self.rituals = Rituals(
            elevation.needs_under(settings), self.land, self.schedule, ais, guis, self._go_on
        )
        self.winner: Team | None = None
        self._effects = self._table_of_effects()
        for team in self.teams.values():
            self.land.eggs.top_up(team)

    @property
    def tick(self) -> int:
        return self.schedule.tick

    @property
    def next_tick(self) -> int | None:
        """The first tick on which anything may happen, if there is one."""
        return self.schedule.next_tick

    @property
    def stopped(self) -> bool:
        return self.schedule.stopped

    def advance_to(self, tick: int) -> None:
        self.schedule.advance_to(tick)

    def stop(self) -> None:
        """End time for good. Players can still leave."""
        self.schedule.stop()

    def after(self, ticks: int, action: Callable[["World"], None]) -> None:
        self.schedule.after(ticks, action, self)

    def tile_at(self, x: int, y: int) -> Tile:
        if not self.grid.contains(x, y):
            raise refusals.no_such_tile(x, y, self.grid)
        return self.grid.tile(x, y)

    def player(self, number: int) -> Player:
        if number not in self.players:
            raise refusals.no_such_player(number)
        return self.players[number]

    def team(self, name: str) -> Team:
        if name not in self.teams:
            raise refusals.unknown_team(name, self.teams)
        return self.teams[name]

    def make_room(self, team_name: str) -> Team:
        """That team, if it can take a player; else raise a Refusal."""
        if self.stopped:
            raise refusals.world_over()
        team = self.team(team_name)
        if not team.free_slots:
            self._revive(team)  # its eggs may have been broken while nobody played it
        if not team.free_slots:
            raise refusals.team_full(team_name)
        return team

    def join(self, team_name: str) -> Player:
        """Hatch one of a team's eggs, or raise a Refusal."""
        team = self.make_room(team_name)
        egg = self.land.eggs.hatch(team)
        start = egg.start or Start(team_name)
        facing = start.facing or self._rng.choice(list(Orientation))
        player = Player(
            next(self._numbers), team, egg.tile, facing, [*start.inventory], start.level
        )
        player.born = player.last_meal = self.tick
        team.players[player.number] = player
        self.land.add(player)
        self._guis.joined(player, egg)
        self._plan_meal(player)
        if player.level == elevation.TOP_LEVEL:
            self._check_victory(team)
        return player

    def leave(self, player: Player) -> None:
        if not player.alive:
            return
        player.alive = False
        player.due = None
        player.queue.clear()
        player.team.tally.lived += self.tick - player.born
        del player.team.players[player.number]
        self.land.remove(player)
        self._guis.left(player)
        self._revive(player.team)
        self._return_slot(player.team)
        self.rituals.lose(player)

    def kill(self, player: Player, cause: Refusal) -> None:
        player.cause_of_death = cause
        self._ais.died(player)
        self.leave(player)

    def submit(self, player: Player, *commands: Command) -> None:
        self.submit_all(player, commands)

    def submit_all(self, player: Player, commands: Sequence[Command]) -> None:
        """Those that take no time are answered at once, and so leave room for the rest."""
        if len(player.queue) + len(commands) > self.settings.queue:
            for command in commands:
                self.enqueue(player, (command,))
                self.proceed(player)
        elif player.alive and not self.schedule.stopped:  # all at once saves 7% of a command
            player.queue += commands
            player.excess = 0
            if player.due is None:
                self._proceed(player)

    def enqueue(self, player: Player, commands: Sequence[Command]) -> None:
        """Take commands, which an idle player does not begin until `proceed`."""
        if not player.alive or self.schedule.stopped:
            return
        if room := max(0, self.settings.queue - len(player.queue)):
            player.queue += commands[:room]
            player.excess = 0
        for command in commands[room:]:
            player.excess += 1
            if self._leaks(player):
                player.queue.append(command)
            else:
                self._ais.ignored(player, refusals.queue_full(self.settings.queue))

    def proceed(self, player: Player) -> None:
        if player.due is None and not self.schedule.stopped:
            self._proceed(player)

    def set_hunger(self, hunger: bool) -> None:
        if hunger != self.hunger:
            self.hunger = hunger
            for player in self.players.values():
                self._plan_meal(player)

    def set_level(self, player: Player, level: int) -> None:
        """For a player that is in no ritual."""
        player.level = level
        self._guis.level_changed(player)
        self._check_victory(player.team)

    def set_inventory(self, player: Player, inventory: Pile) -> None:
        player.inventory[:] = inventory
        self._guis.inventory_changed(player)

    def _revive(self, team: Team) -> None:
        if not (team.players or self.settings.strict_slots or self.stopped):
            self.land.eggs.top_up(team)

    def _return_slot(self, team: Team) -> None:
        returns = self.settings.returns_slots and not (self.settings.strict_slots or self.stopped)
        if returns and len(team.players) + team.egg_count < self.slots:
            self.land.eggs.scatter(team, 1)

    def _leaks(self, player: Player) -> bool:
        return (
            self.settings.leaky_queue
            and player.excess > LEAKS_AFTER
            and not player.excess % 2
            and len(player.queue) < MAX_LEAKY_QUEUE
        )

    def _plan_meal(self, player: Player) -> None:
        player.mealtime = (
            self.schedule.after(MEAL_TICKS, self._eat, player) if self.hunger else None
        )

    def _eat(self, player: Player) -> None:
        if not player.alive or player.mealtime != self.schedule.tick:
            return
        if player.inventory[Resource.FOOD]:
            player.inventory[Resource.FOOD] -= 1
            player.last_meal = self.schedule.tick
            player.team.tally.food_eaten += 1
            self._guis.inventory_changed(player)
            self._plan_meal(player)
        else:
            self.kill(player, refusals.STARVED)

    def _proceed(self, player: Player) -> None:
        """Work through an idle player's queue, as far as the first command that takes time."""
        while player.queue and player.ritual is None:
            command = player.queue[0]
            kind = type(command)
            if kind is commands.Incantation:
                player.recent.append((self.schedule.tick, command))
                self.rituals.cast(player)
                continue
            if player.ticks_left is None:
                ticks = command.ticks
                if kind is commands.Fork:
                    self._guis.began_fork(player)
            else:
                ticks, player.ticks_left = player.ticks_left, None
            if ticks:
                player.due = self.schedule.after(ticks, self._finish, player)
                return
            player.recent.append((self.schedule.tick, command))
            self._effects[kind](player, player.queue.popleft())

    def _finish(self, player: Player) -> None:
        schedule, queue = self.schedule, player.queue
        if player.due != schedule.tick:  # it is dead, or paused by a ritual
            return
        kind = type(command := queue.popleft())
        player.recent.append((schedule.tick, command))
        player.team.tally.ticks[kind] += command.ticks
        self._effects[kind](player, command)
        if queue and type(following := queue[0]) in _PLAIN:  # as `_proceed` would, for 2% less
            player.due = schedule.after(following.ticks, self._finish, player)
        else:
            player.due = None
            self._proceed(player)

    def _table_of_effects(self) -> dict[type, Callable[[Player, Any], None]]:
        land, ais = self.land, self._ais
        return {
            commands.Forward: land.forward,
            commands.Right: land.turn,
            commands.Left: land.turn,
            commands.Look: land.look,
            commands.Inventory: lambda player, _: ais.counted_inventory(player),
            commands.Broadcast: land.broadcast,
            commands.ConnectNbr: lambda player, _: ais.counted_slots(player),
            commands.Fork: land.fork,
            commands.Eject: land.eject,
            commands.Take: land.take,
            commands.Set: land.set_down,
            commands.Invalid: lambda player, command: ais.failed(player, command.refusal),
        }

    def _go_on(self, participants: list[Player]) -> None:
        for team in dict.fromkeys(player.team for player in participants):
            self._check_victory(team)
        for player in participants:
            self.proceed(player)

    def _check_victory(self, team: Team) -> None:
        if not self.stopped and elevation.has_won(team):
            self.winner = team
            self.stop()
            self._guis.won(team)


def _player_number(subject: object) -> int:
    """What is no player's business, such as a refill, comes before them all."""
    return subject.number if isinstance(subject, Player) else -1
