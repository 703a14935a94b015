"""The words of each AI wire. Checks are written in Epitech's, and translated here."""

from collections.abc import Mapping

from attrs import field, frozen

# The servers that `--like` can name.
OLDER, NEWER = "older", "newer"
FRENCH_VARIANTS = ("42", "42-ticks", "epitech-french")
SCHOOL_42 = (*FRENCH_VARIANTS, "42-english")
VARIANTS = (OLDER, NEWER, *SCHOOL_42)


@frozen
class Vocabulary:
    #: Whether it follows the 42 school's subject, which has no densities and hides the looker.
    is_42: bool = False
    words: Mapping[str, str] = field(factory=dict)
    brackets: str = "[]"

    def __getitem__(self, word: str) -> str:
        return self.words.get(word, word)

    def command(self, line: str) -> str:
        name, space, argument = line.partition(" ")
        return self[name] + space + (argument if name == "Broadcast" else self[argument])

    def item(self, word: str) -> str:
        """Epitech's name for what a `Look` or an `Inventory` lists."""
        if self.is_42:  # the 42 school's subjects do not agree on these
            return {"nourriture": "food", "joueur": "player", "oeuf": "egg"}.get(word, word)
        return word


_LOWER_CASE = {name: name.lower() for name in ("Broadcast", "Incantation", "Fork", "Connect_nbr")}

EPITECH = Vocabulary()
FRENCH = Vocabulary(
    is_42=True,
    words={
        **_LOWER_CASE,
        "WELCOME": "BIENVENUE",
        "Forward": "avance",
        "Right": "droite",
        "Left": "gauche",
        "Look": "voir",
        "Inventory": "inventaire",
        "Take": "prend",
        "Set": "pose",
        "Eject": "expulse",
        "food": "nourriture",
        "dead": "mort",
        "Elevation underway": "elevation en cours",
        "Current level:": "niveau actuel :",
        "eject:": "deplacement",
    },
    brackets="{}",
)
ENGLISH = Vocabulary(
    is_42=True,
    words={
        **_LOWER_CASE,
        "Forward": "advance",
        "Right": "right",
        "Left": "left",
        "Look": "see",
        "Inventory": "inventory",
        "Take": "take",
        "Set": "put",
        "Eject": "kick",
        "dead": "death",
        "Elevation underway": "elevation in progress",
        "Current level:": "current level :",
        "eject:": "moving",
    },
    brackets="{}",
)
BY_VARIANT = dict.fromkeys(SCHOOL_42, ENGLISH) | dict.fromkeys(FRENCH_VARIANTS, FRENCH)


def same_words(line: str, wanted: str) -> bool:
    """The subjects leave spacing open."""
    return "".join(line.split()) == "".join(wanted.split())
