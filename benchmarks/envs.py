"""Steps a second of the training environments, observations included, each beside its peer.

Zappy's peer is a socket client of `boardsvc zappy --clock turbo`, and EinStein's is OpenSpiel's
`rl_environment`. The ratios are of CPU time, the server's included, so that they hold on a busy
machine. That flatters a socket client, which also waits to be woken.
"""

import argparse
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from random import Random

from open_spiel.python import rl_environment

from benchmarks.zappy_servers import HOST, serving
from boardsvc.envs import einstein, okey, zappy

LINES = ("Look", "Forward", "Right", "Take food")
WORLD = ["-x", 20, "-y", 20, "-n", "red", "blue", "-c", 6, "-f", 100]
OURS = ["--clock", "turbo", "--no-hunger"]
TICKS_A_STEP = 7
TEAM = 6


def script(steps):
    return Random(0).choices([zappy.ACTIONS.index(line) for line in LINES], k=steps)


def zappy_gym(steps):
    env = zappy.gym_env(bots=(), hunger=False)
    env.reset(seed=0)
    for action in script(steps):
        if env.step(action)[3]:
            env.reset()
    return steps


def zappy_parallel(steps):
    env, actions = zappy.parallel_env(players={"red": TEAM}, hunger=False), cycle(script(1001))
    for _ in range(steps // TEAM):
        if not env.agents:
            env.reset()
        env.step({agent: next(actions) for agent in env.agents})
    return steps // TEAM * TEAM


def zappy_clients(server, players, steps):
    def play(_):
        actions = cycle(script(1001))
        ticks = steps // players * TICKS_A_STEP
        return zappy.play(lambda observation: next(actions), HOST, server.port, max_ticks=ticks)

    with ThreadPoolExecutor(players) as threads:
        return sum(life.ticks // TICKS_A_STEP for life in threads.map(play, range(players)))


def zappy_bare_client(server, steps):
    """It makes no observations, and does not even look at the replies."""
    lines = [f"{line}\n".encode() for line in zappy.ACTIONS]
    with server.player("red") as client:
        for action in script(steps):
            client.send(lines[action])
            client.recv(4096)
    return steps


def turns(game, steps):
    env, random = game.env(), Random(0)
    env.reset(seed=0)
    for _ in range(steps):
        observation, _, ended, _, _ = env.last()
        if ended:
            env.reset()
            observation = env.last()[0]
        env.step(random.choice(observation["action_mask"].nonzero()[0]))
    return steps


def open_spiel(steps):
    env, random = rl_environment.Environment("einstein_wurfelt_nicht"), Random(0)
    step = env.reset()
    for _ in range(steps):
        if step.last():
            step = env.reset()
        seen = step.observations
        step = env.step([random.choice(seen["legal_actions"][seen["current_player"]])])
    return steps


def rates(run, server):
    """Steps in a second of CPU time, and in one of the day."""

    def clocks():
        return time.process_time() + server.cpu_seconds(), time.perf_counter()

    before, steps = clocks(), run()
    return [steps / (end - start) for start, end in zip(before, clocks(), strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--steps", type=int, default=3000, help="of a socket client, in a round")
    options = parser.parse_args()
    steps = options.steps

    with serving(None, WORLD, OURS) as server:
        runs = {
            "Zappy, gym_env": partial(zappy_gym, 10 * steps),
            "Zappy, one socket client": partial(zappy_clients, server, 1, steps),
            "Zappy, one with no observations": partial(zappy_bare_client, server, steps),
            "Zappy, parallel_env of six": partial(zappy_parallel, 10 * steps),
            "Zappy, six socket clients": partial(zappy_clients, server, TEAM, steps),
            "EinStein, env": partial(turns, einstein, 3 * steps),
            "EinStein, OpenSpiel": partial(open_spiel, 3 * steps),
            "Okey, env": partial(turns, okey, steps // 2),
        }
        rounds = [[rates(run, server) for run in runs.values()] for _ in range(options.rounds)]

    print(f"{'steps a second':32} {'of CPU':>9} {'of the day':>11}")
    by_cpu = {}
    for name, results in zip(runs, zip(*rounds, strict=True), strict=True):
        by_cpu[name], by_wall = map(statistics.median, zip(*results, strict=True))
        print(f"{name:32} {by_cpu[name]:9,.0f} {by_wall:11,.0f}")
    missed = []
    for ours, peer, target in (
        ("Zappy, gym_env", "Zappy, one socket client", 10),
        ("Zappy, gym_env", "Zappy, one with no observations", None),
        ("Zappy, parallel_env of six", "Zappy, six socket clients", 10),
        ("EinStein, env", "EinStein, OpenSpiel", 1),
    ):
        ratio = by_cpu[ours] / by_cpu[peer]
        print(f"{ours}: {ratio:.1f}× {peer.partition(', ')[2]}")
        if target and ratio < target:
            missed.append(f"{ours} missed the target of {target}×")
    return "; ".join(missed) or None


if __name__ == "__main__":
    sys.exit(main())
