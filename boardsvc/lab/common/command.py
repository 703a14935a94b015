"""The command line of somebody's program, with placeholders such as `{port}`."""

import os
import re
import shutil
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from boardsvc.core.refusal import quote
from boardsvc.core.system.commands import split_command

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SHELL_WORDS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}


class MissingProgram(ValueError):
    """Why a command's program cannot be run."""


@frozen
class Command:
    words: tuple[str, ...]
    #: Its working folder, if that is not the current one.
    folder: Path | None = None

    @classmethod
    def parse(cls, line: str, folder: Path | None = None) -> "Command":
        """Raises ValueError("must ...")."""
        try:
            words = split_command(line)
        except ValueError:
            raise ValueError("must close its quotes") from None
        if not words or _SHELL_WORDS.intersection(words):
            raise ValueError("must be one command, as no shell runs it")
        return cls(tuple(words), folder)

    @property
    def placeholders(self) -> list[str]:
        return [name for word in self.words for name in _PLACEHOLDER.findall(word)]

    def require_placeholders(self, known: Collection[str]) -> None:
        """Raises ValueError("must ...") unless `{port}` is among them, and all are known."""
        for name in self.placeholders:
            if name not in known:
                raise ValueError(
                    f"must use one of {', '.join(map('{{{}}}'.format, known))} for {{{name}}}"
                )
        if "port" not in self.placeholders:
            raise ValueError("must pass {port} on, since each run has its own")

    def program(self) -> str:
        """The whole path of its first word. Raises MissingProgram."""
        # Path's own methods raise for a name that is too long, or a folder that is closed to us.
        if self.folder is not None and not os.path.isdir(self.folder):  # noqa: PTH112
            raise MissingProgram(f"there is no folder {quote(str(self.folder), 200)}")
        base = self.folder or Path()
        name = os.path.expanduser(self.words[0])  # noqa: PTH111 - Path would drop a ./
        is_path = Path(name).name != name
        if found := shutil.which(base.absolute() / name if is_path else name):
            if _has_windows_shebang(Path(found)):
                why = "its `#!` line ends in CRLF; save it with LF line ends"
                raise MissingProgram(f"cannot run {quote(name)}: {why}")
            return str(Path(found).absolute())
        if shutil.which(base.absolute() / name):
            raise MissingProgram(f"no program {quote(name)} is on the PATH; write ./{name}")
        exists = os.path.exists(base / name)  # noqa: PTH110
        why = "it is not an executable file" if exists else "there is no such program"
        raise MissingProgram(f"cannot run {quote(name)}: {why}")

    def filled_in(self, values: Mapping[str, object]) -> list[str]:
        """A list is several words where its placeholder stands alone, and else has commas."""

        def text(placeholder: re.Match[str]) -> str:
            value = values[placeholder[1]]
            return ",".join(value) if isinstance(value, list) else str(value)

        words: list[str] = []
        for word in self.words:
            alone = _PLACEHOLDER.fullmatch(word)
            several = values[alone[1]] if alone else None
            words += several if isinstance(several, list) else [_PLACEHOLDER.sub(text, word)]
        return words

    def or_with(self, arguments: Sequence[str]) -> "Command":
        """Those arguments are added if it has no placeholder."""
        return self if self.placeholders else Command((*self.words, *arguments), self.folder)


def _has_windows_shebang(program: Path) -> bool:
    """Unix would take the CR for a part of the interpreter's name."""
    with suppress(OSError), program.open("rb") as file:
        return os.name == "posix" and bool(re.fullmatch(rb"#!.*\r\n", file.readline(256)))
    return False
