"""One script of every AI command, GUI request and console command, on ours and on the reference.

It fails on any difference that docs/zappy-variants.md does not list. In what it prints, a line
after - is the reference's alone, and one after + is ours.
"""

import argparse
import os
import re
import select
import sys
from contextlib import ExitStack, closing
from difflib import ndiff
from itertools import groupby

from benchmarks.zappy_servers import add_reference_argument, serving
from boardsvc.games.zappy.rules.resources import WORDS

WORLD = ["-x", 10, "-y", 10, "-n", "A", "B", "-c", 2, "-f", 500, "--display-eggs", "true"]
TEAMS = {"0": "A", "1": "A", "2": "B", "3": "B"}
RANDOM_EGG = re.compile(r"(enw #?\d+ #?-1) \d+ \d+")
QUIET = 0.15  # seconds without a line, after which a step is over
RITUAL = 0.7
# What else is printed is chatter and errors, which ours words in its own way on standard error.
PRINTING = ("/tile", "/map", "/clients", "/help", "/clear")

# Who sends what: a player's number, `gui` or `console`. After `##`, a difference that is
# known. A step after `newer` is left out for the older reference, which it would kill or confuse.
SCRIPT = """
console /tp 0 5 5
console /tp 1 5 3
console /tp 2 8 5
console /tp 3 3 7
console /setTile linemate 1 4 4
console /setTile sibur 2 6 4
console /setTile phiras 1 4 6
console /setTile thystame 2 6 6
console /setTile food 3 5 5
console /setInventory 0 mendiane 2
console /tile 6 4
console /map ## the reference swaps x and y
0 Look
0 Right
0 Look
0 Right
0 Look
0 Right
0 Look
0 Left
0 Left
0 Left
0 Left
0 Right
0 Forward
0 Inventory
console /tp 0 5 5
0 Take food
0 Take sibur
0 Take gold
0 Set mendiane
0 Set linemate
0 Inventory
0 Connect_nbr
0 Broadcast hello
0 Broadcast two words
0 Broadcast "two words"
0 Broadcast {"a":1}
0 Broadcast "a b" c
0 look
0 Forward now
0 Take
0 Eject
console /tp 1 5 5
0 Eject
0 Fork
0 Connect_nbr
0 Look
0 Eject
0 Connect_nbr
0 Incantation
console /setTile linemate 1 5 5
0 Incantation
wait
0 Look
console /tp 1 5 5
console /setLevel 1 2
console /setTile linemate 1 5 5
console /setTile deraumere 1 5 5
console /setTile sibur 1 5 5
0 Incantation
wait
console /setTile sibur 0 5 5
console /setTile linemate 2 5 5
console /setTile sibur 1 5 5
console /setTile phiras 2 5 5
1 Incantation ## the reference does not put the caster first
console /setTile phiras 0 5 5
wait
console /setTile linemate 1 8 5
console /incantate 1 8 5
wait
gui msz
gui bct 6 4
gui bct 10 0 ## the older reference misspells sbp
gui bct 1 ## the older reference misspells sbp
gui mct
gui tna ## the reference lists the teams backwards
newer gui ppo #0
gui plv #0
gui pin #0
newer gui ppo 0
newer gui ppo #9
gui sgt
gui sst 400
gui sst 0 ## the older reference misspells sbp
gui who
console /setFreq 500 ## the reference does not tell GUIs
console /send_ais hello
console /send_guis "two words"
console /broadcast "a call" 5 5 ## the reference shows GUIs a player of team `server`
console /fork B 1 1
2 Connect_nbr ## the newer reference counts that egg twice
console /setClientsNb 4 ## the newer reference does not tell GUIs
2 Connect_nbr
console /pause ## the reference does not tell GUIs
0 Right
console /pause ## the reference does not tell GUIs
console /start
console /kill 3
console /noFood true
console /noRefill true
console /clients ## other words
console /help ## other words
console /clear
console /dance
console /quit ## the reference hangs up without a word
"""


def read(end):
    try:
        return os.read(end.fileno(), 65536)
    except OSError:  # a terminal whose program has ended, or a socket that was reset
        return b""


class Session:
    def __init__(self, server, output, stack):
        self._server = server
        server.type("/noFood true")
        server.type("/noRefill true")
        self._ends = {"console": output, "gui": stack.enter_context(server.connect("GRAPHIC"))}
        for number, team in TEAMS.items():
            self._ends[number] = stack.enter_context(server.player(team))
        self._take_out_chance(self.listen()["gui"])

    def _take_out_chance(self, shown):
        for name, *words in map(str.split, shown):
            if name == "bct":
                for resource, count in zip(WORDS, words[2:], strict=True):
                    if count != "0":
                        self._server.type(f"/setTile {resource} 0 {words[0]} {words[1]}")
            elif name == "pnw":
                for _ in range(int(words[3]) - 1):
                    self.say(words[0].lstrip("#"), "Left")
        self.listen()

    def say(self, who, line):
        if who == "console":
            self._server.type(line)
        elif who != "wait":
            self._ends[who].sendall(f"{line}\n".encode())
        heard = self.listen(RITUAL if who == "wait" else QUIET)
        if not line.startswith(PRINTING):
            heard.pop("console", None)
        return heard

    def listen(self, quiet=QUIET):
        heard = dict.fromkeys(self._ends, b"")
        while ready := select.select(self._ends.values(), [], [], quiet)[0]:
            for who, end in list(self._ends.items()):
                if end in ready:
                    data = read(end)
                    heard[who] += data or b"(closed)\n"
                    if not data:
                        del self._ends[who]
        texts = {who: RANDOM_EGG.sub(r"\1 X Y", data.decode()) for who, data in heard.items()}
        return {who: text.splitlines() for who, text in texts.items() if text}

    def greeting(self):
        """The kinds of line that a new GUI is sent."""
        self._ends["late"] = self._server.connect("GRAPHIC")
        with closing(self._ends["late"]):
            kinds = (line.split()[0] for line in self.listen()["late"])
            del self._ends["late"]
        return {"gui": [f"{len(list(run))} {kind}" for kind, run in groupby(kinds)]}


def play(reference, like, steps):
    output, servers_end = os.openpty()  # a terminal, or the reference would buffer what it prints
    with ExitStack() as stack:
        server = stack.enter_context(serving(reference, WORLD, ["--like", like], servers_end))
        os.close(servers_end)
        session = Session(server, stack.enter_context(os.fdopen(output, "rb")), stack)
        return [session.greeting(), *(session.say(*step.partition(" ")[::2]) for step in steps)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_reference_argument(parser, required=True)
    parser.add_argument("--like", choices=["older", "newer"], default="newer", help="which it is")
    options = parser.parse_args()

    lines = (line.removeprefix(f"{options.like} ") for line in SCRIPT.strip().splitlines())
    script = [line.partition(" ## ")[::2] for line in lines if not line.startswith("newer ")]
    steps = [step for step, _ in script]
    ours, theirs = (play(each, options.like, steps) for each in (None, options.reference))
    same = unlisted = 0
    for (step, known), our, their in zip([("a new GUI", ""), *script], ours, theirs, strict=True):
        differing = [who for who in our | their if our.get(who) != their.get(who)]
        same += not differing
        if differing:
            print(f"{step}: {known or 'NOT LISTED'}")
        for who in differing:
            diff = ndiff(their.get(who, []), our.get(who, []))
            print(f"  {who}:", *[line for line in diff if line[0] in "+-"][:6], sep="  ")
            unlisted += not known
    print(f"{same} of {len(ours)} steps are the same, line for line, for every client")
    return f"{unlisted} differences are not listed" if unlisted else None


if __name__ == "__main__":
    sys.exit(main())
