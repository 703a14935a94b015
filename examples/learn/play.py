"""Play a Zappy player that train.py has saved, or a random one, on any server."""

import argparse

from stable_baselines3 import PPO
from train import MAX_TICKS, policy_of, random_policy

from boardsvc.envs import zappy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", help="a file that train.py saved, or `random`")
    parser.add_argument("--host", default="localhost")
    parser.add_argument("--port", type=int, default=4242)
    parser.add_argument("--team", default="red")
    parser.add_argument("--lives", type=int, default=1, help="one after another")
    parser.add_argument("--max-ticks", type=int, default=MAX_TICKS, help="of a life")
    options = parser.parse_args()

    is_random = options.player == "random"
    policy = random_policy if is_random else policy_of(PPO.load(options.player, device="cpu"))
    for _ in range(options.lives):
        life = zappy.play(
            policy, options.host, options.port, team=options.team, max_ticks=options.max_ticks
        )
        fate = "Died" if life.died else "Still alive"
        print(f"{fate} after {life.ticks:,} ticks, at level {life.level}.", flush=True)


if __name__ == "__main__":
    main()
