"""The actions of a Zappy agent: every command, with a few words to broadcast."""

from boardsvc.games.zappy.rules.commands import Command, ConnectNbr, Incantation
from boardsvc.games.zappy.rules.resources import Resource
from boardsvc.games.zappy.wire.commands import parse_command

WORDS = (b"w0", b"w1", b"w2", b"w3")

#: Each action's line in the default variant.
ACTIONS = (
    *("Forward", "Right", "Left", "Look", "Inventory", "Connect_nbr", "Fork", "Eject"),
    "Incantation",
    *(f"Take {resource.word}" for resource in Resource),
    *(f"Set {resource.word}" for resource in Resource),
    *(f"Broadcast {word.decode()}" for word in WORDS),
)

#: What a player does before its first decision, as no server tells it its level or its food.
OPENING = (ACTIONS.index("Inventory"), ACTIONS.index("Look"))


def _commands(line: str) -> tuple[Command, ...]:
    command = parse_command(line.encode())
    # A client cannot tell its own ritual from another's that began just before, and so cannot
    # tell when its `Incantation` has been answered. The answer to `Connect_nbr`, which takes no
    # time, comes right after that one.
    return (command, ConnectNbr()) if isinstance(command, Incantation) else (command,)


#: What each action sends.
COMMANDS = tuple(map(_commands, ACTIONS))
