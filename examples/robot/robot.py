"""A chess robot to start from. It stands by, plays one game on a Table, and exits.

    python robot.py http://localhost:8080 SN

It needs only Python. If the server has robot keys, put this robot's in the environment as
ROBOT_KEY. In a tournament, put the player's there as PLAYER_KEY.
"""

import argparse
import json
import os
import queue
import threading
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from table import START, Table, reading_of, square_index

WAIT_SECONDS = 25
REPLY_SECONDS = WAIT_SECONDS + 10
FIRST_PAUSE, LONGEST_PAUSE = 0.1, 5.0
SCAN_SECONDS = 0.01
#: The server plays a move once the readings show that the pieces have rested for 0.3 s.
REPEAT_MILLISECONDS = 320


class Refused(Exception):
    """The server said no, and asking again would not help."""


class Server:
    def __init__(self, url, key):
        self.url = url.rstrip("/")
        self.key = key

    def post(self, path, **fields):
        return self.ask(path, json.dumps(fields).encode(), self.key)

    def ask(self, path, body, bearer):
        """Send the same request until it is answered. The server acts on it only once."""
        headers = {"Authorization": f"Bearer {bearer}"} if bearer else {}
        pause = FIRST_PAUSE
        while True:
            try:
                status, text = exchange(Request(self.url + path, body, headers))
            except (OSError, HTTPException):
                print(f"no reply from {self.url}{path}; asking again")
            else:
                if status in (200, 409):
                    return json.loads(text)
                if status < 500:
                    raise Refused(f"{path} answered {status}: {text}")
                print(f"{path} answered {status}; asking again")
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)


def exchange(request):
    try:
        response = urlopen(request, timeout=REPLY_SECONDS)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def millis():
    return round(1000 * time.monotonic())


def collect_game(server, sn, **fields):
    """With `resume`, a robot that has lost power gets its game back."""
    print(f"robot {sn} is standing by")
    standby = {"sn": sn, "wait": WAIT_SECONDS, "resume": True, **fields}
    while not (game := server.post("/api/robots/", **standby)):
        pass  # The server has done the waiting.
    print(f"game {game['id']}: the person plays {game['player']}")
    return game


class Game:
    """The server finds the person's moves in the readings. The arm moves only for events."""

    def __init__(self, server, table, game, ignore=""):
        self.server, self.table, self.ignore = server, table, ignore
        self.ticket = {"id": game["id"], "token": game["token"]}
        self.player = game["player"]
        self.now = game  # the last event, with the `fen` and `ply` that the pieces should show
        self.reading = None
        self.prompted_at = None
        # Two threads fill it, so that nothing is missed while this one waits for the server.
        self.news = queue.Queue()
        self.is_over = threading.Event()

    def play(self):
        seen = self.catch_up()
        first = self.table.read_sensors(), millis()
        self.start_thread(self.scan, *first)
        self.start_thread(self.listen, seen)
        try:
            self.report(*first)
            while self.now.get("type") != "end":
                self.take_news()
        finally:
            self.is_over.set()
        return f"{self.now['result']} ({self.now['reason']}) after {self.now['ply']} half-moves"

    def put_pieces_away(self):
        self.table.carry_out(self.server.post("/api/games/setup", **self.ticket)["steps"])

    def catch_up(self):
        """From the usual start the arm sets the position up, and otherwise the person does."""
        seen = 0
        while events := self.read_events(seen):
            self.now, seen = events[-1], events[-1]["n"]
        if self.table.read_sensors() == reading_of(START):
            positions = {"from": START, "fen": self.now["fen"]}
            self.table.carry_out(self.server.post("/api/games/setup", **positions)["steps"])
        else:
            self.table.ask_for_position(self.now["fen"])
        return seen

    def start_thread(self, work, *arguments):
        def run():
            try:
                work(*arguments)
            except Exception as error:
                self.news.put(error)

        threading.Thread(target=run, daemon=True).start()

    def scan(self, reported, reported_at):
        """A change counts once two scans agree on it. With no change, the reading is repeated."""
        last = reported
        while not self.is_over.wait(SCAN_SECONDS):
            reading, now = self.table.read_sensors(), millis()
            is_due = now - reported_at >= REPEAT_MILLISECONDS and self.news.empty()
            if reading == last and (reading != reported or is_due):
                reported, reported_at = reading, now
                self.news.put((reading, now))
            last = reading

    def listen(self, seen):
        while not self.is_over.is_set():
            for event in self.read_events(seen, WAIT_SECONDS):
                self.news.put(event)
                seen = event["n"]
                if event["type"] == "end":
                    return

    def read_events(self, after, wait=0):
        return self.server.post("/api/games/events", **self.ticket, after=after, wait=wait)[
            "events"
        ]

    def take_news(self):
        match news := self.news.get():
            case tuple():
                self.report(*news)
            case dict():
                self.follow(news)
            case Exception():
                raise news

    def report(self, reading, read_at):
        """With the time of the scan, a slow network cannot make a passing piece seem to rest."""
        self.reading = reading
        sense = {**self.ticket, "occupancy": reading, "millis": read_at, "ignore": self.ignore}
        reply = self.server.post("/api/games/sense", **sense)
        if "state" in reply:
            self.table.light(reply["state"], reply["differs"])
        elif "result" not in reply:  # At the game's end, its last events are on their way.
            raise Refused(reply["error"])
        if reply.get("state") == "ready" and self.prompted_at is not self.now:
            self.prompt()

    def prompt(self):
        path = f"/api/v1/matches/{self.ticket['id']}"
        view = self.server.ask(path, None, self.ticket["token"])["view"]
        if view["fen"] != self.now["fen"] or view["paused"]:
            return
        self.prompted_at = self.now
        if view["legal"] and (view["opponent"] == "board" or view["turn"].upper() == self.player):
            self.table.prompt_move(view["legal"])

    def follow(self, event):
        self.now, is_own = event, event.get("player") == self.player
        if event["type"] == "offer" and not is_own:
            agrees = self.table.ask_to_agree(event["offer"])
            path = f"/api/games/{self.ticket['id']}/{event['offer']}"
            answer = {"ply": event["ply"], "accept": agrees, "decline": not agrees}
            self.server.post(path, **self.ticket, **answer)
        elif event["type"] == "move" and is_own:
            # If its piece is still there, the move was made on a phone.
            if self.reading[square_index(event["move"][:2])] == "1":
                self.table.carry_out(event["steps"])
        else:
            self.table.carry_out(event["steps"])


def main():
    parser = argparse.ArgumentParser(description="Play one game as a simulated chess robot.")
    parser.add_argument("url", help="the server, such as http://localhost:8080")
    parser.add_argument("sn", help="this robot's serial number")
    parser.add_argument("--name", default="", help="the person's name, which spectators see")
    parser.add_argument("--ignore", default="", help="squares with a dead sensor, such as a1,h3")
    arguments = parser.parse_args()
    if not arguments.url.startswith(("http://", "https://")):
        parser.error("the server's URL must start with http:// or https://")
    server, table = Server(arguments.url, os.environ.get("ROBOT_KEY", "").strip()), Table()
    who = {"name": arguments.name, "player_key": os.environ.get("PLAYER_KEY", "")}
    try:
        staged = collect_game(server, arguments.sn, automatic=table.is_automatic, **who)
        game = Game(server, table, staged, arguments.ignore)
        outcome = game.play()
        game.put_pieces_away()
    except Refused as refusal:
        raise SystemExit(str(refusal)) from None
    print(outcome)


if __name__ == "__main__":
    main()
