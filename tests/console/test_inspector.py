"""A client's author sees why a message failed."""

import re
import time

from playwright.sync_api import expect

from boardsvc.core.connection.inspector import MAX_NOTES
from tests.console.harness import ConsoleCase, agree, button
from tests.support.blocking import PATIENCE, TOKEN

BATCH = MAX_NOTES // 10
LOCKED = "The inspector is for the operator"


def chatter(gui, count):
    for _ in range(count):
        gui.send("sgt\n")
        gui.until("sgt ")


class InspectorTests(ConsoleCase):
    def wait_until_held(self, page, least):
        counter = page.get_by_text("more will follow")
        deadline = time.monotonic() + PATIENCE
        while int(counter.inner_text().split()[0]) < least:
            self.assertLess(time.monotonic(), deadline)
            page.wait_for_timeout(50)

    def test_bad_message_appears_with_its_cure_and_outlives_the_connection(self):
        self.serve("--zappy-no-hunger")
        ai = self.connect("zappy")
        page = self.browse("/inspector")
        page.get_by_label("Token or link").fill("wrong")
        button(page, "Unlock").click()
        expect(page.get_by_text("That is not this server's token.")).to_be_visible()
        page.get_by_label("Token or link").fill(f"{self.url}#token={TOKEN}")
        button(page, "Unlock").click()
        page.locator(".row", has_text="zappy").click()
        ai.send("red\nlook\r\nForw")
        expect(page.locator(".refused")).to_contain_text("did you mean `Look`?")
        expect(page.locator(".received").last).to_contain_text(r"look\r\n")
        expect(page.locator("p.waiting")).to_have_text("4 bytes still wait for a terminator: Forw")
        button(page, "Drop connection").click()
        agree(page, "Drop")
        self.assertRaises(EOFError, ai.until, "never")
        ai.close()
        expect(button(page, "Drop connection")).to_be_hidden()
        page.reload()
        expect(page.locator(".refused").first).to_contain_text("did you mean `Look`?")

        leaver = self.connect("zappy")
        leaver.until("WELCOME\n")
        leaver.send("red")
        leaver.close()
        page.get_by_label("Filter clients").fill("unterminated")
        expect(page.locator(".clients .row")).to_have_count(1)
        page.locator(".clients .row").click()
        expect(page.locator(".refused")).to_contain_text("end each message with a newline")

    def test_refusal_outlasts_traffic_and_holding_still_loses_nothing(self):
        self.serve()
        gui = self.connect("zappy")
        page = self.browse("/inspector/1", operator=True)
        gui.send("GRAPHIC\n")
        gui.until("tna ")  # or the map's parts come between the request and its refusal
        gui.send("bogus\n")
        expect(page.locator(".refused")).to_be_visible()
        page.get_by_label("Hold still").check()
        shown = page.locator(".notes li").count()
        for batch in range(1, 7):  # more than the server keeps, a little at a time
            chatter(gui, BATCH)
            self.wait_until_held(page, batch * 2 * BATCH)
        self.assertEqual(page.locator(".notes li").count(), shown)
        page.get_by_label("Hold still").uncheck()
        chatter(gui, BATCH)  # what comes next does not push out what was held
        expect(page.locator(".received", has_text="sgt")).to_have_count(7 * BATCH)
        expect(page.locator(".gap")).to_have_count(0)

        page.reload()
        expect(page.locator(".gap").last).to_be_attached()
        page.get_by_label("Only refusals").check()
        expect(page.locator(".notes li").last).to_have_class("refused")
        expect(page.locator(".received").last).to_contain_text("bogus")

    def test_restart_clears_the_pane_and_lock_locks_every_tab(self):
        self.serve()
        self.connect("zappy").send("before-the-restart\n")
        page = self.browse("/", operator=True)
        expect(page.locator(".game")).to_have_count(4)  # so no file is still loading
        page.get_by_role("link", name="Inspector").click()
        other = self.tab(page, "/inspector/1")
        expect(page.locator(".received")).to_contain_text("before-the-restart")
        self.kill_server()
        self.start_server()
        expect(page.get_by_text("Choose a client.")).to_be_visible()
        self.connect("zappy").send("after-the-restart\n")
        for tab in (page, other):
            expect(tab.locator(".received")).to_have_text([re.compile("after-the-restart")])
        button(page, "Lock").click()
        for tab in (page, other):
            expect(tab.get_by_text(LOCKED)).to_be_visible()
