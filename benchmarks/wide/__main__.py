"""Each feature through each interface, on a usual input and on one ten times as large.

It needs the `bench` extra, Chromium and PostgreSQL. It fails if a cost grows faster than its job.
"""

import argparse
import resource
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.wide import boards, database, games, lab, school, stored
from benchmarks.wide.stopwatch import Stopwatch

SCENES = {
    scene.__name__: scene
    for scene in (
        *(games.wires, games.world, games.spectators, games.tail, games.bots, games.crowded),
        *(games.training, boards.chess, boards.robot, boards.bridge),
        *(lab.check, lab.grade, lab.arena, lab.recording, database.postgres, database.cluster),
        *(stored.history, school.register, school.tournament, school.results),
    )
}
#: For a job that is ten times as large, and for one that is no larger.
MOST_GROWTH = {True: 15, False: 3}
UNNOTICED = 0.05  # seconds


def run(scene, watch, scale):
    watch.timings, watch.server, watch.processes = {}, None, []
    with TemporaryDirectory() as folder:
        scene(watch, scale, Path(folder))
    return watch.timings


def compare(scene, watch):
    """Print the scene, and yield each step that grew too fast."""
    print(scene.__doc__, flush=True)
    usual, large = (run(scene, watch, scale) for scale in (1, 10))
    for step, small in usual.items():
        big = large[step]
        growth = big.seconds / small.seconds
        print(
            f"  {step.feature:40}{step.interface:10}{small.seconds * 1000:9,.1f}"
            f"{big.seconds * 1000:10,.1f}{growth:6.1f}x"
            f"{small.cpu * 1000:9,.0f}{big.cpu * 1000:8,.0f}"
        )
        if growth > MOST_GROWTH[step.grows] and big.seconds > UNNOTICED:
            yield f"{step.feature} ({step.interface})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", action="append", choices=SCENES, help="by default, all")
    names = parser.parse_args().scene or SCENES

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    print(f"{'usual ms':>61}{'large ms':>10}{'growth':>7}{'ms of CPU':>17}")
    with ExitStack() as stack:
        watch = Stopwatch(stack)
        missed = [miss for name in names for miss in compare(SCENES[name], watch)]
    return "missed: " + "; ".join(missed) if missed else None


if __name__ == "__main__":
    sys.exit(main())
