"""The example's HAProxy file: reloading it, and clients that die behind it."""

import socket
from pathlib import Path

from twisted.trial.unittest import TestCase

from boardsvc.core.game import find_games
from tests.cluster import balancer
from tests.core.test_sockets import DROP_ALL, attach_filter
from tests.support.live import LiveServer
from tests.support.process import PORT_FLAGS, eventually, free_ports

KEEPALIVE_TIMER = "02"


def boards_at(node):
    return sum(trace.kind == "einstein" for trace in node.service.host.inspector.traces.values())


class HAProxyTests(TestCase):
    skip = None if balancer.PROGRAM else "needs HAProxy"

    def start_node(self, ports):
        flags = [f"{PORT_FLAGS[kind]}=haproxy:{port}" for kind, port in ports.items()]
        return LiveServer.start(self, find_games(), *flags)

    async def start(self, running, **changes):
        """Three nodes' addresses, of which only one answers."""
        numbers = iter(free_ports(3 * len(PORT_FLAGS)))
        self.ports = [{kind: next(numbers) for kind in PORT_FLAGS} for _ in range(3)]
        self.node = await self.start_node(self.ports[running])
        self.balancer = await balancer.Balancer(self, self.ports, **changes).start()

    async def test_boards_that_come_two_at_a_time_all_stay_with_the_active_node(self):
        await self.start(running=1)
        await eventually(lambda: "answering/node1 is DOWN" in self.balancer.log)
        await (await self.balancer.connect("einstein")).until(b"wait,")
        returned = await self.start_node(self.ports[0])
        await eventually(lambda: "answering/node1 is UP" in self.balancer.log)
        for count in range(3, 43, 2):
            with self.balancer.paused():  # so that it finds both at once
                for _ in range(2):
                    address = ("127.0.0.1", self.balancer.ports["einstein"])
                    self.addCleanup(socket.create_connection(address).close)
            await eventually(lambda n=count: boards_at(self.node) + boards_at(returned) == n)
        self.assertEqual([boards_at(self.node), boards_at(returned)], [41, 0])

    async def test_reload_after_a_failover_keeps_boards_on_one_node(self):
        await self.start(running=1)
        await eventually(lambda: "answering/node1 is DOWN" in self.balancer.log)
        waiting = await self.balancer.connect("einstein")
        await waiting.until(b"wait,")
        await self.start_node(self.ports[0])
        await eventually(lambda: "answering/node1 is UP" in self.balancer.log)
        await self.balancer.reload()
        newcomer = await self.balancer.connect("einstein")
        self.assertRegex(await newcomer.recv(), rb"\Aupdate,")

    async def test_board_is_never_probed_and_goes_when_it_acknowledges_nothing(self):
        await self.start(running=0, gone_after="2s")
        dead = await self.balancer.connect("einstein")
        await dead.until(b"wait,")
        self.assertNotEqual(self.timer_towards(dead), KEEPALIVE_TIMER)
        attach_filter(dead, DROP_ALL)
        newcomer = await self.balancer.connect("einstein")
        self.assertRegex(await newcomer.rest(), rb"\Aupdate,[\d,]+abort,\Z")

    def timer_towards(self, client):
        """Which timer the kernel runs for HAProxy's end of that connection."""
        ends = [
            f":{end.port:04X}" for end in (client.transport.getPeer(), client.transport.getHost())
        ]
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        [timer] = [s[5][:2] for s in sockets if [s[1][-5:], s[2][-5:]] == ends]
        return timer
