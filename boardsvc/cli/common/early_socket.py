"""Listening on `boardsvc zappy`'s port before anything slow is imported.

Test scripts start the reference server, and connect a moment later. Such clients wait in this
socket's backlog until the server is ready. So this module imports nothing of ours.
"""

import socket
from argparse import ArgumentError, ArgumentParser
from collections.abc import Sequence

BACKLOG = 4096


def listen_early(argv: Sequence[str]) -> socket.socket | None:
    """None unless the port is a plain number that can be had. The full parser names any fault."""
    parser = ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("-p", "--zappy-port", type=int, default=4242)
    parser.add_argument("--interface", default="0.0.0.0")
    try:
        given, _ = parser.parse_known_args(argv)
        family = socket.AF_INET6 if ":" in given.interface else socket.AF_INET
        socket.inet_pton(family, given.interface)
        return socket.create_server(
            (given.interface, given.zappy_port),
            family=family,
            backlog=BACKLOG,
            dualstack_ipv6=given.interface == "::",
        )
    except (ArgumentError, OSError, OverflowError, ValueError):
        return None
