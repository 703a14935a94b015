"""Any game in rooms as an environment, from an encoding of its view. See docs/learn.md."""

import textwrap
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from boardsvc.core.strategy import BotLevel, Strategy
from boardsvc.core.turnrecord import Opened, RoomRecord, Started
from boardsvc.core.turnrecord.seating import AnySeat, BotSeated, Seated
from boardsvc.envs.picture import Picture
from boardsvc.envs.turn_game import TurnGame
from boardsvc.envs.turns import SeatEnv, TurnEnv

__all__ = ["env", "gym_env"]

_LINES, _LETTERS = 16, 64  # of a picture


def env(
    record: RoomRecord[Any],
    *,
    moves: Iterable[Any],
    encode: Callable[[Any, AnySeat], ArrayLike],
    space: spaces.Box,
    strategy: Strategy[Any, Any] | None = None,
    **options: Any,
) -> TurnEnv:
    """PettingZoo's form. The other options are those of TurnEnv."""
    game = _RoomGame(record, list(moves), encode, space, strategy or Strategy(_any_move))
    return TurnEnv(game, **options)


def gym_env(record: RoomRecord[Any], *, seat: str | None = None, **options: Any) -> SeatEnv:
    """Gymnasium's form, against the bots of `strategy`."""
    return SeatEnv(env(record, **options), seat)


class _Position(NamedTuple):
    encoded: NDArray[Any]
    moves: Mapping[int, Any]

    def features(self) -> NDArray[Any]:
        return self.encoded.copy()

    def actions(self) -> Collection[int]:
        return self.moves

    def move(self, action: int) -> Any:
        return self.moves[action]


class _RoomGame(TurnGame):
    def __init__(
        self,
        record: RoomRecord[Any],
        moves: Sequence[Any],
        encode: Callable[[Any, AnySeat], ArrayLike],
        space: spaces.Box,
        strategy: Strategy[Any, Any],
    ) -> None:
        self.record, self.strategy, self.space = record, strategy, space
        self.action_count = len(moves)
        self._actions = {move: action for action, move in enumerate(moves)}
        self._encode = encode
        if len(self._actions) < len(moves):
            raise ValueError("moves must list each move once")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"record": type(self.record)}  # its converter cannot be pickled

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, record=state["record"]())

    def opening(self, bots: Collection[AnySeat], random: Random) -> Sequence[Any]:
        rules = self.record.rules
        seated = [BotSeated(seat) if seat in bots else Seated(seat, "", "") for seat in rules.seats]
        events = [Opened(""), *seated, Started()]
        state = self.record.initial()
        for event in events:
            state = self.record.apply(state, event)
        return [*events, *rules.start(state, random)]

    def position(self, state: Any, seat: AnySeat) -> _Position:
        rules = self.record.rules
        encoded = np.asarray(self._encode(rules.view_for(state, seat), seat))
        features = encoded.astype(self.space.dtype)
        # A cast to integers would quietly wrap or round what does not fit.
        is_changed = features.dtype.kind != "f" and not np.array_equal(features, encoded)
        if is_changed or not self.space.contains(features):
            raise ValueError(f"encode gave {encoded.tolist()}, which is not in {self.space}")
        legal = rules.legal_moves(state, seat) if rules.to_move(state) == seat else ()
        try:
            return _Position(features, {self._actions[move]: move for move in legal})
        except KeyError as missing:
            raise ValueError(f"{missing} is a legal move, but is not among `moves`") from None

    def text(self, state: Any) -> str:
        view = self.record.view(state)
        lines = [f"{name}: {value}" for name, value in view.items()]
        return "\n".join([*lines, self.record.summary(state).headline])

    def picture(self, state: Any) -> Picture:
        picture = Picture(32, _LINES, 20)
        lines = self.text(state).splitlines()
        wrapped = [part for line in lines for part in textwrap.wrap(line, _LETTERS)]
        for row, line in enumerate(wrapped[:_LINES]):
            picture.line(row, line)
        return picture


def _any_move(view: object, moves: Sequence[Any], level: BotLevel, seed: int) -> Any:
    return Random(seed).choice(moves)
