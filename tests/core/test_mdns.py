"""Finding the server: its table of addresses, and mDNS. Each test has a network of its own."""

import os
import signal
import socket
import struct

from twisted.internet.threads import deferToThread
from twisted.trial.unittest import TestCase
from zeroconf import ServiceBrowser, ServiceInfo, Zeroconf

from tests.support.child import Child
from tests.support.namespace import add_adapter, in_own_network
from tests.support.process import BIN, eventually

LAN = "192.168.7.20"
GROUP = ("224.0.0.251", 5353)
PORTS = {"einstein": 5005, "zappy": 4242, "okey": 7975, "http": 8080}


def ask_for_address(name):
    """What one plain question gets, as a small client asks it: the addresses in the answer."""
    labels = b"".join(bytes([len(label)]) + label.encode() for label in name.split("."))
    with socket.socket(type=socket.SOCK_DGRAM) as client:
        client.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, socket.inet_aton(LAN))
        client.settimeout(30)
        client.sendto(struct.pack("!6H", 7, 0, 1, 0, 0, 0) + labels + b"\0\0\1\0\1", GROUP)
        answer = client.recv(9000)
    return [each for each in (LAN, "172.17.0.1") if socket.inet_aton(each) in answer]


class FindingTests(TestCase):
    async def serve(self, *flags):
        environment = {key: text for key, text in os.environ.items() if key != "BOARDSVC_NO_MDNS"}
        command = (BIN / "boardsvc", "serve", "--data", self.mktemp(), *flags)
        server = Child(self, *command, env=environment)
        await server.says(" data ")
        return server

    def another_machine(self):
        zeroconf = Zeroconf(interfaces=[LAN])
        self.addCleanup(zeroconf.close)
        return zeroconf

    @in_own_network
    async def test_server_is_found_by_name_and_by_service_until_it_stops(self):
        add_adapter("docker0", "172.17.0.1")
        add_adapter("eth0", LAN)
        server = await self.serve()
        await server.says("Announced by mDNS as boardsvc.local\n")
        self.assertRegex(server.output, rf"lan +{LAN} +the address for .*; or 172.17.0.1\n")
        self.assertIn("http://localhost:8080/", server.output)
        self.assertEqual(await deferToThread(ask_for_address, "boardsvc.local"), [LAN])

        zeroconf, changes = self.another_machine(), []
        for kind, port in PORTS.items():
            service = f"_{kind}._tcp.local."
            found = zeroconf.get_service_info(service, f"boardsvc.{service}", 30_000)
            self.assertEqual((found.parsed_addresses(), found.port), ([LAN], port))
            self.assertEqual(found.text, b"\0")
        note = [lambda state_change, **_: changes.append(state_change.name)]
        ServiceBrowser(zeroconf, "_einstein._tcp.local.", note)
        await eventually(lambda: "Added" in changes)
        server.process.send_signal(signal.SIGINT)
        self.assertEqual(await server.status(), 0)
        await eventually(lambda: "Removed" in changes)
        self.assertNotIn("Traceback", server.output)

    @in_own_network
    async def test_name_that_another_machine_has_is_left_to_it(self):
        add_adapter("eth0", LAN)
        kind = "_ssh._tcp.local."
        other = ServiceInfo(
            kind, f"pi.{kind}", 22, server="boardsvc.local.", parsed_addresses=["192.168.7.9"]
        )
        self.another_machine().register_service(other)
        server = await self.serve()
        await server.says("as boardsvc-2.local, since another machine is boardsvc.local")
        self.assertEqual(await deferToThread(ask_for_address, "boardsvc-2.local"), [LAN])

    @in_own_network
    async def test_failure_to_announce_does_not_stop_the_server(self):
        add_adapter("eth0", LAN)
        with socket.socket(type=socket.SOCK_DGRAM) as selfish:
            selfish.bind(("", GROUP[1]))
            server = await self.serve()
            await server.says("not announced by mDNS")
        with socket.create_connection((LAN, PORTS["einstein"]), 30) as board:
            self.assertEqual(board.recv(99), b"wait,")

    @in_own_network
    async def test_server_on_loopback_or_told_not_to_is_silent(self):
        add_adapter("eth0", LAN)
        off = [f"--{name}-port=off" for name in ("arduino", "zappy", "okey")]
        local = await self.serve(*off, "--http-port=0", "--interface", "localhost")
        told = await self.serve(*off, "--http-port=0", "--no-mdns")
        # Had either begun to announce itself, it would have taken the name before this one.
        last = await self.serve()
        await last.says("Announced by mDNS as boardsvc.local\n")
        self.assertNotIn("mDNS", local.output + told.output)
        self.assertEqual([" lan " in each.output for each in (local, told)], [False, True])
