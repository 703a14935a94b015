"""Print the link that opens a running server's console as its operator."""

from argparse import Namespace

from boardsvc.cli.common.arguments import Parser
from boardsvc.cli.common.find_server import add_server_flags, locate


def configure(parser: Parser) -> None:
    add_server_flags(parser)


def run(arguments: Namespace) -> None:
    url, access = locate(arguments)
    print(access.link(url))
