"""Argument parsing that shares the server's flags, and fails in one line."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable
from typing import Any, NoReturn, TypeVar

from boardsvc.core.flags import Flag, Settings
from boardsvc.core.refusal import quote

T = TypeVar("T")


class CommandError(Exception):
    """Why a subcommand failed, as one line."""


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")

    def add_flag(self, flag: Flag[Any], *spellings: str) -> None:
        """Offer one of the server's flags, under its own name unless others are given."""
        spellings = spellings or (str(flag),)
        if flag.metavar is None:
            self.add_argument(*spellings, dest=flag.name, action="store_true", help=flag.help)
        else:
            self.add_argument(
                *spellings,
                dest=flag.name,
                type=checked(flag.parse),
                default=flag.default,
                metavar=flag.metavar,
                help=flag.described,
            )


def checked(parse: Callable[[str], T]) -> Callable[[str], T]:
    """A flag's parser, as an argparse `type` that keeps its message."""

    def convert(text: str) -> T:
        try:
            return parse(text.strip())
        except ValueError as error:
            raise ArgumentTypeError(f"{error}, not {quote(text)}") from None

    return convert


def settings_from(arguments: Namespace, flags: Iterable[Flag[Any]]) -> Settings:
    return Settings({flag.name: getattr(arguments, flag.name) for flag in flags})
