"""Finding a running server and its operator's token."""

from argparse import Namespace

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.core.flags import StartupError
from boardsvc.core.flags.server import DATA
from boardsvc.web.access import VARIABLE, OperatorAccess


def add_server_flags(parser: Parser) -> None:
    parser.add_flag(DATA)
    parser.add_argument("--url", help="the console's, if not the one that the data folder names")


def locate(arguments: Namespace) -> tuple[str, OperatorAccess]:
    try:
        access = OperatorAccess(arguments.data)
    except StartupError as error:
        raise CommandError(str(error)) from None
    published = access.find()
    url: str | None = arguments.url or published
    if url is None:
        problem = f"no server with a console has run on {arguments.data}"
        cure = "give it that --data and an --http-port, as `boardsvc zappy` has neither by default"
        raise CommandError(f"{problem}; {cure}")
    if not access.token:
        raise CommandError(f"there is no token in {arguments.data}; use --data, or set {VARIABLE}")
    if url == "/":
        raise CommandError("this server's console is on a Unix socket; name it with --url")
    return (url if "://" in url else f"http://{url}").rstrip("/") + "/", access
