"""WebSockets and HTTPS, as Chromium and Node speak them."""

import json
import shutil
import subprocess
from unittest import skipUnless

from twisted.internet.threads import deferToThread
from twisted.trial.unittest import TestCase

from boardsvc.games.okey.plugin import GAME
from tests.support.certificates import Certificates
from tests.support.live import LiveServer

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NODE = shutil.which("node")

CREATE_A_ROOM = """(url) => new Promise((resolve, reject) => {
  const socket = new WebSocket(url, "binary");
  socket.onerror = reject;
  socket.onopen = () => socket.send('{"action":"room","command":"create"}');
  socket.onmessage = ({ data }) => {
    if (!JSON.parse(data).game_id) return;
    resolve(socket.protocol);
    socket.close();
  };
})"""


class RealClientTests(TestCase):
    @skipUnless(NODE, "node is not installed")
    async def test_node_is_agreed_the_subprotocol_that_it_offers(self):
        server = await LiveServer.start(self, [GAME])
        url = json.dumps(server.url("/api/v1/ws/okey").replace("http", "ws"))
        script = f"({CREATE_A_ROOM})({url}).then(console.log)"
        command = [NODE, "--experimental-websocket", "--no-warnings", "-e", script]
        said = await deferToThread(subprocess.check_output, command, text=True, timeout=60)
        self.assertEqual(said, "binary\n")

    @skipUnless(CHROMIUM, "chromium is not installed")
    async def test_chromium_opens_the_console_by_https_and_plays_by_wss(self):
        from playwright.sync_api import sync_playwright

        endpoint = Certificates(self.mktemp()).endpoint()
        server = await LiveServer.start(self, [GAME], "--http-port", endpoint)
        place = f"127.0.0.1:{server.ports['http']}"

        def browse():
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM)
                page = browser.new_page(ignore_https_errors=True)  # it has not our test's root
                page.goto(f"https://{place}/")
                page.get_by_text("Okey").first.wait_for(timeout=60_000)
                return page.evaluate(CREATE_A_ROOM, f"wss://{place}/api/v1/ws/okey")

        self.assertEqual(await deferToThread(browse), "binary")
