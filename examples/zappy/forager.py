"""A small Zappy AI: it wanders, eats, and rises to level 2. Given a seed, it always does the same.

python forager.py -p 4242 -n red
"""

import argparse
import random
import socket

parser = argparse.ArgumentParser(add_help=False)
parser.add_argument("-h", dest="host", default="localhost")
parser.add_argument("-p", dest="port", type=int, default=4242)
parser.add_argument("-n", dest="team", default="red")
parser.add_argument("--seed", type=int)
options = parser.parse_args()

server = socket.create_connection((options.host, options.port))
lines = server.makefile(encoding="latin-1")
chance = random.Random(options.seed)
level = 1


def hear():
    while line := next(lines, "dead").strip():
        if line == "dead":
            raise SystemExit
        if not line.startswith(("message", "eject")):
            break
    return line


def ask(command):
    """Anyone on the tile can draw us into a ritual, whose lines then come before our reply."""
    global level
    server.sendall(f"{command}\n".encode())
    while (reply := hear()) == "Elevation underway":
        result = hear()
        if result.startswith("Current level"):
            level = int(result.split()[-1])
        if command == "Incantation":
            return result
    return reply


hear()  # WELCOME
if ask(options.team) == "ko":
    raise SystemExit(f"team {options.team} is full or unknown")
hear()  # the map's size

while True:
    here = ask("Look").split(",")[0].split()
    for _ in range(here.count("food")):
        ask("Take food")
    if level == 1 and "linemate" in here and here.count("player") == 1:
        ask("Incantation")
    ask(chance.choice(["Forward", "Forward", "Forward", "Left", "Right"]))
