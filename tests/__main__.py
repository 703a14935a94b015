"""`python -m tests [--slow | NAME...]` runs the tests in several trials, one for each core.

`trial --jobs` would do, but there the death of one worker fails every test that is left.
"""

import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from boardsvc.core.system.limits import usable_cores

TESTS = Path(__file__).parent
#: Browsers, proxies, compilers, engines, crowds and killed servers. The slowest come first.
SLOW = (
    "tests.cluster.",
    "tests.test_guides",
    "tests.test_crash",
    "tests.console.",
    "tests.deploy.",
    "tests.examples.",
    "tests.cli.test_arena",
    "tests.cli.test_bot",
    "tests.cli.test_bridge",
    "tests.cli.test_zappy",
    "tests.core.test_mdns",
    "tests.games.chessrobot.test_engines",
    "tests.lab.check.clients.test_command",
    "tests.lab.check.zappy_server.test_command",
    "tests.storage.test_faults",
    "tests.test_limits",
    "tests.test_time",
    "tests.tournaments.school.test_limit",
)
#: They share one database server.
KEPT_TOGETHER = ("tests.cluster.",)


def every_module():
    paths = sorted(path.relative_to(TESTS.parent) for path in TESTS.rglob("test_*.py"))
    return [".".join(path.with_suffix("").parts) for path in paths]


def batches(arguments):
    """The names that each trial is given."""
    if arguments and arguments != ["--slow"]:
        return {name: [name] for name in arguments}
    modules, found = every_module(), defaultdict(list)
    if arguments:
        for name in (name for start in SLOW for name in modules if name.startswith(start)):
            found[name.rpartition(".")[0] if name.startswith(KEPT_TOGETHER) else name].append(name)
    else:
        for name in (name for name in modules if not name.startswith(SLOW)):
            found[name.rpartition(".")[0]].append(name)
    return found


def run_trial(title, names):
    began = time.monotonic()
    folder = f"--temp-directory=_trial_temp-{title}"
    command = [sys.executable, "-m", "twisted.trial", folder, *names]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    ended = subprocess.run(command, encoding="utf-8", errors="replace", **streams)
    return title, ended, time.monotonic() - began


def main(arguments):
    counts, summary, passed = Counter(), [], True
    with ThreadPoolExecutor(usable_cores()) as pool:
        trials = [pool.submit(run_trial, *batch) for batch in batches(arguments).items()]
        for future in as_completed(trials):
            title, ended, seconds = future.result()
            print(ended.stdout, flush=True)
            verdicts = re.findall(r"(?m)^(?:PASSED|FAILED) \(.*\)$", ended.stdout)
            verdict = verdicts[-1] if verdicts else "no verdict"
            counts.update({word: int(count) for word, count in re.findall(r"(\w+)=(\d+)", verdict)})
            passed &= ended.returncode == 0 and verdict.startswith("PASSED")
            summary.append(f"{title:44} {seconds:4.0f} s  {verdict}")
    totals = ", ".join(f"{word}={count}" for word, count in sorted(counts.items()))
    print(*sorted(summary), f"\n{'PASSED' if passed else 'FAILED'} ({totals})", sep="\n")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
