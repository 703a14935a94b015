"""A USB serial port, played by a pseudo-terminal behind a name that comes and goes."""

import os
import tty
from contextlib import suppress
from pathlib import Path

from tests.support.process import eventually


class Cable:
    """The bridge opens `path`. The board's end is `fd`."""

    def __init__(self, test):
        self.path = Path(test.mktemp()).absolute()
        self.fd = None
        self._heard = b""
        test.addCleanup(self.unplug)

    def plug_in(self):
        # With nobody on the host's end, the board's end could not be read.
        self.fd, self.host_fd = os.openpty()
        tty.setraw(self.host_fd)
        os.set_blocking(self.fd, False)
        self.path.symlink_to(os.ttyname(self.host_fd))
        return self

    def unplug(self):
        if self.fd is not None:
            self.path.unlink()
            os.close(self.fd)
            os.close(self.host_fd)
            self.fd = None

    def send(self, data):
        os.write(self.fd, data)

    async def until(self, ending):
        """What the board hears, up to and with `ending`."""

        def has_come():
            with suppress(BlockingIOError):
                while True:
                    self._heard += os.read(self.fd, 65536)
            return ending in self._heard

        await eventually(has_come)
        before, _, self._heard = self._heard.partition(ending)
        return before + ending
