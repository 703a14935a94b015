"""Follow a running server's inspector: what clients send, are told, and are refused, and why."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

import orjson
import treq
from twisted.internet.defer import CancelledError, Deferred
from twisted.web import http
from twisted.web.client import HTTPConnectionPool, ResponseFailed
from twisted.web.http_headers import Headers

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.cli.common.find_server import add_server_flags, locate
from boardsvc.cli.common.operator_client import unanswered
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.core.http.feeds import EVENT_STREAM
from boardsvc.core.text.json import JSONObject

MARKS = {"received": "->", "understood": "  =", "sent": "<-", "refused": "!!", "warning": " ?"}
RED, PLAIN = "\x1b[31m", "\x1b[0m"

NEEDS_HTTP = "the server needs an --http-port, which `boardsvc zappy` lacks by default"


def configure(parser: Parser) -> None:
    add_server_flags(parser)
    parser.add_argument("--kind", help="only this game's clients")
    parser.add_argument("--client", type=int, metavar="ID", help="only this one, with its past")
    parser.add_argument("--refusals", action="store_true", help="only refusals and warnings")


def run(arguments: Namespace) -> None:
    run_reactor(partial(_follow, arguments))


class Printer:
    """Turns the bytes of the feed into lines."""

    def __init__(self, only_refusals: bool) -> None:
        self._only_refusals = only_refusals
        self._unread = b""

    def feed(self, data: bytes) -> Iterator[str]:
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            if line.startswith(b"data: "):
                yield from self._news(orjson.loads(line.removeprefix(b"data: ")))

    def _news(self, news: JSONObject) -> Iterator[str]:
        names = {each["id"]: _name(each) for each in news["clients"]}
        for note in news["notes"]:
            refused = "code" in note  # or warned
            text = f"{note['code']}: {note['text']}" if refused else note["text"]
            if note.get("cut"):
                text += f"... ({note['size']} bytes)"
            line = _line(note["at"], names[note["client"]], f"{MARKS[note['type']]} {text}")
            if refused or not self._only_refusals:
                yield f"{RED}{line}{PLAIN}" if refused and sys.stdout.isatty() else line
        for client in news["clients"]:
            if client["waiting"] and not self._only_refusals:
                text = f".. waiting for the rest of: {client['waiting']}"
                yield _line(client["active"], names[client["id"]], text)
        if news["skipped"]:
            yield f"({news['skipped']} lines went by too fast; narrow it with --kind or --client)"


def _name(client: JSONObject) -> str:
    return f"{client['kind']} {client.get('name') or client['id']}"


def _line(at: str, name: str, text: str) -> str:
    moment = datetime.fromisoformat(at).astimezone().time().isoformat("milliseconds")
    return f"{moment} {name:<12} {text}"


async def _follow(arguments: Namespace, reactor: Any) -> None:
    url, access = locate(arguments)
    printer = Printer(arguments.refusals)
    chosen = {"kind": arguments.kind, "client": arguments.client}

    def show(data: bytes) -> None:
        for line in printer.feed(data):
            print(line, flush=True)

    try:
        response = await treq.get(
            f"{url}api/v1/operator/tail",
            params={name: str(value) for name, value in chosen.items() if value is not None},
            headers=Headers(
                {"Authorization": [f"Bearer {access.token}"], "Accept": [EVENT_STREAM]}
            ),
            pool=HTTPConnectionPool(reactor, persistent=False),
            unbuffered=True,
        )
        if response.code != http.OK:
            raise CommandError((await response.json())["error"])
    except (CommandError, CancelledError):
        raise
    except Exception as error:
        raise unanswered(url, error, NEEDS_HTTP) from None
    print(f"Following {url}: -> from a client, <- to it, !! refused.", file=sys.stderr, flush=True)
    # treq's own Deferred would turn Ctrl-C into a broken response.
    over: Deferred[None] = Deferred()
    treq.collect(response, show).chainDeferred(over)
    try:
        await over
    except BrokenPipeError:  # `| head`
        return
    except ResponseFailed:
        pass
    raise CommandError("the server has gone")
