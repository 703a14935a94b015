"""A real browser on a real server's console."""

import shutil

from playwright.sync_api import expect, sync_playwright

from tests.support.blocking import PATIENCE, TOKEN, ServerCase

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DESKTOP = {"width": 1280, "height": 900}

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
            expect(page.get_by_role("button", name="Lock")).to_be_visible()
        page.goto(f"{self.url}#{path}")
        return page

    def tab(self, page, path):
        """Another tab in the profile of `page`, which may have been closed."""
        tab = self._new_page(page.context)
        tab.goto(f"{self.url}#{path}")
        return tab

    def _new_page(self, context):
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        faults = []
        self.addCleanup(lambda: self.assertEqual(faults, []))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(self.url) or faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))


def agree(page, action):
    """Answer the page's question with the button that goes ahead."""
    button(page.get_by_role("dialog"), action).click()
