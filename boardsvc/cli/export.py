"""Print one match as spectators may see it: PGN for chess, Zappy's GUI stream, else JSON Lines."""

import sys
from argparse import Namespace

from boardsvc.cli.common.arguments import Parser
from boardsvc.cli.common.open_journal import add_source, entries, find_match, source
from boardsvc.core.record.reader import RecordReader
from boardsvc.core.text import escaped


def configure(parser: Parser) -> None:
    parser.add_argument("id", type=int, metavar="ID")
    add_source(parser)


def run(arguments: Namespace) -> None:
    with source(arguments) as store:
        row, record = find_match(store, arguments.id)
        reader = RecordReader(record, row.id)
        write = _show if sys.stdout.isatty() else sys.stdout.buffer.write
        for entry in entries(store, reader):
            write(record.export_entry(row, entry))
        write(record.export_end(row, reader.state))


def _show(data: bytes) -> None:
    lines = data.decode(errors="backslashreplace").split("\n")
    sys.stdout.write("\n".join(map(escaped, lines)))
