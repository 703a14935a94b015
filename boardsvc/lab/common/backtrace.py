"""Where a program's backtrace says that it crashed, which tells two crashes apart."""

import re

_PYTHON = re.compile(r'^\s+File (".*", line \d+)', re.MULTILINE)
_JAVA_CSHARP_OR_NODE = re.compile(r"(?:^\s+at .*\n)+", re.MULTILINE)
_RUST_OR_GO = re.compile(r"(?:panicked at |^\s+(?=/))(.*\.(?:rs|go):\d+)", re.MULTILINE)
_LIBRARY = re.compile(
    r"/lib(64)?/python|\\Lib\\|<frozen |at (java\.base/|System\.)|\bnode:|node_modules|/runtime/"
)


def place_of_crash(output: str) -> str:
    """The innermost frame of the program's own, as many faults end in one library. Or nothing."""
    frames = _innermost_first(output)
    own = [frame for frame in frames if not _LIBRARY.search(frame)]
    return (own or frames or [""])[0].strip()


def _innermost_first(output: str) -> list[str]:
    if frames := _PYTHON.findall(output):
        return frames[::-1]
    if backtraces := _JAVA_CSHARP_OR_NODE.findall(f"{output}\n"):
        return str(backtraces[-1]).splitlines()
    return _RUST_OR_GO.findall(output)
