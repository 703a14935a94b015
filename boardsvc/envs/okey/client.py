"""A policy as a client of the Okey wire."""

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text.json import JSONObject, encode_json
from boardsvc.envs.connection import Connection, ServerError, hung_up
from boardsvc.envs.okey.game import ACTION_COUNT, Hand
from boardsvc.envs.turn_game import Policy, ask
from boardsvc.games.okey.options import DEFAULT_PORT
from boardsvc.games.okey.wire.follower import TOO_LATE, Follower, message_in
from boardsvc.games.okey.wire.framing import Framer


def play(
    policy: Policy,
    host: str = "localhost",
    port: int = DEFAULT_PORT,
    *,
    game_id: int | None = None,
    bots: int = 0,
    timeout: float | None = None,
) -> float:
    """Play one deal: in that room, in a new one with so many bots, or else in a random one.

    Returns 1 for a win, -1 if another player wins, and 0 if nobody does.
    """
    if game_id is not None and bots:
        raise ValueError("bots are for a new room, so give game_id or bots, not both")
    entry: JSONObject = {"command": "create", "bots": bots} if bots else {"command": "random"}
    if game_id is not None:
        entry = {"command": "join", "game_id": game_id}
    with Connection(host, port, timeout) as server:
        server.send(encode_json({"action": "room", **entry}))
        try:
            won = _play_deal(policy, server)
        except Refusal as refusal:
            raise ServerError(f"the server sent something unreadable: {refusal}") from None
    return 0.0 if won is None else 1.0 if won else -1.0


def _play_deal(policy: Policy, server: Connection) -> bool | None:
    framer, follower = Framer(), Follower()
    while data := server.receive():
        for message in map(message_in, framer.feed(data)):
            if message.get("action") == "end":
                return follower.has_won(message)
            if "error" in message:
                if message.get("code") not in TOO_LATE:
                    raise ServerError(f"the server said {quote(str(message['error']), 200)}")
            elif deal := follower.hear(message):
                server.send(follower.request(ask(policy, Hand(follower.seat, deal), ACTION_COUNT)))
    raise hung_up()
