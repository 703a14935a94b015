"""`python -m tests [NAME...]` runs each package of tests in a trial of its own, one for each core.

`trial --jobs` would do, but there the death of one worker fails every test that is left.
"""

import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from boardsvc.core.system.limits import usable_cores

TESTS = Path(__file__).parent


def every_name():
    firsts = {path.relative_to(TESTS).with_suffix("").parts[0] for path in TESTS.rglob("test_*.py")}
    return [f"tests.{first}" for first in sorted(firsts)]


def run_trial(name):
    began = time.monotonic()
    command = [sys.executable, "-m", "twisted.trial", f"--temp-directory=_trial_temp-{name}", name]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    ended = subprocess.run(command, encoding="utf-8", errors="replace", **streams)
    return name, ended, time.monotonic() - began


def main(names):
    counts, summary, passed = Counter(), [], True
    with ThreadPoolExecutor(usable_cores()) as pool:
        for future in as_completed([pool.submit(run_trial, name) for name in names]):
            name, ended, seconds = future.result()
            print(ended.stdout, flush=True)
            verdicts = re.findall(r"(?m)^(?:PASSED|FAILED) \(.*\)$", ended.stdout)
            verdict = verdicts[-1] if verdicts else "no verdict"
            counts.update({word: int(count) for word, count in re.findall(r"(\w+)=(\d+)", verdict)})
            passed &= ended.returncode == 0 and verdict.startswith("PASSED")
            summary.append(f"{name:24} {seconds:4.0f} s  {verdict}")
    totals = ", ".join(f"{word}={count}" for word, count in sorted(counts.items()))
    print(*sorted(summary), f"\n{'PASSED' if passed else 'FAILED'} ({totals})", sep="\n")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or every_name()))
