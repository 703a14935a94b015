"""A stand-in for Lichess's Board API, for one account. Tests play the opponent and network."""

import json
from collections import deque

import chess
from klein import Klein
from twisted.internet import defer, reactor
from twisted.web.server import Site

TOKEN = "lip_0wnersSecret"
STANDARD = {"key": "standard", "name": "Standard"}
OWNER = {"id": "ada", "name": "Ada", "rating": 1500}
OPPONENT = {"id": "bo", "name": "Bo", "rating": 1600}
#: What the network can do to a request, besides answering a status in its place.
LOSE_REQUEST, LOSE_REPLY = "lose the request", "lose the reply"


def send(request, line):
    request.write(json.dumps(line).encode() + b"\n")


class Game:
    def __init__(self, game_id, colour, base, increment, level):
        self.id, self.colour, self.level = game_id, colour, level
        self.other = "black" if colour == "white" else "white"
        self.clock = {"initial": base * 1000, "increment": increment * 1000}
        self.times = dict.fromkeys(("wtime", "btime"), base * 1000)
        self.board = chess.Board()
        self.status, self.winner, self.offers = "started", None, set()
        self.streams = []

    @property
    def moves(self):
        """Castling is written as the king's taking its rook."""
        board, moves = chess.Board(), []
        for move in self.board.move_stack:
            moves.append(board.uci(move, chess960=True))
            board.push(move)
        return " ".join(moves)

    def state(self):
        return {
            "type": "gameState",
            "moves": self.moves,
            **self.times,
            **dict.fromkeys(("winc", "binc"), self.clock["increment"]),
            "status": self.status,
            **({"winner": self.winner} if self.winner else {}),
            **dict.fromkeys(self.offers, True),
        }

    def full(self):
        return {
            "type": "gameFull",
            "id": self.id,
            **self._terms(),
            "perf": {"name": "Rapid"},
            "createdAt": 1_800_000_000_000,
            "clock": self.clock,
            self.colour: OWNER,
            self.other: {"aiLevel": self.level} if self.level else OPPONENT,
            "initialFen": "startpos",
            "state": self.state(),
        }

    def start(self):
        game = {"gameId": self.id, "fullId": f"{self.id}abcd", "color": self.colour}
        compat = {"bot": False, "board": True}
        return {"type": "gameStart", "game": {**game, **self._terms(), "compat": compat}}

    def play(self, uci):
        mover = chess.COLOR_NAMES[self.board.turn]
        self.board.push_uci(uci)
        self.offers &= {f"{mover[0]}draw"}
        if self.board.is_checkmate():
            self.end("mate", mover)
        else:
            self.publish()

    def answer(self, colour, what, agrees):
        own, others = f"{colour[0]}{what}", f"{'b' if colour == 'white' else 'w'}{what}"
        if not agrees:
            self.offers -= {own, others}
        elif others not in self.offers:
            self.offers.add(own)
        elif what == "draw":
            return self.end("draw")
        else:
            self.offers.clear()
            for _ in range(1 if chess.COLOR_NAMES[self.board.turn] == colour else 2):
                self.board.pop()
        return self.publish()

    def end(self, status, winner=None):
        self.status, self.winner, self.offers = status, winner, set()
        self.publish()
        for _, done in list(self.streams):
            done.callback(b"")

    def publish(self, line=None):
        for request, _ in self.streams:
            send(request, line or self.state())

    def _terms(self):
        return {"variant": STANDARD, "speed": "rapid", "rated": False}


class StandIn:
    app = Klein()

    def __init__(self):
        self.games = []
        #: Each request that arrived, as its path and its form.
        self.requests = []
        #: A word of a path, and what befalls the next request that has it.
        self.faults = deque()
        self._event_streams, self._offers, self._offered = [], [], None
        self._connections = set()
        site = Site(self.app.resource())
        site.noisy = False
        self._port = reactor.listenTCP(0, site, interface="127.0.0.1")
        self.url = f"http://127.0.0.1:{self._port.getHost().port}"

    @property
    def is_offering(self):
        """Whether a seek or a challenge is open."""
        return bool(self._offers)

    def begin(self, colour="white", base=600, increment=5, level=None):
        self.games.append(Game(f"game{len(self.games):04}", colour, base, increment, level))
        for request, _ in self._event_streams:
            send(request, self.games[-1].start())
        return self.games[-1]

    def answer_offer(self, done="accepted"):
        request, finished = self._offers[0]
        if request.path != b"/api/board/seek":
            send(request, {"done": done})
        finished.callback(b"")
        return self.begin(*self._offered) if done == "accepted" else None

    def drop_streams(self):
        for request, _ in self._event_streams + [s for game in self.games for s in game.streams]:
            request.transport.abortConnection()

    def stop(self):
        for transport in self._connections:
            transport.abortConnection()
        return self._port.stopListening()

    @app.route("/api/<path:path>", methods=["GET", "POST"])
    def serve(self, request, path):
        self._connections.add(request.transport)
        form = {name.decode(): values[0].decode() for name, values in request.args.items()}
        if request.getHeader("Content-Type") == "application/json":  # as berserk sends it
            form = json.loads(request.content.read() or "{}")
        self.requests.append((path, form))
        fault = self.faults.popleft()[1] if self.faults and self.faults[0][0] in path else None
        if request.getHeader("Authorization") != f"Bearer {TOKEN}":
            return self._reply(request, {"error": "No such token"}, 401)
        if isinstance(fault, int):
            return self._reply(request, {"error": "No"}, fault)
        if fault:
            request.transport.abortConnection()
        if fault == LOSE_REQUEST:
            return defer.Deferred()
        return self._route(request, path.rstrip("/").split("/"), form)

    def _route(self, request, path, form):
        colour = "black" if form.get("color") == "black" else "white"
        clock = [int(form.get(f"clock.{name}") or 0) for name in ("limit", "increment")]
        match request.method, path:
            case b"GET", ["stream", "event"]:
                for _, done in list(self._event_streams):
                    done.callback(b"")
                live = [game.start() for game in self.games if game.status == "started"]
                return self._stream(request, self._event_streams, *live)
            case b"POST", ["board", "seek"]:
                self._offered = colour, int(float(form["time"]) * 60), int(form["increment"])
                return self._stream(request, self._offers)
            case b"POST", ["challenge", "ai"]:
                game = self.begin(colour, *clock, int(form["level"]))
                return self._reply(request, {"id": game.id, "fullId": f"{game.id}abcd"}, 201)
            case b"POST", ["challenge", "Bo"]:
                self._offered = colour, *clock
                return self._stream(request, self._offers, self._challenge(colour, *clock))
            case b"GET", ["board", "game", "stream", game_id] if game := self._game(game_id):
                stream = self._stream(request, game.streams, game.full())
                return stream if game.status == "started" else stream.callback(b"")
            case b"POST", ["board", "game", game_id, *action] if game := self._game(game_id):
                error = self._act(game, action)
                return self._reply(request, *([{"error": error}, 400] if error else [{"ok": True}]))
        return self._reply(request, {"error": "Not found"}, 404)

    def _act(self, game, action):
        """Gives the error, if there is one."""
        is_own_turn = chess.COLOR_NAMES[game.board.turn] == game.colour
        match action:
            case _ if game.status != "started":
                return "Not your turn, or game already over"
            case ["move", uci] if (
                is_own_turn and chess.Move.from_uci(uci) in game.board.legal_moves
            ):
                return game.play(uci)
            case ["resign"]:
                return game.end("resign", game.other)
            case ["abort"] if len(game.board.move_stack) < 2:
                return game.end("aborted")
            case ["draw" | "takeback" as what, answer]:
                return game.answer(game.colour, what, answer in ("yes", "true"))
            case ["claim-victory"]:
                return game.end("timeout", game.colour)
        return "That cannot be done now"

    def _game(self, game_id):
        return next((game for game in self.games if game.id == game_id), None)

    def _challenge(self, colour, limit, increment):
        return {
            "id": f"game{len(self.games):04}",
            "url": f"{self.url}/game{len(self.games):04}",
            "status": "created",
            "challenger": OWNER,
            "destUser": OPPONENT,
            "variant": STANDARD,
            "rated": False,
            "speed": "rapid",
            "timeControl": {"type": "clock", "limit": limit, "increment": increment},
            "color": colour,
            "perf": {"icon": "#", "name": "Rapid"},
        }

    def _reply(self, request, body, status=200):
        request.setResponseCode(status)
        request.setHeader("Content-Type", "application/json")
        return json.dumps(body).encode()

    def _stream(self, request, streams, *lines):
        """It stays among `streams` until it is finished, or its client leaves."""
        request.setHeader("Content-Type", "application/x-ndjson")
        request.write(b"")
        for line in lines:
            send(request, line)
        request.write(b"\n")
        streams.append(stream := (request, defer.Deferred()))
        return stream[1].addBoth(lambda _: streams.remove(stream))
