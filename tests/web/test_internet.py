"""A server on the internet: whose address is believed, what strangers may read, and bans.

Public addresses are only claimed, in memory or in a proxy's header. Nothing is sent to one.
"""

import json
import re

from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.game import find_games
from boardsvc.core.ports.guess_limit import BURST
from boardsvc.games.okey.plugin import GAME as OKEY
from tests.support.counter_game import COUNTER
from tests.support.live import LiveServer
from tests.support.memory import OPERATOR, OPERATOR_TOKEN, MemoryServer, settings_for
from tests.support.websocket import WebSocketClient
from tests.web.feeds import FEED, Window, sent_events

STRANGER, OTHER, LAN = "203.0.113.7", "2001:db8::7", "192.168.1.9"
WIRE = "/api/v1/ws/counter"
BANS = "/api/v1/operator/bans"
OF_A_MATCH = [f"/api/v1/matches/1{part}" for part in ("", "/events", "/export")]
CLOSED = ["/metrics", "/api/v1/matches", "/api/v1/matches/9", *OF_A_MATCH]


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def forwarded(addresses):
    return {"X-Forwarded-For": addresses}


class ServerTestCase(SynchronousTestCase):
    def serve(self, *flags, game=COUNTER):
        self.server = MemoryServer(game, *flags)
        self.addCleanup(self.server.shut_down)

    def get(self, path, address=STRANGER, headers=None):
        return self.server.request("GET", path, headers=headers, address=address)

    def statuses(self, paths, address=STRANGER, headers=None):
        return {self.get(path, address, headers).status for path in paths}


class ReadingTests(ServerTestCase):
    def setUp(self):
        self.serve()
        self.server.connect().send("1\n")

    def test_stranger_is_refused_and_told_the_flag(self):
        for address in (STRANGER, OTHER, "100.64.0.1", "172.32.0.1"):
            for path in CLOSED:
                for headers in ({}, FEED, bearer("guess")):
                    response = self.get(path, address, headers)
                    self.assertEqual(response.status, 403, (address, path))
                    self.assertIn("--public", response.json()["error"])

    def test_page_of_a_site_on_the_internet_is_a_stranger_in_any_browser(self):
        for origin in ("https://a.example", "http://localhost.a.example:81", "null"):
            for address in (LAN, "127.0.0.1"):
                headers = {"Host": "localhost:8080", "Origin": origin}
                self.assertEqual(self.statuses(CLOSED, address, headers), {403}, origin)
                self.assertIn("a page", self.get("/metrics", address, headers).json()["error"])
            self.assertEqual(Window(self.server, Origin=origin).follow(OF_A_MATCH[0]).status, 403)

    def test_such_a_page_still_plays(self):
        page = WebSocketClient(self.server, WIRE, LAN, ["console"], Origin="https://a.example")
        page.send(b"1\n")
        self.assertIn("secret", json.loads(page.read()[0]))

    def test_pages_of_the_server_s_own_network_read_everything(self):
        for origin in (
            *("http://localhost:5173", "http://192.168.1.5:3000", "http://[fd00::1]:81"),
            *("http://laptop:81", "http://laptop.local", "file://", "https://games.example"),
        ):
            headers = {"Host": "games.example", "Origin": origin}
            self.assertEqual(self.statuses(CLOSED, LAN, headers), {200, 404}, origin)

    def test_name_of_the_internet_s_that_leads_to_loopback_is_a_stranger_s(self):
        for host, status in (
            *(("a.example:8080", 403), (f"{STRANGER}:8080", 403), ("localhost.a.example", 403)),
            *(("localhost:8080", 200), ("[::1]:8080", 200), ("0.0.0.0:8080", 200), ("pi", 200)),
        ):
            self.assertEqual(self.statuses(["/metrics"], "127.0.0.1", {"Host": host}), {status})
        behind_a_proxy = {"Host": "a.example", **forwarded("127.0.0.1")}
        self.assertEqual(self.statuses(["/metrics"], "127.0.0.1", behind_a_proxy), {200})

    def test_feeds_on_the_socket_are_closed_too(self):
        window = Window(self.server, **forwarded(STRANGER))
        self.assertEqual({window.follow(path).status for path in OF_A_MATCH[:2]}, {403})
        self.assertEqual(window.follow(OF_A_MATCH[0], OPERATOR_TOKEN).status, 200)

    def test_private_network_and_operator_read_everything(self):
        for address in (
            LAN,
            "10.1.2.3",
            "172.31.0.1",
            "169.254.1.1",
            "fd00::1",
            "fe80::1%eth0",
            "::1",
        ):
            self.assertEqual(self.statuses(CLOSED, address), {200, 404}, address)
        self.assertEqual(self.statuses(CLOSED, headers=OPERATOR), {200, 404})

    def test_public_opens_everything_but_the_operator_s_routes(self):
        self.serve("--public")
        self.server.connect().send("1\n")
        self.assertEqual(self.statuses(CLOSED), {200, 404})
        self.assertEqual(self.statuses([BANS]), {401})

    def test_entrant_needs_its_key_and_its_address_is_not_enough(self):
        players = [{"name": "Ada", "key": "lovelace-1815"}, {"name": "Bob", "address": STRANGER}]
        self.server.request("POST", "/api/v1/operator/players", {"players": players}, OPERATOR)
        self.assertEqual(self.statuses(CLOSED, OTHER, bearer("lovelace-1815")), {200, 404})
        self.assertEqual(self.statuses(CLOSED), {403})

    def test_stranger_s_lobby_has_the_games_and_no_match(self):
        own = self.get("/api/v1/lobby", LAN, FEED)
        [(_, followed)] = sent_events(self.get("/api/v1/lobby", STRANGER, FEED))
        for lobby in (followed, self.get("/api/v1/lobby").json()):
            self.assertEqual((len(lobby["games"]), lobby["playing"]), (1, []))
            self.assertIn("--public", lobby["closed"])
        self.assertEqual(len(sent_events(own)[0][1]["playing"]), 1)

    def test_page_that_plays_sees_its_own_match_and_no_other(self):
        self.server.request("POST", "/api/v1/operator/matches/1/stop", headers=OPERATOR)
        page = WebSocketClient(self.server, WIRE, STRANGER, ["console"])
        page.send(b"1\n")
        seat = json.loads(page.read()[0])
        own = f"/api/v1/matches/{seat['match']}"
        self.assertEqual(
            self.statuses([own, f"{own}/events"], headers=bearer(seat["secret"])), {200}
        )
        self.assertEqual(self.statuses(CLOSED, headers=bearer(seat["secret"])), {403})


class SecretTests(ServerTestCase):
    def setUp(self):
        self.serve(game=OKEY)
        player = self.server.connect(STRANGER)
        player.send('{"action":"room","command":"create"}\n')
        self.token = re.search(rb'"token":"([^"]+)', player.read())[1].decode()

    def test_seat_s_token_opens_its_match_also_when_that_is_over(self):
        self.assertEqual(self.statuses(OF_A_MATCH, headers=bearer(self.token)), {200})
        self.server.request("POST", "/api/v1/operator/matches/1/stop", headers=OPERATOR)
        self.assertEqual(self.statuses(OF_A_MATCH, headers=bearer(self.token)), {200})
        self.assertEqual(self.statuses(CLOSED[:3], headers=bearer(self.token)), {403})

    def test_secret_cannot_be_found_by_trying(self):
        for guess in range(BURST):
            self.get(OF_A_MATCH[0], headers=bearer(guess))
        statuses = [
            self.get(OF_A_MATCH[0], at, bearer(self.token)).status for at in (STRANGER, OTHER)
        ]
        self.assertEqual(statuses, [403, 200])


class ProxyTests(ServerTestCase):
    def address_of(self, peer, header):
        socket = WebSocketClient(self.server, WIRE, peer, **forwarded(header))
        [connection] = self.server.connections.open
        socket.client.hang_up()
        return connection.address

    def test_only_a_trusted_proxy_s_own_entry_is_believed(self):
        self.serve("--trusted-proxies", "10.0.0.5, 10.9.0.0/16")
        for peer, header, address in (
            ("127.0.0.1", STRANGER, STRANGER),
            ("::1", f"127.0.0.1, {STRANGER}", STRANGER),
            ("10.0.0.5", f"{STRANGER}:4711", STRANGER),
            ("10.9.1.1", "[2001:DB8:0::7]:4711", OTHER),
            ("10.0.0.5", f"::ffff:{STRANGER}", STRANGER),
            ("10.0.0.5", f"{STRANGER}, 10.9.1.1", "10.9.1.1"),
            ("10.0.0.5", "fe80::1%eth0.7", "fe80::1%eth0.7"),
            ("10.0.0.6", "127.0.0.1", "10.0.0.6"),
            (STRANGER, "127.0.0.1", STRANGER),
        ):
            self.assertEqual(self.address_of(peer, header), address, (peer, header))

    def test_client_s_own_header_line_does_not_count(self):
        self.serve()
        lines = {"x-forwarded-for": "127.0.0.1", **forwarded(STRANGER)}
        self.assertEqual(self.statuses(["/metrics"], "127.0.0.1", lines), {403})

    def test_entry_that_is_no_address_is_refused_and_never_taken_for_the_proxy(self):
        self.serve()
        for header in ("unknown", "", f"{STRANGER},", "[]", "fe80::1%\x1b[2J", "fe80::1%a b"):
            response = self.get("/metrics", "127.0.0.1", forwarded(header))
            self.assertEqual(response.status, 400)
            self.assertIn("X-Forwarded-For", response.json()["error"])

    def test_client_of_a_proxy_that_is_not_believed_is_not_local(self):
        self.serve("--trusted-proxies", "10.0.0.5")
        self.server.connect().send("1\n")
        for peer, headers in (
            (LAN, forwarded(STRANGER)),
            (LAN, forwarded("127.0.0.1")),
            (LAN, {"Via": "1.1 Caddy"}),
            ("127.0.0.1", {"X-Real-IP": STRANGER}),
            ("10.0.0.5", {"Forwarded": f"for={STRANGER}"}),
            ("10.0.0.5", forwarded(f"{STRANGER}, {LAN}")),
        ):
            self.assertEqual(self.statuses(CLOSED, peer, headers), {403}, (peer, headers))
            self.assertIn("--trusted-proxies", self.get("/metrics", peer, headers).json()["error"])
            self.assertEqual(self.get("/api/v1/lobby", peer, headers).json()["playing"], [])
            self.assertEqual(self.statuses(CLOSED, peer, headers | OPERATOR), {200, 404})
        self.assertEqual(self.statuses(CLOSED, "10.0.0.5", forwarded(LAN)), {200, 404})

    def test_nor_is_it_on_a_socket(self):
        self.serve()
        headers = {"X-Real-IP": STRANGER}
        WebSocketClient(self.server, WIRE, LAN, **headers).send(b"1\n")
        self.assertEqual([each.may_browse for each in self.server.connections.open], [False])
        self.assertEqual(Window(self.server, **headers).follow(OF_A_MATCH[0]).status, 403)

    def test_proxy_that_was_not_named_is_pointed_out(self):
        self.serve()
        self.get("/healthz", LAN, forwarded(STRANGER))
        [trace] = self.server.inspector.traces.values()
        self.assertIn("--trusted-proxies", trace.notes[-1][2][1])

    def test_limit_by_address_is_each_client_s_own(self):
        self.serve("--max-connections-per-address", 1)
        feeds = [
            self.get("/api/v1/lobby", "127.0.0.1", FEED | forwarded(address))
            for address in (STRANGER, STRANGER, OTHER)
        ]
        self.assertEqual([feed.status for feed in feeds], [200, 503, 200])

    def test_connection_that_a_proxy_reuses_is_each_client_s_in_turn(self):
        self.serve()
        proxy = self.server.connect(factory=self.server.site)
        for address in (LAN, STRANGER, LAN):
            proxy.send(f"GET /api/v1/matches HTTP/1.1\r\nX-Forwarded-For: {address}\r\n\r\n")
        self.assertEqual(re.findall(rb"HTTP/1.1 (\d+)", proxy.read()), [b"200", b"403", b"200"])


class BanTests(ServerTestCase):
    def setUp(self):
        self.serve()

    def operate(self, method, path, body=b""):
        return self.server.request(method, path, body, OPERATOR, LAN)

    def test_ban_closes_and_refuses_on_every_port_until_it_is_over(self):
        board, bystander = self.server.connect(STRANGER), self.server.connect(OTHER)
        page = WebSocketClient(self.server, WIRE, **forwarded(STRANGER))
        feed = self.get("/api/v1/lobby", headers=FEED)
        self.operate("POST", BANS, {"address": f" ::ffff:{STRANGER}", "seconds": 60})
        self.server.advance(5)
        clients = [board, page.client, feed.client, bystander]
        self.assertEqual([each.closed for each in clients], [True, True, True, False])
        self.assertEqual(self.server.connect(STRANGER).read(), b"banned\n")
        for refused in (self.get("/"), self.get("/", "127.0.0.1", forwarded(STRANGER))):
            self.assertEqual(refused.status, 403)
            self.assertIn("banned your address for 55 s more", refused.json()["error"])
        self.server.clock.step(3600)
        self.assertEqual(
            [ban["address"] for ban in self.operate("GET", BANS).json()["bans"]], [STRANGER]
        )
        self.server.advance(55)
        self.assertEqual(
            (self.get("/").status, self.operate("GET", BANS).json()), (200, {"bans": []})
        )

    def test_ban_can_be_lifted(self):
        self.operate("POST", BANS, f"address={OTHER}&seconds=60".encode())
        lifted = [self.operate("DELETE", f"{BANS}/{OTHER}").status for _ in range(2)]
        self.assertEqual((lifted, self.get("/", OTHER).status), ([200, 404], 200))

    def test_ban_that_is_wrong_or_would_shut_the_operator_out_is_refused(self):
        for address, seconds, status in (
            (LAN, 5, 409),
            ("127.0.0.1", 5, 409),
            (f"{STRANGER}:80", 5, 400),
            (STRANGER, 0, 400),
        ):
            response = self.operate("POST", BANS, {"address": address, "seconds": seconds})
            self.assertEqual(response.status, status)
        self.assertEqual(self.operate("GET", BANS).json(), {"bans": []})


class WholeServerTests(TestCase):
    async def test_stranger_can_get_only_these_routes(self):
        server = await LiveServer.start(self, find_games())
        paths = (await server.get("/api/v1/openapi.json"))["paths"]
        answered = set()
        for path in (path for path, operations in paths.items() if "get" in operations):
            asked = re.sub(r"\{\w+\}", "1", path)
            response = await server.request("GET", asked, headers=forwarded(STRANGER))
            await response.content()
            if response.code not in (401, 403):
                answered.add(path.removeprefix("/api/v1"))
        self.assertEqual(
            answered,
            {"/", "/static/{folder}/{file}", "/healthz", "/openapi.json", "/lobby", "/addresses"}
            | {"/qr.svg", "/feeds", "/ws/{kind}", "/ws/{kind}/plain"},
        )

    async def test_games_chooses_what_every_port_serves(self):
        server = await LiveServer.start(self, find_games(), "--games", "Okey")
        self.assertEqual(set(server.ports), {"okey", "http"})
        lobby = await server.get("/api/v1/lobby")
        self.assertEqual([game["kind"] for game in lobby["games"] if game["served"]], ["okey"])
        for method, path in (
            ("POST", "/api/robots"),
            ("GET", "/api/v1/ws/zappy"),
            ("GET", "/api/v1/zappy/story"),
        ):
            response = await server.request(method, path)
            self.assertEqual((response.code, list(await response.json())), (404, ["error"]))

    def test_games_that_names_no_installed_game_lists_them(self):
        error = self.assertRaises(SystemExit, settings_for, find_games(), "--games", "okey,go")
        self.assertIn("--games takes chess, einstein, okey, zappy, not `go`", error.code)
