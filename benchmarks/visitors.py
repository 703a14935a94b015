"""More clients for the soak, in the form of benchmarks.players: a step for each `next`."""

import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import chess
from wsproto import ConnectionType, WSConnection, events

from benchmarks.players import HOST, TIMEOUT, Client


def okey_match(ports):
    """A person who plays a short match against three bots, and talks."""
    with closing(Client(ports["okey"])) as seat:

        def say(action, command, **fields):
            seat.send(json.dumps({"action": action, "command": command, **fields}).encode() + b"\n")

        say("room", "create", bots=3, points=4, name="Ayşe")
        while True:
            match json.loads(seat.until(b"\n")):
                case {"match_over": True}:
                    return
                case {"game_id": room, "token": _}:
                    say("room", "chat", text="merhaba")
                case {"reply": 1, "action": "get", "hand": hand}:
                    yield
                    say("game", "draw", game_id=room)
                case {"reply": 1, "action": "throw"}:
                    say("game", "throw", game_id=room, hand=hand)


def two_chess_robots(ports, random):
    """Two people who move at random. Each `play` is held until the other has moved."""
    with ExitStack() as stack:
        connections = {
            colour: stack.enter_context(closing(HTTPConnection(HOST, ports["http"], TIMEOUT)))
            for colour in chess.COLORS
        }

        def post(colour, path, **fields):
            connections[colour].request("POST", path, json.dumps(fields))
            return lambda: json.load(connections[colour].getresponse())

        white, black = 3, 4
        for sn in (white, black):
            post(chess.WHITE, "/api/robots", sn=sn)()
        game = post(chess.WHITE, "/api/games", sn=white, opponent_sn=black, player="white")()
        board, held, tokens = chess.Board(), None, {chess.WHITE: game["token"]}
        while not board.is_game_over():
            if board.ply() >= 2:  # or its robots would be kept for it
                yield
            while board.turn not in tokens:
                if staged := post(chess.BLACK, "/api/robots", sn=black)():
                    tokens[chess.BLACK] = staged["token"]
            move = random.choice(list(board.legal_moves))
            ticket = {"id": game["id"], "token": tokens[board.turn]}
            earlier, held = held, post(board.turn, "/api/games/play", **ticket, move=move.uci())
            board.push(move)
            if earlier and earlier()["result"] != "AI_MOVE":
                return


def websocket(ports, path, *messages):
    """A page that sends those messages, and reads whatever it is sent."""
    with closing(Client(ports["http"])) as client:
        codec = WSConnection(ConnectionType.CLIENT)
        client.send(codec.send(events.Request(HOST, path)))
        codec.receive_data(client.until(b"\r\n\r\n") + b"\r\n\r\n")
        for message in messages:
            client.send(codec.send(events.TextMessage(message)))
        yield from client.drain()
