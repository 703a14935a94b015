"""The one adapter from TurnRules to PettingZoo, and from there to Gymnasium."""

from collections.abc import Callable, Collection, Sequence
from copy import deepcopy
from os import PathLike
from random import Random
from typing import Any, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from boardsvc.core.strategy import BotLevel
from boardsvc.core.turnrecord.seating import AnySeat
from boardsvc.core.turnrules import LOSS, Score
from boardsvc.envs.checks import checked_action, checked_choice, no_episode
from boardsvc.envs.journal import save_match
from boardsvc.envs.seeding import Seeded
from boardsvc.envs.turn_game import Observation, Position, TurnGame, masked_out, observe

#: Gets a seat's score, which is None until the end, the rules' state, and the seat.
Reward: TypeAlias = Callable[[Score | None, Any, AnySeat], float]

RENDER_MODES = ("ansi", "rgb_array")


def win_or_loss(score: Score | None, state: object, seat: AnySeat) -> float:
    """1 for a win, -1 for a loss, and otherwise 0."""
    return 0.0 if score is None else 2.0 * score - 1


class TurnEnv(Seeded, AECEnv[str, Observation, SupportsIndex | None]):
    """The agents are `player_0`, `player_1` and so on, in the order of the seats."""

    def __init__(
        self,
        game: TurnGame,
        *,
        bots: Collection[str] = (),
        bot_level: str = BotLevel.NORMAL,
        reward: Reward = win_or_loss,
        render_mode: str | None = None,
    ) -> None:
        self.metadata = {
            "name": f"{game.record.kind}_v0",
            "render_modes": list(RENDER_MODES),
            "render_fps": 2,
            "is_parallelizable": False,
        }
        self.render_mode = checked_choice("render_mode", render_mode, (None, *RENDER_MODES))
        self.rules = game.record.rules
        self.seats = {f"player_{index}": seat for index, seat in enumerate(self.rules.seats)}
        #: The rules' state, secrets included.
        self.game_state: Any = None
        self.agents = []
        self._game = game
        self._agent_in = {seat: agent for agent, seat in self.seats.items()}
        self._bot_level = BotLevel(checked_choice("bot_level", bot_level, list[str](BotLevel)))
        self._reward = reward
        self._random = Random()
        self._events: list[Any] = []
        self._position: Position | None = None  # of the agent that is to move
        self.observation_spaces = {agent: _observation_space(game) for agent in self.seats}
        self.action_spaces = {agent: spaces.Discrete(game.action_count) for agent in self.seats}
        self.seat_bots(bots)

    def seat_bots(self, bots: Collection[str]) -> None:
        """From the next `reset`, the built-in bots play in place of these agents."""
        self._bots = [self.seats[checked_choice("a bot", each, self.seats)] for each in bots]
        self.possible_agents = [agent for agent in self.seats if agent not in bots]
        if not self.possible_agents:
            raise ValueError("bots cannot have every seat")

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.begin(self._next_random(seed))

    def begin(self, random: Random) -> None:
        """Begin an episode that takes all its chance from `random`."""
        self._random, seat = random, None
        while seat is None:  # an Okey bot can win before any agent has had a turn
            self.game_state, self._events = self._game.record.initial(), []
            self._apply(self._game.opening(self._bots, self._random))
            seat = self._let_bots_move()
        self.agents = agents = self.possible_agents.copy()
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = self.terminations.copy()
        self.infos = {agent: {} for agent in agents}
        self._select(seat)

    def observe(self, agent: str) -> Observation:
        if self.game_state is None:
            raise no_episode()
        position = self._position if agent == self.agent_selection else None
        return observe(position or self._position_of(self.seats[agent]), self._game.action_count)

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise no_episode()
        agent, position = self.agent_selection, self._position
        if position is None:
            self._was_dead_step(action)
            return
        number = checked_action(action, self._game.action_count)  # type: ignore[arg-type]
        seat = self.seats[agent]
        self._cumulative_rewards[agent] = 0.0
        if number not in position.actions():
            # PettingZoo's own games end so too, and both libraries' checkers count on it.
            self.infos[agent] = {"illegal": masked_out(number, position)}
            self._end({seat: LOSS})
            return
        self._apply(self.rules.play(self.game_state, seat, position.move(number), self._random))
        if (next_seat := self._let_bots_move()) is None:
            self._end(dict(self._game.record.result(self.game_state) or {}))
        else:
            self._give_rewards({})
            self._select(next_seat)

    def render(self) -> Any:
        if self.game_state is None:
            raise no_episode()
        if self.render_mode == "rgb_array":
            return self._game.picture(self.game_state).array()
        return self._game.text(self.game_state) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing open."""

    def save(self, data: str | PathLike[str]) -> int:
        """Store the episode so far in this data folder; returns the match's id."""
        if not self._events:
            raise no_episode()
        return save_match(data, self._game.record, self._events)

    def _apply(self, events: Sequence[Any]) -> None:
        for event in events:
            self.game_state = self._game.record.apply(self.game_state, event)
        self._events += events

    def _let_bots_move(self) -> AnySeat | None:
        """Returns the seat of the agent that is then to move, or None at the end."""
        rules, strategy = self.rules, self._game.strategy
        while (seat := rules.to_move(self.game_state)) in self._bots:
            view = rules.view_for(self.game_state, seat)
            moves = rules.legal_moves(self.game_state, seat)
            move = strategy.obvious(view, moves)
            if move is None:
                move = strategy.choose(view, moves, self._bot_level, self._random.getrandbits(32))
            self._apply(rules.play(self.game_state, seat, move, self._random))
        return seat

    def _position_of(self, seat: AnySeat) -> Position:
        return self._game.position(self.game_state, seat)

    def _select(self, seat: AnySeat) -> None:
        self.agent_selection, self._position = self._agent_in[seat], self._position_of(seat)

    def _give_rewards(self, scores: dict[AnySeat, Score]) -> None:
        for agent in self.agents:
            seat = self.seats[agent]
            self.rewards[agent] = reward = self._reward(scores.get(seat), self.game_state, seat)
            self._cumulative_rewards[agent] += reward

    def _end(self, scores: dict[AnySeat, Score]) -> None:
        self._give_rewards(scores)
        self.terminations = dict.fromkeys(self.agents, True)
        self._position = None


class SeatEnv(Seeded, gymnasium.Env[Observation, SupportsIndex]):
    """One seat, with the built-in bots in the others."""

    def __init__(self, turns: TurnEnv, seat: str | None) -> None:
        """With no `seat`, each episode draws one."""
        self.turns = turns
        self.metadata, self.render_mode = turns.metadata, turns.render_mode
        self._seats = (
            [*turns.seats] if seat is None else [checked_choice("seat", seat, turns.seats)]
        )
        self._agent = self._seats[0]
        self.observation_space = turns.observation_space(self._agent)
        self.action_space = turns.action_space(self._agent)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        random = self._next_random(seed)
        self._agent = self._seats[self.np_random.integers(len(self._seats))]
        self.turns.seat_bots([agent for agent in self.turns.seats if agent != self._agent])
        self.turns.begin(random)
        return self.turns.observe(self._agent), {"seat": self._agent}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        turns, agent = self.turns, self._agent
        if not turns.agents or turns.terminations[agent]:
            raise no_episode()
        turns.step(action)
        ended, info = turns.terminations[agent], turns.infos[agent].copy()
        return turns.observe(agent), turns.rewards[agent], ended, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Under the name that sb3-contrib's MaskablePPO looks for."""
        return self.turns.observe(self._agent)["action_mask"].astype(bool)

    def render(self) -> Any:
        return self.turns.render()

    def save(self, data: str | PathLike[str]) -> int:
        return self.turns.save(data)


def _observation_space(game: TurnGame) -> spaces.Space[Any]:
    return spaces.Dict(
        observation=deepcopy(game.space),  # each has a generator of its own
        action_mask=spaces.Box(0, 1, (game.action_count,), np.int8),
    )
