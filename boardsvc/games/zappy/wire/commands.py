"""What an AI sends: a line to a command, and back."""

import re

from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.zappy.rules import commands
from boardsvc.games.zappy.rules.commands import Command, Invalid
from boardsvc.games.zappy.wire.hints import hidden_byte, unknown
from boardsvc.games.zappy.wire.vocabulary import ENGLISH, Vocabulary

SHORT_READ = 160  # ten commands
READS_KEPT = 4096

_WITH_OBJECT = (commands.Take, commands.Set)
_BLANKS = re.compile(rb"[ \t]+")
_ONE_WORD = re.compile(rb'"[^"]*"|[^" \t]+')


class CommandParser:
    """A `strict` one refuses what the references refuse: a CR, and a broadcast of several words."""

    def __init__(self, vocabulary: Vocabulary, *, strict: bool = False) -> None:
        self.strict = strict
        self._vocabulary = vocabulary
        self._kinds = {name: kind for kind, name in vocabulary.commands.items()}
        # Every well-formed line but a broadcast, so that most lines are parsed by one look-up.
        self._lines: dict[bytes, Command] = {}
        for name, kind in self._kinds.items():
            if issubclass(kind, _WITH_OBJECT):
                for word, resource in vocabulary.resources.items():
                    self._lines[b"%s %s" % (name, word)] = kind(resource)
            elif not issubclass(kind, commands.Broadcast | Invalid):
                self._lines[name] = kind()
        self._spellings = {command: line for line, command in self._lines.items()}
        # Clients repeat their reads, and knowing them saves 9% of a command.
        self._reads: dict[bytes, tuple[Command, ...]] = {}

    def parse(self, line: bytes) -> Command:
        return self._lines.get(line) or self._parse_unusual(line)

    def parse_usual(self, data: bytes) -> tuple[Command, ...]:
        """The commands of a short read of whole, well-formed lines with no broadcast; else none."""
        if len(data) > SHORT_READ:
            return ()
        if (known := self._reads.get(data)) is None:
            if len(self._reads) >= READS_KEPT:
                self._reads.clear()
            # A copy. A read is what is left of a larger buffer, and keeping it fragments the heap.
            known = self._reads[memoryview(data).tobytes()] = self._parse_read(data)
        return known

    def spell(self, command: Command) -> bytes:
        """The line of a valid command."""
        if isinstance(command, commands.Broadcast):
            return b"%s %s" % (self._vocabulary.commands[commands.Broadcast], command.text)
        return self._spellings[command]

    def _parse_read(self, data: bytes) -> tuple[Command, ...]:
        *lines, rest = data.split(b"\n")
        usual = not rest and all(line in self._lines for line in lines)
        return tuple(self._lines[line] for line in lines) if usual else ()

    def _parse_unusual(self, line: bytes) -> Command:
        if self.strict:
            words = _BLANKS.split(line.strip(b" \t"), maxsplit=2)
        else:
            line = line.removesuffix(b"\r")
            words = line.split(maxsplit=2)
        if not any(words):
            return Invalid(Refusal("empty-line", "the line is empty; send one line feed, not two"))
        if self._vocabulary.lenient:
            words = self._essential(words)
        name, *arguments = words
        kind = self._kinds.get(name)
        if kind is None:
            return Invalid(unknown("command", name, tuple(self._kinds)))
        if kind is commands.Broadcast and arguments:
            return self._parse_broadcast(line.lstrip()[len(name) + 1 :])
        if command := self._lines.get(b" ".join(words)):
            return command
        if kind in _WITH_OBJECT and len(arguments) == 1:
            objects = tuple(self._vocabulary.resources)
            return Invalid(unknown("object", arguments[0], objects), commands.Take.ticks)
        return self._wrong_arguments(kind, line)

    def _essential(self, words: list[bytes]) -> list[bytes]:
        words = [word.lower() for word in words]
        takes_one = self._kinds.get(words[0]) in (*_WITH_OBJECT, commands.Broadcast)
        return words[: 1 + takes_one]

    def _parse_broadcast(self, text: bytes) -> Command:
        if not self.strict:
            return commands.Broadcast(text)
        if word := _ONE_WORD.fullmatch(text.strip(b" \t")):
            return commands.Broadcast(word[0])
        refusal = Refusal(
            "broadcast-words",
            "a `Broadcast` must be one word with no double quote in it, or stand wholly in "
            "double quotes",
        )
        return Invalid(refusal, commands.Broadcast.ticks)

    def _wrong_arguments(self, kind: type[Command], line: bytes) -> Invalid:
        name = self._vocabulary.commands[kind].decode()
        if kind in _WITH_OBJECT:
            wanted = f"one object, as in `{name} {self._vocabulary.food.decode()}`"
        elif kind is commands.Broadcast:
            wanted = f"a text, as in `{name} hello`"
        else:
            wanted = "no argument"
        hidden = hidden_byte(line)
        reason = f"{quote(name)} takes {wanted}" + (f", and the line {hidden}" if hidden else "")
        # The references find the fault only when they carry out one of the short commands.
        timed = self.strict and kind not in (commands.Fork, commands.Incantation)
        return Invalid(Refusal("wrong-arguments", reason), getattr(kind, "ticks", 0) * timed)


#: For a line of the default variant.
parse_command = CommandParser(ENGLISH).parse
