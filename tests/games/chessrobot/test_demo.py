from boardsvc.games.chessrobot.demo import SECONDS_A_MOVE, SECONDS_BETWEEN_GAMES
from tests.games.chessrobot import games
from tests.games.chessrobot.conversation import NOT_AVAILABLE, Conversation


class Demo(Conversation):
    flags = ("--demo",)

    def listed(self):
        return [match["id"] for match in self.server.get("/api/v1/matches")["matches"]]

    def test_the_engine_plays_itself_one_move_at_a_time(self):
        for ply in range(3):
            self.assertEqual(self.server.registry.live(1).state.ply, ply)
            self.server.advance(SECONDS_A_MOVE)

    def test_a_game_that_ends_is_not_stored_and_another_follows(self):
        self.engine_plays(*games.in_uci(games.BLACK_MATES))
        self.server.advance(4 * SECONDS_A_MOVE + SECONDS_BETWEEN_GAMES)
        self.assertEqual(self.listed(), [2])

    def test_it_outlasts_an_engine_that_fails(self):
        self.server.workers.broken = True
        self.server.advance(SECONDS_A_MOVE + SECONDS_BETWEEN_GAMES)
        self.assertEqual(self.listed(), [2])

    def test_the_demo_robot_takes_game_after_game_with_no_standby(self):
        first, second = self.start(sn="demo").json(), self.start("black", sn="demo").json()
        for game, move in (first, "e2e4"), (second, "a7a6"):
            self.ticket = game
            self.assertEqual(self.play(move).json()["result"], "AI_MOVE")

    def test_nobody_collects_a_token_by_standing_by_as_the_demo_robot(self):
        self.start(sn="demo")
        self.assertEqual(self.stand_by("demo"), {})


class NoDemo(Conversation):
    def test_there_is_no_demo_robot(self):
        self.assertEqual(self.start(sn="demo").json(), NOT_AVAILABLE)
