"""The private members of Twisted that the HTTP port relies on. Each test names one that went."""

import inspect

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
