"""The games as PettingZoo and Gymnasium environments, on the server's own rules.

Nothing here imports Twisted, and nothing in the server imports this. See docs/learn.md.
"""

try:
    import gymnasium
    import pettingzoo  # noqa: F401
    import PIL  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"boardsvc.envs needs {error.name}; install boardsvc with its `learn` extra",
        name=error.name,
    ) from None

from boardsvc.envs.connection import ServerError
from boardsvc.envs.journal import SaveError

__all__ = ["SaveError", "ServerError"]

gymnasium.register("boardsvc/Einstein-v0", "boardsvc.envs.einstein:gym_env")
gymnasium.register("boardsvc/Okey-v0", "boardsvc.envs.okey:gym_env")
gymnasium.register("boardsvc/Zappy-v0", "boardsvc.envs.zappy:gym_env")
