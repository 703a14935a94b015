"""The end of what a game's clients printed, as one text."""

from collections import Counter

from boardsvc.lab.common.process import plain_lines

KEPT_BYTES = 16 * 1024  # of each client
KEPT_CLIENTS = 32  # of each team


class Output:
    def __init__(self, title: str) -> None:
        self._title = title
        self._tail = b""
        self._size = 0

    def add(self, data: bytes) -> None:
        self._tail = (self._tail + data)[-KEPT_BYTES:]
        self._size += len(data)

    def as_text(self) -> str:
        cut = f", the last {KEPT_BYTES:,} of {self._size:,} bytes" * (self._size > KEPT_BYTES)
        return "\n".join([f"=== {self._title}{cut}", *plain_lines(self._tail), ""])


class ClientLog:
    def __init__(self) -> None:
        self._started: Counter[str] = Counter()
        self._outputs: list[Output] = []

    def open(self, team: str) -> Output:
        self._started[team] += 1
        output = Output(f"team {team}, start {self._started[team]}")
        if self._started[team] <= KEPT_CLIENTS:
            self._outputs.append(output)
        return output

    def as_text(self) -> str:
        return "".join(output.as_text() for output in self._outputs)
