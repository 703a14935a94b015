"""The server's command line and config file, put together from the flags of its games."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from attrs import evolve
from twisted.python import usage

from boardsvc.core import flags
from boardsvc.core.flags import Flag, Settings, StartupError, server
from boardsvc.core.flags.server import CONFIG
from boardsvc.core.flags.text_file import read_toml
from boardsvc.core.game import IGame, is_bundled, leave_out
from boardsvc.core.refusal import quote

LIMITS: Sequence[Flag[Any]] = (
    server.MAX_CONNECTIONS,
    server.MAX_CONNECTIONS_EACH,
    server.IDLE_TIMEOUT,
    server.MAX_MATCHES,
    server.MAX_MATCHES_EACH,
)


def flag_groups(games: Sequence[IGame]) -> dict[str, Sequence[Flag[Any]]]:
    # A server of one TCP game opens HTTP only if asked.
    http = (
        evolve(server.HTTP_PORT, default=None)
        if len(games) == 1 and games[0].port
        else server.HTTP_PORT
    )
    return {
        "Server": (
            server.GAMES,
            http,
            server.INTERFACE,
            server.PUBLIC,
            server.TRUSTED_PROXIES,
            server.KEEPALIVE,
            server.NO_MDNS,
            server.DATA,
            server.KEEP_DAYS,
            server.SEED,
            server.ROUGH_NETWORK,
            CONFIG,
        ),
        "Bots": (server.DEMO, server.BOTS_AFTER, server.BOT_LEVEL),
        **{game.title: _flags_of(game) for game in games},
        "Cluster": (server.DATABASE, server.NODE_PORT),
        "Limits": LIMITS,
    }


def without_clashes(games: Sequence[IGame]) -> list[IGame]:
    """Leave out each game that has a flag of the server's, or of a game before it."""
    owners = dict.fromkeys(["help", "version", *_by_name(flag_groups([]).values())], "the server")
    kept = []
    for game in sorted(games, key=lambda game: not is_bundled(game)):
        names = [flag.name for flag in _flags_of(game)]
        if clash := next((name for name in names if name in owners), None):
            leave_out(game, f"its flag --{clash} belongs to {owners[clash]}")
        else:
            owners |= dict.fromkeys(names, game.record.kind)
            kept.append(game)
    return [game for game in games if game in kept]


def chosen_games(games: Sequence[IGame], settings: Settings) -> list[IGame]:
    """Those that `--games` names, or else all."""
    kinds = [game.record.kind for game in games]
    chosen = settings[server.GAMES] or kinds
    if unknown := next((kind for kind in chosen if kind not in kinds), None):
        raise StartupError(f"{server.GAMES} takes {', '.join(kinds)}, not {quote(unknown)}")
    return [game for game in games if game.record.kind in chosen]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StartupError(message)


class ServerOptions(usage.Options):
    """What twistd asks for, on argparse as every other command is. It leaves `settings`."""

    settings: Settings

    def __init__(self, games: Sequence[IGame], installed: Sequence[IGame]) -> None:
        super().__init__()
        self.games = games
        self.groups = flag_groups(games)
        self._known = _by_name(self.groups.values())
        #: Keys that a config file may hold for games that this server leaves out.
        self._foreign_keys = _by_name(flag_groups(installed).values()).keys() - self._known

    def add_to(self, parser: argparse.ArgumentParser) -> None:
        parser.usage = "%(prog)s [FLAGS]"
        for title, group in self.groups.items():
            section = parser.add_argument_group(title)
            for flag in group:
                kind: dict[str, Any] = (
                    {"metavar": flag.metavar}
                    if flag.metavar
                    else {"action": "store_const", "const": "on"}
                )
                described = flag.described.replace("%", "%%")
                section.add_argument(str(flag), dest=flag.name, help=described, **kind)

    def take(self, arguments: argparse.Namespace) -> None:
        """Read the flags that `add_to` offered, and the config file. Raises StartupError."""
        known = self._known
        given = {
            name: parse_flag(flag, text, str(flag))
            for name, flag in known.items()
            if (text := getattr(arguments, name)) is not None
        }
        from_file = self._read_config(given[CONFIG.name], known) if CONFIG.name in given else {}
        self.settings = Settings({f.name: f.default for f in known.values()} | from_file | given)
        chosen_games(self.games, self.settings)

    def parseOptions(self, options: Sequence[str] | None = None) -> None:
        # twistd would bury a UsageError under the whole help text.
        try:
            self.take(self._parser().parse_args(options))
        except StartupError as error:
            raise SystemExit(f"boardsvc: {error}") from None

    def __str__(self) -> str:
        return self._parser().format_help()

    def _parser(self) -> argparse.ArgumentParser:
        parser = _Parser(f"twistd {getattr(self.parent, 'subCommand', 'boardsvc')}")
        self.add_to(parser)
        return parser

    def _read_config(self, path: Path, known: Mapping[str, Flag[Any]]) -> dict[str, Any]:
        values = {}
        for key, value in read_toml(path, CONFIG).items():
            name = key.replace("_", "-")
            if name in known and name != CONFIG.name:
                where = f"{CONFIG}: {name} in {path}"
                values[name] = parse_flag(known[name], flags.as_text(value), where)
            elif name not in self._foreign_keys:
                close = get_close_matches(name, known.keys() - {CONFIG.name}, n=1)
                hint = f"; did you mean `{close[0]}`?" if close else ""
                raise StartupError(f"{CONFIG}: {path} has an unknown key {quote(key)}{hint}")
        return values


def parse_flag(flag: Flag[Any], text: str, where: str) -> Any:
    try:
        return flag.parse(text.strip())
    except ValueError as error:
        raise StartupError(f"{where} {error}, not {quote(text)}") from None


def _flags_of(game: IGame) -> Sequence[Flag[Any]]:
    return (*filter(None, [game.port]), *game.options)


def _by_name(groups: Iterable[Sequence[Flag[Any]]]) -> dict[str, Flag[Any]]:
    return {flag.name: flag for group in groups for flag in group}
