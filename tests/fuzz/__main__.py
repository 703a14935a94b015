"""`python -m tests.fuzz TARGET [FILE | libFuzzer's flags]`. It needs atheris and coverage."""

import sys
from pathlib import Path

from tests.fuzz.fuzzer import fuzz
from tests.fuzz.targets import TARGETS

name, *flags = sys.argv[1:] or [""]
if name not in TARGETS:
    raise SystemExit(f"name a target: {', '.join(TARGETS)}")
if flags and not flags[0].startswith("-"):  # a saved failure, to be repeated
    TARGETS[name].run(Path(flags[0]).read_bytes())
else:
    sys.exit(fuzz(name, TARGETS[name], flags))
