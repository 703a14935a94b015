"""Every request is safe to send again, which --rough-network makes a client do."""

from collections import Counter

from boardsvc.games.chessrobot.plugin import GAME
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation
from tests.games.chessrobot.games import after
from tests.support.memory import MemoryServer


class Nonce(Conversation):
    def start_with(self, nonce, player="white"):
        return self.post("/api/games/", sn=1, player=player, nonce=nonce)

    def test_the_same_nonce_gets_the_same_game_until_it_is_over(self):
        self.stand_by()
        self.server.workers.hold()
        first, impatient = self.start_with("n1", "black"), self.start_with("n1", "black")
        self.server.workers.release()
        self.ticket = first.json()
        self.play("a7a6")
        self.restart()
        self.assertEqual([impatient.body, self.start_with("n1", "black").body], [first.body] * 2)
        self.resign()
        self.assertEqual(self.start_with("n1", "black").json(), NOT_AVAILABLE)

    def test_another_nonce_or_none_gets_nothing(self):
        for first in "n1", None, "":
            self.stand_by()
            self.ticket = self.start_with(first).json()
            for second in "n2", None, "":
                self.assertEqual(self.start_with(second).json(), NOT_AVAILABLE)
            self.assertEqual(self.resign().status, 200)

    def test_a_request_that_was_refused_can_succeed_later(self):
        self.assertEqual(self.start_with("n1").json(), NOT_AVAILABLE)
        self.stand_by()
        self.assertEqual(self.start_with("n1").json()["id"], 1)

    def test_a_nonce_is_short_text(self):
        for nonce in "n" * 65, ["n"], True:
            self.assert_error(self.start_with(nonce), 400, "`nonce` is unusable")


class RoughNetwork(Conversation):
    flags = ("--rough-network",)

    def post(self, path, **fields):
        while (response := super().post(path, **fields)).status is None:
            self.assertTrue(response.client.closed)
            self.lost[path.rstrip("/").rpartition("/")[2]] += 1
        return response

    def test_a_client_that_asks_again_has_each_thing_done_once(self):
        self.lost = Counter()
        for game_id in range(1, 21):
            self.engine_plays("e7e5", "b8c6")
            self.stand_by()
            self.ticket = self.post("/api/games/", sn=1, player="white", nonce=game_id).json()
            self.assertEqual(self.stand_by(), {**self.ticket, "id": game_id, "move": None})
            replies = [self.play(move).json()["move"] for move in ("e2e4", "g1f3")]
            self.assertEqual(replies, ["e7e5", "b8c6"])
            self.take_back(ply=4)
            self.assertEqual(self.fen(), after("e4 e5").fen)
            self.assertEqual(self.resign().json()["result"], "RESIGN")
        self.assertEqual(set(self.lost), {"robots", "games", "play", "takeback", "board", "resign"})

    def losses(self, *flags):
        server = MemoryServer(GAME, "--chess-engine", "builtin", *flags)
        lost = [
            sn for sn in range(40) if not server.request("POST", "/api/robots", {"sn": sn}).status
        ]
        return server, lost

    def test_the_seed_settles_which_replies_are_lost(self):
        first, again, other = (self.losses(*self.flags, "--seed", seed)[1] for seed in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)
        self.assertEqual(self.losses()[1], [])

    def test_a_request_whose_reply_is_lost_was_acted_on(self):
        self.server, lost = self.losses(*self.flags)
        self.lost = Counter()
        self.assertIn("token", self.post("/api/games/", sn=lost[0], player="white", nonce=1).json())
