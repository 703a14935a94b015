"""Tournaments are set up, run and shown from the console."""

import csv
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.console.harness import PHONE, ConsoleCase, Link, agree, button, screenshot

PROJECTOR = {"width": 1280, "height": 720}
MARKUP = "=<b>Ayşe</b>"
KEYS = {"Ann": "blue-otter", MARKUP: "red-heron"}
ADDRESS = "192.0.2.7"
SECRETS = re.compile("|".join([*KEYS.values(), ADDRESS]))


def part(page, name):
    return page.get_by_role("region", name=name, exact=True)


def rows(page, name):
    return part(page, name).locator("tbody tr")


def column(page, name, number):
    return rows(page, name).locator(f"> :nth-child({number})")


def give_key(page, key):
    page.get_by_label("Your key").fill(key)
    button(page, "Go to my game").click()


class TournamentCase(ConsoleCase):
    def hold(self, kind, players, **terms):
        return self.post_as_operator("tournaments", {"kind": kind, "players": players, **terms})[
            "id"
        ]

    def assert_fits(self, page):
        self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), PHONE["width"])


class RunningTests(TournamentCase):
    def stand_by(self, name):
        return self.http("api/robots/", {"sn": name[-1], "player_key": KEYS[name], "wait": 20})

    def test_wall_follows_a_game_and_each_of_the_operator_s_decisions(self):
        self.serve()
        keyed = [{"name": name, "key": key} for name, key in KEYS.items()]
        others = [{"name": "Cy", "address": ADDRESS}, {"name": "House", "bot": "easy"}]
        self.hold("chess", [*keyed, *others], title="Club night")
        wall = self.browse("/tournaments/1")
        expect(wall.locator(".awaited")).to_have_text(f"Waiting for Ann, {MARKUP} and Cy")
        expect(wall.get_by_role("link", name="Manage")).to_have_count(0)

        game = self.stand_by("Ann")
        self.http(
            "api/games/play",
            {
                "id": game["id"],
                "token": game["token"],
                "move": "h4" if game["player"] == "WHITE" else "h6",
            },
        )
        board = wall.locator(".live-board")
        expect(board.locator(".square")).to_have_count(64)
        expect(board).to_contain_text("House")
        expect(wall.locator(".awaited")).to_have_text(f"Waiting for {MARKUP} and Cy")
        screenshot(wall, "tournament-chess")
        self.http(f"api/games/{game['id']}/resign", {"token": game["token"]})
        expect(column(wall, "Standings", 2).first).to_have_text("House")
        button(wall, "Cross table").click()
        expect(rows(wall, "Cross table").first.get_by_role("link", name="1")).to_have_attribute(
            "href", f"#/match/{game['id']}"
        )
        button(wall, "Cross table").click()
        expect(board).to_have_count(0)

        desk = self.browse("/tournaments/1/manage", operator=True)
        link = Link(desk)
        link.lose("/pause")
        button(desk, "Pause").click()
        expect(wall.get_by_role("status")).to_contain_text("Paused")
        self.decide(desk, ("Ann", "House"), "Correct", "A draw")
        self.decide(desk, ("Ann", MARKUP), "Forfeit", f"{MARKUP} forfeits")
        expect(wall.locator(".standings td.points")).to_have_text(["1½", "½", "0", "0"])
        link.lose("/replay")
        self.decide(desk, ("Ann", MARKUP), "Replay", "Replay")
        expect(desk.get_by_role("alert")).to_have_text("The connection to the server was lost.")
        self.decide(desk, ("Ann", MARKUP), "Replay", "Replay")
        expect(wall.locator(".standings td.points")).to_have_text(["½", "½", "0", "0"])

        self.kill_server()
        expect(wall.get_by_role("alert")).to_contain_text("may be out of date")
        self.start_server()
        button(desk, "Withdraw Cy").click()
        agree(desk, "Withdraw")
        expect(column(wall, "Standings", 2).last).to_have_text("Cy Withdrawn")
        expect(wall.get_by_role("alert")).to_have_count(0)
        expect(rows(desk, "Games").filter(has_text="Cy").get_by_role("button")).to_have_text(
            ["Correct"] * 3
        )
        button(desk, "Reinstate Cy").click()
        button(desk, "Withdraw Cy").click()
        agree(desk, "Withdraw")
        button(desk, "Resume").click()
        self.decide(desk, ("House", MARKUP), "Correct", "House won")
        expect(wall.locator(".standings td.points").first).to_have_text("2½")
        screenshot(desk, "tournament-manage")
        button(desk, "End tournament").click()
        agree(desk, "End tournament")
        expect(wall.get_by_role("status")).to_have_text("House wins, with 2½ points.")
        expect(button(desk, re.compile("^(Replay|Forfeit|Withdraw|Pause)"))).to_have_count(0)
        expect(part(wall, "Podium").locator(".place-1 strong")).to_have_text("House")
        self.look(desk, "tournament-manage")

        with wall.expect_download() as download:
            wall.get_by_role("link", name="Standings CSV").click()
        with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
            names = [row["name"] for row in csv.DictReader(file)]
        self.assertEqual(names, ["House", "Ann", f"'{MARKUP}", "Cy"])
        self.look_at_the_public_pages(wall, game["id"])

    def decide(self, desk, names, action, answer):
        row = rows(desk, "Games").filter(has_text=names[0]).filter(has_text=names[1])
        button(row, re.compile(f"^{action}")).click()
        agree(desk, answer)

    def look_at_the_public_pages(self, page, match):
        heard = []
        page.on("requestfinished", lambda sent: "/api/" in sent.url and heard.append(sent.url))
        page.set_viewport_size(PHONE)
        page.reload()

        def look(name):
            screenshot(page, name, whole=True)
            self.assert_fits(page)

        expect(rows(page, "Standings")).to_have_count(4)
        look("tournament-phone")
        page.get_by_role("link", name="Tournaments").click()
        page.get_by_label("Find a player").fill("AYSE")
        expect(rows(page, "Players and ratings")).to_have_text([MARKUP])
        page.get_by_label("Find a player").fill("")
        look("tournaments-phone")
        page.get_by_role("link", name="Ann").click()
        expect(rows(page, "Ratings")).to_have_text([re.compile(r"^Chess robots25\.0 ± 8\.\d1$")])
        expect(rows(page, "Games")).to_contain_text(["CyWon by forfeit", "HouseDrew, by the"])
        expect(rows(page, "Games").get_by_role("link", name="Drew")).to_have_attribute(
            "href", f"#/match/{match}"
        )
        look("player-phone")
        page.get_by_role("link", name="Find in History").click()
        expect(page.locator(".row")).to_contain_text([re.compile("A draw, by the operator")])
        page.get_by_label("Player's name").fill("")
        page.get_by_label("Player's name").press_sequentially("Cy Young")
        expect(page.get_by_label("Player's name")).to_have_value("Cy Young")
        expect(page.get_by_text("No match fits.")).to_be_visible()
        replies = [self.http(url.removeprefix(self.url)) for url in set(heard)]
        self.assertIn("House", repr(replies))
        self.assertNotRegex(repr(replies), SECRETS)

    def test_boards_beyond_the_wall_s_room_take_the_place_of_one_that_ends(self):
        self.serve()
        teams = [{"name": f"Team {number}", "key": f"key{number}"} for number in range(1, 19)]
        self.hold("einstein", teams, format="swiss", rounds=2, title="Class 7b")
        for team in teams:
            self.connect("einstein").send(f"key,{team['key']},")
        wall = self.browse("/tournaments/1", viewport={"width": 1920, "height": 1080})
        expect(wall.get_by_text("4 of the 9 games being played are shown.")).to_be_visible()
        expect(wall.locator(".live-board .board")).to_have_count(4)
        expect(wall.get_by_role("status")).to_have_text("Round 1 of 2. 0 of 9 games decided.")
        screenshot(wall, "tournament-einstein")
        shown = wall.locator(".live-board").evaluate_all("all => all.map((each) => each.hash)")
        games = {f"#/match/{g['match']}": g for g in self.http("api/v1/tournaments/1")["pairings"]}
        unshown = next(each for each in games if each not in shown)
        self.post_as_operator(
            f"tournaments/1/games/{games[shown[1]]['game']}/result", {"scores": [1, 0]}
        )
        expect(wall.locator(".live-board").nth(1)).to_have_attribute("href", unshown)
        wall.locator(".live-board").nth(1).click()
        red, blue = games[unshown]["players"]
        expect(wall.locator(".seats")).to_have_text(f"{red} (red) · {blue} (blue)")

    def test_okey_entrant_goes_to_its_table_by_its_key(self):
        self.serve()
        bots = [{"name": f"Bot {number}", "bot": "easy"} for number in range(1, 4)]
        self.hold("okey", [{"name": "Ann", "key": KEYS["Ann"]}, *bots], games=2)
        self.post_as_operator("tournaments/1/pause", {})
        page = self.browse("/play/okey", viewport=PHONE)
        page.get_by_role("link", name="Play in a tournament").click()
        give_key(page, KEYS["Ann"])
        expect(page.get_by_text("The tournament is paused. Next you play Bot")).to_be_visible()
        self.post_as_operator("tournaments/1/resume", {})
        expect(page.locator(".seat.south")).to_contain_text("Ann")
        wall = self.browse("/tournaments/1")
        expect(wall.locator(".live-board .hidden-hand")).to_have_count(4)
        screenshot(wall, "tournament-okey")
        first = page.locator(".room strong").inner_text()
        self.post_as_operator("tournaments/1/games/1/result", {"scores": [1, 0, 0, 0]})
        expect(button(page, "Next game")).to_be_focused()
        expect(button(page, "Rematch")).to_have_count(0)
        button(page, "Next game").click()
        expect(page.locator(".room strong")).to_have_text(re.compile(rf"^(?!{first})\d+$"))

    def test_thirty_players_fit_a_small_projector_which_turns_its_own_pages(self):
        self.serve()
        names = [f"Pupil {number} Featherstonehaugh" for number in range(1, 32)]
        players = [{"name": name, "key": name} for name in names]
        self.hold("einstein", players, format="swiss", rounds=5, title="Winter cup")
        for name in names[:8] + names[15:23]:
            self.connect("einstein").send(f"key,{name},")
        wall = self.browse("/", viewport=PROJECTOR)
        wall.clock.install()
        wall.goto(f"{self.url}#/tournaments/1")
        expect(wall.locator(".live-board .board")).to_have_count(4)
        expect(wall.locator(".resting")).to_have_text(f"Bye: {names[-1]}")
        ranked, paired = set(), set()
        for _ in range(6):
            self.assert_all_seen(wall)
            ranked |= {*column(wall, "Standings", 2).all_inner_texts()}
            paired |= {*wall.locator(".seated > span").all_inner_texts()}
            wall.clock.fast_forward(8000)
        self.assertEqual((ranked, paired), ({*names}, {*names[:-1]}))
        screenshot(wall, "projector")
        self.look(wall, "projector")
        for game in range(1, 16):
            scores = [1, 0] if game < 3 else [0.5, 0.5]
            self.post_as_operator(f"tournaments/1/games/{game}/result", {"scores": scores})
        expect(part(wall, "Round 2")).to_be_visible()
        self.post_as_operator("tournaments/1/finish", {})
        expect(part(wall, "Podium")).to_be_visible()
        expect(wall.locator(".live-board")).to_have_count(0)
        self.assert_all_seen(wall)
        screenshot(wall, "projector-podium")

    def assert_all_seen(self, wall):
        lowest = wall.locator(".wall .card").evaluate_all(
            "all => Math.max(...all.map((each) => each.getBoundingClientRect().bottom))"
        )
        height = wall.evaluate("document.documentElement.scrollHeight")
        self.assertLessEqual(max(lowest, height), PROJECTOR["height"])

    def test_what_does_not_exist_is_said(self):
        self.serve()
        page = self.browse("/tournaments/7")
        expect(page.get_by_text("There is no tournament 7.")).to_be_visible()
        page.goto(f"{self.url}#/players/7")
        expect(page.get_by_text("There is no player with that id.")).to_be_visible()
