"""The actions of `boardsvc tournament` that keep the register of players."""

import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.cli.common.operator_client import OperatorClient
from boardsvc.cli.common.table import print_table
from boardsvc.core.text import escaped, fold
from boardsvc.core.text.json import JSONObject
from boardsvc.core.text.names import read_name

PLAYERS = "operator/players"
CARDS_A_REQUEST = 1_000
#: The server names these as its API does.
FIELD = re.compile(r"`(update|reassign|class|encoding|columns|first-line)`")
#: For a row of a preview that gives no key and no address, by its status.
UNKNOWN_BY = {"new": "a new key", "namesake": "a new key", "known": "as before", "refused": ""}


def configure(add: Callable[..., Parser]) -> None:
    players = add("players", _players, "register a class list, or list who is registered")
    players.add_argument("file", nargs="?", type=Path, help="CSV, pasted text or .xlsx")
    add_list_flags(players, "the class of everyone in the file, or the class to list")
    players.add_argument("--dry-run", action="store_true", help="only show how the file is read")
    keys = add("keys", _keys, "give these players new keys, or make those that a class lacks")
    keys.add_argument("--replace", action="store_true", help="new ones for the whole class")
    _add_cards_flag(keys)
    erase = add("erase", _erase, "erase these players, or a class. Their games stay")
    erase.add_argument("--yes", action="store_true", help="do it; it cannot be undone")
    for own in (keys, erase):
        own.add_argument("players", nargs="*", metavar="NAME")
    rename = add("rename", _rename, "change a player's name or class")
    rename.add_argument("player", metavar="NAME")
    rename.add_argument("new_name", nargs="?", metavar="NEW_NAME")
    rename.add_argument("--to-class", metavar="CLASS")
    for own in (keys, erase, rename):
        own.add_argument("--class", dest="group", default="", metavar="CLASS")


def add_list_flags(parser: Parser, about_class: str) -> None:
    add = parser.add_argument
    add("--class", dest="group", default="", metavar="CLASS", help=about_class)
    add("--encoding", help="of a file that is not Unicode, such as windows-1252")
    add("--columns", metavar="LIST", help="what each holds, such as name,surname,-,key")
    add("--first-line", type=int, metavar="N", help="where the players begin")
    add("--update", action="store_true", help="a name that is registered is that same player")
    add("--reassign", action="store_true", help="take keys and addresses from their holders")
    _add_cards_flag(parser)


def _add_cards_flag(parser: Parser) -> None:
    parser.add_argument("--cards", type=Path, metavar="FILE", help="a new HTML file, to print")


async def register(server: OperatorClient, arguments: Namespace) -> list[JSONObject]:
    _check_cards(arguments.cards)
    return list((await _send_list(server, "csv", arguments))["players"])


async def preview(server: OperatorClient, arguments: Namespace) -> list[JSONObject]:
    found = await _send_list(server, "preview", arguments)
    if found["encodings"]:
        ways = [f"{each['encoding']}: {', '.join(each['names'])}" for each in found["encodings"]]
        cause = "the list is not UTF-8; give the --encoding in which its names are right"
        raise CommandError("\n  ".join(map(escaped, [cause, *ways])))
    if not found["players"]:
        await _send_list(server, "csv", arguments)  # which is refused, with the cause
    return list(found["players"])


async def of_class(server: OperatorClient, group: str) -> list[JSONObject]:
    if not (players := (await server.get(PLAYERS, {"class": group}))["players"]):
        raise CommandError(f"no player is in a class called {escaped(group)}")
    return list(players)


async def hand_out(
    server: OperatorClient, players: Sequence[JSONObject], cards: Path | None
) -> None:
    """Keys that were made are printed in any case, as they cannot be asked for again."""
    if made := [(each["name"], each["key"]) for each in players if each["key_made"]]:
        print("These keys are not shown again:")
        print_table(("name", "key"), made)
    if cards is None:
        return
    wanted = [{it: each[it] for it in ("name", "class", "key")} for each in players if each["key"]]
    found = []
    for first in range(0, len(wanted), CARDS_A_REQUEST):
        body = {"players": wanted[first : first + CARDS_A_REQUEST]}
        found += (await server.post(f"{PLAYERS}/cards", body))["cards"]
    if not found:
        raise CommandError("there is no card to print, as only a key that is given now is known")
    try:
        cards.touch(mode=0o600)
        cards.write_text(_cards_page(found), "utf-8")
    except OSError as error:
        raise CommandError(f"cannot write {cards}: {error.strerror}") from None
    print(f"Open {cards} in a browser, and print it.")


async def _players(server: OperatorClient, arguments: Namespace) -> None:
    if not arguments.file:
        listed = (await server.get(PLAYERS, {"class": arguments.group}))["players"]
        _print_players(listed, ["" for _ in listed])
    elif arguments.dry_run:
        rows = [{**each, "has_key": each["key"]} for each in await preview(server, arguments)]
        _print_players(rows, [_flagged(each["problem"]) or each["status"] for each in rows])
    else:
        listed = await register(server, arguments)
        _print_players(listed, ["new" if each["new"] else "known" for each in listed])
        await hand_out(server, listed, arguments.cards)


async def _keys(server: OperatorClient, arguments: Namespace) -> None:
    _check_cards(arguments.cards)
    ids = [each["id"] for each in await _chosen(server, arguments.players, arguments.group)]
    body = {"players": ids, "replace": arguments.replace or bool(arguments.players)}
    if not (players := (await server.post(f"{PLAYERS}/keys", body))["players"]):
        raise CommandError("nobody there lacks a key; name those who need a new one, or --replace")
    await hand_out(server, players, arguments.cards)


async def _rename(server: OperatorClient, arguments: Namespace) -> None:
    [player] = await _chosen(server, [arguments.player], arguments.group)
    body = {"name": arguments.new_name, "class": arguments.to_class}
    await server.post(f"{PLAYERS}/{player['id']}/rename", body)


async def _erase(server: OperatorClient, arguments: Namespace) -> None:
    players = await _chosen(server, arguments.players, arguments.group)
    if not arguments.yes:
        names = escaped(", ".join(each["name"] for each in players))
        raise CommandError(f"this would erase, for good: {names}; add --yes to do it")
    await server.post(f"{PLAYERS}/erase", {"players": [each["id"] for each in players]})


async def _chosen(server: OperatorClient, names: Sequence[str], group: str) -> list[JSONObject]:
    if not (names or group):
        raise CommandError("name the players, or give a --class")
    if not names:
        return await of_class(server, group)
    chosen = []
    for name in map(read_name, names):
        near = (await server.get(PLAYERS, {"search": name, "class": group}))["players"]
        found = [each for each in near if fold(each["name"]) == fold(name)]
        if len(found) != 1:
            problem = "several players are called {}; give its --class"
            raise CommandError((problem if found else "no player is called {}").format(name))
        chosen += found
    return chosen


async def _send_list(server: OperatorClient, action: str, arguments: Namespace) -> JSONObject:
    try:
        data = arguments.file.read_bytes()
    except OSError as error:
        raise CommandError(f"cannot read {arguments.file}: {error.strerror}") from None
    query = {
        name: getattr(arguments, name) for name in ("encoding", "columns", "update", "reassign")
    }
    query |= {"class": arguments.group, "first-line": arguments.first_line}
    try:
        return await server.post(f"{PLAYERS}/{action}", data, query)
    except CommandError as error:
        raise CommandError(_flagged(str(error))) from None


def _flagged(reason: str) -> str:
    return FIELD.sub(r"--\1", reason)


def _check_cards(file: Path | None) -> None:
    if file is not None and file.exists():
        raise CommandError(f"{file} exists, and may hold the only copy of other keys")
    if file is not None and not file.parent.is_dir():
        raise CommandError(f"there is no folder {file.parent}")


def _print_players(players: Sequence[JSONObject], notes: Sequence[str]) -> None:
    rows = [
        (each["name"], each["class"], _known_by(each), note)
        for each, note in zip(players, notes, strict=True)
    ]
    print_table(("name", "class", "known by", ""), rows)


def _known_by(player: JSONObject) -> str:
    if player["bot"]:
        return f"a bot, {player['bot']}"
    ways = filter(None, (player["address"], player["has_key"] and "a key"))
    return " or ".join(ways) or UNKNOWN_BY.get(player.get("status", ""), "nothing yet")


def _cards_page(cards: Sequence[JSONObject]) -> str:
    style = (files("boardsvc.web") / "static/tournaments/cards.css").read_text("utf-8")
    card = (
        '<li class="key-card"><div><h2>{name}</h2><p>{class}</p><code>{key}</code>'
        '<a href="{link}">{link}</a></div>'
        '<svg viewBox="0 0 {size} {size}"><path d="{path}"/></svg></li>\n'
    )
    items = [card.format_map({it: escape(str(each[it])) for it in each}) for each in cards]
    return (
        f'<!doctype html>\n<meta charset="utf-8">\n<title>Keys</title>\n<style>\n{style}</style>\n'
        f'<ul class="key-cards">\n{"".join(items)}</ul>\n'
    )
