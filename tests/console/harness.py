"""A real browser on a real server's console."""

import os
import shutil
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.support.blocking import PATIENCE, TOKEN, ServerCase

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 720}
SIDEWAYS = {"width": 844, "height": 390}
SCREENS = {"phone": PHONE, "sideways": SIDEWAYS, "desktop": DESKTOP}
NO_CLOSING_FRAME = 1006

expect.set_options(timeout=PATIENCE * 1000)


class ConsoleCase(ServerCase):
    """Any error in a page's script, and any breach of its security policy, fails the test."""

    skip = None if CHROMIUM else "chromium is not installed"
    _browser = None

    def browse(self, path="/", operator=False, **options):
        """A tab in a new profile, as another person's would be."""
        if self._browser is None:
            playwright = sync_playwright().start()
            self.addCleanup(playwright.stop)
            self._browser = playwright.chromium.launch(executable_path=CHROMIUM)
            self.addCleanup(self._browser.close)
        page = self._new_page(self._browser.new_context(**{"viewport": DESKTOP, **options}))
        if operator:
            page.goto(f"{self.url}#token={TOKEN}")
            expect(page.locator(".top .tool")).to_be_visible()
        page.goto(f"{self.url}#{path}")
        return page

    def tab(self, page, path):
        """Another tab in the profile of `page`, which may have been closed."""
        tab = self._new_page(page.context)
        tab.goto(f"{self.url}#{path}")
        return tab

    def wait_until(self, condition):
        """For what the server does in its own process, and no page shows."""
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)

    def is_own(self, url):
        return url.removeprefix("blob:").startswith(self.url)

    def look(self, page, name, *parts):
        """On each of the screens, nothing is wider than the window, and `parts` are wholly in it
        without scrolling."""
        before = page.viewport_size
        for screen, size in SCREENS.items():
            page.set_viewport_size(size)
            screenshot(page, f"{name}-{screen}")
            width = page.evaluate("scrollTo(0, 0), document.documentElement.scrollWidth")
            self.assertLessEqual(width, size["width"], screen)
            for part in parts:
                box = page.locator(part).bounding_box()
                self.assertGreaterEqual(box["y"], 0, (screen, part))
                self.assertLessEqual(box["y"] + box["height"], size["height"], (screen, part))
        page.set_viewport_size(before)

    def _new_page(self, context):
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        faults = []
        self.addCleanup(lambda: self.assertEqual(faults, []))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: self.is_own(sent.url) or faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def agree(page, action):
    """Answer the page's question with the button that goes ahead."""
    button(page.get_by_role("dialog"), action).click()


def focused(page):
    return page.locator(":focus")


def screenshot(page, name, whole=False):
    """For a person to look at, when BOARDSVC_SCREENSHOTS names a folder."""
    if folder := os.environ.get("BOARDSVC_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=whole)


def drag_by_finger(origin, target):
    session = origin.page.context.new_cdp_session(origin.page)
    start, end = (
        [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
        for box in (origin.bounding_box(), target.bounding_box())
    )
    for step, points in (("touchStart", start), ("touchMove", end), ("touchEnd", [])):
        session.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": points})
        origin.page.wait_for_timeout(150)  # after a flick, Chromium ignores the next tap
    session.detach()


@contextmanager
def suspended(page):
    """No script of the page runs, and no timer, as in a tab that a phone has put to sleep."""
    session = page.context.new_cdp_session(page)
    session.send("Debugger.enable")
    session.send("Debugger.pause")
    yield
    session.detach()


class Link:
    """Stands between a page and the server, to lose or delay the next request or game's message
    that has some text, or to cut the page off."""

    def __init__(self, page):
        self._lose = self._hold = None
        self._is_cut = False
        self._held, self._closers = [], []
        page.route("**/api/**", self._request)
        page.route_web_socket("**/api/**", self._connect)
        page.reload()

    def lose(self, text):
        self._lose = text

    def hold(self, text):
        self._hold = text

    def release(self):
        self._hold = None
        while self._held:
            self._held.pop(0)()

    def cut(self):
        self._is_cut = True
        while self._closers:
            self._closers.pop()()

    def mend(self):
        self._is_cut = False

    def _carry(self, text, deliver, lose):
        if self._is_cut:
            lose()
        elif self._lose and self._lose in text:
            self._lose = None
            lose()
        elif self._hold and self._hold in text:
            self._held.append(deliver)
        else:
            deliver()

    def _request(self, route):
        text = f"{route.request.url} {route.request.post_data_buffer}"
        self._carry(text, route.continue_, route.abort)

    def _connect(self, socket):
        if self._is_cut:
            socket.on_message(lambda message: socket.close(code=NO_CLOSING_FRAME))
            return
        server = socket.connect_to_server()

        def lose():
            server.close()
            socket.close(code=NO_CLOSING_FRAME)

        self._closers.append(lose)
        socket.on_message(lambda sent: self._carry(str(sent), lambda: server.send(sent), lose))
