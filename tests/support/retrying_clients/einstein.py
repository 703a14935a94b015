"""An EinStein board that is known by its key, and so can come back to its game."""

from collections import Counter

from tests.games.einstein.boards import answer
from tests.support.retrying_clients.requests import SERVER_AWAY, pause


class Board:
    def __init__(self, test, key):
        self.test, self.key, self.socket = test, key, None
        self.positions = []  # each that it was shown
        self.results = Counter()
        self.moves = 0
        self.is_on = True

    async def play_once(self):
        """Until its game or its connection ends."""
        try:
            self.socket = await self.test.server.connect("einstein")
            if self.is_on:
                self.socket.send(f"key,{self.key},")
                self.results[await self.converse()] += 1
            await self.socket.close()
        except SERVER_AWAY:
            await self.test.before_retrying()

    def switch_off(self):
        self.is_on = False
        self.socket.close()

    async def converse(self):
        moved = False
        while True:
            match await self.socket.until(b","):
                case b"update":
                    cells = [int(await self.socket.until(b",")) for _ in range(12)]
                    if self.positions[-1:] != [cells]:
                        self.positions.append(cells)
                        self.moves += moved
                    moved = False
                case b"move":
                    piece = int(await self.socket.until(b","))
                    await pause(self.test.thinking)
                    self.socket.send(answer(cells, piece))
                    moved = True
                case b"wait":
                    pass
                case word:
                    return word

    async def check(self, scores):
        """`scores` are its own, by match. Its positions must be among theirs, and in order."""
        # Until the server has read its key, a board may sit in a game under no name.
        unnamed = [
            match["id"]
            for match in await self.test.matches("einstein")
            if any(each["name"].lower() == each["seat"] for each in match["participants"])
        ]
        stored = []
        for match in sorted({*scores, *unnamed}):
            stored += [e["view"]["cells"] for e in await self.test.record(match, "?views=on")]
        remaining = iter(stored)
        for position in self.positions:
            self.test.assertTrue(position in remaining, f"{position} is not in the record")
        for word, score in ((b"win", 1), (b"lose", 0)):
            self.test.assertLessEqual(self.results[word], list(scores.values()).count(score))
