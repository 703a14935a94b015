"""A chess robot to start from. It stands by, plays one game on a Table, and exits.

    python robot.py http://localhost:8080 SN

If the server has robot keys, put this robot's in the environment as ROBOT_KEY.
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
        # However a cancelled request fails, it is the timeout that matters.
        return sent.addCallback(read).addTimeout(REPLY_SECONDS, self.reactor, time_out)


def time_out(result, seconds):
    raise defer.TimeoutError(f"no reply in {seconds} s")


async def collect_game(server, sn, resume):
    print(f"robot {sn} is standing by")
    standby = {"sn": sn, "wait": WAIT_SECONDS, "resume": resume, "detail": True}
    while not (game := await server.post("/api/robots/", **standby)):
        pass  # The server has done the waiting.
    print(f"game {game['id']}: the person plays {game['player']}")
    return game


async def play(server, table, game):
    ticket = {"id": game["id"], "token": game["token"], "detail": True}
    if game["ply"] > 1:  # A resumed game: nobody knows how far the arm had got.
        await table.set_up(game["fen"])
    else:
        await table.set_up()
        await table.carry_out(game["steps"])

    reply = game
    while reply.get("result", "AI_MOVE") == "AI_MOVE":
        move = {**ticket, "ply": reply["ply"], "occupancy": await table.persons_move(reply["fen"])}
        reply = await server.post("/api/games/play", **move)
        if "candidates" in reply:
            choice = await table.ask_which(reply["candidates"])
            reply = await server.post("/api/games/play", **move, move=choice)
        if reply.get("illegal") or "error" in reply:
            print(reply["reason"])
            await table.set_up(reply["fen"])
        else:
            await table.carry_out(reply["steps"])
    return f"{reply['result']} ({reply['reason']}) after {reply['ply']} half-moves"


async def main(reactor, url, sn):
    key = os.environ.get("ROBOT_KEY", "").strip()
    server = Server(reactor, url, key)
    try:
        game = await collect_game(server, sn, resume=bool(key))
        print(await play(server, Table(), game))
    except Refused as refusal:
        raise SystemExit(str(refusal)) from None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Play one game as a simulated chess robot.")
    parser.add_argument("url", help="the server, such as http://localhost:8080")
    parser.add_argument("sn", help="this robot's serial number")
    arguments = parser.parse_args()
    if not arguments.url.startswith(("http://", "https://")):
        parser.error("the server's URL must start with http:// or https://")
    task.react(main, [arguments.url, arguments.sn])
