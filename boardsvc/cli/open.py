"""Print the link that opens a running server's console as its operator."""

from argparse import Namespace

from boardsvc.cli.arguments import Parser
from boardsvc.cli.locating import add_server_flags, locate


def configure(parser: Parser) -> None:
    add_server_flags(parser)


def run(arguments: Namespace) -> None:
    url, access = locate(arguments)
    print(access.link(url))
