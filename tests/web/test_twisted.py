"""The private members of Twisted that HTTP and TLS rely on. Each test names one that went."""

import inspect

from twisted.protocols.tls import TLSMemoryBIOProtocol
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.http import HTTPChannel

from boardsvc.web.channel import GuardedChannel


def private_names(cls):
    return {name for name in vars(cls) if name.startswith("_") and not name.startswith("__")}


class PrivateMemberTests(SynchronousTestCase):
    def test_channel_overrides_just_these_and_twisted_calls_them(self):
        callers = {
            "_respondToBadRequestAndDisconnect": HTTPChannel.lineReceived,
        }
        self.assertEqual(private_names(GuardedChannel) & private_names(HTTPChannel), set(callers))
        for name, caller in callers.items():
            self.assertIn(f".{name}(", inspect.getsource(caller))

    def test_tls_still_has_what_its_transport_reads_and_overrides(self):
        self.assertIn("._handshakeDone", inspect.getsource(TLSMemoryBIOProtocol.dataReceived))
        reading = inspect.getsource(TLSMemoryBIOProtocol._flushReceiveBIO)
        self.assertIn("._tlsShutdownFinished(", reading)
