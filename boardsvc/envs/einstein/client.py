"""A policy as a board of the EinStein wire."""

from boardsvc.core.refusal import Refusal
from boardsvc.envs.connection import Connection, ServerError, hung_up
from boardsvc.envs.einstein.game import ACTION_COUNT, Board
from boardsvc.envs.turn_game import Policy, ask
from boardsvc.games.einstein import wire
from boardsvc.games.einstein.follower import Ended, Follower, Prompt
from boardsvc.games.einstein.options import DEFAULT_PORT
from boardsvc.games.einstein.rules import Side


def play(
    policy: Policy,
    host: str = "localhost",
    port: int = DEFAULT_PORT,
    *,
    timeout: float | None = None,
) -> float:
    """Play one game. Returns 1 for a win, -1 for a loss, and 0 if it was aborted."""
    with Connection(host, port, timeout) as server:
        try:
            score = _play_game(policy, server)
        except Refusal as refusal:
            raise ServerError(refusal.reason) from None
    return 0.0 if score is None else 2.0 * score - 1


def _play_game(policy: Policy, server: Connection) -> float | None:
    follower = Follower()
    while data := server.receive():
        for news in follower.feed(data):
            match news:
                case Prompt(cells, piece):
                    board = Board(Side.of(piece), cells, piece)
                    server.send(wire.reply(ask(policy, board, ACTION_COUNT)))
                case Ended(score):
                    return score
    raise hung_up()
