"""A real browser on a real server's console."""

import shutil

from playwright.sync_api import expect, sync_playwright

from tests.support.blocking import PATIENCE, TOKEN, ServerCase

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

expect.set_options(timeout=PATIENCE * 1000)


class ConsoleCase(ServerCase):
    """Any error in a page's script, and any breach of its security policy, fails the test."""

    skip = None if CHROMIUM else "chromium is not installed"

    def browse(self, path="/", operator=False, **options):
        playwright = sync_playwright().start()
        self.addCleanup(playwright.stop)
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        self.addCleanup(browser.close)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}, **options})
        page.set_default_timeout(PATIENCE * 1000)
        faults = []
        self.addCleanup(lambda: self.assertEqual(faults, []))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(self.url) or faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        if operator:
            page.goto(f"{self.url}#token={TOKEN}")
            expect(page.get_by_role("button", name="Lock")).to_be_visible()
        page.goto(f"{self.url}#{path}")
        return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))
