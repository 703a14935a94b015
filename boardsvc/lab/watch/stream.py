"""Another server's GUI stream, less what is unsound or known already."""

import re
from collections.abc import Callable

from boardsvc.core.refusal import quote
from boardsvc.lab.gui_lines import Line, Unreadable, parse_line
from boardsvc.lab.gui_world import Contradiction, SeenWorld

MAX_KINDS_OF_FLAW = 100


class FilteredStream:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self.world = SeenWorld()
        self.flagged = 0
        #: `#` if the server writes that before a new player's number.
        self.prefix = "#"
        #: Where sound lines go, once the world has taken them in, and new notices.
        self.on_line: Callable[[Line], None] = lambda line: None
        #: A `smg` for the first flaw of each kind.
        self.notices: list[Line] = []
        self._tell = tell
        self._kinds: set[tuple[str, str]] = set()
        #: False while a ritual that began before we joined may still be running.
        self.knows_every_ritual = False

    def take(self, text: str) -> None:
        """One line, as Latin-1."""
        line = parse_line(text)
        if isinstance(line, Unreadable):
            self.flag(text, line.reason)
        elif not self._is_known(line):
            if line.name == "pnw":
                self.prefix = "#" if text.split()[1].startswith("#") else ""
            try:
                self.world.apply(line)
            except Contradiction as contradiction:
                if line.name != "pie" or self.knows_every_ritual:
                    self.flag(text, str(contradiction))
            else:
                self.on_line(line)

    def flag(self, text: str, reason: str) -> None:
        """The first flaw of each kind is shown, and the others are only counted."""
        self.flagged += 1
        kind = text.strip().partition(" ")[0][:20], re.sub(r"-?\d+", "", reason)
        if kind not in self._kinds and len(self._kinds) < MAX_KINDS_OF_FLAW:
            self._kinds.add(kind)
            notice = f"Flagged {quote(text.encode('latin-1'), 80)}: {reason}."
            self._tell(notice)
            self.notices.append(Line("smg", text=notice.encode().decode("latin-1")))
            self.on_line(self.notices[-1])

    def _is_known(self, line: Line) -> bool:
        """Servers repeat the map, and polling repeats the players."""
        world = self.world
        match line.name, *line.numbers:
            case "bct", int(x), int(y), *_:
                return world.tiles.get((x, y)) == line.numbers[2:]
            case "ppo" | "plv" | "pin", int(number), *_ if number in world.players:
                is_news = line.name == "pin" and not world.players[number].inventory_is_told
                return not is_news and world.player_line(line.name, number) == line
            case "sgt" | "sst", freq:
                return freq == world.freq
            case ["tna"]:
                return line.text in world.teams
        return line.name in ("suc", "sbp") or line == Line("msz", world.size or ())
