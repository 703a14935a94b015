"""A client's author sees why a message failed."""

from playwright.sync_api import expect

from tests.console.harness import ConsoleCase, button
from tests.support.blocking import TOKEN


class InspectorTests(ConsoleCase):
    def test_bad_message_appears_with_its_cure_and_outlives_the_connection(self):
        self.serve()
        ai = self.connect("zappy")
        page = self.browse("/inspector")
        for token in ("wrong", f"{self.url}#token={TOKEN}"):
            expect(page.get_by_text("The inspector is for the operator")).to_be_visible()
            page.get_by_label("Token or link").fill(token)
            button(page, "Unlock").click()
        page.locator(".row", has_text="zappy").click()
        ai.send("red\nlook\r\nForw")
        expect(page.locator(".refused")).to_contain_text("did you mean `Look`?")
        expect(page.locator(".received").last).to_contain_text(r"look\r\n")
        expect(page.locator("p.waiting")).to_have_text("4 bytes still wait for a terminator: Forw")
        button(page, "Drop connection").click()
        self.assertRaises(EOFError, ai.until, "never")
        ai.close()
        expect(button(page, "Drop connection")).to_be_hidden()
        page.reload()
        expect(page.locator(".refused").first).to_contain_text("did you mean `Look`?")
