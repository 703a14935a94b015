"""Sensors, two people on one board, a pause and Lichess, from the page."""

import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.console.harness import ConsoleCase, agree, button
from tests.console.test_chess import move
from tests.games.chessrobot.lichess import TOKEN

START = "1" * 16 + "0" * 32 + "1" * 16
STAND_IN = """
from tests.games.chessrobot.lichess import StandIn, reactor
print(StandIn().url, flush=True)
reactor.run()
"""


def reading(*changed):
    """The start, but for those squares."""
    marks = list(START)
    for file, rank in changed:
        index = (8 - int(rank)) * 8 + "abcdefgh".index(file)
        marks[index] = "10"[int(marks[index])]
    return "".join(marks)


class BoardTests(ConsoleCase):
    def test_builder_sees_which_sensor_is_dead_and_which_square_answers(self):
        self.serve()
        self.http("api/robots/", {"sn": 7})
        game = self.http("api/games/", {"sn": 7, "player": "white"})
        page = self.browse(f"/match/{game['id']}")
        expect(page.locator(".status")).to_have_text("White to move")
        expect(page.get_by_text("Sensors")).to_have_count(0)

        def sense(*changed, **fields):
            self.http("api/games/sense", game | {"occupancy": reading(*changed)} | fields)

        sense("a1", "h5")
        page.get_by_text("Sensors: something is wrong").click()
        expect(page.locator(".sensor.full")).to_have_count(32)
        self.assertCountEqual(
            page.locator(".faults li").all_inner_texts(),
            [
                "a1 reads empty, under a white rook.",
                "h5 reads a piece, where there should be none.",
            ],
        )
        page.locator(".sensors").scroll_into_view_if_needed()
        self.look(page, "chess-sensors")
        sense("a1", "h5", "d2", ignore="a1,h5")
        expect(page.locator(".changes")).to_have_text("Latest: d2 emptied.")
        expect(page.locator(".sensor.dead")).to_have_count(2)
        sense("a1", "h5", "d2", "d4", ignore="a1,h5")
        expect(page.locator(".moves")).to_contain_text("d4")

    def test_sensors_of_a_shared_board_are_neither_side_s(self):
        self.serve()
        self.http("api/robots/", {"sn": 7})
        page = self.browse("/play/chess")
        page.get_by_label("Serial number").fill("7")
        page.get_by_label("Opponent").select_option("board")
        button(page, "Start").click()
        expect(page.locator(".status")).to_have_text("White to move")
        game = self.http("api/robots/", {"sn": 7})
        seat = {"id": game["id"], "token": game["token"]}
        self.http("api/games/sense", seat | {"occupancy": reading()})
        expect(page.locator(".sensors h3")).to_have_text("The board")

    def test_two_people_on_one_board_pause_take_back_and_say_who_resigns(self):
        self.serve("--demo")
        page = self.browse("/play/chess")
        page.get_by_label("Opponent").select_option("board")
        page.get_by_label("Black's name").fill("Bo")
        page.get_by_text("Clock and position").click()
        page.get_by_label("Clock: minutes").fill("30+0")
        button(page, "Start").click()
        move(page, "e2", "e4")
        move(page, "e7", "e5")
        expect(page.locator(".clock.running")).to_contain_text("White")
        button(page, "Pause").click()
        expect(page.locator(".status")).to_have_text("Paused, with White to move")
        expect(page.locator(".clock.running")).to_have_count(0)
        self.look(page, "chess-paused", ".squares", ".status")
        button(page, "Play on").click()
        expect(page.locator(".clock.running")).to_have_count(1)
        button(page, "Take back").click()
        expect(page.locator(".status")).to_have_text("Black to move")
        button(page, "Resign").click()
        agree(page, "White resigns")
        expect(page.locator(".status")).to_have_text("Black wins by resignation")
        page.get_by_role("link", name="Match #").click()
        expect(page.locator(".seats")).to_have_text("Bo (black)")

    def test_friends_pause_by_consent(self):
        self.serve("--demo")
        host = self.browse("/play/chess")
        host.get_by_label("Opponent").select_option("friend")
        host.get_by_text("Clock and position").click()
        host.get_by_label("Clock: minutes").fill("30+0")
        button(host, "Start").click()
        friend = self.browse(host.locator(".invitation code").inner_text().partition("#")[2])
        move(host, "e2", "e4")
        expect(friend.locator(".status")).to_have_text("Black to move")
        move(friend, "e7", "e5")
        expect(host.locator(".status")).to_have_text("White to move")
        button(host, "Pause").click()
        expect(host.get_by_text("You have offered to pause.")).to_be_visible()
        expect(host.locator(".status")).to_have_text("White to move")
        button(friend, "Accept").click()
        expect(host.locator(".status")).to_have_text("Paused, with White to move")
        expect(host.get_by_text("declined")).to_have_count(0)

    def test_operator_seeks_on_lichess_stops_and_challenges_its_ai(self):
        root = Path(__file__).parents[2]
        lichess = subprocess.Popen(
            [sys.executable, "-c", STAND_IN], cwd=root, stdout=subprocess.PIPE
        )
        self.addCleanup(lichess.communicate)
        self.addCleanup(lichess.kill)
        tokens = Path(self.enterContext(tempfile.TemporaryDirectory()), "tokens")
        tokens.write_text(f'7 = "{TOKEN}"', encoding="utf-8")
        url = lichess.stdout.readline().decode().strip()
        self.serve("--lichess-url", url, "--lichess-tokens", str(tokens))
        page = self.browse("/play/chess", operator=True)
        page.get_by_label("Serial number").fill("7")
        page.get_by_label("Opponent").select_option("lichess")
        self.http("api/robots/", {"sn": 7})
        button(page, "Start").click()
        expect(page.get_by_role("status")).to_have_text("Waiting for an opponent on Lichess…")
        self.look(page, "chess-seeking")
        button(page, "Stop looking").click()
        page.get_by_label("Or the level").fill("3")
        self.http("api/robots/", {"sn": 7})
        button(page, "Start").click()
        expect(page.get_by_text("on Lichess.")).to_contain_text("You are White, in game ")
        expect(button(page, "Resign")).to_be_enabled()
        expect(button(page, "Hint").or_(button(page, "Pause"))).to_have_count(0)
