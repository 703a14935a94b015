"""List stored matches, newest first."""

import sys
from argparse import Namespace
from datetime import datetime

from boardsvc.cli.common.arguments import CommandError, Parser, checked
from boardsvc.cli.common.open_journal import add_source, completed, record_of, records, source
from boardsvc.cli.common.table import print_table
from boardsvc.core.flags import whole_number
from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow, Query
from boardsvc.core.lifecycle import Phase
from boardsvc.core.record import UnreadableMatch, row_json
from boardsvc.core.text.json import encode_json

HEADINGS = ("ID", "KIND", "STATE", "STARTED", "EVENTS", "")


def configure(parser: Parser) -> None:
    count = checked(whole_number(0, MAX_MATCH_ID))
    add_source(parser)
    parser.add_argument("--kind", help="only this game's")
    parser.add_argument("--state", choices=[phase.value for phase in Phase])
    parser.add_argument("--name", help="only those with a participant whose name contains this")
    parser.add_argument("--before", type=count, metavar="ID", help="only those with a lower id")
    parser.add_argument("--limit", type=count, default=50, metavar="N", help="default 50; 0 is all")
    parser.add_argument("--json", action="store_true", help="print as /api/v1/matches does")


def run(arguments: Namespace) -> None:
    phase = arguments.state and Phase(arguments.state)
    with source(arguments) as store:
        query = Query(
            arguments.kind,
            phase,
            before=arguments.before,
            limit=arguments.limit,
            name=arguments.name,
            search_depth=None,
        )
        rows = completed(store, store.rows(query, _warn))
    if arguments.kind and not rows and record_of(arguments.kind) is None:
        raise CommandError(f"--kind must be one of {', '.join(records())}")
    if arguments.json:
        print(encode_json({"matches": [row_json(row) for row in rows]}).decode())
        return
    print_table(HEADINGS, map(_cells, rows))


def _warn(damage: UnreadableMatch) -> None:
    print(f"boardsvc matches: {damage.reason}", file=sys.stderr)


def _cells(row: MatchRow) -> tuple[str, ...]:
    started = datetime.fromtimestamp(row.started).strftime("%Y-%m-%d %H:%M")
    headline = f"{row.headline} ({row.stopped})" if row.stopped else row.headline
    return str(row.id), row.kind, row.phase, started, str(row.event_count), headline
