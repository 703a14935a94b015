"""Who may change a world's speed with `sst`."""

from functools import partial

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.match.controls import Controls
from boardsvc.games.zappy.match.setup import Lab
from boardsvc.games.zappy.plugin import GAME, ZappyService
from tests.games.zappy.served import ZappyServer, lines
from tests.support.memory import MemoryServer

OURS, THEIRS = "10.0.0.1", "10.0.0.2"
OBEYED, IGNORED = ["sst 10000", "sgt 10000"], ["sgt 100"]


def joined(server, name, address):
    client = server.connect(address)
    client.send(f"{name}\n")
    client.read()
    return client


def hurry(server, address, freq=10_000, **attributes):
    gui = joined(server, "GRAPHIC", address)
    for name, value in attributes.items():
        setattr(gui.protocol, name, value)
    gui.send(f"sst {freq}\n")
    return lines(gui)


class SpeedTests(SynchronousTestCase):
    def test_a_stranger_gets_the_unchanged_speed_and_nobody_starves(self):
        server = ZappyServer()
        joined(server, "red", OURS)
        ai = joined(server, "blue", THEIRS)
        self.assertEqual(hurry(server, OURS), IGNORED)
        server.advance(1)
        self.assertEqual((ai.read(), ai.closed), (b"", False))

    def test_the_servers_own_machine_is_obeyed_for_good(self):
        for address in ("127.0.0.1", "::1"):
            server = ZappyServer()
            joined(server, "red", OURS)
            self.assertEqual(hurry(server, address), OBEYED)
            joined(server, "red", THEIRS)
            self.assertEqual(server.live.pace.freq, 10_000)

    def test_another_loopback_address_is_a_stranger_like_any_other(self):
        server = ZappyServer()
        self.assertEqual(hurry(server, "127.0.0.2"), OBEYED)
        joined(server, "red", "127.0.0.3")
        self.assertEqual(hurry(server, "127.0.0.2"), IGNORED)

    def test_it_is_lent_while_every_ai_is_at_the_guis_address(self):
        server = ZappyServer("--zappy-bots", "blue")
        joined(server, "red", THEIRS).hang_up()
        joined(server, "red", OURS)
        self.assertEqual((hurry(server, OURS, 500)[0], hurry(server, OURS)), ("sst 500", OBEYED))
        joined(server, "red", OURS)
        joined(server, "green", THEIRS)
        self.assertEqual(server.live.pace.freq, 10_000)
        gui = server.gui()
        joined(server, "red", THEIRS)
        self.assertEqual((lines(gui)[0], server.live.pace.freq), ("sgt 100", 100))

    def test_the_next_to_join_an_empty_world_has_the_operators_speed(self):
        server = ZappyServer()
        Controls(server.live).set_world(freq=50)
        self.assertEqual([hurry(server, OURS, 1)[0], *hurry(server, THEIRS)], ["sst 1", *OBEYED])
        ai = joined(server, "red", OURS)
        server.advance(1)
        self.assertEqual((server.live.pace.freq, ai.closed), (50, False))

    def test_what_the_operator_chose_since_is_not_undone(self):
        server = ZappyServer()
        hurry(server, OURS)
        Controls(server.live).set_world(freq=7)
        joined(server, "red", THEIRS)
        self.assertEqual(server.live.pace.freq, 7)

    def test_a_page_of_another_origin_is_never_obeyed(self):
        self.assertEqual(hurry(ZappyServer(), "127.0.0.1", from_another_origin=True), IGNORED)

    def test_nor_can_it_hide_its_lines_in_a_request_to_the_tcp_port(self):
        server = ZappyServer()
        page = server.connect()
        page.send("POST / HTTP/1.1\r\nOrigin: http://example.com\r\n\r\nGRAPHIC\nsst 10000\n")
        self.assertEqual((lines(page), page.closed), (["WELCOME", "ko"], True))
        self.assertEqual(server.live.pace.freq, 100)

    def test_the_stand_in_for_the_reference_obeys_any_gui(self):
        server = MemoryServer(
            evolve(GAME, serve=partial(ZappyService, lab=Lab(obeys_any_gui=True)))
        )
        joined(server, "red", THEIRS)
        self.assertEqual(hurry(server, OURS), OBEYED)
