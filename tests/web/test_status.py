"""Metrics, the description of the routes, and the console's files."""

import json
import re
from types import SimpleNamespace

from prometheus_client.parser import text_string_to_metric_families
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.game import find_games
from boardsvc.core.system.commands import boardsvc_command
from boardsvc.web.access import OperatorAccess
from boardsvc.web.routes import build_site
from tests.support.counter_game import COUNTER
from tests.support.live import LiveServer
from tests.support.memory import OPERATOR, MemoryServer
from tests.web.feeds import FEED


class FileTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)

    def test_page_has_a_strict_policy_and_is_cached_until_it_changes(self):
        page = self.server.request("GET", "/")
        self.assertRegex(page.headers["content-security-policy"], "^default-src 'none'")
        again = self.server.request("GET", "/", headers={"If-None-Match": page.headers["etag"]})
        self.assertEqual((page.status, again.status, again.body), (200, 304, b""))

    def test_only_the_console_s_own_files_are_served(self):
        self.assertEqual(self.server.request("GET", "/static/console/main.js").status, 200)
        for path in ("console/../access.py", "console/%2e%2e/openapi.json", "console", "x/y.js"):
            self.assertEqual(self.server.request("GET", f"/static/{path}").status, 404)


class OriginTests(SynchronousTestCase):
    def test_public_routes_and_feeds_answer_any_origin_and_the_others_none(self):
        server = MemoryServer(COUNTER)
        self.addCleanup(server.shut_down)
        server.connect().send("1\n")
        public = ["lobby", "matches", "matches/1/events", "matches/9", "openapi.json", "nowhere"]
        for path in [*public, "operator/clients", "operator/nowhere", "addresses"]:
            for method, headers in (("GET", {}), ("GET", FEED), ("OPTIONS", {})):
                response = server.request(method, f"/api/v1/{path}", headers=OPERATOR | headers)
                allowed = response.headers.get("access-control-allow-origin")
                self.assertEqual(allowed, "*" if path in public else None, (method, path))


class AddressTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        hosts = {"http": "192.168.1.20", "counter": "127.0.0.1", "unix": None, "node": "10.0.0.1"}
        listeners = {
            kind: SimpleNamespace(host=host, is_proxied=False, scheme="http", port_number=80)
            for kind, host in hosts.items()
        }
        self.server.site = build_site(self.server.host, [], [], OperatorAccess(None), listeners)

    def ask(self, address, **headers):
        return self.server.request("GET", "/api/v1/addresses", b"", headers, address).json()

    def test_lan_gets_each_port_s_addresses_and_the_internet_none(self):
        addresses = {"http": ["192.168.1.20"], "counter": []}
        self.assertEqual(self.ask("192.168.1.9")["addresses"], addresses)
        self.assertEqual(self.ask("93.184.216.34")["addresses"], {})

    def test_only_this_machine_is_told_the_command_s_path(self):
        local = {"Host": "localhost:8080"}
        self.assertEqual(self.ask("127.0.0.1", **local)["command"], boardsvc_command())
        for address, headers in (
            ("192.168.1.9", local),
            ("127.0.0.1", {"Host": "localhost.example"}),
            ("127.0.0.1", local | {"X-Forwarded-For": "192.168.1.9"}),
        ):
            self.assertEqual(self.ask(address, **headers)["command"], "boardsvc")

    def test_page_at_localhost_is_told_an_origin_for_other_devices(self):
        here = self.ask("127.0.0.1", Host="localhost:80")
        self.assertEqual((here["origin"], here["reachable"]), ("http://192.168.1.20:80", True))
        there = self.ask("192.168.1.9", Host="boardsvc.local")
        self.assertEqual((there["origin"], there["reachable"]), (None, True))

    def test_server_on_loopback_alone_says_that_no_link_would_work(self):
        listeners = {"http": SimpleNamespace(host="127.0.0.1")}
        self.server.site = build_site(self.server.host, [], [], OperatorAccess(None), listeners)
        reply = self.ask("127.0.0.1", Host="localhost:80")
        self.assertEqual((reply["origin"], reply["reachable"]), (None, False))

    def test_qr_code_of_a_secret_url_comes_as_rows(self):
        rows = self.server.request("POST", "/api/v1/qr", {"url": "http://a/"}).json()["rows"]
        self.assertEqual((len(rows), rows[0][:8]), (21, "11111110"))

    def test_qr_code_is_made_only_of_a_short_url(self):
        for url, status in (("http://a/", 200), ("", 400), ("tel:1", 400), ("http://" * 30, 400)):
            self.assertEqual(self.server.request("GET", f"/api/v1/qr.svg?url={url}").status, status)


class WholeServerTests(TestCase):
    async def setUp(self):
        self.server = await LiveServer.start(self, find_games())

    async def test_metrics_count_what_happened(self):
        player = await self.server.connect("okey")
        player.send('{"action":"room","command":"create"}\n{"action":"x","command":"y"}\n')
        await player.until(b"Unknown action")
        text = await (await self.server.request("GET", "/metrics")).text()
        samples = {
            (sample.name.removeprefix("boardsvc_"), *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
        }
        expected = {
            ("connections", "okey"): 1,
            ("connections", "zappy"): 0,
            ("matches", "okey", "waiting"): 1,
            ("commands_total", "okey"): 1,
            ("refusals_total", "unknown-action", "okey"): 1,
            ("commit_seconds_count",): 1,
            ("worker_queue",): 0,
        }
        self.assertEqual({key: samples.get(key) for key in expected}, expected)
        self.assertIn(("reactor_lag_seconds_count",), samples)

    async def test_openapi_describes_every_route_and_no_other(self):
        document = await self.server.get("/api/v1/openapi.json")

        def shape(path):
            return re.sub(r"<[^>]*>|\{[^}]*\}", "*", path).rstrip("/")

        served = {
            (shape(rule.rule), method.lower(), routes.operator)
            for routes in (mount.routes for mount in self.server.service.site.mounts)
            for rule in routes.app.url_map.iter_rules()
            for method in rule.methods - {"HEAD"}
        }
        described = {
            (shape(path), method, {"operator": []} in operation.get("security", ()))
            for path, operations in document["paths"].items()
            for method, operation in operations.items()
            if method != "parameters"
        }
        self.assertEqual(served, described)
        references = re.findall(r'"#/components/(\w+)/(\w+)"', json.dumps(document))
        missing = [name for part, name in references if name not in document["components"][part]]
        self.assertEqual(missing, [])
