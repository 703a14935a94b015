"""How many cores and connections this process may use."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from attrs import frozen

if sys.platform != "win32":
    import resource

# Python's select() takes this many sockets on Windows; elsewhere, descriptors below this number.
SELECT_LIMIT = 512 if sys.platform == "win32" else 1024
CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_MACOS_OPEN_MAX = 10_240


@frozen
class DescriptorLimit:
    count: int
    cause: str  # reads on as "..., so the connection limit is lowered"


def usable_cores() -> int:
    """The cores that this process may run on, or fewer if its container has a smaller quota."""
    if sys.platform == "darwin":
        cores = os.cpu_count() or 1
    else:
        cores = len(psutil.Process().cpu_affinity())
    with suppress(OSError, ValueError):  # no such file, or its quota is "max"
        quota, period = map(int, CPU_QUOTA.read_bytes().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def raise_open_file_limit() -> None:
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, and then refuses more than its kernel allows.
        for wanted in (hard, 2**16, max(soft, _MACOS_OPEN_MAX)):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return


def descriptor_limit(reactor: object) -> DescriptorLimit | None:
    """The most files and sockets that `reactor` can have open at once, if there is a most."""
    limits = []
    if type(reactor).__name__ == "SelectReactor":
        cause = f"The select reactor holds {SELECT_LIMIT} sockets (`boardsvc serve` holds more)"
        limits.append(DescriptorLimit(SELECT_LIMIT, cause))
    if sys.platform != "win32":
        files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if files != resource.RLIM_INFINITY:
            limits.append(DescriptorLimit(files, f"`ulimit -n` is {files}"))
    return min(limits, key=lambda limit: limit.count, default=None)
