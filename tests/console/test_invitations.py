"""An invitation works on another device, or says that it cannot."""

import segno
from playwright.sync_api import expect
from twisted.trial.unittest import TestCase

from tests.console.harness import PHONE, ConsoleCase, button
from tests.console.test_chess import move
from tests.support.namespace import add_adapter, in_own_network

ADDRESS = "192.168.77.1"
DARK_SQUARES = """(path, size) => Array.from({ length: size }, (_, y) =>
    Array.from({ length: size }, (_, x) => +path.isPointInStroke(new DOMPoint(x + 0.5, y + 0.5)))
)"""


class InvitationTests(ConsoleCase, TestCase):
    timeout = 600

    def is_own(self, url):
        return super().is_own(url.replace(ADDRESS, "127.0.0.1"))

    def follow_invitation(self, host):
        link = host.locator(".invitation code").inner_text()
        self.assertTrue(link.startswith(f"http://{ADDRESS}:{self.ports['http']}/#/play/"), link)
        matrix = [list(row) for row in segno.make_qr(link, mask=2).matrix]
        self.assertEqual(host.locator(".qr path").evaluate(DARK_SQUARES, len(matrix)), matrix)
        friend = self.browse(viewport=PHONE)
        friend.goto(link)
        return friend

    @in_own_network
    async def test_friend_at_another_address_follows_each_game_s_link(self):
        add_adapter("eth0", ADDRESS)
        self.serve("--interface", "0.0.0.0", "--demo")
        host = self.browse("/play/okey")
        button(host, "Invite friends").click()
        friend = self.follow_invitation(host)
        button(friend, "Join").click()
        expect(host.locator(".status")).to_have_text("2 of 4 seats taken")
        self.look(host, "okey-waiting", ".qr", ".below .primary")

        host.goto(f"{self.url}#/play/chess")
        host.get_by_label("Opponent").select_option("friend")
        button(host, "Start").click()
        self.look(host, "chess-invitation", ".qr")  # it folds once the friend has come
        friend = self.follow_invitation(host)
        move(host, "e2", "e4")
        expect(friend.get_by_label("e4, white pawn")).to_be_visible()

        host.goto(f"{self.url}#/play/einstein")
        friend = self.follow_invitation(host)
        expect(friend.locator(".status")).to_have_text("You are blue: the other side is to move")

    def test_server_that_no_other_device_can_reach_says_so(self):
        self.serve()
        page = self.browse("/play/okey")
        button(page, "Invite friends").click()
        expect(page.locator(".invitation")).to_contain_text("works on no other device")
        expect(page.locator(".qr")).to_have_count(0)
