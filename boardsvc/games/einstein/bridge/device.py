"""A board's serial port, and why it cannot be opened."""

import errno
import os
from typing import Any

from attrs import frozen
from twisted.internet.protocol import Protocol

from boardsvc.core.system.serial_port import SerialPort

BOOT_SECONDS = 2.0  # opening its port resets an Uno, which is deaf until it has booted


class UnusableDevice(Exception):
    """Why a serial port could not be opened, as one line."""


class MissingDevice(UnusableDevice):
    pass


@frozen
class Device:
    reactor: Any
    path: str
    baud: int

    def open(self, protocol: Protocol) -> None:
        try:
            SerialPort(self.reactor, protocol, self.path, self.baud)
        except OSError as error:
            code = error.errno
            kind = MissingDevice if code in (errno.ENOENT, errno.ENXIO) else UnusableDevice
            raise kind(f"cannot open {self.path}: {self._explain(code)}") from None

    def _explain(self, code: int | None) -> str:
        if code in (errno.EWOULDBLOCK, errno.EBUSY):
            return "another program is using it"
        if code == errno.EACCES:
            return "permission denied; join the group that owns it, usually dialout"
        return (
            os.strerror(code) if code else f"it is not a serial port that can do {self.baud} baud"
        )
