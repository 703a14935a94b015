"""A serial port as a transport. Threads do its I/O, as only Linux's reactor can wait on one."""

import errno
import sys
from contextlib import suppress
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from serial import Serial
from twisted.internet.interfaces import IPushProducer
from twisted.internet.protocol import Protocol, connectionDone

if sys.platform == "win32":
    EXAMPLE_DEVICE = "COM3"
    _NOT_A_PORT = (ValueError,)
else:
    import termios

    EXAMPLE_DEVICE = "/dev/cu.usbmodem101" if sys.platform == "darwin" else "/dev/ttyACM0"
    _NOT_A_PORT = (ValueError, termios.error)

MAX_UNWRITTEN = 64 * 1024


class SerialPort:
    """Opens `device` for `protocol`, or raises OSError, with no `errno` if it is no serial port."""

    def __init__(self, reactor: Any, protocol: Protocol, device: str, baud: int) -> None:
        self._serial = _open(device, baud)
        self._reactor = reactor
        self._protocol = protocol
        self._connected = True
        self._producer: IPushProducer | None = None
        self._paused = False
        self._may_read = Event()
        self._may_read.set()
        self._output: SimpleQueue[bytes | None] = SimpleQueue()
        self._unwritten = 0
        self._threads = [Thread(target=job, daemon=True) for job in (self._read, self._write)]
        protocol.makeConnection(self)
        for thread in self._threads:
            thread.start()

    def write(self, data: bytes) -> None:
        self._output.put(data)
        self._unwritten += len(data)
        if self._unwritten > MAX_UNWRITTEN and self._producer is not None:
            self._producer.pauseProducing()

    def registerProducer(self, producer: IPushProducer, streaming: bool) -> None:
        self._producer = producer

    def unregisterProducer(self) -> None:
        self._producer = None

    def pauseProducing(self) -> None:
        self._paused = True

    def resumeProducing(self) -> None:
        if self._paused:
            self._paused = False
            self._may_read.set()

    def abortConnection(self) -> None:
        if not self._connected:
            return
        self._connected = False
        self._output.put(None)
        for thread in self._threads:
            while thread.is_alive():  # cancelling can miss a call that is just about to begin
                self._may_read.set()
                self._serial.cancel_read()
                self._serial.cancel_write()
                thread.join(0.01)
        with suppress(OSError):
            self._serial.close()
        self._protocol.connectionLost(connectionDone)

    def _read(self) -> None:
        with suppress(OSError):  # unplugged
            while self._may_read.wait() and self._connected:
                if data := self._serial.read(self._serial.in_waiting or 1):
                    self._may_read.clear()
                    self._reactor.callFromThread(self._received, data)
        self._reactor.callFromThread(self.abortConnection)

    def _write(self) -> None:
        with suppress(OSError):
            while (data := self._output.get()) is not None and self._connected:
                self._serial.write(data)
                self._reactor.callFromThread(self._written, len(data))
        self._reactor.callFromThread(self.abortConnection)

    def _received(self, data: bytes) -> None:
        if self._connected:
            self._protocol.dataReceived(data)
        if not self._paused:
            self._may_read.set()

    def _written(self, count: int) -> None:
        self._unwritten -= count
        if not self._unwritten and self._producer is not None:
            self._producer.resumeProducing()


def _open(device: str, baud: int) -> Serial:
    try:
        # Exclusive, since two readers would each get some of the bytes.
        return Serial(device, baud, exclusive=True)
    except _NOT_A_PORT as error:
        raise OSError(str(error)) from None
    except OSError as error:
        # On Windows, pyserial keeps the cause only in its message.
        for name, code in (("FileNotFoundError(", errno.ENOENT), ("PermissionError(", errno.EBUSY)):
            if name in str(error):
                raise OSError(code, str(error)) from None
        raise
