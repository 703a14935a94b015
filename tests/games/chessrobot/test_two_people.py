"""Games between people: on two robots, or with a friend in a browser."""

from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation
from tests.games.chessrobot.games import after, in_uci
from tests.games.chessrobot.table import carry_out, pieces_of, sensed_after

RESIGN = {"result": "RESIGN", "move": None}
DRAWN = {"result": "STALEMATE", "move": None}
WAITING = {"result": "WAITING", "move": None}


class TwoRobots(Conversation):
    """Robot 1 is White and robot 2 Black. `held` is each side's last `play`."""

    def stage(self, **fields):
        self.stand_by(1), self.stand_by(2)
        started = self.post("/api/games/", sn=1, opponent_sn=2, player="white", **fields).json()
        self.white, self.black, self.held = (
            {"id": started["id"], "token": started["token"]},
            None,
            {},
        )
        return started

    def move(self, side, move, **fields):
        if side == "black" and self.black is None:
            self.black = {key: self.stand_by(2)[key] for key in ("id", "token")}
        self.held[side] = self.post("/api/games/play", **getattr(self, side), move=move, **fields)
        return self.held[side]

    def moves(self, moves):
        for ply, uci in enumerate(in_uci(moves)):
            self.move("black" if ply % 2 else "white", uci)

    def ask(self, side, route, **fields):
        ticket = getattr(self, side)
        return self.post(f"/api/games/{ticket['id']}/{route}", **ticket, **fields)

    def events(self, side, **fields):
        return self.post("/api/games/events", **getattr(self, side), **fields).json()["events"]


class UnchangedRobots(TwoRobots):
    def test_a_robot_that_times_out_and_retries_does_not_pile_up_connections(self):
        self.stage()
        for _ in range(100):
            self.move("white", "f2f3").client.protocol.readConnectionLost()
            self.server.advance(10)
        self.assertLessEqual(len(self.server.connections.open), 6)
        last = self.held["white"]
        self.move("black", "e7e5")
        self.assertEqual(last.json(), {"result": "AI_MOVE", "move": "e7e5"})

    def test_they_play_a_whole_game_and_see_only_what_they_always_saw(self):
        started = self.stage()
        self.assertEqual(self.stand_by(1), {**started, "move": None})
        self.assertEqual(list(started), ["id", "token", "elo", "player"])
        self.assertEqual(self.stand_by(2), {})
        first = self.move("white", "f2f3", sn=1)
        self.assertIsNone(first.status)
        staged = self.stand_by(2)
        self.assertEqual(
            staged | {"token": 0}, started | {"token": 0, "player": "BLACK", "move": "f2f3"}
        )
        self.assertNotEqual(staged["token"], started["token"])
        second = self.move("black", "e7e5", sn=2)
        self.assertEqual(first.body, b'{"result":"AI_MOVE","move":"e7e5"}')
        third = self.move("white", "g2g4")
        self.assertEqual(second.json(), {"result": "AI_MOVE", "move": "g2g4"})
        self.assertEqual(self.move("black", "d8h4").json(), {"result": "CHECKMATE", "move": None})
        self.assertEqual(third.json(), {"result": "CHECKMATE", "move": "d8h4"})
        match = self.server.get("/api/v1/matches/1")
        self.assertEqual(match["headline"], "Two people: Black won by checkmate")
        seats = [(each["name"], each["bot"], each["score"]) for each in match["participants"]]
        self.assertEqual(seats, [("White", False, 0), ("Black", False, 1)])

    def test_both_must_be_available_and_a_refusal_takes_neither(self):
        self.stand_by(1)
        refused = self.post("/api/games/", sn=1, opponent_sn=2, player="white")
        self.assertEqual(refused.json(), NOT_AVAILABLE)
        self.assertIn("`opponent_sn`", refused.headers["x-boardsvc-reason"])
        self.assert_error(
            self.post("/api/games/", sn=1, opponent_sn="1", player="white"), 400, "same"
        )
        self.assertIn("token", self.start().json())

    def test_black_is_kept_for_its_game_even_across_a_restart(self):
        self.stage()
        self.restart()
        self.assertEqual((self.stand_by(2), self.start(sn=2).json()), ({}, NOT_AVAILABLE))
        waiting = self.post("/api/robots/", sn=2, wait=25)
        self.server.advance(10)
        self.move("white", "e4")
        self.assertEqual(waiting.json()["move"], "e2e4")

    def test_the_one_who_starts_may_be_black(self):
        self.stand_by(1), self.stand_by(2)
        self.post("/api/games/", sn=1, opponent_sn=2, player="black")
        self.assertEqual((self.stand_by(1), self.stand_by(2)["player"]), ({}, "WHITE"))

    def test_a_retry_waits_for_the_same_answer_even_after_a_restart(self):
        self.stage()
        self.move("white", "e2e4").client.hang_up()
        self.restart(after=60)
        retries = [self.move("white", "e4"), self.move("white", "e2e4")]
        self.server.advance(20 * 60)
        self.move("black", "c5")
        retries.append(self.move("white", "e2e4"))
        self.assertEqual([each.json()["move"] for each in retries], ["c7c5"] * 3)

    def test_with_wait_a_play_returns_saying_that_its_move_was_taken(self):
        self.stage()
        held = self.move("white", "e4", wait=5)
        self.server.advance(4.9)
        self.assertIsNone(held.status)
        self.server.advance(0.1)
        self.assertEqual(held.json(), WAITING)

    def test_a_move_out_of_turn_or_with_the_others_sn_is_refused(self):
        self.stage()
        self.moves("e4")
        self.assert_error(self.move("white", "d2d4"), 409, "it is black's turn")
        self.assert_error(self.move("white", "e7e5"), 409, "it is black's turn")
        self.assert_error(self.move("black", "e7e5", sn=1), 403, "another robot")

    def test_a_held_play_learns_of_any_end(self):
        for end in (
            lambda: self.ask("white", "resign"),
            lambda: self.ask("white", "abort"),
            lambda: self.server.advance(25 * 3600),
        ):
            self.stage()
            self.moves("e4 e5")
            end()
            self.assertEqual(self.held["black"].json(), RESIGN)

    def test_at_a_shutdown_a_held_play_is_told_to_come_again(self):
        self.stage()
        held = self.move("white", "e4")
        self.server.shut_down()
        self.assertEqual((held.status, held.headers["retry-after"]), (503, "1"))

    def test_nothing_is_offered_to_a_robot_that_cannot_hear_it_and_there_are_no_hints(self):
        self.stage()
        self.moves("e4 e5")
        for route in "takeback", "draw":
            self.assert_error(self.ask("white", route), 409, "does not show offers")
        self.assert_error(self.ask("white", "hint"), 409, "no hints")

    def test_a_claim_needs_no_consent(self):
        self.stage()
        self.moves("Nf3 Nf6 Ng1 Ng8 " * 2)
        claim = self.ask("white", "draw", detail=True).json()
        self.assertEqual(claim, claim | DRAWN | {"reason": "threefold-repetition"})
        self.assertEqual(self.held["black"].json(), DRAWN)

    def test_no_spectator_sees_either_token_or_sn(self):
        self.stand_by("sn-one"), self.stand_by("sn-two")
        self.post("/api/games/", sn="sn-one", opponent_sn="sn-two", player="black")
        token = self.stand_by("sn-two")["token"]
        for path in "", "/1", "/1/events", "/1/export":
            body = self.server.request("GET", f"/api/v1/matches{path}").body.decode()
            self.assertNotRegex(body, f"sn-one|sn-two|{token}")


class Offers(TwoRobots):
    def setUp(self):
        super().setUp()
        self.stage()
        self.moves("e4 d5 exd5 Qxd5")
        self.events("white"), self.events("black")

    def last(self, side="black"):
        return self.events(side)[-1]

    def test_a_takeback_is_offered_and_accepted_and_both_arms_get_the_steps(self):
        offered = self.ask("white", "takeback", ply=4).json()
        self.assertEqual(
            offered, {"fen": self.last()["fen"], "ply": 4, "steps": [], "result": "OFFERED"}
        )
        self.restart()
        held, offer = self.move("black", "Qxd5", ply=3), self.last()
        self.assertEqual(
            offer, offer | {"n": 5, "type": "offer", "offer": "takeback", "player": "WHITE"}
        )
        accepted = self.ask("black", "takeback", ply=4).json()
        before, now = pieces_of(after("e4 d5").board()), pieces_of(after("e4 d5 exd5 Qxd5").board())
        for reply in accepted, self.last("white"), self.ask("white", "takeback", ply=4).json():
            self.assertEqual(carry_out(now, reply["steps"]), before)
        self.assert_error(held, 409, "taken back")

    def test_one_who_has_just_moved_takes_back_that_move_alone(self):
        self.ask("black", "takeback")
        self.assertEqual(self.ask("white", "takeback").json()["ply"], 3)

    def test_a_retried_offer_and_a_retried_consent_do_not_agree_on_another_takeback(self):
        self.ask("black", "takeback"), self.ask("white", "takeback")
        for side in "white", "black":
            self.assert_error(self.ask(side, "takeback"), 409, "may be a retry")
        self.assertEqual(self.ask("black", "takeback", ply=3).json()["result"], "OFFERED")
        self.assertEqual(self.ask("white", "takeback").json()["ply"], 1)

    def test_asking_twice_is_not_agreeing(self):
        for route in "takeback", "draw":
            results = [self.ask("white", route).json()["result"] for _ in range(2)]
            self.assertEqual(results, ["OFFERED"] * 2)
        self.assertEqual(len(self.events("black", after=4)), 2)

    def test_a_draw_is_agreed(self):
        self.ask("white", "draw")
        self.assertEqual([self.ask("black", "draw").json() for _ in range(2)], [DRAWN] * 2)
        self.assertEqual(self.held["black"].json(), DRAWN)
        self.assertEqual(self.last(), self.last() | {"type": "end", "reason": "agreement"})

    def test_an_offer_that_was_declined_is_not_made_again_in_that_position(self):
        self.ask("white", "draw")
        self.assertEqual(self.ask("black", "draw", decline=True).json()["result"], "DECLINED")
        self.assertEqual(self.ask("white", "draw").json()["result"], "DECLINED")
        self.assertEqual(self.last()["type"], "decline")

    def test_a_draw_stands_until_the_opponent_moves_and_a_takeback_until_anyone_does(self):
        self.ask("white", "draw"), self.ask("white", "takeback")
        self.move("white", "Nc3")
        offers = self.server.get("/api/v1/matches/1")["view"]["offers"]
        self.assertEqual([offer["what"] for offer in offers], ["draw"])
        self.move("black", "Qa5")
        self.assert_error(self.ask("black", "draw", accept=True), 409, "does not stand")

    def test_pieces_put_back_by_hand_are_an_offer_and_leave_that_arm_nothing_to_do(self):
        reply = self.move("white", "", occupancy=sensed_after("e4 d5")).json()
        self.assertEqual((reply["illegal"], reply["takeback"]), (True, True))
        self.assertEqual(len(self.ask("black", "takeback").json()["steps"]), 4)
        self.assertEqual(
            (self.last("white")["type"], self.last("white")["steps"]), ("takeback", [])
        )


class Friend(Conversation):
    def test_the_link_has_the_other_sides_token(self):
        self.stand_by()
        fields = {"sn": 1, "player": "black", "opponent": "Person"}
        game = self.server.request("POST", "/api/games/", fields, {"Host": "club:8080"}).json()
        token = game["opponent_token"]
        self.assertEqual(game["link"], f"http://club:8080/#/play/chess/1.{token}")
        self.assertEqual(self.stand_by(), {})
        friend = self.post("/api/games/play", id=1, token=token, move=in_uci(games.WHITE_MATES)[0])
        self.ticket = self.stand_by()
        self.assertEqual((self.ticket["token"], self.ticket["move"]), (game["token"], "e2e4"))
        self.play("e5")
        self.assertEqual(friend.json(), {"result": "AI_MOVE", "move": "e7e5"})

    def invite(self):
        """The friend is White, and is given as a ticket."""
        game = self.begin_with("black", opponent="person").json()
        return {"id": game["id"], "token": game["opponent_token"]}

    def test_a_friend_who_comes_hours_later_gets_the_game(self):
        friend = self.invite()
        self.server.advance(3600)
        self.assertEqual(self.stand_by(), {})
        self.restart(after=3600)
        self.assertEqual(self.post("/api/games/play", **friend, move="e4", wait=1).status, None)
        self.assertEqual(self.stand_by()["move"], "e2e4")

    def test_after_half_an_hour_the_invitation_makes_way_for_a_new_game(self):
        self.invite()
        self.server.advance(1790)
        self.stand_by()
        self.assertEqual(self.start().json(), NOT_AVAILABLE)
        self.server.advance(20)
        game = self.start().json()
        self.assertEqual(self.stand_by()["token"], game["token"])
        self.assertEqual(self.view()["ending"], "abandoned")

    def test_and_for_the_robot_at_a_new_address_once_the_old_is_silent(self):
        self.invite()
        self.server.advance(1800)
        self.stand_by()
        self.assertIn("x-boardsvc-reason", self.post_from("10.0.0.7", "/api/robots/", sn=1).headers)
        self.assertIsNone(self.view()["ending"])
        self.server.advance(61)
        self.post_from("10.0.0.7", "/api/robots/", sn=1)
        game = self.start().json()
        self.assertEqual(self.post_from("10.0.0.7", "/api/robots/", sn=1).json()["id"], game["id"])

    def test_an_offer_that_a_friend_could_not_see_is_refused_with_the_cause(self):
        friend = self.invite()
        self.assert_error(self.ask("draw"), 409, "has not opened the link")
        self.post("/api/games/play", **friend, move="e4")
        self.assert_error(self.ask("draw"), 409, "does not show offers")

    def test_the_view_shows_that_the_friend_has_opened_the_link(self):
        friend = self.invite()
        self.assertEqual(self.view()["followers"], [])
        self.post("/api/games/events", **friend)
        self.assertEqual(self.view()["followers"], ["white"])
