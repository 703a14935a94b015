"""The lines that any Zappy server sends to a GUI, read in any dialect."""

import re

from attrs import frozen

# Each line in the `table` dialect. N and M are text, and everything else is a number.
FORMS = {
    "msz": "X Y",
    "bct": "X Y q0 q1 q2 q3 q4 q5 q6",
    "tna": "N",
    "pnw": "#n X Y O L N",
    "ppo": "n X Y O",
    "plv": "n L",
    "pin": "n X Y q0 q1 q2 q3 q4 q5 q6",
    "pex": "n",
    "pbc": "n M",
    "pic": "X Y L n ...",
    "pie": "X Y R",
    "pfk": "n",
    "pdr": "n i",
    "pgt": "n i",
    "pdi": "n",
    "enw": "e n X Y",
    "eht": "e",
    "ebo": "e",
    "edi": "e",
    "sgt": "T",
    "sst": "T",
    "seg": "N",
    "smg": "M",
    "suc": "",
    "sbp": "",
}
_RANGES = {"O": (1, 4), "L": (1, 8), "i": (0, 6), "T": (1, 999_999_999)}
_NUMBER = "#?-?[0-9]{1,9}"
# What may follow a line's numbers.
_TAILS = {"": "", "N": " +.+", "M": "(?: +.*)?", "R": " +[^ ]+", "...": f"(?: +{_NUMBER})*"}
# The subject does not say how a ritual's result is written.
_FAILED = ("0", "-1", "ko", "false", "fail", "failed", "failure")


@frozen
class Line:
    name: str
    numbers: tuple[int, ...] = ()
    text: str = ""

    def __str__(self) -> str:
        """In the `table` dialect."""
        numbers = [str(number) for number in self.numbers]
        if self.name == "pnw":
            numbers[0] = f"#{numbers[0]}"
        return " ".join([self.name, *numbers, *([self.text] if self.text else [])])


@frozen
class Unreadable:
    """A line whose name is not in the protocol, or that does not have its name's form."""

    name: str
    reason: str


def parse_line(text: str) -> Line | Unreadable:
    name, _, rest = text.strip(" \t\r").partition(" ")
    if name not in FORMS:
        return Unreadable(name, "the protocol has no such line")
    try:
        return _READERS[name].read(rest.strip(" "))
    except ValueError as error:
        return Unreadable(name, f"it should read `{form_of(name)}`{error}")


def form_of(name: str) -> str:
    return f"{name} {FORMS[name]}".strip()


class _Reader:
    """Of the lines of one name."""

    def __init__(self, name: str) -> None:
        fields = FORMS[name].split()
        self._name = name
        self._last = fields.pop() if fields and fields[-1] in _TAILS else ""
        numbers = " +".join([_NUMBER] * len(fields))
        tail = _TAILS[self._last] if fields else _TAILS[self._last].replace(" +", "", 1)
        self._pattern = re.compile(f"({numbers})({tail})", re.DOTALL)
        self._ranges = [
            (at, each, *_RANGES[each]) for at, each in enumerate(fields) if each in _RANGES
        ]
        self._counts = slice(fields.index("q0") if "q0" in fields else len(fields), len(fields))

    def read(self, rest: str) -> Line:
        if not (found := self._pattern.fullmatch(rest)):
            raise ValueError("")
        words, text = found[1], found[2].lstrip(" ")
        if self._last == "...":
            words, text = rest, ""
        elif self._last == "R":
            words, text = f"{words} {text.lower() not in _FAILED:d}", ""
        numbers = tuple(map(int, words.replace("#", "").split()))
        if min(numbers[self._counts], default=0) < 0:
            raise ValueError(", with no count below 0")
        for at, field, low, high in self._ranges:
            if not low <= numbers[at] <= high:
                raise ValueError(f", with {field} from {low} to {high:,}")
        return Line(self._name, numbers, text)


_READERS = {name: _Reader(name) for name in FORMS}
