"""`python -m tests.fuzz TARGET [FILE | libFuzzer's flags]`. It needs `pip install atheris`."""

import re
import sys
import tempfile
import traceback
from pathlib import Path
from zlib import crc32

import atheris

with atheris.instrument_imports(include=["boardsvc"]):
    from tests.fuzz.targets import TARGETS

DEFAULTS = ("-max_total_time=600", "-timeout=10", "-max_len=2048", "-print_final_stats=1")
SERVE_ONE_IN = 8


def carrying_on(target, folder):
    """Save and print each new kind of failure, where libFuzzer would stop at the first."""
    seen = set()

    def run(data):
        whole = target.quick_check is None or data in target.seeds or not crc32(data) % SERVE_ONE_IN
        try:
            (target.run if whole else target.quick_check)(data)
        except Exception as error:
            report = traceback.format_exc()
            kind = type(error), *re.findall(r'File "(.*)", line (\d+)', report)[-1]
            if kind not in seen:
                seen.add(kind)
                saved = folder / f"failure-{len(seen)}"
                saved.write_bytes(data)
                print(f"FAILURE, saved as {saved}\n{report}", file=sys.stderr)

    return run


def main():
    program, name, *flags = sys.argv if sys.argv[1:] else [*sys.argv, ""]
    if name not in TARGETS:
        raise SystemExit(f"name a target: {', '.join(TARGETS)}")
    target = TARGETS[name]
    if flags and not flags[0].startswith("-"):  # a saved failure, to be repeated
        return target.run(Path(flags[0]).read_bytes())
    folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    corpus, words = folder / "corpus", folder / "words"
    corpus.mkdir()
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in target.words)
    words.write_text("".join(f'"{word}"\n' for word in escaped))
    own = [str(corpus), f"-dict={words}", f"-artifact_prefix={folder}/"]
    atheris.Setup([program, *DEFAULTS, *own, *flags], carrying_on(target, folder))
    return atheris.Fuzz()


main()
