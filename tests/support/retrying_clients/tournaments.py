"""An operator who holds one Swiss after another, and the entrants who play them."""

from collections import Counter

from tests.support.memory import OPERATOR
from tests.support.retrying_clients.chess import Person
from tests.support.retrying_clients.einstein import Board
from tests.support.retrying_clients.requests import ask, pause, together

ENTRANTS = 4
ROUNDS = 3


class Tournaments:
    kind = None

    def __init__(self, test):
        self.test, self.ids, self.over = test, [], False
        self.keys = {f"{self.kind} {n}": f"key of {self.kind} {n}" for n in range(ENTRANTS)}
        self.entrants = {name: self.make_entrant(name, key) for name, key in self.keys.items()}

    @property
    def games_played(self):
        return len(self.ids) * ROUNDS * ENTRANTS // 2

    @property
    def moves(self):
        return sum(each.moves for each in self.entrants.values())

    async def play(self):
        await self.begin()  # before anyone shows a key
        await together(self.operate(), *map(self.enter, self.entrants.values()))

    async def begin(self):
        players = [{"name": name, "key": key} for name, key in self.keys.items()]
        plan = {"kind": self.kind, "format": "swiss", "rounds": ROUNDS, "players": players}
        # If its reply is lost, the same request is refused, as the players are busy.
        await ask(self.test, "POST", "/api/v1/operator/tournaments", json=plan, headers=OPERATOR)
        listed = (await ask(self.test, "GET", "/api/v1/tournaments"))["tournaments"]
        [new] = {each["id"] for each in listed if each["kind"] == self.kind} - set(self.ids)
        self.ids.append(new)

    async def operate(self):
        while True:
            while (await self.shown(self.ids[-1]))["state"] != "finished":
                await pause(0.5)
            if not self.test.playing:
                break
            await self.begin()
        self.over = True

    def shown(self, tournament):
        return ask(self.test, "GET", f"/api/v1/tournaments/{tournament}")

    async def check(self):
        """Each game has one match that was played out, and each such match counts once."""
        test, counted = self.test, []
        matches = {
            match["id"]: {each["name"]: each["score"] for each in match["participants"]}
            for match in await test.matches(self.kind)
            if any(each["name"] in self.entrants for each in match["participants"])
        }
        played = {id: scores for id, scores in matches.items() if None not in scores.values()}
        for tournament in self.ids:
            shown, points = await self.shown(tournament), Counter()
            test.assertEqual(len(shown["pairings"]), ROUNDS * ENTRANTS // 2)
            for game in shown["pairings"]:
                scores = dict(zip(game["players"], game["scores"], strict=True))
                test.assertEqual((game["state"], scores), ("played", played[game["match"]]))
                points.update(scores)
                counted.append(game["match"])
            standings = {row["name"]: (row["played"], row["points"]) for row in shown["standings"]}
            test.assertEqual(standings, {name: (ROUNDS, points[name]) for name in self.entrants})
        friendly = [id for id in played.keys() - counted if await self.is_friendly(id)]
        test.assertEqual(sorted(counted + friendly), sorted(played))
        players = (await test.server.get("/api/v1/players"))["players"]
        for name, entrant in self.entrants.items():
            [rating] = next(each["ratings"] for each in players if each["name"] == name)
            test.assertEqual(rating["games"], sum(name in each for each in played.values()))
            own = {id: scores[name] for id, scores in matches.items() if name in scores}
            await self.check_entrant(entrant, own)


class ChessTournaments(Tournaments):
    kind = "chess"

    def make_entrant(self, name, key):
        return Person(self.test, name, player_key=key)

    async def enter(self, robot):
        while not self.over:
            if game := await robot.stand_by():
                await robot.play_game(game)

    async def is_friendly(self, match):
        return False

    async def check_entrant(self, robot, scores):
        self.test.assertEqual(robot.games.keys(), scores.keys())
        await robot.check()


class EinsteinTournaments(Tournaments):
    kind = "einstein"

    def make_entrant(self, name, key):
        return Board(self.test, key)

    async def enter(self, board):
        while not self.over:
            await board.play_once()

    async def operate(self):
        await super().operate()
        for board in self.entrants.values():
            board.switch_off()

    async def is_friendly(self, match):
        """Boards play on between two tournaments."""
        return not any(event.get("tournament") for event in await self.test.record(match))

    async def check_entrant(self, board, scores):
        await board.check(scores)
