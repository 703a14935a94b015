"""A program under test that the checker starts itself, afresh for each attempt."""

from collections.abc import Sequence
from typing import Any

from boardsvc.lab.common.command import Command
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.process import Process


class Program:
    fresh = True

    def __init__(self, reactor: Any, command: Command) -> None:
        """Raises MissingProgram."""
        self._reactor = reactor
        self._path = command.program()
        self._command = command

    def _run(self, process: Process, words: Sequence[str], *, discard_output: bool = False) -> None:
        """`words` are the command, filled in. Raises LabError."""
        try:
            command = [self._path, *words[1:]]
            process.start(command, self._command.folder, discard_output=discard_output)
        except OSError as error:
            raise LabError(f"cannot run {words[0]}: {error.strerror}") from None
