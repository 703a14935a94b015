"""A strict GUI: it builds a world from the stream alone, and fails on a senseless line."""

NUMBERS_AT = {
    **dict.fromkeys("pnw ppo plv pin pex pbc pfk pdr pgt pdi eht ebo edi".split(), (0,)),  # noqa: SIM905
    "enw": (0, 1),
}


def truth(world, with_maturity=True):
    """A world in the form of `Mirror.state`."""
    at = world.grid.position
    return {
        "size": (world.grid.width, world.grid.height),
        "teams": list(world.teams),
        "tiles": {at(tile): pile for tile, pile in enumerate(world.floor.piles)},
        "players": {
            number: {
                "team": player.team.name,
                "at": at(player.tile),
                "facing": player.facing,
                "level": player.level,
                "inventory": player.inventory,
            }
            for number, player in world.players.items()
        },
        "eggs": {
            number: [egg.parent, at(egg.tile), with_maturity and egg.is_mature]
            for number, egg in world.eggs.items()
            if not egg.hidden
        },
        "rituals": sorted(at(ritual.tile) for ritual in world.rituals),
        "winner": world.winner and world.winner.name,
    }


class Mirror:
    def __init__(self, dialect="bare"):
        self.dialect = dialect
        self.state = {
            "size": None,
            "teams": [],
            "tiles": {},
            "players": {},
            "eggs": {},
            "rituals": [],
            "winner": None,
        }
        self._rest = b""

    def feed(self, data):
        *lines, self._rest = (self._rest + data).split(b"\n")
        for line in lines:
            name, *words = line.decode("latin-1").split(" ")
            self._apply(name, [self._value(name, *word) for word in enumerate(words)])
        return self

    def _value(self, name, index, word):
        if (
            name in ("tna", "seg", "smg")
            or (name, index) == ("pnw", 5)
            or (name == "pbc" and index)
        ):
            return word
        is_number = index >= 3 if name == "pic" else index in NUMBERS_AT.get(name, ())
        marked = self.dialect in ("hash", "42") or (self.dialect, name) == ("table", "pnw")
        assert word.startswith("#") == (is_number and marked), (name, index, word)
        return int(word.removeprefix("#"))

    def _apply(self, name, values):  # noqa: C901 - one case for each line of the wire
        state = self.state
        players, eggs = state["players"], state["eggs"]
        match name, *values:
            case "bct", x, y, *counts:
                state["tiles"][x, y] = tuple(counts)
            case "msz", width, height:
                state["size"] = (width, height)
            case "tna", team:
                state["teams"].append(team)
            case "pnw", n, x, y, facing, level, team:
                assert n not in players
                players[n] = {"team": team, "at": (x, y), "facing": facing, "level": level}
            case "ppo", n, x, y, facing:
                players[n].update(at=(x, y), facing=facing)
            case "plv", n, level:
                players[n]["level"] = level
            case "pin", n, x, y, *inventory:
                assert players[n]["at"] == (x, y)
                players[n]["inventory"] = inventory
            case "pdi", n:
                del players[n]
            case "enw", e, parent, x, y:
                assert e not in eggs
                eggs[e] = [parent, (x, y), False]
            case "eht", e:
                eggs[e][2] = True
            case "ebo" | "edi", e:
                del eggs[e]
            case "pic", x, y, level, *numbers:
                assert {players[n]["level"] for n in numbers} == {level}
                state["rituals"] = sorted([*state["rituals"], (x, y)])
            case "pie", x, y, 0 | 1:
                state["rituals"].remove((x, y))
            case "seg", team:
                state["winner"] = team
            case "pgt" | "pdr" | "pbc" | "pex" | "pfk", n, *_:
                assert n in players
            case _:
                assert name in ("sgt", "sst", "smg"), (name, values)
