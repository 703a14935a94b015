"""One world with its agents and bots. Time passes as under the server's `lockstep` clock."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, cast

from boardsvc.envs.zappy.actions import OPENING
from boardsvc.envs.zappy.listeners import NoGUIs, Players, ignore
from boardsvc.envs.zappy.rewards import Progress
from boardsvc.envs.zappy.senses import Senses
from boardsvc.envs.zappy.setup import Setup
from boardsvc.games.zappy.bot.in_process import Bot, InProcessTeam
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.listeners import WorldListener
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.variants import variant_named
from boardsvc.games.zappy.wire.ai import AIWriter, encode_admission

#: `Connect_nbr` and a refused `Incantation` take no time. After this many steps on one tick, time
#: moves on by a tick all the same, as it would for a client. Else an episode might never end.
MAX_STEPS_ON_A_TICK = 10


class Agent:
    def __init__(self, name: str, player: Player) -> None:
        self.name = name
        self.player = player
        self.senses = Senses(player.team.free_slots)
        self._level, self._food = player.level, player.inventory[Resource.FOOD]

    def progress(self, ticks: int, world: World) -> Progress:
        """Since the last call."""
        player, level, food = self.player, self._level, self._food
        self._level, self._food = player.level, player.inventory[0]
        won = world.winner is player.team
        return Progress(
            ticks, self._level - level, self._food - food, not player.alive, won, player
        )


class Episode:
    """The same setup, seed and steps make the same episode."""

    def __init__(self, setup: Setup, seed: int, guis: WorldListener | None = None) -> None:
        self.setup = setup
        self.seed = seed
        self.tick = 0
        self.out_of_time = False
        self.agents: list[Agent] = []
        #: For each step, the player number and the action of each agent that acted.
        self.steps: list[Sequence[tuple[int, int]]] = []
        #: Called before and after time passes.
        self.on_tick: Callable[[], None] | None = None
        self._random = Random(seed)
        self._lines = AIWriter(ignore, variant_named(setup.like).vocabulary)
        self._players = Players(self._lines)
        guis = guis or cast(WorldListener, NoGUIs())
        self.world = World(setup.world, self._random, self._players, guis)
        self._bots: dict[Player, Bot] = {}
        self._teams: list[InProcessTeam] = []
        self._steps_on_this_tick = 0

    def start(self) -> None:
        """Seat everyone, and play up to the agents' first decision."""
        setup, seeds = self.setup, Random(self._random.getrandbits(256))
        vocabulary = variant_named(setup.like).vocabulary
        for name in setup.bots:
            random = Random(seeds.getrandbits(256))
            self._teams.append(InProcessTeam(self, name, setup.bot_level, vocabulary, random))
            self._teams[-1].start()
        for name, team in setup.agents.items():
            agent = Agent(name, self.world.join(team))
            self._players.senses[agent.player] = agent.senses
            self.agents.append(agent)
            if self.world.winner:
                raise ValueError(f"scenario: {self.world.winner.name} has won from the start")
        for action in OPENING:
            self.step([(agent.player.number, action) for agent in self.agents])
        self.steps.clear()

    def step(self, actions: Sequence[tuple[int, int]]) -> int:
        """Begin the actions, and run until an agent is free or dies. Returns the ticks passed."""
        world, senses, began = self.world, self._players.senses, self.tick
        self.steps.append(actions)
        for number, action in actions:
            player = world.players[number]
            world.submit(player, *senses[player].begin(action))
        if self._teams:
            self._let_bots_answer()
        self._steps_on_this_tick += 1
        if self._steps_on_this_tick >= MAX_STEPS_ON_A_TICK:
            self._advance_to(began + 1)
        while self._all_busy() and not self.out_of_time and (tick := world.next_tick):
            self._advance_to(tick)
        return self.tick - began

    def replay(self, steps: Sequence[Sequence[tuple[int, int]]]) -> None:
        """In place of `start`: come to where another episode of this setup and seed stands."""
        self.start()
        for actions in steps:
            ticks = self.step(actions)
            for agent in self.agents:
                agent.progress(ticks, self.world)
            self.drop_the_dead()

    def __reduce__(self) -> tuple[Any, ...]:
        # The bots are generators, which cannot be copied.
        return _replayed, (self.setup, self.seed, self.steps)

    def drop_the_dead(self) -> None:
        self.agents = [agent for agent in self.agents if agent.player.alive]

    def join(self, seat: Bot, team: str, *, bot: bool) -> Player:
        """For the bots' teams."""
        player = self.world.join(team)
        self._bots[player] = seat
        seat.send(encode_admission(player, self.world.grid))
        return player

    def submit(self, player: Player, *commands: Command) -> None:
        """For the bots' teams."""
        self.world.submit(player, *commands)

    def _all_busy(self) -> bool:
        for agent in self.agents:
            senses = agent.senses
            if not ((senses.awaited or senses.in_ritual) and agent.player.alive):
                return False
        return True

    def _advance_to(self, tick: int) -> None:
        self._steps_on_this_tick = 0
        if self.on_tick:
            self.on_tick()
        if tick >= self.setup.max_ticks:
            tick, self.out_of_time = self.setup.max_ticks, True
        self.world.advance_to(tick)
        self.tick = self.world.tick
        if self.on_tick:
            self.on_tick()
        if self._teams:
            self._let_bots_answer()

    def _let_bots_answer(self) -> None:
        for _ in range(MAX_STEPS_ON_A_TICK):
            for player in list(self._lines.pending):
                self._bots[player].send(self._lines.take(player))
            waiting = [team for team in self._teams if team.has_news]
            if self.world.stopped or not waiting:
                return
            for team in waiting:
                team.answer()


def _replayed(setup: Setup, seed: int, steps: Sequence[Sequence[tuple[int, int]]]) -> Episode:
    episode = Episode(setup, seed)
    episode.replay(steps)
    return episode
