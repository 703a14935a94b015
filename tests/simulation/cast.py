"""Who plays, where they sit, and how each can say who they are."""

from enum import Enum

from attrs import frozen

CLASSROOM, BENCH, LAPTOP, CAFE = "10.0.0.1", "10.0.0.2", "10.0.0.3", "10.0.0.4"
WRONG_KEY = "nobody-has-this-key"


class Says(Enum):
    NOTHING = "no key"
    KEY = "its key"
    LATE_KEY = "its key, once it has waited"
    WRONG_KEY = "a wrong key"


@frozen
class Person:
    name: str
    address: str
    key: str | None = None
    #: The operator has registered this person's address as theirs.
    known_by_address: bool = False

    def __repr__(self):
        return self.name.upper()

    def _repr_pretty_(self, printer, cycle):
        printer.text(repr(self))

    def key_for(self, says):
        return {Says.NOTHING: None, Says.WRONG_KEY: WRONG_KEY}.get(says, self.key)

    @property
    def registration(self):
        address = self.address if self.known_by_address else None
        fields = {"name": self.name, "key": self.key, "address": address}
        return {name: value for name, value in fields.items() if value}


ADA = Person("Ada", CLASSROOM, "amber-otter-key")
BEN = Person("Ben", CLASSROOM, "blue-heron-key")
CEM = Person("Cem", BENCH, known_by_address=True)
DUA = Person("Dua", LAPTOP, "dusk-marten-key", known_by_address=True)
ELI = Person("Eli", BENCH, "elm-badger-key")
PLAYERS = (ADA, BEN, CEM, DUA, ELI)
GUESTS = (Person("Fay", BENCH), Person("Gus", LAPTOP), Person("Hal", CAFE))
EVERYBODY = PLAYERS + GUESTS


def proven_by(key, address):
    """The rule of who: the player that the server may take a client for, if any."""
    if key is not None:
        return next((each for each in PLAYERS if each.key == key), None)
    at_address = (each for each in PLAYERS if each.known_by_address and each.address == address)
    return next(at_address, None)
