"""What is stored, and what spectators get of it."""

import json
import re
from urllib.parse import quote, urlencode

from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.rules.events import Threw
from tests.games.okey.hands import ONE_SHORT, WINNING, tile
from tests.games.okey.room import RoomTestCase, wired

ROUTES = ("/api/v1/matches", "/api/v1/matches/1", "/api/v1/matches/1/events")


class RecordTests(RoomTestCase):
    def everything_public(self):
        responses = [self.server.request("GET", route) for route in ROUTES]
        self.assertEqual({response.status for response in responses}, {200})
        return b"".join(response.body for response in responses).decode()

    def tiles_in(self, text):
        return set(re.findall(r'"(joker|(?:red|blue|black|yellow)\d+)"', text))

    def test_tiles_are_stored_by_name(self):
        event = Threw(2, tile("red5"), (tile("joker"), None), wins=False)
        stored = json.loads(RECORD.store(0, 0, event).body)
        self.assertEqual(
            stored,
            {"type": "threw", "seat": 2, "tile": "red5", "rack": ["joker", None], "wins": False},
        )
        self.assertEqual(RECORD.converter.structure(stored, Threw), event)

    def test_of_a_live_game_spectators_see_only_the_tiles_that_are_face_up(self):
        first, second, *_ = self.start()
        first.move("draw")
        first.move("throw", hand=wired(ONE_SHORT.replace("red7", "yellow2")))
        second.move("draw")
        self.assertEqual(self.tiles_in(self.everything_public()), {"yellow12", "yellow13", "red7"})

    def test_a_finished_game_shows_its_hands_but_never_its_secrets(self):
        players = self.start(top="yellow11")
        live = self.everything_public()
        players[0].move("draw")
        players[0].move("throw", hand=wired(WINNING))
        finished = self.everything_public()
        self.assertLessEqual(set(WINNING.split()), self.tiles_in(finished))
        tokens = [player.room["token"] for player in players]
        for secret in (str(players[0].room["game_id"]), *tokens, "10.0.0.", '"stock":['):
            self.assertNotIn(secret, live + finished)


class CheckRouteTests(RoomTestCase):
    def check(self, body):
        self.serve()
        response = self.server.request("POST", "/api/v1/okey/check", body)
        return response.status, response.json()

    def about(self, hand):
        return {"indicator": wired("yellow12")[0], "hand": hand}

    def test_a_winning_hand_gets_its_melds(self):
        status, answer = self.check(self.about(json.dumps(wired(WINNING))))
        self.assertEqual((status, answer["win"]), (200, True))
        self.assertIn(wired("red1 red2 red3"), answer["melds"])

    def test_the_body_may_be_percent_encoded_or_a_form(self):
        body = self.about(wired(WINNING))
        form = urlencode({name: json.dumps(value) for name, value in body.items()})
        for text in (quote(json.dumps(body)), form):
            self.assertEqual(self.check(text.encode()), self.check(body))

    def test_any_other_hand_gets_a_plain_no(self):
        self.assertEqual(self.check(self.about(wired(ONE_SHORT))), (200, {"win": False}))

    def test_a_bad_request_is_told_what_to_change(self):
        for body, error in [
            (self.about(wired(WINNING)[1:]), "the rack has 13 tiles; it needs 14"),
            (self.about(None), "hand is not a rack; send rows of tiles, or a list of tiles"),
            ({"hand": wired(WINNING)}, "indicator is missing or empty; it must be a tile"),
        ]:
            self.assertEqual(self.check(body), (400, {"error": error}))
