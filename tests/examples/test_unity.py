"""The C# client, compiled by Mono and worked by Driver.cs."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
from functools import cache
from pathlib import Path

from twisted.internet import defer, protocol, reactor
from twisted.trial.unittest import SkipTest, TestCase

from boardsvc.games.okey.plugin import GAME
from boardsvc.games.okey.rules import seating
from tests.deploy.trust import trusting
from tests.games.okey.hands import ONE_SHORT, stacked
from tests.support.certificates import Certificates
from tests.support.checkout import ROOT
from tests.support.child import Child
from tests.support.live import LiveServer, Socket
from tests.support.memory import OPERATOR
from tests.support.process import Daemon

CLIENT = [ROOT / "examples/unity" / name for name in ("OkeyClient.cs", "OkeyWebSocket.cs")]
PLUGIN = ROOT / "examples/unity/OkeyWebSocket.jslib"
DRIVER = Path(__file__).resolve().with_name("Driver.cs")


@cache
def compiled(*symbols):
    program = Path(f"Driver{len(symbols)}.exe").absolute()  # in trial's own folder
    options = ["-langversion:6", "-warnaserror", *(f"-define:{name}" for name in symbols)]
    subprocess.run(["mcs", *options, f"-out:{program}", *CLIENT, DRIVER], check=True)
    return program


class Driver(Child):
    def __init__(self, test, port, host="127.0.0.1", *more, env=None):
        command = ("mono", compiled(), host, port, *more)
        super().__init__(test, *command, stdin=subprocess.PIPE, bufsize=0, env=env)
        self._read = 0

    def do(self, *commands):
        self.process.stdin.write("".join(f"{command}\n" for command in commands).encode())

    def events(self, *names):
        lines = [line.split(" ") for line in self.output.split("\n")[:-1]]
        return [line for line in lines if not names or line[0] in names]

    async def next(self, name):
        """The details of the next event of that name. Those before it are passed over."""

        def unread():
            return [event[0] for event in self.events()[self._read :]]

        await self.until(lambda _: name in unread())
        self._read += unread().index(name) + 1
        return self.events()[self._read - 1][1:]


class UnityTestCase(TestCase):
    skip = None if shutil.which("mcs") and shutil.which("mono") else "needs mono-mcs"
    timeout = 240


class GameTests(UnityTestCase):
    async def serve(self, *arguments):
        return await LiveServer.start(self, [GAME], "--rough-network", *arguments)

    async def assert_saw_the_whole_game(self, driver, server):
        ending = await driver.next("ended")
        [match] = (await server.get("/api/v1/matches?kind=okey"))["matches"]
        record = (await server.get(f"/api/v1/matches/{match['id']}/events"))["events"]
        moves = [
            [event["type"], str(event["seat"]), *[event["tile"]] * (event["type"] != "drew")]
            for event in record
            if event["type"] in ("drew", "took", "threw")
        ]
        self.assertEqual(driver.events("drew", "took", "threw"), moves)
        last = record[-1]
        self.assertIn(last["type"], ("won", "exhausted"))
        won = [last["seat"], last["points"], 14] if last["type"] == "won" else [0, 0, 0]
        self.assertEqual(list(map(int, ending)), won)
        self.assertNotIn("timed-out", [event["type"] for event in record])
        self.assertEqual(driver.events("refused", "lost"), [])

    async def test_game_goes_on_after_a_kill_in_the_middle_of_a_turn_and_after_a_shutdown(self):
        server = await Daemon(self, "--rough-network", "--seed", 1).start()
        driver = Driver(self, server.ports["okey"])
        driver.do("create 3")
        seat = await driver.next("seated")
        await driver.next("turn")
        driver.do("draw")
        picked_up = await driver.next("got")
        await driver.next("drew")

        await server.kill()
        await driver.next("outage")
        driver.do("throw 0")
        await server.start()
        self.assertEqual(await driver.next("seated"), seat)
        self.assertEqual(await driver.next("got"), picked_up)
        driver.do("throw 0")
        turn = await driver.next("turn")

        await server.kill(signal.SIGTERM)
        await driver.next("outage")
        driver.do("auto")
        await server.start()
        self.assertEqual(await driver.next("turn"), turn)
        await self.assert_saw_the_whole_game(driver, server)
        self.assertEqual(len(driver.events("outage")), 2)
        server.assert_no_traceback()

    async def test_whole_game_in_the_other_dialect(self):
        dialect = ("--okey-hand", "flat", "--okey-broadcasts", "wrapped", "--okey-greeting", "off")
        server = await self.serve(*dialect, "--bots-after", 0)
        driver = Driver(self, server.ports["okey"])
        driver.do("auto", "random")
        await self.assert_saw_the_whole_game(driver, server)
        self.assertEqual(driver.events("joined"), [["joined", seat] for seat in "234"])
        driver.process.stdin.close()
        self.assertEqual(await driver.status(), 0)

    async def test_refusal_leaves_the_turn_open_and_the_rack_stays_as_it_was_arranged(self):
        driver = Driver(self, (await self.serve()).ports["okey"])
        driver.do("create 3")
        *_, rack = await driver.next("turn")
        driver.do("take")
        self.assertEqual((await driver.next("refused"))[0], "nothing-to-take")
        driver.do("reverse", "reconnect")
        self.assertEqual((await driver.next("turn"))[-1].split(","), rack.split(",")[::-1])
        driver.do("draw")
        slots = (await driver.next("got"))[-1].split(",")
        driver.do("throw 23")
        self.assertEqual(await driver.next("threw"), ["1", slots[23]])
        self.assertEqual((await driver.next("turn"))[-1].split(","), [*slots[:23], "-"])

    async def test_saved_token_moves_the_seat_and_the_old_device_does_not_fight_for_it(self):
        port = (await self.serve()).ports["okey"]
        old, new = Driver(self, port), Driver(self, port)
        old.do("create 3")
        game_id, seat, token = await old.next("seated")
        new.do(f"join {game_id} {token}")
        self.assertEqual(await new.next("seated"), [game_id, seat, token])
        self.assertEqual(await old.next("lost"), ["replaced"])
        await old.next("connected")
        old.do("create 0")
        self.assertNotEqual((await old.next("seated"))[0], game_id)
        self.assertEqual(new.events("lost", "outage"), [])

    async def test_whole_game_over_a_websocket_that_is_cut_and_opened_again(self):
        server = await self.serve()
        driver = Driver(self, "", f"ws://127.0.0.1:{server.ports['http']}")
        driver.do("create 3")
        turn = await driver.next("turn")
        driver.do("auto", "reconnect")
        await driver.next("outage")
        self.assertEqual(await driver.next("turn"), turn)
        await self.assert_saw_the_whole_game(driver, server)

    async def test_whole_game_over_tls_and_only_with_a_trusted_certificate_of_that_name(self):
        certificates = Certificates(self.mktemp())
        server = await self.serve("--okey-port", certificates.endpoint())
        port, trust = server.ports["okey"], os.environ | trusting(certificates)
        # The second is this machine too, but the certificate is not for that name.
        for host, env in (("localhost", None), ("127.1", trust)):
            wary = Driver(self, port, host, "tls", env=env)
            self.assertIn("CERTIFICATE_VERIFY_FAILED", " ".join(await wary.next("outage")))
            self.assertEqual(wary.events("connected"), [])
            wary.kill()
        driver = Driver(self, port, "localhost", "tls", env=trust)
        driver.do("create 3")
        turn = await driver.next("turn")
        driver.do("auto", "reconnect")
        await driver.next("outage")
        self.assertEqual(await driver.next("turn"), turn)
        await self.assert_saw_the_whole_game(driver, server)

    async def test_host_removes_a_guest_and_starts_with_bots(self):
        port = (await self.serve()).ports["okey"]
        host, guest = Driver(self, port), Driver(self, port)
        host.do("create 0")
        game_id, *_ = await host.next("seated")
        guest.do(f"join {game_id}")
        await guest.next("seated")
        guest.do("start")
        self.assertEqual((await guest.next("refused"))[0], "not-host")
        host.do("remove 2")
        self.assertEqual(await guest.next("lost"), ["removed"])
        self.assertEqual(await host.next("quit"), ["2"])
        host.do("start")
        await host.next("turn")
        guest.do("create 0")
        self.assertNotEqual((await guest.next("seated"))[0], game_id)

    async def test_entrant_that_waits_through_a_restart_still_gets_its_table(self):
        server = await self.serve()
        players = [{"name": name, "key": f"key-of-{name}"} for name in ("Ada", "Bo")]
        players += [{"name": name, "bot": "easy"} for name in ("Can", "Dila")]
        plan = {"kind": "okey", "format": "round-robin", "games": 1, "players": players}
        path = "/api/v1/operator/tournaments"
        await (await server.request("POST", path, json=plan, headers=OPERATOR)).content()
        ada, bo = Driver(self, server.ports["okey"]), Driver(self, server.ports["okey"])
        ada.do("key key-of-Ada", "random")
        await ada.next("seated")
        await server.stop()
        await ada.next("outage")
        same_port = ("--okey-port", server.ports["okey"])
        await LiveServer.start(self, [GAME], *same_port, data=server.data)
        bo.do("key key-of-Bo", "random")
        await ada.next("started")
        self.assertEqual(ada.events("refused", "lost"), [])

    async def test_match_from_the_list_of_rooms_to_a_rematch(self):
        deal = stacked(ONE_SHORT.replace("red7", "yellow12"), top="yellow11")
        self.patch(seating, "shuffle_and_deal", lambda rng: deal)
        server = await self.serve("--okey-deal-pause", 0, "--okey-bot-pace", 3600)
        host, partner = Driver(self, server.ports["okey"]), Driver(self, server.ports["okey"])
        host.do("name Ayşe", "declare", "match 4")
        game_id, *_ = await host.next("seated")
        partner.do("list")
        self.assertEqual(await partner.next("rooms"), ["4:Ayşe///"])
        partner.do(f"sit {game_id} 3")
        await partner.next("state")
        server.service.registry.live(1).fill_with_bots()

        await host.next("turn")
        host.do("table", "chat şah}{", "show", "draw")
        self.assertEqual(await host.next("table"), ["Ayşe/Bot/Player", "3/Bot", "True"])
        self.assertEqual(await partner.next("said"), ["1", "şah}{"])
        self.assertEqual(await partner.next("showed"), ["1", "4,3,4,3"])
        await host.next("got")
        host.do("finish 0")
        self.assertEqual((await host.next("refused"))[0], "not-a-win")
        host.do("finish 13")
        self.assertEqual(await host.next("sheet"), ["1", "4,1,4,1", "False", ""])
        await host.next("started")
        host.do("reconnect")
        self.assertEqual(await host.next("state"), ["2", "49", "0,0,0,0"])

        await server.service.registry.stop(1, "operator")
        self.assertEqual(await host.next("sheet"), ["2", "4,1,4,1", "True", ""])
        host.do("rematch")
        self.assertEqual(await partner.next("rematch"), ["1"])
        partner.do("leave")
        self.assertEqual(await partner.next("quit"), ["3"])
        self.assertNotEqual((await host.next("seated"))[0], game_id)
        await host.next("turn")


class WebGLTests(UnityTestCase):
    """Unity is not here, so the two halves that it would join are tried apart."""

    skip = UnityTestCase.skip or (None if shutil.which("node") else "needs node")

    def test_the_browser_build_imports_just_what_the_plugin_exports(self):
        built = compiled("UNITY_WEBGL").read_bytes()
        exported = re.findall(rb"(OkeySocket[A-Za-z]+): function", PLUGIN.read_bytes())
        self.assertEqual(set(re.findall(rb"OkeySocket[A-Z]\w+", built)), set(exported))
        self.assertNotIn(b"ClientWebSocket", built)

    async def test_the_plugin_carries_a_conversation_and_reports_its_end(self):
        server = await LiveServer.start(self, [GAME])
        url = f"ws://127.0.0.1:{server.ports['http']}/api/v1/ws/okey"
        node = ("node", "--no-warnings", "--experimental-websocket")
        page = Child(self, *node, DRIVER.with_name("jslib_host.cjs"), PLUGIN, url)
        await page.until(lambda output: '"action":"get"' in output)
        await server.stop()
        self.assertEqual(await page.status(), 0)
        _, reply, *_, last = map(json.loads, page.output.splitlines())
        self.assertEqual((reply["players"][0]["name"], last["code"]), ("Ayşe", "shutdown"))


class WireTests(UnityTestCase):
    """The test plays the server."""

    SEAT = '{"reply":0,"game_id":7,"player_id":2,"token":"a\\"b"}'

    def setUp(self):
        self.accepted = defer.DeferredQueue()

        port = reactor.listenTCP(
            0, protocol.Factory.forProtocol(self.accept), interface="127.0.0.1"
        )
        self.addCleanup(port.stopListening)
        self.driver = Driver(self, port.getHost().port)
        self.addCleanup(self.driver.kill)

    def accept(self):
        self.addCleanup((client := Socket()).close)
        reactor.callLater(0, self.accepted.put, client)
        return client

    async def request(self, client):
        return json.loads(await client.until(b"\n"))

    async def test_braces_escapes_and_unknown_keys_do_not_upset_the_framing(self):
        client = await self.accepted.get()
        message = {"new": [1.5e3, None, True, {}, []], "error": '}{"\\/şİ😀', "code": "odd"}
        client.send(json.dumps(message, indent=1) + json.dumps(message, ensure_ascii=False))
        for _ in range(2):
            self.assertEqual(await self.driver.next("refused"), ["odd", message["error"]])

    async def test_request_that_could_not_be_saved_is_sent_again(self):
        client = await self.accepted.get()
        client.send(self.SEAT)
        await self.driver.next("seated")
        self.driver.do("draw")
        draw = {"action": "game", "command": "draw", "game_id": 7}
        self.assertEqual(await self.request(client), draw)
        client.send('{"reply":1,"error":"later","code":"journal-failure"}')
        self.assertEqual(await self.request(client), draw)

    async def test_what_is_not_okey_costs_the_connection_and_not_the_seat(self):
        client = await self.accepted.get()
        client.send(self.SEAT)
        for nonsense in ("WELCOME\n", '{"a":' + "[" * 9999, '{"a":"' + "x" * 99_999, '{"a":x}'):
            client.send(nonsense)
            client = await self.accepted.get()
            rejoin = {"action": "room", "command": "join", "game_id": 7, "token": 'a"b'}
            self.assertEqual(await self.request(client), rejoin)
            client.send('{"reply":1,"msg":"Welcome"}')
        client.send('{"reply":1,"error":"Game id not exist","code":"no-such-room"}')
        self.assertEqual(await self.driver.next("lost"), ["no-such-room"])

    async def test_a_server_that_has_only_an_ipv6_address_is_reached(self):
        if not socket.has_dualstack_ipv6():
            raise SkipTest("needs IPv6")
        accept = protocol.Factory.forProtocol(self.accept)
        self.driver.kill()
        port = reactor.listenTCP(0, accept, interface="::1")
        self.addCleanup(port.stopListening)
        driver = Driver(self, port.getHost().port, "[::1]")
        self.addCleanup(driver.kill)
        await driver.next("connected")

    async def test_dispose_hangs_up(self):
        client = await self.accepted.get()
        await self.driver.next("connected")
        self.driver.do("dispose")
        self.assertEqual(await client.rest(), b"")
        self.assertTrue(self.driver.running)
