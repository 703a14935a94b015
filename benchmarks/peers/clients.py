"""The crowd's boards, on the wires of the frameworks."""

import json
from itertools import count

from benchmarks.crowd import BINARY, Board, WebSocket, connect, post

JOIN_ROOM, ROOM_BYTES = b"\x0a", b"\x11\x00"
NAMESPACE = b"/einstein,"

_match_ids = count()


def colyseus(crowd, port):
    """It asks for a seat and takes it on one connection, where Colyseus's own client needs two."""
    while True:
        with connect(port) as client:
            _, seat = yield from post(client, "/matchmake/joinOrCreate/einstein", {})
            board, wire = Board(), WebSocket(client, BINARY)
            yield from wire.open("/{processId}/{roomId}?sessionId={sessionId}".format(**seat))
            while not board.over:
                for message in wire.messages() or wire.messages((yield client)):
                    if message.startswith(JOIN_ROOM):
                        wire.send(JOIN_ROOM)
                    elif command := board.answer(message.removeprefix(ROOM_BYTES)):
                        wire.send(ROOM_BYTES + command)
                        crowd.commands += 1


def boardgame_io(crowd, port):
    """Both seats of one match after another. The one that moves second makes the match."""
    while True:
        yield from _boardgame_io_seat(crowd, port, str(next(_match_ids)), "1")


def _boardgame_io_seat(crowd, port, match, seat):
    def emit(*event):
        wire.send(b"42" + NAMESPACE + json.dumps(event).encode())

    with connect(port) as client:
        wire = WebSocket(client)
        yield from wire.open("/socket.io/?EIO=4&transport=websocket")
        wire.messages() or wire.messages((yield client))  # its greeting
        wire.send(b"40" + NAMESPACE)
        while True:
            for message in wire.messages() or wire.messages((yield client)):
                if message == b"2":  # Socket.IO's ping
                    wire.send(b"3")
                elif message.startswith(b"40"):
                    emit("sync", match, seat, None, 2)
                elif b'["matchData"' not in message:
                    name, _, said, *_ = json.loads(message.partition(b",")[2])
                    if name == "sync" and seat == "1":
                        crowd.add(_boardgame_io_seat(crowd, port, match, "0"))
                    state = said["state"] if name == "sync" else said
                    if "gameover" in state["ctx"]:
                        return
                    if state["ctx"]["currentPlayer"] == seat:
                        emit("update", _move(state["G"], seat), state["_stateID"], match, seat)
                        crowd.commands += 1


def _move(game, seat):
    piece = game["piece"]
    cell = Board.STEPS[piece > 5][game["cells"][piece]][0]
    return {
        "type": "MAKE_MOVE",
        "payload": {"type": "move", "args": [piece, cell], "playerID": seat},
    }
