"""The private members of Twisted that the HTTP port relies on. Each test names one that went."""

import inspect

from twisted.trial.unittest import SynchronousTestCase
from twisted.web.http import HTTPChannel
from twisted.web.websocket import WebSocketResource

from boardsvc.web.channel import GuardedChannel
from tests.support.counter_game import COUNTER
from tests.support.memory import MemoryServer
from tests.support.websocket import WebSocketClient


def private_names(cls):
    return {name for name in vars(cls) if name.startswith("_") and not name.startswith("__")}


class PrivateMemberTests(SynchronousTestCase):
    def test_channel_overrides_just_these_and_twisted_calls_them(self):
        callers = {
            "_respondToBadRequestAndDisconnect": HTTPChannel.lineReceived,
            "_protocolUpgradeForWebsockets": WebSocketResource.render_GET,
        }
        self.assertEqual(private_names(GuardedChannel) & private_names(HTTPChannel), set(callers))
        for name, caller in callers.items():
            self.assertIn(f".{name}(", inspect.getsource(caller))

    def test_websocket_codec_gathers_a_message_in_these(self):
        socket = WebSocketClient(MemoryServer(COUNTER), "/api/v1/console")
        socket.send("begun", finished=False)
        codec = socket.client.protocol.websocket._codec
        self.assertEqual((codec._textBuffer.data, codec._bytesBuffer.data), ("begun", b""))
