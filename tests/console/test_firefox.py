"""A short run in Firefox, which is driven over its own Marionette port."""

import json
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support.blocking import PATIENCE, TOKEN, ServerCase

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PREFERENCES = {
    "marionette.port": 0,
    # It is to reach nothing but the server under test.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


class Firefox:
    def __init__(self, case):
        profile = Path(tempfile.mkdtemp())
        case.addCleanup(shutil.rmtree, profile, ignore_errors=True)
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in PREFERENCES.items())
        (profile / "user.js").write_text("\n".join(lines), encoding="utf-8")
        command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        case.addCleanup(process.wait)
        case.addCleanup(process.kill)
        port, deadline = profile / "MarionetteActivePort", time.monotonic() + PATIENCE
        while not (port.exists() and port.read_bytes()):
            case.assertLess(time.monotonic(), deadline, "Firefox did not start")
            time.sleep(0.05)
        with socket.create_connection(("127.0.0.1", int(port.read_bytes())), 2 * PATIENCE) as line:
            self._line = line.makefile("rwb")
        case.addCleanup(self._line.close)
        self._read()
        self._call("NewSession", timeouts={"implicit": PATIENCE * 1000})

    def open(self, url):
        self._call("Navigate", url=url)

    def reload(self):
        self._call("Refresh")

    def find(self, xpath):
        """Wait until the page has such an element."""
        [element] = self._call("FindElement", using="xpath", value=xpath)["value"].values()
        return element

    def click(self, xpath):
        self._call("ElementClick", id=self.find(xpath))

    def type(self, xpath, text):
        self._call("ElementSendKeys", id=self.find(xpath), text=text)

    def press(self, name):
        self.click(f"(//button[starts-with(., '{name}')][not(@disabled)])[last()]")

    def run(self, script):
        return self._call("ExecuteScript", script=script, args=[])["value"]

    def _call(self, name, **parameters):
        body = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._line.write(b"%d:%s" % (len(body), body))
        self._line.flush()
        _, _, error, result = self._read()
        assert error is None, error["message"]
        return result

    def _read(self):
        digits = b""
        while (byte := self._line.read(1)).isdigit():
            digits += byte
        return json.loads(self._line.read(int(digits)))


class FirefoxTests(ServerCase):
    skip = None if FIREFOX else "firefox is not installed"

    def test_each_game_is_played_or_followed(self):
        self.serve("--demo", "--bot-level", "easy", "--bots-after", "0", "--okey-bot-pace", "0")
        firefox = Firefox(self)
        firefox.open(f"{self.url}#token={TOKEN}")
        firefox.find("//*[contains(@class, 'robots')]//td")

        firefox.open(f"{self.url}#/play/okey")
        firefox.press("Play three bots")
        firefox.press("Draw")
        firefox.find("//*[@data-newest]")
        self.assertEqual(firefox.run("return 'newest' in document.activeElement.dataset"), True)
        firefox.reload()
        firefox.click("//*[@data-newest]")
        firefox.press("Throw")
        firefox.press("Draw")

        firefox.open(f"{self.url}#/play/chess")
        firefox.press("Start")
        firefox.click("//button[@data-square='e2']")
        firefox.click("//button[@aria-label='e4, move here']")
        firefox.press("Resign")
        firefox.click("//dialog//button[.='Resign']")
        firefox.find("//p[.='Black wins by resignation']")

        firefox.open(f"{self.url}#/match/{self.match_of('zappy')}")
        firefox.click("//button[contains(@class, 'player')]")
        firefox.find("//ol//li[contains(., 'is born')]")

        firefox.open(f"{self.url}#/play/einstein")
        firefox.find("//p[.='You are red: your move']")
        firefox.press("Give up")
        firefox.click("//dialog//button[.='Give up']")
        firefox.click("//a[starts-with(., 'Match #')]")
        firefox.find("//p[.='Red left the game']")

        firefox.open(f"{self.url}#/tournaments/new")
        firefox.type("//textarea", "name,bot\nAnn,easy\nBob,easy")
        firefox.press("Look at the list")
        firefox.press("Register 2 players")
        firefox.find("//p[@class='done']")
        firefox.press("Go on with 2 players")
        firefox.click("//button[.='Go on']")
        firefox.press("Start with 2 players")
        firefox.find("//p[@role='status'][contains(., 'wins, with') or contains(., 'share first')]")
        firefox.press("Cross table")
        firefox.click("//*[contains(@class, 'cross')]//td/a[contains(@href, 'match')]")
        firefox.find("//output[contains(., 'The end')]")
