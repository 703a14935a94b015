"""A policy as a board of the EinStein wire."""

from boardsvc.core.refusal import quote
from boardsvc.envs.connection import Connection, ServerError, hung_up
from boardsvc.envs.einstein.game import ACTION_COUNT, Board
from boardsvc.envs.turn_game import Policy, ask
from boardsvc.games.einstein import wire
from boardsvc.games.einstein.options import DEFAULT_PORT
from boardsvc.games.einstein.rules import DEAD, LAST_CELL, START, Side, victory


def play(
    policy: Policy,
    host: str = "localhost",
    port: int = DEFAULT_PORT,
    *,
    timeout: float | None = None,
) -> float:
    """Play one game. Returns 1 for a win, -1 for a loss, and 0 if it was aborted."""
    cells = START
    with Connection(host, port, timeout) as server:
        while True:
            match _word(server):
                case b"update":
                    cells = tuple(_number(server, range(DEAD, LAST_CELL + 1)) for _ in START)
                case b"move":
                    piece = _number(server, range(len(START)))
                    if cells[piece] == DEAD or any(victory(cells, side) for side in Side):
                        raise ServerError(f"the server asked for piece {piece} on {cells}")
                    board = Board(Side.of(piece), cells, piece)
                    server.send(wire.reply(ask(policy, board, ACTION_COUNT)))
                case b"win":
                    return 1.0
                case b"lose":
                    return -1.0
                case b"abort":
                    return 0.0


def _word(server: Connection) -> bytes:
    if (token := server.token(b",")) is None:
        raise hung_up()
    return token.strip().lower()


def _number(server: Connection, allowed: range) -> int:
    word = _word(server)[: wire.MAX_TOKEN]
    if not (wire.NUMBER.fullmatch(word) and int(word) in allowed):
        raise ServerError(f"the server sent {quote(word)} for a piece or a cell")
    return int(word)
