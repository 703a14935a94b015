"""A chess robot to start from. It stands by, plays one game on a Table, and exits.

    python robot.py http://localhost:8080 SN

If the server has robot keys, put this robot's in the environment as ROBOT_KEY. In a tournament,
put the player's there as PLAYER_KEY.
"""

import argparse
import json
import os

import treq
from table import Table
from twisted.internet import defer, error, task
from twisted.web.client import RequestTransmissionFailed, ResponseFailed

WAIT_SECONDS = 25
REPLY_SECONDS = WAIT_SECONDS + 10
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0

BLACK_AT_HOME = "rnbqkbnr/pppppppp/8/8/"

LOST = (
    error.ConnectError,
    error.DNSLookupError,
    RequestTransmissionFailed,
    ResponseFailed,
    defer.TimeoutError,
)


class Refused(Exception):
    """The server said no, and asking again would not help."""


class Server:
    def __init__(self, reactor, url, key):
        self.reactor = reactor
        self.url = url.rstrip("/")
        self.headers = {"Authorization": f"Bearer {key}"} if key else {}

    async def post(self, path, **fields):
        """Send the same request until it is answered. The server acts on it only once."""
        pause = FIRST_PAUSE
        while True:
            try:
                status, body = await self.exchange(path, fields)
            except LOST:
                print(f"no reply from {self.url}{path}; asking again")
            else:
                if status in (200, 409):
                    return json.loads(body)
                if status < 500:
                    raise Refused(f"{path} answered {status}: {body}")
                print(f"{path} answered {status}; asking again")
            await task.deferLater(self.reactor, pause)
            pause = min(2 * pause, LONGEST_PAUSE)

    def exchange(self, path, fields):
        def read(response):
            return response.text("utf-8").addCallback(lambda body: (response.code, body))

        sent = treq.post(self.url + path, json=fields, headers=self.headers, persistent=False)

        def give_up(_):
            # First, as treq would report the request as lost, and `post` would send it again.
            reply.errback(defer.CancelledError())
            sent.cancel()

        def pass_on(result):
            if not reply.called:
                reply.callback(result)

        reply = defer.Deferred(give_up)
        sent.addCallback(read).addBoth(pass_on)
        return reply.addTimeout(REPLY_SECONDS, self.reactor)


async def collect_game(server, sn, **fields):
    print(f"robot {sn} is standing by")
    standby = {"sn": sn, "wait": WAIT_SECONDS, "detail": True, **fields}
    while not (game := await server.post("/api/robots/", **standby)):
        pass  # The server has done the waiting.
    print(f"game {game['id']}: the person plays {game['player']}")
    return game


class Game:
    """The arm moves only for the game's events, so it follows a phone as it does its own board."""

    def __init__(self, server, table, game):
        self.server, self.table = server, table
        self.ticket = {"id": game["id"], "token": game["token"]}
        self.turn = game["player"][0].lower()  # as a FEN has it
        self.now = game  # the last event, with the `fen` and `ply` that the pieces show
        self.seen = 0
        self.made_here = None  # the person's move, which the arm need not make

    async def play(self):
        await self.catch_up()
        while self.now.get("type") != "end":
            if self.made_here or self.now["fen"].split()[1] != self.turn:
                await self.follow(await self.read_events(wait=WAIT_SECONDS))
            else:
                await self.take_turn()
        return f"{self.now['result']} ({self.now['reason']}) after {self.now['ply']} half-moves"

    async def take_turn(self):
        """Wait for the person to move, unless something else happens first."""
        moved = defer.ensureDeferred(self.table.persons_move(self.now["fen"]))
        news = defer.ensureDeferred(self.read_events(wait=WAIT_SECONDS))
        first, result = await defer.race([moved, news])  # It cancels the other.
        await (self.follow(result) if first else self.report(result))

    async def catch_up(self):
        """The arm makes an opening move. For any other past, the person sets the pieces up."""
        past = []
        while events := await self.read_events():
            past += events
            self.seen = events[-1]["n"]
        self.now = past[-1] if past else self.now
        if len(past) == 1 and self.now["fen"].startswith(BLACK_AT_HOME):
            await self.table.set_up()
            await self.table.carry_out(self.now["steps"])
        else:
            await self.table.set_up(self.now["fen"])

    async def read_events(self, wait=0):
        follow = {**self.ticket, "after": self.seen, "wait": wait}
        return (await self.server.post("/api/games/events", **follow))["events"]

    async def report(self, occupancy):
        """`wait` brings the reply soon even if the opponent is a person. Its move is an event."""
        move = {**self.ticket, "ply": self.now["ply"], "occupancy": occupancy}
        move |= {"detail": True, "wait": 0.1}
        reply = await self.server.post("/api/games/play", **move)
        if "candidates" in reply:
            move["move"] = await self.table.ask_which(reply["candidates"])
            reply = await self.server.post("/api/games/play", **move)
        if reply.get("takeback"):  # The person has put the pieces back.
            await self.ask("takeback")
            while self.now["type"] not in ("takeback", "decline", "end"):
                await self.follow(await self.read_events(wait=WAIT_SECONDS))
            await self.table.set_up(self.now["fen"])
        elif reply.get("illegal") or "error" in reply:
            print(reply["reason"])
            await self.table.set_up(self.now["fen"])
        else:
            self.made_here = move.get("move") or reply["played"]

    async def follow(self, events):
        for event in events:
            self.now, self.seen = event, event["n"]
            if self.made_here and event.get("move") == self.made_here:
                self.made_here = None
            elif event["type"] == "offer" and event["player"][0].lower() != self.turn:
                agrees = await self.table.ask_to_agree(event["offer"])
                await self.ask(event["offer"], accept=agrees, decline=not agrees)
            else:
                await self.table.carry_out(event["steps"])

    async def ask(self, what, **fields):
        path = f"/api/games/{self.ticket['id']}/{what}"
        await self.server.post(path, **self.ticket, ply=self.now["ply"], **fields)


async def main(reactor, url, sn, name):
    key = os.environ.get("ROBOT_KEY", "").strip()
    who = {"name": name, "player_key": os.environ.get("PLAYER_KEY", "")}
    server = Server(reactor, url, key)
    try:
        game = await collect_game(server, sn, resume=bool(key or who["player_key"]), **who)
        print(await Game(server, Table(), game).play())
    except Refused as refusal:
        raise SystemExit(str(refusal)) from None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play one game as a simulated chess robot.")
    parser.add_argument("url", help="the server, such as http://localhost:8080")
    parser.add_argument("sn", help="this robot's serial number")
    parser.add_argument("--name", default="", help="the person's name, which spectators see")
    arguments = parser.parse_args()
    if not arguments.url.startswith(("http://", "https://")):
        parser.error("the server's URL must start with http:// or https://")
    task.react(main, [arguments.url, arguments.sn, arguments.name])
