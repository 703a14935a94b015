"""Chess robots whose people move at random."""

from random import Random

import chess

from tests.support.retrying_clients.requests import ask, pause, together

LONGEST_BETWEEN_PEOPLE = 30  # plies, after which one resigns


class Robot:
    """It plays the engine."""

    def __init__(self, test, sn):
        self.test, self.sn, self.random = test, sn, Random(sn)
        self.games = {}  # the board of each, as its replies left it
        self.moves = 0

    @property
    def games_played(self):
        return len(self.games)

    def post(self, path, **body):
        return ask(self.test, "POST", path, json=body)

    async def play(self):
        while self.test.playing:
            await self.play_game(await self.start(elo=800, player="random"))

    async def start(self, **terms):
        # If the reply to a start is lost, the next standby still delivers its game.
        while not (game := await self.post("/api/robots/", sn=self.sn)):
            await self.post("/api/games/", sn=self.sn, **terms)
        return game

    async def play_game(self, game):
        self.test.assertIn("id", game)
        self.test.assertNotIn(game["id"], self.games)
        board = self.games[game["id"]] = chess.Board()
        ticket = {"id": game["id"], "token": game["token"]}
        if game["move"]:
            board.push_uci(game["move"])
        while not (board.is_game_over() or await self.stops(board, ticket)):
            move = self.random.choice(list(board.legal_moves)).uci()
            reply = await self.post("/api/games/play", **ticket, move=move)
            self.test.assertIn("result", reply)
            self.test.assertEqual(await self.post("/api/games/play", **ticket, move=move), reply)
            for uci in filter(None, (move, reply["move"])):
                board.push_uci(uci)
            self.moves += 1
            if reply["result"] != "AI_MOVE":
                return
            await pause(self.test.thinking)

    async def stops(self, board, ticket):
        return not self.test.playing

    async def check(self):
        for game_id, board in self.games.items():
            stored = [e["uci"] for e in await self.test.record(game_id) if e["type"] == "moved"]
            self.test.assertEqual(stored, [move.uci() for move in board.move_stack])


class Person(Robot):
    """Its opponent is a person too, who would wait for ever if it left without resigning."""

    def __init__(self, test, sn, **introduction):
        super().__init__(test, sn)
        self.introduction = introduction
        self.scores = {}  # of the games that it resigned

    def stand_by(self):
        return self.post("/api/robots/", sn=self.sn, wait=2, **self.introduction)

    async def stops(self, board, ticket):
        longest = self.random.randint(2, LONGEST_BETWEEN_PEOPLE) if self.test.playing else 2
        if board.ply() < longest:
            return False
        reply = await self.post(f"/api/games/{ticket['id']}/resign", **ticket)
        self.test.assertEqual(reply, {"result": "RESIGN", "move": None})
        self.scores[ticket["id"]] = ("white" if board.turn else "black"), 0
        return True

    async def check(self):
        await super().check()
        for game_id, score in self.scores.items():
            match = await self.test.server.get(f"/api/v1/matches/{game_id}")
            self.test.assertIn(score, [(p["seat"], p["score"]) for p in match["participants"]])


class TwoRobots:
    def __init__(self, test, name):
        self.test = test
        self.white, self.black = Person(test, f"{name} white"), Person(test, f"{name} black")

    @property
    def games_played(self):
        return self.white.games_played

    @property
    def moves(self):
        return self.white.moves + self.black.moves

    async def play(self):
        while self.test.playing:
            await together(self.start(), self.answer())

    async def start(self):
        game = await self.white.start(player="white", opponent_sn=self.black.sn)
        await self.white.play_game(game)

    async def answer(self):
        while not (game := await self.black.stand_by()):
            pass
        await self.black.play_game(game)

    async def check(self):
        self.test.assertEqual(self.white.games.keys(), self.black.games.keys())
        await together(self.white.check(), self.black.check())
