"""The program that a worker process runs: pickled calls in, pickled outcomes out."""

import os
import pickle
import signal
import struct
import sys
import traceback
from queue import SimpleQueue
from threading import Thread

LENGTH = struct.Struct("!I")


def read_calls(calls: SimpleQueue[bytes]) -> None:
    # On its own thread, so that even a busy worker ends the moment that the server does.
    while len(header := sys.stdin.buffer.read(LENGTH.size)) == LENGTH.size:
        calls.put(sys.stdin.buffer.read(LENGTH.unpack(header)[0]))
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle
    if hasattr(os, "nice"):
        os.nice(5)  # the reactor comes first
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    calls: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=read_calls, args=(calls,), daemon=True).start()
    while True:
        try:
            function, arguments = pickle.loads(calls.get())
            reply = pickle.dumps((True, function(*arguments)))
        except Exception:
            reply = pickle.dumps((False, traceback.format_exc()))
        replies.write(LENGTH.pack(len(reply)) + reply)
        replies.flush()


if __name__ == "__main__":
    main()
