"""The lines that any Zappy server sends to a GUI, read in any dialect."""

import re
from functools import lru_cache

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
_NUMBER = re.compile(r"#?-?[0-9]{1,9}")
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


@lru_cache(maxsize=1024)  # some servers repeat the whole map many times a second
def parse_line(text: str) -> Line | Unreadable:
    name, _, rest = text.strip(" \t\r").partition(" ")
    if name not in FORMS:
        return Unreadable(name, "the protocol has no such line")
    try:
        return _fill(name, rest.strip(" "))
    except ValueError as error:
        return Unreadable(name, f"it should read `{form_of(name)}`{error}")


def form_of(name: str) -> str:
    return f"{name} {FORMS[name]}".strip()


def _fill(name: str, rest: str) -> Line:
    numbers: list[int] = []
    for field in FORMS[name].split():
        if field == "M" or (field == "N" and rest):
            return Line(name, tuple(numbers), rest)
        if field == "...":
            return Line(name, (*numbers, *(_number("n", word) for word in rest.split())))
        word, _, rest = rest.partition(" ")
        numbers.append(_number(field, word))
        rest = rest.lstrip(" ")
    if rest:
        raise ValueError("")
    return Line(name, tuple(numbers))


def _number(field: str, word: str) -> int:
    if field == "R" and word:
        return int(word.lower() not in _FAILED)
    if not _NUMBER.fullmatch(word):
        raise ValueError("")
    number = int(word.removeprefix("#"))
    if field.startswith("q") and number < 0:
        raise ValueError(", with no count below 0")
    low, high = _RANGES.get(field, (number, number))
    if not low <= number <= high:
        raise ValueError(f", with {field} from {low} to {high:,}")
    return number
