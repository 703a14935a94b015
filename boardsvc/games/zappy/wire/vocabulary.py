"""The words and punctuation of the AI wire, in each language in which it is spoken."""

from collections.abc import Mapping

from attrs import evolve, frozen

from boardsvc.games.zappy.rules import commands
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.resources import Resource


@frozen(kw_only=True, eq=False)
class Vocabulary:
    commands: Mapping[type[Command], bytes]
    greeting: bytes
    dead: bytes
    food: bytes
    player: bytes
    egg: bytes
    ritual_began: bytes
    level: bytes
    message: bytes
    ejected: bytes
    #: How a list is enclosed, and what parts its items.
    look: tuple[bytes, bytes] = (b"[%s ]\n", b",")
    inventory: tuple[bytes, bytes] = (b"[ %s ]\n", b", ")
    #: Whether a tile's first word has a space before it, as each other word has.
    pads_tiles: bool = True
    shows_looker: bool = True
    eggs_last: bool = False
    #: An inventory gives its food as the ticks that it will last.
    food_in_ticks: bool = False
    #: An inventory also counts the food that is being digested, and so begins at 10.
    counts_meal: bool = False
    #: Commands and objects may be in any case, and words after the last needed one are ignored.
    lenient: bool = False

    @property
    def resources(self) -> dict[bytes, Resource]:
        return {each.word.encode() if each else self.food: each for each in Resource}


# Each command in Epitech's English, in French, and in the English of the 42 school.
_NAMES: Mapping[type[Command], tuple[bytes, bytes, bytes]] = {
    commands.Forward: (b"Forward", b"avance", b"advance"),
    commands.Right: (b"Right", b"droite", b"right"),
    commands.Left: (b"Left", b"gauche", b"left"),
    commands.Look: (b"Look", b"voir", b"see"),
    commands.Inventory: (b"Inventory", b"inventaire", b"inventory"),
    commands.ConnectNbr: (b"Connect_nbr", b"connect_nbr", b"connect_nbr"),
    commands.Fork: (b"Fork", b"fork", b"fork"),
    commands.Eject: (b"Eject", b"expulse", b"kick"),
    commands.Incantation: (b"Incantation", b"incantation", b"incantation"),
    commands.Take: (b"Take", b"prend", b"take"),
    commands.Set: (b"Set", b"pose", b"put"),
    commands.Broadcast: (b"Broadcast", b"broadcast", b"broadcast"),
}

ENGLISH = Vocabulary(
    commands={command: names[0] for command, names in _NAMES.items()},
    greeting=b"WELCOME\n",
    dead=b"dead\n",
    food=b"food",
    player=b"player",
    egg=b"egg",
    ritual_began=b"Elevation underway\n",
    level=b"Current level: %d\n",
    message=b"message %d, %s\n",
    ejected=b"eject: %d\n",
)
FRENCH = Vocabulary(
    commands={command: names[1] for command, names in _NAMES.items()},
    greeting=b"BIENVENUE\n",
    dead=b"mort\n",
    food=b"nourriture",
    player=b"joueur",
    egg=b"oeuf",
    ritual_began=b"elevation en cours\n",
    level=b"niveau actuel : %d\n",
    message=b"message %d,%s\n",
    ejected=b"deplacement %d\n",
    look=(b"{%s}\n", b", "),
    inventory=(b"{%s}\n", b", "),
    pads_tiles=False,
    shows_looker=False,
)
EPITECH_FRENCH = evolve(
    FRENCH,
    look=(b"{%s}\n", b","),
    inventory=(b"{%s}\n", b","),
    pads_tiles=True,
    shows_looker=True,
    counts_meal=True,
    lenient=True,
)
ENGLISH_42 = evolve(
    FRENCH,
    commands={command: names[2] for command, names in _NAMES.items()},
    greeting=b"WELCOME\n",
    dead=b"death\n",
    food=b"food",
    player=b"player",
    egg=b"egg",
    ritual_began=b"elevation in progress\n",
    level=b"current level : %d\n",
    ejected=b"moving %d\n",
)
