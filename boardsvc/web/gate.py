"""Who may read what: the operator, a private network, an entrant, and a match's own players."""

import hmac
import secrets
from collections.abc import Collection, Sequence

from boardsvc.core.flags.server import PUBLIC
from boardsvc.core.game import IGame
from boardsvc.core.host import Host
from boardsvc.core.http import Caller, Routes
from boardsvc.core.http.caller import Forbidden
from boardsvc.core.match import Match
from boardsvc.core.ports.guess_limit import GuessLimit
from boardsvc.core.record.reader import RecordReader
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.web.access import OperatorAccess

CLOSED = (
    "this server shows its lists, names, tournaments and metrics only to its own network, its "
    f"operator, and a player who sends its key as `Authorization: Bearer`; {PUBLIC} opens them"
)


class NotOperator(Refusal):
    def __init__(self) -> None:
        reason = "this needs `Authorization: Bearer` with the token that `boardsvc open` prints"
        super().__init__("not-operator", reason)


class Gate:
    def __init__(self, host: Host, operator: OperatorAccess, games: Sequence[IGame] = ()) -> None:
        self._registry = host.registry
        self._records = {game.record.kind: game.record for game in games}
        self._guesses = GuessLimit(host.clock, "too many wrong secrets came from your address")
        self._operator = operator
        self._players = host.players
        self._connections = host.connections
        self._signing_key = secrets.token_bytes()

    def is_operator(self, bearer: str) -> bool:
        return self._operator.admits(bearer)

    def enter(self, caller: Caller, routes: Routes) -> None:
        """Refuse a caller that these routes are not for. Each route checks its own access."""
        caller.gate = self
        if routes.operator and not self.is_operator(caller.bearer):
            raise NotOperator

    def _is_welcome(self, caller: Caller) -> bool:
        """Whether it may read everything without showing a player's key."""
        is_local = self._connections.may_browse(caller.address, caller.outside)
        return is_local or self.is_operator(caller.bearer)

    def check_access(self, caller: Caller) -> None:
        if self._is_welcome(caller):
            return
        try:
            # Without a key, `identify` would go by the address, which proves nothing.
            if caller.bearer and self._players.identify(caller.address, caller.bearer):
                return
        except Refusal as refusal:
            raise Forbidden(refusal.code, f"{CLOSED}; {refusal.reason}") from None
        raise Forbidden("not-public", f"{CLOSED}; {caller.outside}" if caller.outside else CLOSED)

    async def check_match(self, caller: Caller, match_id: int) -> None:
        if self._is_welcome(caller) or await self._holds_secret(caller, match_id):
            return
        try:
            self.check_access(caller)
        except Forbidden:
            if caller.bearer:
                self._guesses.failed(caller.address)
            raise

    def secret_of(self, match_id: int) -> str:
        """Opens one match to a page that has a seat in it, until the server stops."""
        return hmac.digest(self._signing_key, b"%d" % match_id, "sha256")[:16].hex()

    async def _holds_secret(self, caller: Caller, match_id: int) -> bool:
        shown = caller.bearer.encode()
        if not shown or hmac.compare_digest(shown, self.secret_of(match_id).encode()):
            return bool(shown)
        try:
            self._guesses.check(caller.address)
            tokens = await self._tokens(match_id)
            self._guesses.check(caller.address)  # others may have failed while the record was read
        except Unavailable:
            raise
        except Refusal:  # too many guesses, or a damaged record
            return False
        return any(hmac.compare_digest(shown, token.encode()) for token in tokens)

    async def _tokens(self, match_id: int) -> Collection[str]:
        if isinstance(live := self._registry.live(match_id), Match):
            return live.record.tokens(live.state)
        row = await self._registry.row(match_id)
        if row is None or (record := self._records.get(row.kind)) is None or record.bulky:
            return ()
        reader = RecordReader(record, match_id)
        async for _ in self._connections.output_queue.paced(reader.read(self._registry.journal)):
            pass
        return record.tokens(reader.state)
