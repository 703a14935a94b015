"""A server that gets as far as the handshake. It crashes on `Take`, and leaves a daemon behind.

Its first argument is a folder, in which it makes a file named after each process's id.
"""

import os
import resource
import selectors
import signal
import socket
import subprocess
import sys
from pathlib import Path

folder, port = Path(sys.argv[1]), int(sys.argv[sys.argv.index("-p") + 1])
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
daemon = subprocess.Popen(["sleep", "600"], start_new_session=True)
for pid in (os.getpid(), daemon.pid):
    (folder / str(pid)).touch()

listener = socket.create_server(("127.0.0.1", port))
selector = selectors.DefaultSelector()
selector.register(listener, selectors.EVENT_READ)
while True:
    for key, _ in selector.select(0 if "--spin" in sys.argv else None):
        if key.fileobj is listener:
            client, _ = listener.accept()
            client.sendall(b"WELCOME\n")
            selector.register(client, selectors.EVENT_READ)
        elif not (line := key.fileobj.recv(1024)):
            selector.unregister(key.fileobj)
        elif line == b"Take\n":
            print("\x1b[31m<last> words\x07\x1b[0m", file=sys.stderr, flush=True)
            signal.raise_signal(signal.SIGSEGV)
        elif line != b"Look\n":
            key.fileobj.sendall(b"5\n13 11\n" if line == b"red\n" else b"ok\n")
