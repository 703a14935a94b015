"""Register players and run a tournament on a running server, as its operator."""

import sys
from argparse import Namespace
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, TypeAlias

from twisted.internet.task import deferLater

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.cli.common.find_server import add_server_flags
from boardsvc.cli.common.operator_client import OperatorClient
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.cli.common.table import print_table
from boardsvc.core.text.json import JSONObject
from boardsvc.tournaments.standings import Format

Action: TypeAlias = Callable[[OperatorClient, Namespace], Coroutine[Any, Any, None]]

ASK_EVERY = 1.0


def configure(parser: Parser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def add(name: str, action: Action, text: str, *numbers: str) -> Parser:
        own: Parser = actions.add_parser(name, help=text, description=text)
        own.set_defaults(action=action, name=name)
        add_server_flags(own)
        for number in numbers:
            own.add_argument(number, type=int, help=f"the {number}'s number")
        return own

    players = add("players", _players, "register a class list, or list who is registered")
    players.add_argument("file", nargs="?", type=Path, help="CSV with name, address, key, bot")
    start = add("start", _start, "begin a tournament, and print its number")
    start.add_argument("kind", help="the game, such as einstein")
    # With "*", argparse would not take names that follow a flag.
    names = start.add_argument("players", nargs="+", metavar="NAME", help="registered players")
    names.required, names.default = False, []
    start.add_argument("--file", type=Path, help="a class list to register and enter")
    start.add_argument("--format", choices=list(map(str, Format)), default=Format.ROUND_ROBIN)
    start.add_argument("--rounds", type=int, metavar="N", help="of a Swiss")
    start.add_argument("--games", type=int, metavar="N", help="for each pairing (default: 1)")
    start.add_argument("--title")
    add("list", _list, "list the tournaments")
    show = add("show", _show, "print the standings, and who is awaited", "tournament")
    show.add_argument("--games", action="store_true", help="the games in place of the standings")
    show.add_argument("--csv", action="store_true", help="for a spreadsheet")
    show.add_argument("--wait", action="store_true", help="first wait for the end")
    add("pause", _control, "begin no more games", "tournament")
    add("resume", _control, "go on after a pause", "tournament")
    add("finish", _control, "end it with the results so far", "tournament")
    withdraw = add("withdraw", _control, "a player forfeits all its other games", "tournament")
    forfeit = add("forfeit", _control, "a player loses one game", "tournament", "game")
    for own in (withdraw, forfeit):
        own.add_argument("player", help="its name")
    result = add("result", _control, "set or correct a game's result", "tournament", "game")
    result.add_argument("scores", nargs="+", type=float, help="1, 0.5 or 0 for each seat")
    add("replay", _control, "have a game played again", "tournament", "game")


def run(arguments: Namespace) -> None:
    run_reactor(lambda reactor: arguments.action(OperatorClient(reactor, arguments), arguments))


async def _players(server: OperatorClient, arguments: Namespace) -> None:
    if arguments.file:
        players = await _register(server, arguments.file)
    else:
        players = (await server.get("operator/players"))["players"]
    print_table(("name", "known by"), [(each["name"], _known_by(each)) for each in players])


async def _start(server: OperatorClient, arguments: Namespace) -> None:
    listed = await _register(server, arguments.file) if arguments.file else []
    fields = {name: getattr(arguments, name) for name in ("kind", "format", "rounds", "games")}
    players = [*(each["name"] for each in listed), *arguments.players]
    body = {**fields, "title": arguments.title, "players": players}
    print((await server.post("operator/tournaments", body))["id"])


async def _list(server: OperatorClient, arguments: Namespace) -> None:
    columns = ("id", "title", "kind", "format", "entrants", "state")
    listed = (await server.get("tournaments"))["tournaments"]
    print_table(columns, [[each[column] for column in columns] for each in listed])


async def _show(server: OperatorClient, arguments: Namespace) -> None:
    path = f"tournaments/{arguments.tournament}"
    shown = await server.get(path)
    while arguments.wait and shown["state"] != "finished":
        await deferLater(server.reactor, ASK_EVERY)
        shown |= await server.get(f"{path}?since={shown['version']}")
    if arguments.csv:
        part = "games" if arguments.games else "standings"
        sys.stdout.buffer.write(await server.request("GET", f"{path}/{part}.csv"))
        return
    print(f"{shown['title']}: {shown['kind']}, {shown['format']}, {shown['state']}")
    if arguments.games:
        header = ("game", "round", *shown["seats"], "result", "match")
        print_table(header, [_game_row(game) for game in shown["pairings"]])
    else:
        columns = ("rank", "name", "played", "points", "wins", "draws", "losses")
        print_table(columns, [[row[column] for column in columns] for row in shown["standings"]])
    if shown["awaited"]:
        print(f"Awaited: {', '.join(shown['awaited'])}")


async def _control(server: OperatorClient, arguments: Namespace) -> None:
    game = f"games/{arguments.game}/" if "game" in arguments else ""
    body = {name: getattr(arguments, name) for name in ("player", "scores") if name in arguments}
    await server.post(f"operator/tournaments/{arguments.tournament}/{game}{arguments.name}", body)


async def _register(server: OperatorClient, file: Path) -> list[JSONObject]:
    try:
        class_list = file.read_bytes()
    except OSError as error:
        raise CommandError(f"cannot read {file}: {error.strerror}") from None
    return list((await server.post("operator/players/csv", class_list))["players"])


def _known_by(player: JSONObject) -> str:
    if player["bot"]:
        return f"a bot, {player['bot']}"
    return (
        " or ".join(filter(None, (player["address"], player["has_key"] and "a key"))) or "nothing"
    )


def _game_row(game: JSONObject) -> list[object]:
    scores = "-".join(f"{score:g}" for score in game["scores"] or ())
    result = scores if game["state"] == "played" else f"{scores} {game['state']}".strip()
    return [game["game"], game["round"], *game["players"], result, game["match"] or ""]
