"""Takes players' names out of tournaments' titles."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from boardsvc.core.text import fold

#: A name as it is looked for, whatever its case and punctuation.
Words: TypeAlias = tuple[str, ...]

WORD = re.compile(r"\w+")


def words_of(name: str) -> Words:
    return tuple(map(fold, WORD.findall(name)))


def without_names(title: str, labels: Mapping[Words, str], kept: Iterable[str] = ()) -> str:
    """With a label in place of each name. The longest name counts, even if it is one to keep."""
    found, words, spared = [*WORD.finditer(title)], words_of(title), {*map(words_of, kept)}
    end = len(words)
    while end:
        start = next(
            (n for n in range(end) if words[n:end] in labels or words[n:end] in spared), -1
        )
        if start < 0:
            end -= 1
            continue
        if (name := words[start:end]) not in spared:
            title = title[: found[start].start()] + labels[name] + title[found[end - 1].end() :]
        end = start
    return title
