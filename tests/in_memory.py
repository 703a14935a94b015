"""Prints the test modules that need no socket, program or database server, and so run anywhere."""

import re
from functools import cache
from pathlib import Path

TESTS = Path(__file__).resolve().parent
IMPORT = re.compile(r"^ *(?:from ([\w.]+) import (\([^)]*\)|.*)|import ([\w.]+))", re.MULTILINE)
REAL_PARTS = {
    *("twisted.internet.reactor", "socket", "subprocess", "resource", "signal"),
    *("playwright.sync_api", "psycopg", "pyspiel", "benchmarks", "packaging"),
    "boardsvc.envs",  # needs the `learn` extra
}


def imports_of(path):
    for module, names, plain in IMPORT.findall(path.read_text("utf-8")):
        yield module or plain
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", names))


@cache
def is_in_memory(module):
    if module in REAL_PARTS or module.partition(".")[0] in REAL_PARTS:
        return False
    path = TESTS.parent / f"{module.replace('.', '/')}.py"
    is_ours = module.startswith("tests.") and path.exists()
    return not is_ours or all(map(is_in_memory, imports_of(path)))


if __name__ == "__main__":
    for path in sorted(TESTS.rglob("test_*.py")):
        name = ".".join(path.relative_to(TESTS.parent).with_suffix("").parts)
        if is_in_memory(name):
            print(name)
