"""Where an environment's episodes get their chance from."""

from random import Random
from typing import Any

import numpy as np
from gymnasium.utils import seeding


class Seeded:
    """Gymnasium's `np_random`, for PettingZoo's forms too.

    A copy goes on to the same episodes as its original only if a seed or a generator was given.
    Libraries fill a vector of environments with copies of one, which must not all play alike.
    """

    _np_random: np.random.Generator | None = None
    _np_random_seed: int | None = None
    _is_seeded = False

    @property
    def np_random(self) -> np.random.Generator:
        if self._np_random is None:
            self._np_random, self._np_random_seed = seeding.np_random()
        return self._np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._np_random, self._np_random_seed, self._is_seeded = value, -1, True

    def __getstate__(self) -> dict[str, Any]:
        if self._is_seeded:
            return vars(self)
        return vars(self) | {"_np_random": None, "_np_random_seed": None}

    def _next_random(self, seed: int | None) -> Random:
        """For one episode. With a seed, it is the one that the server's `--seed` makes."""
        if seed is None:
            return Random(self.np_random.bytes(32))
        self._np_random, self._np_random_seed = seeding.np_random(int(seed))
        self._is_seeded = True
        return Random(int(seed))
