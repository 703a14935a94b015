"""The program that a worker process runs: pickled calls in, pickled outcomes out."""

import pickle
import struct
import sys
import traceback

LENGTH = struct.Struct("!I")


def main() -> None:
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
