"""Faults that students' servers have, each laid over our own server from outside it."""

import re

from boardsvc.lab.common.process import Exit, Usage
from tests.lab.check.zappy_server.simulation import Fault


class Says(Fault):
    """Rewrites what the server says; if `after` is given, only while that was last heard."""

    def __init__(self, pattern, replacement, after=""):
        self._pattern, self._replacement, self._after = re.compile(pattern), replacement, after

    def said(self, link, line):
        if not re.match(self._after, link.last_heard):
            return line
        return self._pattern.sub(self._replacement, line, count=1)


def never_says(pattern, after=""):
    return Says(f"^{pattern}.*\n", "", after)


class Hears(Fault):
    def __init__(self, *pairs):
        self._pairs = pairs

    def heard(self, link, line):
        for pattern, replacement in self._pairs:
            if re.match(pattern, line):
                return re.sub(pattern, replacement, line, count=1)
        return line


class Pretends(Fault):
    """Answers a command, and does nothing."""

    def __init__(self, pattern, reply="ok\n"):
        self._pattern, self._reply = pattern, reply

    def heard(self, link, line):
        if re.match(self._pattern, line):
            link.tell(self._reply, delay=0.03)
            return ""
        return line


class Crashes(Fault):
    def __init__(self, pattern):
        self._pattern = pattern

    def heard(self, link, line):
        if re.match(self._pattern, line):
            link.server.crash()
        return line


class CrashesWhenLeft(Fault):
    def __init__(self, after):
        self._after = after

    def left(self, link):
        if re.fullmatch(self._after, link.last_heard):
            link.server.crash("SIGPIPE")


class HangsUpInPlaceOfKo(Fault):
    def said(self, link, line):
        if line == "ko\n" and link.name == link.last_heard:
            link.close()
        return line


class Flags(Fault):
    def __init__(self, **changes):
        self._changes = changes

    def start(self, flags):
        for name, change in self._changes.items():
            name = name.replace("_", "-")
            flags[name] = change(flags[name]) if callable(change) else change


class Exits(Fault):
    def __init__(self, when, how):
        self._when, self._how = when, how

    def start(self, flags):
        return self._how if self._when(flags) else None


class Reads(Fault):
    def __init__(self, take):
        self._take = take

    def read(self, link, data):
        return self._take(data)


class Delays(Fault):
    """Holds a line up, and with it all that follow."""

    def __init__(self, pattern, seconds, after=""):
        self._pattern, self._seconds, self._after = pattern, seconds, after

    def said(self, link, line):
        if re.match(self._pattern, line) and re.match(self._after, link.last_heard):
            link.tell(line, delay=self._seconds)
            return ""
        return line


class SleepsThroughForks(Fault):
    """Nobody is answered until the forks that it has read are over."""

    _wakes_at = 0

    def heard(self, link, line):
        if line == "Fork\n":
            self._wakes_at = max(self._wakes_at, link.server.simulation.clock.seconds()) + 0.42
        return line

    def said(self, link, line):
        link.tell(line, delay=max(0, self._wakes_at - link.server.simulation.clock.seconds()))
        return ""


class OnlyTheFirstGuiIsTold(Fault):
    def said(self, link, line):
        guis = [each for each in link.server.links if each.name == "GRAPHIC"]
        return "" if line.startswith("pnw") and link is not guis[0] else line


class BlindAtTheEdge(Fault):
    _at_edge = False

    def said(self, link, line):
        if line.startswith("ppo"):
            self._at_edge = line.split()[2] == "0"
        return "[ player,,, ]\n" if self._at_edge and line.startswith("[") else line


class Tiles(Fault):
    """Rewrites the counts in `bct`, given also the counts that it last reported of that tile."""

    def __init__(self, change):
        self._change = change

    def start(self, flags):
        self._reported = {}

    def said(self, link, line):
        name, *words = line.split()
        if name != "bct":
            return line
        x, y, *counts = map(int, words)
        counts = map(self._change, counts, self._reported.get((x, y), counts))
        self._reported[x, y] = list(counts)
        return f"bct {x} {y} {' '.join(map(str, self._reported[x, y]))}\n"


class Sticks(Fault):
    def __init__(self, when):
        self._when = when

    def read(self, link, data):
        link.server.is_stuck |= self._when(link, data)
        return data


class NotFrozen(Fault):
    _participant = None

    def said(self, link, line):
        if line.startswith("Elevation") and link.last_heard != "Incantation":
            self._participant = link
        return line

    def heard(self, link, line):
        return Pretends("Right").heard(link, line) if link is self._participant else line


class RoomFor32(Fault):
    def said(self, link, line):
        return line if link in link.server.links[:32] else ""


class DividesInWholeSeconds(Fault):
    """Above 126 ticks a second, food lasts for 0 seconds."""

    def said(self, link, line):
        return "dead\n" if line == "ok\n" and int(link.server.command.split()[-1]) > 126 else line


class Spins(Fault):
    """As on a busy machine, where it gets a tenth of a core."""

    def usage(self, server):
        return Usage(server.simulation.clock.seconds() / 10, runnable=True)


class AnswersFirst(Fault):
    """It answers a command as that begins, and so each reply is one command early."""

    def read(self, link, data):
        if data.startswith("Forward"):
            link.tell("ok\n")
        return data.replace("Forward\n", "", 1)


def with_tiles(change):
    """Rewrites the tiles of a `Look`."""
    return Says(r"^\[( player.*) \]", lambda look: f"[{','.join(change(look[1].split(',')))} ]")


def with_direction(line, change):
    return Says(rf"^({line} )(\d)", lambda match: f"{match[1]}{change(int(match[2]))}")


def clockwise(direction):
    return direction and (9 - direction) % 8 + 1


def faster(factor):
    return Flags(freq=lambda freq: str(int(int(freq) * factor)))


def _is_wide(flags):
    return flags["width"] == "wide"


# The fault, the check that must fail, and a part of what that check says.
FAULTS = {
    "it never starts": (Exits(bool, Exit(84)), "arguments.start", "status 84"),
    "food lasts 0 seconds": (DividesInWholeSeconds(), "arguments.high-speed", "`dead`, with food"),
    "a bad width is accepted": (Flags(width="13"), "arguments.invalid", "the server ran"),
    "a bad width exits with 0": (Exits(_is_wide, Exit(0)), "arguments.invalid", "status 0"),
    "a bad width crashes it": (
        Exits(_is_wide, Exit(None, "SIGFPE")),
        "arguments.invalid",
        "SIGFPE",
    ),
    "no greeting": (never_says("WELCOME"), "handshake.welcome", "nothing in"),
    "no line feed": (Says("WELCOME\n", "WELCOME"), "handshake.welcome", "no line feed"),
    "a NUL after each line": (Says("^13 11", "\0" + "13 11"), "handshake.join", r"\x0013 11"),
    "height before width": (Says("^13 11", "11 13"), "handshake.map-size", "`11 13`"),
    "one slot too many": (Says("^5\n", "6\n", after="red"), "handshake.slots", "`6`"),
    "slots of both teams": (Says("^5", "10", "Connect"), "handshake.connect-nbr", "`10`"),
    "no ko for an unknown team": (HangsUpInPlaceOfKo(), "handshake.unknown-team", "closed"),
    "no ko for a full team": (HangsUpInPlaceOfKo(), "handshake.full-team", "closed"),
    "a team is never full": (Flags(slots="60"), "handshake.full-team", "`53`"),
    "a read is taken for a line": (Reads(lambda d: d.rstrip() + "\n"), "lines.split", "`ko`"),
    "one line a read": (Reads(lambda d: d.split("\n")[0] + "\n"), "lines.joined", "nothing in"),
    "a queue of five": (Flags(queue="5"), "lines.pipelined", "reply 6 of 10"),
    "quick commands overtake": (Pretends("Inventory", "[]\n"), "lines.pipelined", "of 10"),
    "a full queue crashes it": (Crashes("Right"), "lines.overflow", "SIGSEGV"),
    "no reply to nonsense": (Hears(("Dance\n", "")), "lines.unknown-command", "nothing in"),
    "a prefix is enough": (Hears(("Forward.+", "Forward")), "lines.unknown-command", "whole word"),
    "two replies to nonsense": (Says("^ko\n", "ko\nko\n"), "lines.unknown-command", "second"),
    "a bare Take crashes it": (Crashes("Take\n"), "lines.bad-argument", "was `Take`"),
    "an empty line crashes it": (Crashes("\n"), "lines.empty", "an empty line"),
    "no GUI wire": (Hears(("GRAPHIC", "nobody")), "gui.connect", "`msz X Y`"),
    "msz is backwards": (Says("^msz 13 11", "msz 11 13"), "gui.msz", "`msz 11 13`"),
    "x is held to the height": (Hears(("bct 12", "bct 13")), "gui.bct", "`sbp`"),
    "bct lacks a count": (Says(r"^(bct .*) \d+", r"\1"), "gui.bct", "should read"),
    "mct lacks a column": (never_says("bct 12 "), "gui.mct", "132 tiles"),
    "tna lacks a team": (never_says("tna blue"), "gui.tna", "`red`"),
    "ppo of the wrong tile": (Says(r"^(ppo \d+) \d+", r"\1 99"), "gui.ppo", " 99 "),
    "ppo crashes it": (Crashes("ppo #"), "gui.ppo", "SIGSEGV"),
    "plv counts from 2": (Says(r"^(plv \d+) 1", r"\1 2"), "gui.plv", " 2`"),
    "pin has no stones": (Says(r"^(pin( \d+){4}) 1", r"\1 0"), "gui.pin", "0 0 0 0 0 0`"),
    "sgt is a constant": (Says(r"^sgt \d+", "sgt 100"), "gui.sgt", "`sgt 100`"),
    "sst changes nothing": (Pretends("sst", "sst 50\n"), "gui.sst", "`sgt 250`"),
    "an unknown request crashes it": (Crashes("abc"), "gui.unknown-request", "was `abc`"),
    "a bare plv is answered": (Pretends("plv\n", "plv 0 1\n"), "gui.bad-argument", "`plv 0 1`"),
    "ppo is of the first player": (Hears(("ppo #?1", "ppo #0")), "gui.ppo", "another player"),
    "ppo is of the last player": (Hears(("ppo #?0", "ppo #1")), "gui.ppo", "another player"),
    "plv is of the first player": (Hears(("plv #?1", "plv #0")), "gui.plv", "`plv 0 1`, which"),
    "pin is of the first player": (Hears(("pin #?1", "pin #0")), "gui.pin", "another player"),
    "the first reply comes at once": (AnswersFirst(), "timing.forward", "first reply after 0"),
    "a tile at -1 crashes it": (Crashes("bct -1"), "gui.off-the-map", "was `bct -1 0`"),
    "an unknown player crashes it": (Crashes("pin #98"), "gui.unknown-player", "SIGSEGV"),
    "a speed of 0 is taken": (Pretends("sst 0", "sst 1\n"), "gui.bad-speed", "`sst 1`"),
    "a GUI's read is a line": (Reads(lambda d: d.rstrip() + "\n"), "gui.split-and-joined", "`sg`"),
    "OK in capitals": (Says("^ok", "OK"), "movement.replies", "`OK`"),
    "right is left": (Hears(("Right", "Left"), ("Left", "Right")), "movement.turn", "facing"),
    "Forward goes nowhere": (Pretends("Forward"), "movement.forward", "puts it on"),
    "walls": (Says(r"^(ppo \d+) 12 ", r"\1 0 "), "movement.wrap", "puts it on (0,"),
    "three tiles": (with_tiles(lambda tiles: tiles[:3]), "sight.form", "3 tiles"),
    "right to left": (with_tiles(lambda t: [t[0], *t[:0:-1]]), "sight.directions", "as tile"),
    "one copy of each": (Says(r"( [a-z]+)\1", r"\1"), "sight.directions", "as tile"),
    "sight stops at the edge": (BlindAtTheEdge(), "sight.wrap", "on (0, 0)"),
    "others are unseen": (Says("player player player", "player"), "sight.players", "[1, 0, 0, 0]"),
    "sight never grows": (with_tiles(lambda tiles: tiles[:4]), "sight.level-2", "9 tiles"),
    "no thystame": (Says(", thystame 0", ""), "objects.inventory", "all seven"),
    "Take takes nothing": (Pretends("Take"), "objects.take", "`linemate 0`"),
    "Set sets nothing": (Pretends("Set"), "objects.set", "`linemate 1`"),
    "Take never fails": (Says("^ko", "ok"), "objects.take-absent", "`ok`"),
    "Set never fails": (Says("^ko", "ok"), "objects.set-absent", "`ok`"),
    "time runs fast": (faster(1.3), "timing.forward", "for 9 in a row"),
    "time runs slow": (faster(0.6), "timing.forward", "for 9 in a row"),
    "Look is free": (Hears(("Look", "Inventory")), "timing.seven-ticks", "`Look`"),
    "Inventory takes 7": (Hears(("Inventory", "Look")), "timing.quick", "`Inventory`"),
    "Fork takes 7": (Hears(("Fork", "Right")), "timing.fork", "42 ticks"),
    "a turn waits": (SleepsThroughForks(), "timing.in-parallel", "another forks"),
    "born with no food": (Says("food 9", "food 0"), "hunger.newborn", "9 or 10"),
    "no meals": (Flags(no_hunger=None), "hunger.meals", "0 in"),
    "no death": (Flags(no_hunger=None), "hunger.starvation", "alive after"),
    "an early death": (faster(1.15), "hunger.starvation", "it came after"),
    "food is no use": (Pretends("Take food"), "hunger.food", "it ended after"),
    "no thystame grows": (Says(r"^(bct .*) \d+", r"\1 0"), "resources.density", "7 thystame"),
    "all in the west": (
        Says(r"^(bct (?:[7-9]|1\d) \d+) .*", r"\1 0 0 0 0 0 0 0"),
        "resources.spread",
        "where x",
    ),
    "no refills": (Tiles(min), "resources.refill", "linemate again"),
    "refills pile up": (Tiles(lambda now, last: now + last), "resources.no-surplus", "none was"),
    "nobody hears": (never_says("message"), "sound.delivery", "nothing in"),
    "no comma": (Says(r"^(message \d),", r"\1"), "sound.delivery", "with K from 0 to 8"),
    "only the first word": (Says(" little words", ""), "sound.spaces", "three`"),
    "K runs clockwise": (with_direction("message", clockwise), "sound.directions", "K = "),
    "K is never 0": (with_direction("message", lambda k: k or 1), "sound.directions", "K = 0"),
    "sound is reversed": (with_direction("message", lambda k: (k + 3) % 8 + 1), "sound.wrap", "K"),
    "Eject moves nobody": (Pretends("Eject"), "eject.pushes", "puts it on"),
    "the victim is not told": (never_says("eject"), "eject.direction", "nothing in"),
    "K is the push's way": (
        with_direction("eject:", lambda k: (k + 3) % 8 + 1),
        "eject.direction",
        "K",
    ),
    "Fork gives no slot": (Pretends("Fork"), "eggs.fork", "still 5"),
    "hatched elsewhere": (Says(r"^(pnw 6) \d+ \d+", r"\1 12 10"), "eggs.hatch", "(12, 10)"),
    "the old level": (Says("level: 2", "level: 1"), "rituals.alone", "level: 1`"),
    "underway at the end": (Delays("Elevation", 3), "rituals.underway", "it came after"),
    "a long ritual": (Delays("Current", 0.6), "rituals.length", "none after"),
    "a short ritual": (faster(1.5), "rituals.length", "it came after"),
    "no stones are needed": (Says("^ko", "Elevation underway"), "rituals.no-stones", "underway"),
    "the stones stay": (
        Says(r"^\[ player(?=([^,]*,){8})", "[ player linemate"),
        "rituals.stones",
        "linemate left",
    ),
    "not frozen": (Says("^Current", "ok\nCurrent"), "rituals.frozen", "`ok`"),
    "only the caster rises": (
        Says("^Current.*", "ko", after="(?!Incantation)"),
        "rituals.all-on-the-tile",
        "level 2 too",
    ),
    "only the caster is frozen": (NotFrozen(), "rituals.all-frozen", "before the ritual's end"),
    "no level 3": (Says("^Current level: 3", "ko"), "rituals.together", "level: 3"),
    "one is enough": (Says("^ko", "Elevation underway", "Inc"), "rituals.too-few", "underway"),
    "no second look": (Says("^ko", "Current level: 2", "Inc"), "rituals.spoiled", "level: 2"),
    "pushed, it rises": (Says("^ko", "Current level: 2", "Inc"), "rituals.pushed-away", "pushed"),
    "nobody wins": (never_says("seg"), "rituals.victory", "`seg N`"),
    "a push does not wrap": (Says(r"^(ppo \d+ 0) 10", r"\1 -1"), "eject.pushes", "off the map"),
    "no pnw": (never_says("pnw"), "events.pnw", "nothing in"),
    "orientations from 0": (Says(r"^(pnw \S+ \d+ \d+) \d", r"\1 0"), "events.pnw", "O from 1 to 4"),
    "one number for all": (Says(r"^pnw \d+", "pnw 0"), "events.pnw", "announced already"),
    "one GUI only": (OnlyTheFirstGuiIsTold(), "events.every-gui", "for B"),
    "resources from 1": (Says(r"^(pgt \d+) 1", r"\1 2"), "events.pgt-and-pdr", "`pgt 0 2`"),
    "no pdr": (never_says("pdr"), "events.pgt-and-pdr", "`pdr 0 1`"),
    "pbc has no line feed": (Says("^(pbc.*)\n", r"\1smg hi\n"), "events.pbc", "42smg hi"),
    "no pex": (never_says("pex"), "events.pex", "`pex n`"),
    "no pfk": (never_says("pfk"), "events.pfk-and-enw", "`pfk 0`"),
    "enw is backwards": (Says(r"^enw (\d+) 0", r"enw 0 \1"), "events.pfk-and-enw", "`enw 0 12"),
    "no ebo": (never_says("ebo"), "events.ebo", "`ebo 12`"),
    "no edi": (never_says("edi"), "events.edi", "`edi 12`"),
    "no pic": (never_says("pic"), "events.pic-and-pie", "`pic X Y L n ...`"),
    "no pie": (never_says("pie"), "events.pic-and-pie", "a ritual ends"),
    "no pie for a failure": (never_says(r"pie \d+ \d+ 0"), "events.pie-after-failure", "fails"),
    "no pdi for a hang-up": (never_says("pdi"), "events.pdi", "`pdi 0`"),
    "no pdi for a death": (never_says("pdi"), "events.starvation", "starves"),
    "a stranger moves": (Says("^ppo 0", "ppo 7"), "events.consistent", "player 7 was never"),
    "a nameless client crashes it": (CrashesWhenLeft(""), "clients.hang-up-early", "SIGPIPE"),
    "SIGPIPE": (
        CrashesWhenLeft("Look"),
        "clients.hang-up-with-replies-pending",
        "hangs up after `Forward`, `Look`",
    ),
    "a freed caster": (CrashesWhenLeft("Incantation"), "clients.hang-up-in-a-ritual", "SIGPIPE"),
    "a freed GUI": (CrashesWhenLeft("mct"), "clients.gui-hangs-up", "SIGPIPE"),
    "a blocking read": (Sticks(lambda _, data: data[-1] != "\n"), "clients.silent", "stuck after"),
    "a blocking write": (Sticks(lambda _, data: "mct" in data), "clients.not-reading", "stuck"),
    "a flood is served first": (Sticks(lambda _, data: len(data) > 999), "clients.flood", "stuck"),
    "room for 32": (RoomFor32(), "clients.many", "nothing in"),
    "a small buffer": (Crashes(".{1024}"), "clients.long-line", "20,000"),
    "text as a format": (Crashes(".*%s%s"), "clients.binary", "%s%s"),
    "a busy loop": (Spins(), "clients.idle-cpu", "10% of a core"),
}
