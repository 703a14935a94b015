"""Nodes prove who they are, in both directions."""

from attrs import evolve
from twisted.internet import defer, reactor

from boardsvc.cluster.identity import SECRET_BYTES, Identity
from boardsvc.cluster.outbound import RemoteNode
from boardsvc.core.interfaces.cluster import Unreachable
from boardsvc.core.lifecycle import StopReason
from tests.cluster.nodes import NodesCase, OkeyClient
from tests.support.process import free_ports


class NodePortTests(NodesCase):
    async def setUp(self):
        await super().setUp()
        await OkeyClient.ask_first(self.one, "create")
        [(self.match_id,)] = self.sql("SELECT id FROM matches")
        self.info = self.one.service.node._info

    async def stop_with(self, info):
        peer = RemoteNode(reactor, info, self.two.service.node._info.id)
        self.addCleanup(peer.abort)
        try:
            await peer.stop(self.match_id, StopReason.OPERATOR)
        except Unreachable:
            self.assertEqual(self.sql("SELECT stopped FROM matches"), [(None,)])
            return False
        return True

    async def test_only_the_right_secret_and_certificate_get_an_answer(self):
        another = Identity().info("", 0).certificate
        self.assertFalse(await self.stop_with(evolve(self.info, secret=bytes(SECRET_BYTES))))
        self.assertFalse(await self.stop_with(evolve(self.info, certificate=another)))
        self.assertTrue(await self.stop_with(self.info))

    async def test_hundreds_that_wait_for_one_connection_are_all_answered(self):
        [closed] = free_ports(1)
        peer = RemoteNode(reactor, evolve(self.info, port=closed), 1)
        calls = [defer.ensureDeferred(peer.stop(1, StopReason.OPERATOR)) for _ in range(500)]
        for call in calls:
            await self.assertFailure(call, Unreachable)

    async def test_client_without_tls_is_hung_up_on(self):
        socket = await self.one.connect("node")
        socket.send(b"GET / HTTP/1.0\r\n\r\n" + self.info.secret)
        self.assertNotIn(b"HTTP", await socket.rest())
        self.assertTrue(await self.stop_with(self.info))
