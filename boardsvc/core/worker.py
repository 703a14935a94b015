"""The program that a worker process runs: pickled calls in, pickled outcomes out."""

import pickle
import struct
import sys
import traceback

from boardsvc.core.system.priority import lower_priority

LENGTH = struct.Struct("!I")


def main() -> None:
    lower_priority()  # the reactor comes first
    calls, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    while len(header := calls.read(LENGTH.size)) == LENGTH.size:
        try:
            function, arguments = pickle.loads(calls.read(LENGTH.unpack(header)[0]))
            reply = pickle.dumps((True, function(*arguments)))
        except Exception:
            reply = pickle.dumps((False, traceback.format_exc()))
        replies.write(LENGTH.pack(len(reply)) + reply)
        replies.flush()


if __name__ == "__main__":
    main()
