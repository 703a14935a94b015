"""An EinStein board that is known by its key, and so can come back to its game."""

from collections import Counter
from contextlib import suppress
from itertools import groupby

from tests.games.einstein.boards import answer
from tests.support.retrying_clients.requests import SERVER_AWAY, pause


class Board:
    def __init__(self, test, key):
        self.test, self.key, self.socket = test, key, None
        self.visits = []  # for each connection, the positions that it was shown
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
        moved, shown = False, []
        self.visits.append(shown)
        while True:
            match await self.socket.until(b","):
                case b"update":
                    cells = [int(await self.socket.until(b",")) for _ in range(12)]
                    if shown[-1:] != [cells]:
                        shown.append(cells)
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
        """`scores` are its own, by match. Its positions must be among theirs, and in order.

        The one exception cannot be removed: a board is paired before its key is read, and a kill
        or a move to its own game then leaves that seat without a name. So a connection may begin
        with what such a seat was shown, and the boards together may use no more than there are.
        """
        test = self.test
        if not hasattr(test, "unnamed_seats"):
            test.unnamed_seats = await unnamed_seats(test)
            test.unnamed_seats_left = len(test.unnamed_seats)
        stored = [cells for match in sorted(scores) for cells in await positions_of(test, match)]
        needed = unnamed_seats_needed(self.visits, stored, test.unnamed_seats)
        test.assertLessEqual(needed, test.unnamed_seats_left, "it saw a game that is not stored")
        test.unnamed_seats_left -= needed
        for word, score in ((b"win", 1), (b"lose", 0)):
            test.assertLessEqual(self.results[word], list(scores.values()).count(score))


async def positions_of(test, match):
    events = await test.record(match, "?views=on")
    return [cells for cells, _ in groupby(event["view"]["cells"] for event in events)]


async def unnamed_seats(test):
    """For each, the positions before its own first move. A key is always sent before that."""
    return [
        (await positions_of(test, match["id"]))[: 1 if each["seat"] == "red" else 2]
        for match in await test.matches("einstein")
        for each in match["participants"]
        if each["name"].lower() == each["seat"]
    ]


def unnamed_seats_needed(visits, stored, seats):
    """The fewest visits that must have begun in one of `seats`, for the rest to be in `stored`."""
    reached = {0: 0}  # by the number of such visits: the earliest place in `stored`
    for shown in visits:
        skips = [n for n in (1, 2) if n <= len(shown) and any(s[:n] == shown[:n] for s in seats)]
        before, reached = reached, {}
        for used, start in before.items():
            for skip in (0, *skips):
                with suppress(ValueError):
                    place = start
                    for position in shown[skip:]:
                        place = stored.index(position, place)
                    count = used + bool(skip)
                    reached[count] = min(place, reached.get(count, place))
        if not reached:
            raise AssertionError(f"{shown} are not all in the record, in that order")
    return min(reached)
