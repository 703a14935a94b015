"""`boardsvc bot zappy`, against scripted servers."""

from random import Random

from twisted.internet import defer, task
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.bots import BotFailure
from boardsvc.core.flags import Settings
from boardsvc.games.zappy.client import (
    GIVE_UP_AFTER,
    GREETING_TIMEOUT,
    LINGER,
    RETRY_EVERY,
    BotGroup,
)


class ScriptedRun:
    """A BotRun whose server is the test."""

    host, port = "server", 4242

    def __init__(self):
        self.reactor, self.settings, self.random = task.Clock(), Settings(), Random(1)
        self.news = []

    def waiting_for(self, what):
        self.awaited = what

    def say(self, news):
        self.news.append(news)

    async def connect(self, protocol):
        self.protocol, self.transport = protocol, StringTransport()
        protocol.makeConnection(self.transport)

    def tell(self, data):
        self.transport.clear()
        self.protocol.dataReceived(data)
        sent = self.transport.value()
        self.wait(0)
        return sent

    def wait(self, seconds):
        protocol, transport = self.protocol, self.transport
        self.reactor.advance(seconds)
        if transport.disconnecting:
            protocol.connectionLost()


class ConversationTests(SynchronousTestCase):
    def setUp(self):
        self.server = ScriptedRun()
        self.outcome = defer.ensureDeferred(BotGroup().play(self.server))

    def failure(self):
        return str(self.failureResultOf(self.outcome, BotFailure).value)

    def test_it_names_its_team_and_then_sends_one_command_at_a_time(self):
        self.assertEqual(self.server.tell(b"WELCOME\r\n"), b"red\n")
        self.assertEqual(self.server.tell(b"5\r\n10 "), b"")
        self.assertEqual(self.server.tell(b"10\r\n"), b"Inventory\n")
        self.assertEqual(self.server.tell(b"message 3, [ food 1 ]\r\n"), b"")
        self.assertRegex(self.server.tell(b"[ food 9 ]\r\n"), rb"\ABroadcast \S+\n\Z")

    def test_it_says_what_it_does_and_each_thing_once(self):
        self.server.tell(b"WELCOME\n")
        self.server.tell(b"5\n10 12\n")
        for _ in range(20):
            asked = self.server.transport.value()
            answers = {b"Look\n": b"[ player,,, ]\n", b"Inventory\n": b"[ food 9 ]\n"}
            self.server.tell(answers.get(asked, b"ok\n"))
        self.server.tell(b"Elevation underway\nCurrent level: 2\n")
        self.assertEqual(
            self.server.news,
            [
                "joined team red, on a map of 10 by 12",
                "looking for food, and a linemate to rise with",
                "rose to level 2",
            ],
        )

    def test_death_is_reported(self):
        self.server.tell(b"WELCOME\n0\n10 10\nCurrent level: 2\ndead\n")
        self.assertEqual(self.successResultOf(self.outcome), "died at level 2")

    def test_it_leaves_soon_after_the_top_level(self):
        self.server.tell(b"WELCOME\n0\n10 10\nCurrent level: 8\n")
        self.assertNoResult(self.outcome)
        self.server.wait(LINGER)
        self.assertEqual(self.successResultOf(self.outcome), "reached level 8")

    def test_full_team_is_tried_again_for_a_while(self):
        for _ in range(int(GIVE_UP_AFTER / RETRY_EVERY)):
            self.assertEqual(self.server.tell(b"WELCOME\nko\n"), b"red\n")
            self.assertNoResult(self.outcome)
            self.server.reactor.advance(RETRY_EVERY)
        self.assertEqual(self.server.awaited, "a free slot in team red, which is full or unknown")
        self.server.tell(b"WELCOME\nko\n")
        self.assertEqual(self.failure(), "team red is full or unknown; see --team")

    def test_server_of_another_game_is_a_failure(self):
        self.server.tell(b"wait,")
        self.server.wait(GREETING_TIMEOUT)
        self.assertEqual(self.failure(), "server:4242 does not answer as a Zappy server does")
