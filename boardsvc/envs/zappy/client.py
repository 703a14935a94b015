"""A policy as an AI of the Zappy wire."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, SupportsIndex

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from boardsvc.core.refusal import quote
from boardsvc.envs.checks import checked_action, checked_choice
from boardsvc.envs.connection import CONNECT_TIMEOUT, Connection, ServerError
from boardsvc.envs.zappy.actions import ACTIONS, COMMANDS, OPENING
from boardsvc.envs.zappy.senses import Senses
from boardsvc.games.zappy.options import DEFAULT_PORT, checked_teams
from boardsvc.games.zappy.rules import commands
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.variants import VARIANTS, Variant, variant_greeting_with, variant_named
from boardsvc.games.zappy.wire import replies

_SIGHT_LENGTHS = {(level + 1) ** 2 for level in range(1, TOP_LEVEL + 1)}


@frozen
class Life:
    level: int
    #: What its finished commands and rituals took. The server's clock also ran while it thought.
    ticks: int
    #: If not, the server hung up on it, or it reached `max_ticks`.
    died: bool


def play(
    policy: Callable[[NDArray[np.float32]], SupportsIndex],
    host: str = "localhost",
    port: int = DEFAULT_PORT,
    *,
    team: str = "red",
    like: str | None = None,
    max_ticks: int | None = None,
    timeout: float | None = None,
) -> Life:
    """Play one player to its end. The policy is asked whenever the player is free."""
    checked_choice("like", like, (None, *VARIANTS))
    try:
        checked_teams([team])
    except ValueError as error:
        raise ValueError(f"teams {error}") from None
    with Connection(host, port, CONNECT_TIMEOUT) as server:
        variant, free_slots = _join(server, team, like)
        server.set_timeout(timeout)
        senses = Senses(free_slots)
        follower = replies.follower_of(variant.vocabulary)
        lines = [b"".join(variant.parser.spell(each) + b"\n" for each in sent) for sent in COMMANDS]
        opening = list(OPENING)
        while (fate := _wait_until_free(server, follower, senses)) is None:
            if max_ticks is not None and senses.ticks >= max_ticks:
                break
            action = opening.pop(0) if opening else policy(senses.observation())
            senses.begin(action := checked_action(action, len(ACTIONS)))
            with suppress(ConnectionError):  # its last lines may still be there to read
                server.send(lines[action])
        return Life(senses.level, senses.ticks, fate == "died")


def _join(server: Connection, team: str, like: str | None) -> tuple[Variant, int]:
    """Returns the server's variant and the team's free slots."""
    greeting = _line(server)
    if (variant := variant_greeting_with(greeting, like)) is None:
        expected = variant_named(like).vocabulary.greeting.strip()
        raise ServerError(f"the server's greeting was {quote(greeting)}, not {quote(expected)}")
    server.send(f"{team}\n".encode())
    slots = _line(server)[:9]
    if not slots.isdigit():
        raise ServerError(f"team {team} is full or unknown: the server said {quote(slots)}")
    _line(server)  # the map's size
    return variant, int(slots)


def _line(server: Connection) -> bytes:
    if (line := server.token(b"\n")) is None:
        raise ServerError("the server closed the connection before the player had joined")
    return line.strip()


def _wait_until_free(
    server: Connection, follower: replies.Follower, senses: Senses
) -> Literal["died", "disconnected"] | None:
    """Read that far, and all else that has come. Returns how the player went, if it has."""
    while senses.busy or server.unread:
        if (line := server.token(b"\n")) is None:
            return "disconnected"
        if isinstance(reply := follower.read(line), replies.Died):
            return "died"
        _sense(senses, reply, line)
    return None


def _sense(senses: Senses, reply: replies.Reply | None, line: bytes) -> None:  # noqa: C901 - a table
    match reply, senses.awaited:
        case replies.Ok(), _:
            senses.succeeded()
        case replies.Ko(), _:
            senses.failed()
        case replies.Saw(tiles), commands.Look():
            if len(tiles) not in _SIGHT_LENGTHS:
                raise ServerError(f"no level sees {len(tiles)} tiles, as in {quote(line.strip())}")
            senses.saw(tiles)
        case replies.Carries(inventory), commands.Inventory():
            senses.counted_inventory(inventory)
        case replies.FreeSlots(count), commands.ConnectNbr():
            senses.counted_slots(count)
        case replies.Heard(direction, text), _:
            senses.heard(text, direction)
        case replies.Pushed(direction), _:
            senses.was_pushed(direction)
        case replies.RitualBegan(), _:
            senses.began_rising()
        case replies.Rose(level), _:
            senses.rose(level)
