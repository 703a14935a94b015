"""A Zappy AI with one bad habit: `unruly_ai.py HABIT PORT TEAM FOLDER`.

Each of its processes leaves a file in FOLDER that is named after its pid.
"""

import os
import signal
import socket
import sys
import time
from pathlib import Path

import psutil

habit, port, team, folder = sys.argv[1:]
signal.signal(signal.SIGTERM, signal.SIG_IGN)
if habit == "lonely" and any(psutil.pid_exists(int(each.name)) for each in Path(folder).iterdir()):
    sys.exit("another is still running")
Path(folder, str(os.getpid())).touch()
if habit == "stillborn":
    sys.exit("no such module")

if not os.fork():  # a daemon, with no parent and a session of its own
    os.setsid()
    if daemon := os.fork():
        Path(folder, str(daemon)).touch()
    else:
        time.sleep(300)
    os._exit(0)
os.wait()

server = socket.create_connection(("127.0.0.1", int(port)))
lines = server.makefile()


def ask(command):
    server.sendall(f"{command}\n".encode())
    return next(lines)


next(lines)
ask(team)
next(lines)
if habit == "crash":
    ask("look")
    raise ValueError("it broke")
if habit == "fork":
    ask("Fork")
while habit != "sleep" and ask("Right") != "dead\n":
    pass
time.sleep(300)
