"""Twisted's TLS, mended so that a crowd that connects and drops holds no game up."""

from typing import Any

from twisted.internet.interfaces import IOpenSSLServerConnectionCreator, IReactorTime
from twisted.internet.protocol import Factory
from twisted.protocols.tls import BufferingTLSTransport, TLSMemoryBIOFactory
from twisted.python.failure import Failure

from boardsvc.core.scheduling.fair_queue import FairQueue


class _Transport(BufferingTLSTransport):
    factory: "TLSFactory"
    transport: Any
    _unread = b""

    def dataReceived(self, data: bytes) -> None:
        """A handshake costs as much as ten moves, so it waits for its turn."""
        if self._handshakeDone:
            super().dataReceived(data)
            return
        is_waiting, self._unread = bool(self._unread), self._unread + data
        if not is_waiting:
            self.transport.pauseProducing()
            self.factory.handshakes.run(self._shake_hands)

    def _shake_hands(self) -> None:
        data, self._unread = self._unread, b""
        if self.connected:
            self.transport.resumeProducing()
            try:
                super().dataReceived(data)
            except Exception:
                self.transport.abortConnection()  # as the reactor would have
                raise

    def _tlsShutdownFinished(self, reason: Failure | None) -> None:
        """Twisted keeps an error in a frame of its own traceback, and so all of the connection."""
        if reason is not None and reason.value is not None:
            reason.tb = reason.value.__traceback__ = None
        super()._tlsShutdownFinished(reason)


class TLSFactory(TLSMemoryBIOFactory):
    protocol = _Transport

    def __init__(
        self,
        certificate: IOpenSSLServerConnectionCreator,
        served: Factory[Any],
        clock: IReactorTime,
    ) -> None:
        super().__init__(certificate, False, served, clock)
        self.handshakes = FairQueue(clock)

    def stopFactory(self) -> None:
        self.handshakes.finish()
