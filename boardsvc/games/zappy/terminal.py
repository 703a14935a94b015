"""The reference server's console: the commands that `boardsvc zappy` reads on standard input."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from boardsvc.core.flags import on_or_off
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import decode
from boardsvc.games.zappy.match.controls import Controls
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.rules.grid import Grid
from boardsvc.games.zappy.rules.resources import WORDS, Pile, Resource

# What follows each command. All but `text`, `team`, `resource` and `true|false` are numbers.
USAGE = {
    "/clients": "",
    "/map": "",
    "/tile": "x y",
    "/help": "",
    "/clear": "",
    "/quit": "",
    "/pause": "",
    "/start": "",
    "/setFreq": "freq",
    "/send_ais": "text",
    "/send_guis": "text",
    "/broadcast": "text x y",
    "/setTile": "resource count x y",
    "/tp": "id x y",
    "/kill": "id",
    "/setLevel": "id level",
    "/setInventory": "id resource count",
    "/setClientsNb": "count",
    "/noFood": "true|false",
    "/noRefill": "true|false",
    "/fork": "team x y",
    "/incantate": "[level] x y",
}
MAX_TYPED = 16 * 1024
CLEAR_SCREEN = "\x1b[H\x1b[2J\x1b[3J"


def typed_lines(descriptor: int) -> Iterator[str]:
    """The lines of a file, each as soon as it is whole. Blocks; one that is too long is cut."""
    # Unbuffered, as a buffer's lock would be held by the waiting thread when Python exits.
    with suppress(OSError), open(descriptor, "rb", buffering=0, closefd=False) as file:
        while line := file.readline(MAX_TYPED):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = file.readline(MAX_TYPED)
            yield decode(line, "replace")


class Terminal:
    def __init__(self, current: Callable[[], LiveWorld], quit: Callable[[], object]) -> None:
        self._current = current
        self._quit = quit

    def obey(self, line: str) -> Iterable[str]:
        """Carry out one line, or raise a Refusal that names its command.

        What is to be printed no longer depends on the world, so any thread may take its time.
        """
        if not line.strip():
            return ()
        name, *rest = line.split(maxsplit=1)
        if name not in USAGE:
            close = get_close_matches(name[:40], USAGE, n=1)
            hint = f"did you mean {close[0]}?" if close else "/help lists the commands"
            raise Refusal("unknown-command", f"unknown command {quote(name)}; {hint}")
        try:
            return self._carry_out(name, _arguments(name, "".join(rest).strip()))
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{name}: {refusal}") from None

    def _carry_out(self, name: str, arguments: list[Any]) -> Iterable[str]:
        live = self._current()
        live.flush()
        world = live.world
        match name, *arguments:
            case ["/clients"]:
                return list(_clients(live))
            case ["/map"]:
                return _whole_map(world.grid, world.floor.piles.copy())
            case "/tile", x, y:
                return [_tile(x, y, world.floor.piles[world.tile_at(x, y)])]
            case ["/help"]:
                return [f"{command} {usage}".rstrip() for command, usage in USAGE.items()]
            case ["/clear"]:
                return [CLEAR_SCREEN]
            case ["/quit"]:
                self._quit()
            case _:
                _control(live, name, arguments)
                live.flush()
        return ()


def _control(live: LiveWorld, name: str, arguments: list[Any]) -> None:  # noqa: C901 - a table
    controls = Controls(live)
    match name, *arguments:
        case ["/pause"]:  # on the reference, only a second one ends it
            controls.set_world(paused=not live.clock.paused)
        case ["/start"]:
            controls.set_world(paused=False)
        case "/setFreq", freq:
            controls.set_world(freq=freq)
        case "/setClientsNb", count:
            controls.set_world(slots=count)
        case "/noFood", off:
            controls.set_world(hunger=not off)
        case "/noRefill", off:
            controls.set_world(refill=not off)
        case "/send_ais", text:
            controls.tell_ais(text)
        case "/send_guis", text:
            controls.tell_guis(text)
        case "/broadcast", text, x, y:
            controls.broadcast(text, x, y)
        case "/setTile", resource, count, x, y:
            controls.set_tile(x, y, {resource: count})
        case "/tp", number, x, y:
            controls.set_player(number, at=(x, y))
        case "/kill", number:
            controls.kill(number)
        case "/setLevel", number, level:
            controls.set_player(number, level=level)
        case "/setInventory", number, resource, count:
            controls.set_player(number, inventory={resource: count})
        case "/fork", team, x, y:
            controls.lay_egg(team, x, y)
        case "/incantate", *level, x, y:
            controls.begin_ritual(x, y, *level)


def _arguments(name: str, text: str) -> list[Any]:
    """A `text` keeps its spaces, and as on the reference, its quotes."""
    wanted = USAGE[name].split()
    words = text.rsplit(maxsplit=len(wanted) - 1) if "text" in wanted else text.split()
    if len(words) != len(wanted):
        wanted = [each for each in wanted if not each.startswith("[")]
    if len(words) != len(wanted):
        raise Refusal("wrong-arguments", f"it takes {USAGE[name] or 'no argument'}")
    return [_argument(kind.strip("[]"), word) for kind, word in zip(wanted, words, strict=True)]


def _argument(kind: str, word: str) -> object:
    if kind in ("text", "team"):
        return word
    if kind == "resource":
        if word.lower() in WORDS:
            return WORDS[word.lower()]
        problem = f"the resource must be one of {', '.join(WORDS)}"
    elif kind == "true|false":
        try:
            return on_or_off(word)
        except ValueError:
            problem = "it takes true or false"
    elif re.fullmatch(r"#?[0-9]{1,18}", word):
        return int(word.removeprefix("#"))
    else:
        problem = f"{kind} must be a whole number"
    raise Refusal("wrong-arguments", f"{problem}, not {quote(word)}")


def _clients(live: LiveWorld) -> Iterator[str]:
    world = live.world
    for player in world.players.values():
        yield (
            f"AI {player.number}: team {player.team.name}, level {player.level}, "
            f"at {world.grid.position(player.tile)}, facing {player.facing.name.lower()}, "
            f"food {player.inventory[Resource.FOOD]}"
        )
    yield f"AIs: {len(world.players)}, GUIs: {len(live.audience.viewers)}"


def _whole_map(grid: Grid, piles: list[Pile]) -> Iterator[str]:
    for x in range(grid.width):
        for y in range(grid.height):
            yield _tile(x, y, piles[grid.tile(x, y)]) + "\n<======>"
        yield "<==============>"


def _tile(x: int, y: int, pile: Pile) -> str:
    counts = (f"{word.capitalize()}: {pile[resource]}" for word, resource in WORDS.items())
    return "\n".join([f"Tile: [{x}][{y}]", *counts])
