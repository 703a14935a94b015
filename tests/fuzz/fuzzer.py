"""Runs atheris on a target, and then measures how much of the parser its inputs reached."""

import gc
import inspect
import json
import re
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from random import Random
from types import FunctionType
from zlib import crc32

import atheris
import coverage
from twisted.logger import LogLevel, formatEvent, globalLogPublisher

import boardsvc
from tests.fuzz.target import with_another_value

PARSER_RUNS = 2_000_000
SERVER_SECONDS = 600
THOROUGH_ONE_IN = 32
WHOLE_VALUE_ONE_IN = 4


def fuzz(name, target, flags):
    """Gives whether anything failed."""
    folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    corpus, words = folder / "corpus", folder / "words"
    corpus.mkdir()
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word) for word in target.words)
    words.write_text("".join(f'"{word}"\n' for word in escaped))
    is_quick = target.parts and not target.slow
    arguments = [
        *(name, str(corpus), f"-dict={words}", f"-artifact_prefix={folder}/"),
        *("-timeout=30", f"-max_len={target.longest}", "-print_final_stats=1"),
        f"-runs={PARSER_RUNS}" if is_quick else f"-max_total_time={SERVER_SECONDS}",
        *flags,
    ]
    # libFuzzer ends its process.
    fuzzer = get_context("fork").Process(target=_run_libfuzzer, args=(target, folder, arguments))
    fuzzer.start()
    fuzzer.join()
    if target.parts:
        _print_coverage(target, folder)
    failures = sorted(map(str, folder.glob("failure-*")))
    print(f"{len(failures)} kinds of failure", *failures, sep="\n")
    return bool(failures or fuzzer.exitcode)


def _places(target):
    """The file of each part, and how the names of its functions begin."""
    if not target.parts:
        return [(str(Path(boardsvc.__file__).parent), "")]
    return [(inspect.getfile(each), getattr(each, "__qualname__", "")) for each in target.parts]


def _is_among(places, file, name):
    return any(
        file.startswith(path) and (not part or f"{name}.".startswith(f"{part}."))
        for path, part in places
    )


def _run_libfuzzer(target, folder, arguments):
    places, patched = _places(target), {}
    for function in [each for each in gc.get_objects() if type(each) is FunctionType]:
        code = function.__code__
        if _is_among(places, code.co_filename, code.co_qualname):
            if code not in patched:
                # Tracing comparisons would halve the speed, and the words of the seeds do as well.
                patched[code] = atheris.patch_code(code, trace_dataflow=False, nested=True)
            function.__code__ = patched[code]
    gc.freeze()
    atheris.Setup(arguments, _carrying_on(target, folder), custom_mutator=_mutate)
    atheris.Fuzz()


def _mutate(data, longest, seed):
    """A change to a few bytes nearly always leaves JSON or TOML malformed."""
    changed = not seed % WHOLE_VALUE_ONE_IN and with_another_value(data, Random(seed))
    return changed[:longest] if changed else atheris.Mutate(data, longest)


def _carrying_on(target, folder):
    """Save and print each new kind of failure, where libFuzzer would stop at the first."""
    seen, logged = set(), []
    globalLogPublisher.addObserver(
        lambda event: event["log_level"] >= LogLevel.error and logged.append(formatEvent(event))
    )

    def run(data):
        try:
            target.check(data)
            if target.thorough_check and not crc32(data) % THOROUGH_ONE_IN:
                target.thorough_check(data)
            assert not logged, logged
        except Exception as error:
            logged.clear()
            report = traceback.format_exc()
            kind = type(error), *re.findall(r'File "(.*)", line (\d+)', report)[-1]
            if kind not in seen:
                seen.add(kind)
                saved = folder / f"failure-{len(seen)}"
                saved.write_bytes(data)
                print(f"FAILURE, saved as {saved}\n{report}", file=sys.stderr)

    return run


def _print_coverage(target, folder):
    """Of the inputs that libFuzzer kept, which are those that reached something new."""
    places = _places(target)
    measurement = coverage.Coverage(data_file=None, branch=True, include=[p for p, _ in places])
    with measurement.collect():
        for kept in (folder / "corpus").iterdir():
            with suppress(Exception):  # it has been reported
                target.run(kept.read_bytes())
    measurement.json_report(outfile=str(report := folder / "coverage.json"))
    total = Counter()
    for file, measured in json.loads(report.read_text())["files"].items():
        for name, function in measured["functions"].items():
            if name and _is_among(places, str(Path(file).absolute()), name):
                counts = function["summary"].items()
                total.update({key: count for key, count in counts if type(count) is int})
                if function["missing_lines"]:
                    print(f"not reached in {file}, {name}: lines {function['missing_lines']}")
    print(
        f"reached {total['covered_lines']} of {total['num_statements']} statements, "
        f"and {total['covered_branches']} of {total['num_branches']} branches"
    )
