"""A program that runs beside a test, and what it has printed so far."""

import subprocess
from pathlib import Path

from tests.support.process import eventually


class Child:
    """Standard error, and standard output unless that is given, collect in `output`."""

    def __init__(self, test, *command, **options):
        self._log = Path(test.mktemp()).absolute()
        with self._log.open("wb") as log:
            options = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **options}
            self.process = subprocess.Popen([str(part) for part in command], **options)
        test.addCleanup(self.kill)

    @property
    def output(self):
        return self._log.read_text("utf-8", errors="replace")

    @property
    def running(self):
        return self.process.poll() is None

    async def until(self, condition, seconds=100):
        """Wait for `condition(output)`, which must come true before the program ends."""
        try:
            await eventually(lambda: not self.running or condition(self.output), seconds)
        except AssertionError:
            raise AssertionError(f"{self.process.args} is stuck after:\n{self.output}") from None
        assert condition(self.output), f"{self.process.args} ended after:\n{self.output}"

    def says(self, text, times=1):
        return self.until(lambda output: output.count(text) >= times)

    async def status(self, seconds=100):
        await self.until(lambda _: not self.running, seconds)
        return self.process.returncode

    def kill(self):
        self.process.kill()
        self.process.wait()
        for pipe in (self.process.stdin, self.process.stdout):
            if pipe is not None:
                pipe.close()
