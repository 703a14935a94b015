"""One game: who lives in it, and when their commands, meals and rituals happen."""

from itertools import count
from random import Random

from boardsvc.games.zappy.rules import commands, elevation, refusals
from boardsvc.games.zappy.rules.beings import Player, Ritual, Team
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.floor import Floor
from boardsvc.games.zappy.rules.grid import LEFT_OF, RIGHT_OF, Orientation
from boardsvc.games.zappy.rules.land import Land
from boardsvc.games.zappy.rules.listeners import Onlooker, Senses
from boardsvc.games.zappy.rules.resources import EMPTY_PILE, Resource
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.games.zappy.rules.wheel import Wheel

FOOD_AT_BIRTH = 10
MEAL_TICKS = 126


class World:
    """Drive it with `join`, `submit`, `leave` and `advance_to`. Time ends when a team wins."""

    def __init__(
        self,
        settings: Settings,
        rng: Random,
        senses: Senses,
        onlooker: Onlooker,
        floor: Floor | None = None,
    ) -> None:
        """A large `floor` takes a while to fill, so a caller may bring one that it has filled."""
        self.settings = settings
        self.grid = settings.grid
        self.floor = floor or Floor(self.grid)
        self.floor.refill(rng)
        self._rng = rng
        self._senses = senses
        self._onlooker = onlooker
        self._wheel = Wheel()
        self._numbers = count()
        self.land = Land(settings, self.floor, rng, self._wheel, senses, onlooker)
        self.players = self.land.players
        self.eggs = self.land.nursery.eggs
        self.teams = {name: Team(name) for name in settings.teams}
        self.rituals: list[Ritual] = []
        self.winner: Team | None = None
        for team in self.teams.values():
            self.land.nursery.top_up(team)

    @property
    def tick(self) -> int:
        return self._wheel.tick

    @property
    def next_tick(self) -> int | None:
        """The first tick on which anything may happen, if there is one."""
        return self._wheel.next_tick

    @property
    def stopped(self) -> bool:
        return self._wheel.stopped

    def advance_to(self, tick: int) -> None:
        self._wheel.advance_to(tick)

    def stop(self) -> None:
        """End time for good. Players can still leave."""
        self._wheel.stop()

    def join(self, team_name: str) -> Player:
        """Hatch one of a team's eggs, or raise a Refusal."""
        if self.stopped:
            raise refusals.world_over()
        team = self.teams.get(team_name)
        if team is None:
            raise refusals.unknown_team(team_name, self.teams)
        if not team.free_slots:
            self._revive(team)  # its eggs may have been broken while nobody played it
        if not team.free_slots:
            raise refusals.team_full(team_name)
        egg = self.land.nursery.hatch(team)
        facing = self._rng.choice(list(Orientation))
        player = Player(next(self._numbers), team, egg.tile, facing, list(EMPTY_PILE))
        player.inventory[Resource.FOOD] = FOOD_AT_BIRTH - 1  # it eats one at once
        team.players[player.number] = player
        self.land.add(player)
        self._onlooker.joined(player, egg)
        if self.settings.hunger:
            self._wheel.after(MEAL_TICKS, self._eat, player)
        return player

    def leave(self, player: Player) -> None:
        if not player.alive:
            return
        player.alive = False
        player.due = None
        player.queue.clear()
        del player.team.players[player.number]
        self.land.remove(player)
        self._onlooker.left(player)
        self._revive(player.team)
        if ritual := player.ritual:
            ritual.participants.remove(player)
            if not ritual.participants:
                self._end_ritual(ritual)

    def submit(self, player: Player, command: Command) -> None:
        if not player.alive or self._wheel.stopped:
            return
        if len(player.queue) >= self.settings.queue:
            self._senses.ignored(player, refusals.queue_full(self.settings.queue))
            return
        player.queue.append(command)
        if player.due is None:
            self._proceed(player)

    def _revive(self, team: Team) -> None:
        if not (team.players or self.settings.strict_slots or self.stopped):
            self.land.nursery.top_up(team)

    def _eat(self, player: Player) -> None:
        if not player.alive:
            return
        if player.inventory[Resource.FOOD]:
            player.inventory[Resource.FOOD] -= 1
            self._onlooker.inventory_changed(player)
            self._wheel.after(MEAL_TICKS, self._eat, player)
        else:
            self._senses.starved(player)
            self.leave(player)

    def _proceed(self, player: Player) -> None:
        """Work through an idle player's queue, as far as the first command that takes time."""
        while player.queue and player.ritual is None:
            command = player.queue[0]
            if isinstance(command, commands.Incantation):
                self._begin_ritual(player)
                continue
            if player.ticks_left is None:
                ticks = command.ticks
                if isinstance(command, commands.Fork):
                    self._onlooker.began_fork(player)
            else:
                ticks, player.ticks_left = player.ticks_left, None
            if ticks:
                player.due = self._wheel.after(ticks, self._finish, player)
                return
            self._carry_out(player, player.queue.popleft())

    def _finish(self, player: Player) -> None:
        if player.due == self._wheel.tick:  # else it has died, or a ritual has paused it
            player.due = None
            self._carry_out(player, player.queue.popleft())
            self._proceed(player)

    def _carry_out(self, player: Player, command: Command) -> None:  # noqa: C901 - a flat table
        match command:
            case commands.Look():
                self.land.look(player)
            case commands.Forward():
                self.land.forward(player)
            case commands.Take():
                self.land.take(player, command.resource)
            case commands.Right():
                self.land.turn(player, RIGHT_OF[player.facing])
            case commands.Left():
                self.land.turn(player, LEFT_OF[player.facing])
            case commands.Inventory():
                self._senses.counted_inventory(player)
            case commands.Broadcast():
                self.land.broadcast(player, command.text)
            case commands.Set():
                self.land.set_down(player, command.resource)
            case commands.ConnectNbr():
                self._senses.counted_slots(player)
            case commands.Fork():
                self.land.fork(player)
            case commands.Eject():
                self.land.eject(player)
            case commands.Invalid():
                self._senses.failed(player, command.refusal)

    def _begin_ritual(self, caster: Player) -> None:
        participants = [caster] + [
            other
            for other in self.land.others_with(caster)
            if other.level == caster.level and other.ritual is None
        ]
        pile = self.floor.piles[caster.tile]
        if refusal := elevation.shortfall(caster.level, len(participants), pile):
            caster.queue.popleft()
            self._senses.failed(caster, refusal)
            return
        ritual = Ritual(caster.tile, caster.level, caster, participants)
        self.rituals.append(ritual)
        for player in participants:
            player.ritual = ritual
            if player.due is not None:
                player.ticks_left, player.due = player.due - self.tick, None
            self._senses.began_rising(player)
        self._onlooker.ritual_began(ritual)
        self._wheel.after(commands.Incantation.ticks, self._end_ritual, ritual)

    def _end_ritual(self, ritual: Ritual) -> None:
        if ritual not in self.rituals:  # it ended early, with its last participant
            return
        self.rituals.remove(ritual)
        if ritual.caster.alive:
            ritual.caster.queue.popleft()
        risen = self._judge(ritual)
        self._onlooker.ritual_ended(ritual, bool(risen))
        self._onlooker.tile_changed(ritual.tile, self.floor.piles[ritual.tile])
        # All are free before any goes on, since its next command may begin another ritual.
        for player in ritual.participants:
            player.ritual = None
        for team in dict.fromkeys(player.team for player in risen):
            if elevation.has_won(team):
                self._win(team)
                return
        for player in ritual.participants:
            self._proceed(player)

    def _judge(self, ritual: Ritual) -> list[Player]:
        """Give each participant its result; returns those who rose."""
        present = [player for player in ritual.participants if player.tile == ritual.tile]
        pile = self.floor.piles[ritual.tile]
        spoiled = elevation.shortfall(ritual.level, len(present), pile, at_end=True)
        for player in ritual.participants:
            if player.tile != ritual.tile:
                self._senses.failed(player, refusals.PUSHED_AWAY)
            elif spoiled:
                self._senses.failed(player, spoiled)
            else:
                player.level = ritual.level + 1
                self._senses.rose(player)
                self._onlooker.level_changed(player)
        if spoiled:
            return []
        self.land.use_up(ritual.tile, elevation.NEEDS[ritual.level].stones)
        return present

    def _win(self, team: Team) -> None:
        self.winner = team
        self.stop()
        self._onlooker.won(team)
