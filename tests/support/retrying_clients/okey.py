"""Okey players who draw, throw their oldest tile, and rejoin whenever they are cut off."""

import json

from attrs import Factory, define
from twisted.internet import defer

from tests.support.retrying_clients.requests import SERVER_AWAY, pause, together

STOCK = 49


def name(tile):
    return "joker" if tile["color"] == "joker" else f"{tile['color']}{tile['number']}"


def tiles(hand):
    return [tile for row in hand for tile in row if tile["color"] != "empty"]


@define
class Deal:
    """What one seat was told of a deal. Moves are by turn."""

    hand: tuple[str, ...]
    drew: dict[int, str] = Factory(dict)
    threw: dict[int, str] = Factory(dict)
    shown_by: int = 0
    scores: list[int] | None = None  # at its end


class Seat:
    def __init__(self, table, room, made):
        self.test, self.table, self.room, self.made = table.test, table, room, made
        self.ticket = self.seat = None
        self.deals = {}  # by number
        self.deal = Deal(())

    async def play(self):
        while True:
            try:
                self.socket = await self.test.server.connect("okey")
                if await self.converse():
                    return await self.socket.close()
            except SERVER_AWAY:
                pass
            await self.test.before_retrying()

    def say(self, action, command, **fields):
        message = {"action": action, "command": command, **self.room, **fields}
        self.socket.send(json.dumps(message) + "\n")

    def enter(self):
        named = {"name": "Ayşe"} if self.table.points else {}
        if self.room:
            self.say("room", "join", **named, **self.ticket or {})
        else:
            self.say("room", "create", **named, points=self.table.points)

    async def converse(self):
        self.enter()
        while True:
            match message := json.loads(await self.socket.until(b"\n")):
                case {"error": "Game id not exist"}:
                    return True
                case {"action": "end"}:
                    self.deal.scores = message.get("scores")
                    if message.get("match_over", True):
                        return True
                case {"code": "wrong-token"} if not self.deals and self.test.passing_codes:
                    self.ticket = self.seat = None  # it was cut off before the deal, and so left
                    await self.socket.close()
                    return False
                case {"code": code}:
                    # Else only a player whose token was lost with a reply may have to try again.
                    if code not in self.test.passing_codes:
                        self.test.assertIsNone(self.ticket, message)
                    await self.socket.close()
                    return False
                case {"token": token, "game_id": game_id, "player_id": seat}:
                    self.test.assertIn(self.seat, (None, seat))
                    self.seat = seat
                    self.room["game_id"], self.ticket = game_id, {"token": token}
                    if not self.made.called:
                        self.made.callback(None)
                case _:
                    await self.hear(message)

    async def hear(self, message):
        match message:
            case {"msg": "Game Start", "hand": hand} if message.get("deal", 1) not in self.deals:
                self.rack, self.turn, self.indicator = tiles(hand), None, message["indicator"]
                self.deal = Deal(tuple(map(name, self.rack)))
                self.deals[message.get("deal", 1)] = self.deal
            case {"action": "show", "player": seat} | {"action": "state", "shown": seat} if seat:
                self.test.assertIn(self.deal.shown_by, (0, seat))
                self.deal.shown_by = seat
            case {"reply": 1, "action": "get", "hand": hand, "stock": stock}:
                if self.turn not in (None, STOCK - stock):
                    self.rack = self.kept
                self.turn = STOCK - stock
                self.test.assertNotIn(self.turn, self.deal.drew)
                self.test.assertEqual(tiles(hand), self.rack)
                await pause(self.test.thinking)
                if self.may_show:
                    self.say("game", "show")
                self.say("game", "draw")
            case {"reply": 1, "action": "throw", "get": tile}:
                self.test.assertNotIn(self.turn, self.deal.threw)
                self.test.assertEqual(self.deal.drew.setdefault(self.turn, name(tile)), name(tile))
                self.kept = [*self.rack[1:], tile]
                self.say("game", "throw", hand=self.kept)
            case {"action": "throw", "player": self.seat, "thrown": tile}:
                self.deal.threw[self.turn] = name(tile)

    @property
    def may_show(self):
        """Nobody ever wins, so only this brings a match to its end."""
        is_first_turn = self.turn < 4 and not self.deal.shown_by
        return self.table.points and is_first_turn and self.indicator in self.rack

    def check(self, deals):
        """`deals` are the stored events of each deal of its match."""
        scores = [self.table.points] * 4
        for number, events in enumerate(deals, 1):
            shown = [event["seat"] for event in events if event["type"] == "showed"]
            self.test.assertLessEqual(len(shown), 1)
            scores = [each - (shown not in ([], [n])) for n, each in enumerate(scores, 1)]
            if (deal := self.deals.get(number)) is None:
                continue
            self.test.assertEqual(tuple(events[0]["hands"][self.seat - 1]), deal.hand)
            self.test.assertIn(deal.shown_by, (0, *shown))
            self.test.assertIn(deal.scores, (None, scores))
            for kind, acknowledged in (("drew", deal.drew), ("threw", deal.threw)):
                stored = [(e["seat"], e["tile"]) for e in events if e["type"] == kind]
                in_turn = [(number - 1 + turn) % 4 + 1 for turn in range(len(stored))]
                self.test.assertEqual([by for by, _ in stored], in_turn)
                for turn, tile in acknowledged.items():
                    self.test.assertEqual(stored[turn], (self.seat, tile))
        self.test.assertLessEqual(max(self.deals), len(deals))


class Table:
    """Four players, who begin a new game whenever one is over. With `points`, it is a match."""

    def __init__(self, test, points=0):
        self.test, self.points, self.seats = test, points, []
        self._earlier_moves = 0

    @property
    def games_played(self):
        return len(self.seats) // 4

    @property
    def moves(self):
        deals = [deal for seat in self.seats[-4:] for deal in seat.deals.values()]
        return self._earlier_moves + sum(len(deal.drew) + len(deal.threw) for deal in deals)

    async def play(self):
        while self.test.playing:
            room, made, self._earlier_moves = {}, defer.Deferred(), self.moves
            host, *guests = seats = [Seat(self, room, made) for _ in range(4)]
            self.seats += seats
            hosting = defer.ensureDeferred(host.play())
            await made
            await together(hosting, *(seat.play() for seat in guests))

    async def check(self):
        by_hand = {}
        for match in await self.test.matches("okey"):
            deals = []
            for event in await self.test.record(match["id"]):
                if event["type"] == "dealt":
                    deals.append([])
                    by_hand |= {tuple(hand): deals for hand in event["hands"]}
                if deals:
                    deals[-1].append(event)
        for seat in self.seats:
            for deal in list(seat.deals.values())[:1]:
                seat.check(by_hand[deal.hand])
