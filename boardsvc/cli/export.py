"""Print one match as spectators may see it: PGN for chess, Zappy's GUI stream, else JSON Lines."""

import sys
from argparse import Namespace

from boardsvc.cli.arguments import Parser
from boardsvc.cli.stored import entries, find_match, reading
from boardsvc.core.record import RecordReader
from boardsvc.options import DATA


def configure(parser: Parser) -> None:
    parser.add_argument("id", type=int, metavar="ID")
    parser.add_flag(DATA)


def run(arguments: Namespace) -> None:
    with reading(arguments.data) as store:
        row, record = find_match(store, arguments.id)
        reader = RecordReader(record, row.id)
        for entry in entries(store, reader):
            sys.stdout.buffer.write(record.export_entry(row, entry))
        sys.stdout.buffer.write(record.export_end(row, reader.state))
