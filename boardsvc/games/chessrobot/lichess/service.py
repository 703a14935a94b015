"""The robots whose owners have a Lichess token: their searches for a game, and their games."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.defer import TimeoutError as TimedOut

from boardsvc.core.flags import StartupError
from boardsvc.core.flags.server import DATABASE
from boardsvc.core.host import Host
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.turnrecord.seating import Named
from boardsvc.games.chessrobot.lichess.account import Account, LichessRefused
from boardsvc.games.chessrobot.lichess.pairing import describe, find_game
from boardsvc.games.chessrobot.lichess.relay import Relay
from boardsvc.games.chessrobot.lobby.games import Games
from boardsvc.games.chessrobot.lobby.robots import NotAvailable
from boardsvc.games.chessrobot.lobby.staging import Staging, Starter
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.options import LICHESS_TOKENS, LICHESS_URL
from boardsvc.games.chessrobot.rules.commands import Start
from boardsvc.games.chessrobot.rules.events import Colour, Configured, Event, Linked
from boardsvc.games.chessrobot.rules.offers import Outcome
from boardsvc.games.chessrobot.secrets_file import read_secrets
from boardsvc.games.chessrobot.wire.fields import LONGEST_WAIT
from boardsvc.games.chessrobot.wire.lichess import Request, asking_for, read_control, read_player

#: A search that nobody has asked about for this long is given up, as its person has left.
UNATTENDED_SECONDS = 30.0
LONGEST_NAME = 32


def read_accounts(host: Host) -> dict[str, Account]:
    """By `sn`."""
    if (path := host.settings[LICHESS_TOKENS]) is None:
        return {}
    if host.registry.cluster.shared:
        raise StartupError(f"{LICHESS_TOKENS} needs a single server, and cannot go with {DATABASE}")
    tokens = read_secrets(path, LICHESS_TOKENS, "token")
    if len(set(tokens.values())) < len(tokens):
        raise StartupError(
            f"{LICHESS_TOKENS}: in {path}, two robots have one token; give each its own"
        )
    url = host.settings[LICHESS_URL]
    return {sn: Account(host.reactor, host.clock, url, token) for sn, token in tokens.items()}


class _Search:
    def __init__(self, host: Host, request: Request) -> None:
        self.request = request
        self.result = SharedResult[ChessMatch]()
        self.finding: Deferred[tuple[Colour, Sequence[Event]]] | None = None
        self.unattended = Timer(host.clock, self.cancel)

    def cancel(self) -> None:
        if self.finding is not None:
            self.finding.cancel()


class Lichess:
    def __init__(
        self, host: Host, accounts: Mapping[str, Account], games: Games, staging: Staging
    ) -> None:
        self._host = host
        self._accounts = accounts
        self._games = games
        self._staging = staging
        self._searches: dict[str, _Search] = {}
        self._relays: dict[int, Relay] = {}

    async def recover(self) -> None:
        for sn, account in self._accounts.items():
            if match := await self._game_of(sn):
                self._follow(match, account)

    def close(self) -> None:
        for search in list(self._searches.values()):
            search.cancel()
        while self._relays:
            self._relays.popitem()[1].stop()

    async def start(self, start: Start, starter: Starter, wait: float) -> ChessMatch | None:
        """The robot's game there, or None if it has none after `wait` seconds."""
        assert start.lichess is not None
        if start.sn not in self._accounts:
            raise Refusal(
                "no-lichess-token", f"{LICHESS_TOKENS} has no token for {quote(start.sn)}"
            )
        request = asking_for(start.lichess, start.setup, start.person)
        if start.sn not in self._searches and (match := await self._game_of(start.sn)):
            return match
        wait = wait or LONGEST_WAIT
        if (search := self._searches.get(start.sn)) is None:
            search = self._searches[start.sn] = _Search(self._host, request)
            search.unattended.start(wait + UNATTENDED_SECONDS)
            outcome = search.result.run(self._search(search, start, starter))
        elif search.request == request:
            search.unattended.start(wait + UNATTENDED_SECONDS)
            outcome = search.result.outcome()
        else:
            raise NotAvailable("that robot is looking for another game on Lichess; `cancel` that")
        with suppress(TimedOut):
            return await outcome.addTimeout(wait, self._host.clock)
        return None

    def cancel(self, sn: str) -> None:
        if search := self._searches.get(sn):
            search.cancel()

    async def ask(self, match: ChessMatch, wanted: Event) -> Outcome:
        if (relay := self._relays.get(match.id)) is None:
            raise LichessRefused(f"{LICHESS_TOKENS} no longer has a token for this game's robot")
        return await relay.ask(match, wanted)

    def game_changed(self, row: MatchRow, events: Sequence[object]) -> None:
        if relay := self._relays.get(row.id):
            if row.phase is Phase.FINISHED:
                # Not at once: it may be the relay itself that has stored the end.
                self._host.clock.callLater(0, self._relays.pop(row.id).stop)
            else:
                relay.nudge()

    async def _game_of(self, sn: str) -> ChessMatch | None:
        return await self._games.newest(sn, lambda seat: seat.match.state.terms.lichess)

    async def _search(self, search: _Search, start: Start, starter: Starter) -> ChessMatch:
        account = self._accounts[start.sn]

        def find() -> Deferred[tuple[Colour, Sequence[Event]]]:
            search.finding = Deferred.fromCoroutine(self._find(account, search.request, start))
            return search.finding

        try:
            match = await self._staging.start_elsewhere(start, starter, find)
        except CancelledError:
            raise LichessRefused("the search for an opponent was cancelled") from None
        finally:
            search.unattended.cancel()
            del self._searches[start.sn]
        self._follow(match, account)
        return match

    async def _find(
        self, account: Account, request: Request, start: Start
    ) -> tuple[Colour, Sequence[Event]]:
        game = await find_game(account, self._host.clock, request)
        full = await describe(account, game)
        setup = Configured(notation=start.setup.notation, control=read_control(full))
        names = {side: read_player(full, side)[:LONGEST_NAME] for side in Colour}
        named = (Named(side, name) for side, name in names.items() if name and name.isprintable())
        return game.side, [setup, Linked(game.id), *named]

    def _follow(self, match: ChessMatch, account: Account) -> None:
        self._relays[match.id] = Relay(match, account, self._games, self._host.clock)
