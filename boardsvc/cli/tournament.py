"""Register players and run a tournament on a running server, as its operator."""

import sys
from argparse import Namespace
from collections.abc import Callable, Coroutine
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, TypeAlias

from twisted.internet.task import deferLater

from boardsvc.cli import tournament_players
from boardsvc.cli.common.arguments import Parser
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

    tournament_players.configure(add)
    start = add("start", _start, "begin a tournament, and print its number")
    start.add_argument("kind", help="the game, such as einstein")
    # With "*", argparse would not take names that follow a flag.
    names = start.add_argument("players", nargs="+", metavar="NAME", help="registered players")
    names.required, names.default = False, []
    start.add_argument("--file", type=Path, help="a class list to register and enter")
    tournament_players.add_list_flags(start, "the class to enter, or of the file or the names")
    start.add_argument("--format", choices=list(map(str, Format)), default=Format.ROUND_ROBIN)
    start.add_argument("--rounds", type=int, metavar="N", help="of a Swiss")
    start.add_argument("--games", type=int, metavar="N", help="for each pairing (default: 1)")
    start.add_argument("--title")
    start.add_argument("--dry-run", action="store_true", help="only say how many games it makes")
    add("list", _list, "list the tournaments")
    show = add("show", _show, "print the standings, and who is awaited", "tournament")
    show.add_argument("--games", action="store_true", help="the games in place of the standings")
    show.add_argument("--csv", action="store_true", help="for a spreadsheet")
    show.add_argument("--trf", action="store_true", help="as FIDE's Tournament Report File")
    show.add_argument("--wait", action="store_true", help="first wait for the end")
    add("pause", _control, "begin no more games", "tournament")
    add("resume", _control, "go on after a pause", "tournament")
    add("finish", _control, "end it with the results so far", "tournament")
    enter = add("enter", _enter, "add a latecomer, who is registered", "tournament")
    enter.add_argument("--class", dest="group", default="", metavar="CLASS", help="its class")
    reinstate = add("reinstate", _control, "undo a withdrawal", "tournament")
    withdraw = add("withdraw", _control, "a player forfeits all its other games", "tournament")
    forfeit = add("forfeit", _control, "a player loses one game", "tournament", "game")
    for own in (enter, reinstate, withdraw, forfeit):
        own.add_argument("player", help="its name")
    result = add("result", _control, "set or correct a game's result", "tournament", "game")
    result.add_argument("scores", nargs="+", type=float, help="1, 0.5 or 0 for each seat")
    add("replay", _control, "have a game played again", "tournament", "game")


def run(arguments: Namespace) -> None:
    run_reactor(lambda reactor: arguments.action(OperatorClient(reactor, arguments), arguments))


async def _start(server: OperatorClient, arguments: Namespace) -> None:
    terms = {name: getattr(arguments, name) for name in ("kind", "format", "rounds", "games")}
    named = [{"name": name, "class": arguments.group} for name in arguments.players]
    listed: list[JSONObject] = []
    if arguments.file:
        listed = await tournament_players.preview(server, arguments)
    elif arguments.group and not named:
        listed = await tournament_players.of_class(server, arguments.group)
    query = {**terms, "entrants": len(listed) + len(named)}
    size = _size_text(await server.get("operator/tournaments/size", query))
    if arguments.dry_run:
        print(size)
        return
    if arguments.file:
        listed = await tournament_players.register(server, arguments)
        # Only the tournament's number goes to standard output, for a script to read.
        with redirect_stdout(sys.stderr):
            await tournament_players.hand_out(server, listed, arguments.cards)
    players = [*({"id": each["id"]} for each in listed), *named]
    body = {**terms, "title": arguments.title, "players": players}
    number = (await server.post("operator/tournaments", body))["id"]
    print(size, file=sys.stderr)
    print(number)


def _size_text(size: JSONObject) -> str:
    games = "1 game" if size["games"] == 1 else f"{size['games']:,} games"
    text = f"It makes {games}, and up to {size['games_each']:,} for a player."
    if swiss := size["swiss"]:
        flags = f"--format swiss --rounds {swiss['rounds']}"
        text += f" A Swiss makes {swiss['games']:,}, and {swiss['games_each']} each: {flags}"
    return text


async def _enter(server: OperatorClient, arguments: Namespace) -> None:
    body = {"name": arguments.player, "class": arguments.group}
    await server.post(f"operator/tournaments/{arguments.tournament}/enter", body)


async def _list(server: OperatorClient, arguments: Namespace) -> None:
    columns = ("id", "title", "kind", "format", "entrants", "state")
    listed = (await server.get("tournaments"))["tournaments"]
    print_table(columns, [[each[column] for column in columns] for each in listed])


async def _show(server: OperatorClient, arguments: Namespace) -> None:
    path = f"tournaments/{arguments.tournament}"
    shown = await server.get(path)
    while arguments.wait and shown["state"] != "finished":
        await deferLater(server.reactor, ASK_EVERY)
        shown |= await server.get(path, {"since": shown["version"]})
    if arguments.csv or arguments.trf:
        name = (
            "report.trf" if arguments.trf else "games.csv" if arguments.games else "standings.csv"
        )
        sys.stdout.buffer.write(await server.request("GET", f"{path}/{name}"))
        return
    print(f"{shown['title']}: {shown['kind']}, {shown['format']}, {shown['state']}")
    if arguments.games:
        header = ("game", "round", *shown["seats"], "result", "match")
        print_table(header, [_game_row(game) for game in shown["pairings"]])
    else:
        # With the tie-breaks, which say why equal points have different ranks.
        ties = (
            "buchholz" if shown["format"] == Format.SWISS else "head_to_head",
            "sonneborn_berger",
        )
        columns = ("rank", "name", "played", "points", "wins", "draws", "losses", *ties)
        rows = [
            [*(row[column] for column in columns), "withdrawn" * row["withdrawn"]]
            for row in shown["standings"]
        ]
        print_table((*columns, ""), rows)
    if byes := [f"{each['player']} (round {each['round']})" for each in shown["byes"]]:
        print(f"Byes: {', '.join(byes)}")
    for round in shown["relaxed"]:
        print(f"FIDE's rules left no pairing for round {round}, so a rematch was allowed.")
    if shown["awaited"]:
        print(f"Awaited: {', '.join(shown['awaited'])}")


async def _control(server: OperatorClient, arguments: Namespace) -> None:
    game = f"games/{arguments.game}/" if "game" in arguments else ""
    body = {name: getattr(arguments, name) for name in ("player", "scores") if name in arguments}
    await server.post(f"operator/tournaments/{arguments.tournament}/{game}{arguments.name}", body)


def _game_row(game: JSONObject) -> list[object]:
    scores = "-".join(f"{score:g}" for score in game["scores"] or ())
    result = scores if game["state"] == "played" else f"{scores} {game['state']}".strip()
    return [game["game"], game["round"], *game["players"], result, game["match"] or ""]
