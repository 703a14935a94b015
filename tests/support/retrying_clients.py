"""Chess robots and Okey players that outlast any failure, and note what was acknowledged."""

import json
from random import Random

import chess
from twisted.internet import defer, error, reactor, task
from twisted.web.client import RequestTransmissionFailed, ResponseFailed

SERVER_AWAY = (EOFError, error.ConnectError, ResponseFailed, RequestTransmissionFailed)
STOCK = 49


def pause(seconds=0.05):
    return task.deferLater(reactor, seconds)


class Robot:
    """Plays random moves, repeating each request until it is answered."""

    def __init__(self, test, sn):
        self.test, self.sn, self.random = test, sn, Random(sn)
        self.games = {}  # the board of each, as its replies left it
        self.moves = 0

    async def post(self, path, **body):
        while True:
            try:
                response = await self.test.server.request("POST", path, json=body)
                reply = await response.json()
                if response.code not in self.test.passing_statuses:
                    return reply
            except SERVER_AWAY:
                pass
            await pause()

    async def play(self):
        while self.test.playing:
            # If the reply to a start is lost, the next standby still delivers its game.
            while not (game := await self.post("/api/robots/", sn=self.sn)):
                await self.post("/api/games/", sn=self.sn, elo=800, player="random")
            await self.play_game(game)

    async def play_game(self, game):
        board = self.games[game["id"]] = chess.Board()
        ticket = {"id": game["id"], "token": game["token"]}
        if game["move"]:
            board.push_uci(game["move"])
        while self.test.playing and not board.is_game_over():
            move = self.random.choice(list(board.legal_moves)).uci()
            reply = await self.post("/api/games/play", **ticket, move=move)
            self.test.assertIn("result", reply)
            self.test.assertEqual(await self.post("/api/games/play", **ticket, move=move), reply)
            for uci in filter(None, (move, reply["move"])):
                board.push_uci(uci)
            self.moves += 1
            await pause(self.test.thinking)


def name(tile):
    return "joker" if tile["color"] == "joker" else f"{tile['color']}{tile['number']}"


def tiles(hand):
    return [tile for row in hand for tile in row if tile["color"] != "empty"]


class Seat:
    """An Okey player who draws, throws its oldest tile, and rejoins whenever it is cut off."""

    def __init__(self, test, table, room, made):
        self.test, self.table, self.room, self.made = test, table, room, made
        self.ticket = self.seat = self.dealt = self.rack = self.turn = None
        self.drew, self.threw = {}, {}  # what was acknowledged, by turn

    async def play(self):
        while True:
            try:
                self.socket = await self.test.server.connect("okey")
                if await self.converse():
                    return await self.socket.close()
            except SERVER_AWAY:
                pass
            await pause()

    def say(self, action, command, **fields):
        message = {"action": action, "command": command, **self.room, **fields}
        self.socket.send(json.dumps(message) + "\n")

    async def converse(self):
        self.say("room", "join" if self.room else "create", **self.ticket or {})
        while True:
            match message := json.loads(await self.socket.until(b"\n")):
                case {"action": "end"} | {"error": "Game id not exist"}:
                    return True
                case {"code": "wrong-token"} if self.dealt is None and self.test.passing_codes:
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
            case {"msg": "Game Start", "hand": hand} if self.dealt is None:
                self.rack = tiles(hand)
                self.dealt = tuple(map(name, self.rack))
            case {"reply": 1, "action": "get", "hand": hand, "stock": stock}:
                if self.turn not in (None, STOCK - stock):
                    self.rack = self.kept
                self.turn = STOCK - stock
                self.test.assertNotIn(self.turn, self.drew)
                self.test.assertEqual(tiles(hand), self.rack)
                await pause(self.test.thinking)
                self.say("game", "draw")
            case {"reply": 1, "action": "throw", "get": tile}:
                self.test.assertNotIn(self.turn, self.threw)
                self.test.assertEqual(self.drew.setdefault(self.turn, name(tile)), name(tile))
                self.kept = [*self.rack[1:], tile]
                self.say("game", "throw", hand=self.kept)
            case {"action": "throw", "player": self.seat, "thrown": tile}:
                self.threw[self.turn] = name(tile)
                self.table.moves += 1


class Table:
    """Four players, who begin a new game whenever one is over."""

    def __init__(self, test):
        self.test, self.seats, self.moves = test, [], 0

    async def play(self):
        while self.test.playing:
            room, made = {}, defer.Deferred()
            seats = [Seat(self.test, self, room, made) for _ in range(4)]
            self.seats += seats
            games = [defer.ensureDeferred(seats[0].play())]
            await made
            games += [defer.ensureDeferred(seat.play()) for seat in seats[1:]]
            await defer.gatherResults(games, consumeErrors=True)


class PlayThroughFaults:
    """For a TestCase whose `server` is played against while something goes wrong."""

    thinking = 0
    #: The refusals after which a client just tries again.
    passing_statuses = passing_codes = ()

    async def play_through(self, trouble, robots, tables):
        """Play until `trouble` is over, check the records, and give the count of moves."""

        async def until_over():
            try:
                await trouble()
            finally:
                self.playing = False

        self.playing = True
        self.robots = [Robot(self, sn) for sn in range(robots)]
        self.tables = [Table(self) for _ in range(tables)]
        work = [*(each.play() for each in (*self.robots, *self.tables)), until_over()]
        await defer.gatherResults(map(defer.ensureDeferred, work), consumeErrors=True)
        return await self.check_chess() + await self.check_okey()

    async def record(self, match_id):
        return (await self.server.get(f"/api/v1/matches/{match_id}/events"))["events"]

    async def check_chess(self):
        games = {key: board for robot in self.robots for key, board in robot.games.items()}
        for game_id, board in games.items():
            stored = [e["uci"] for e in await self.record(game_id) if e["type"] == "moved"]
            self.assertEqual(stored, [move.uci() for move in board.move_stack])
        return sum(len(board.move_stack) for board in games.values())

    async def check_okey(self):
        records, before = {}, ""
        path = "/api/v1/matches?kind=okey&state=finished&before="
        while page := (await self.server.get(f"{path}{before}"))["matches"]:
            before = page[-1]["id"]
            for match in page:
                events = await self.record(match["id"])
                [dealt] = [event for event in events if event["type"] == "dealt"]
                records |= {tuple(hand): events for hand in dealt["hands"]}
        seats = [seat for table in self.tables for seat in table.seats if seat.dealt]
        for seat in seats:
            for kind, acknowledged in (("drew", seat.drew), ("threw", seat.threw)):
                stored = [(e["seat"], e["tile"]) for e in records[seat.dealt] if e["type"] == kind]
                self.assertEqual([by for by, _ in stored], [n % 4 + 1 for n in range(len(stored))])
                for turn, tile in acknowledged.items():
                    self.assertEqual(stored[turn], (seat.seat, tile))
        return sum(len(seat.drew) + len(seat.threw) for seat in seats)
