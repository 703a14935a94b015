"""A game's page tells an entrant whom it plays, of a pause, and of a corrected result."""

from playwright.sync_api import expect

from tests.console.harness import agree, button
from tests.console.test_entrants import ANN, BO, HOUSE, EntrantCase, status


class ToldTests(EntrantCase):
    def test_einstein_names_the_opponent_and_the_match_tells_of_a_correction(self):
        self.serve()
        self.hold("einstein", [ANN, HOUSE])
        page = self.enter(ANN)
        expect(page.locator(".seats")).to_contain_text("House")
        match = self.match_of("einstein")
        button(page, "Give up").click()
        agree(page, "Give up")
        self.wait_until(lambda: self.points()["House"] == 1)
        self.post_as_operator("tournaments/1/games/1/result", {"scores": [0.5, 0.5]})
        self.wait_until(lambda: self.http(f"api/v1/matches/{match}").get("corrected"))
        page = self.tab(page, f"/match/{match}/replay")
        expect(page.get_by_text("The operator has corrected the result.")).to_be_visible()

    def test_okey_entrant_at_a_waiting_table_hears_of_a_pause(self):
        self.serve()
        self.hold("okey", [ANN, BO, HOUSE, {"name": "Other", "bot": "easy"}])
        page = self.enter(ANN)
        expect(status(page)).to_contain_text("of 4 seats taken")
        self.post_as_operator("tournaments/1/pause", {})
        expect(page.get_by_text("The tournament is paused.")).to_be_visible()
