"""Who is asking, and what for: all that an HTTP request shares with a feed on a WebSocket."""

from typing import Any, Protocol

from boardsvc.core.refusal import Refusal


class Forbidden(Refusal):
    """This client may not have that, though another may."""


class Gate(Protocol):
    def is_operator(self, bearer: str) -> bool: ...
    def check_access(self, caller: "Caller") -> None: ...
    async def check_match(self, caller: "Caller", match_id: int) -> None: ...


class Caller:
    #: The client's own, also behind a proxy that the server believes.
    address: str
    #: Why it counts as on the internet though `address` is private, if it does.
    outside = ""
    #: The parameters of the query string.
    args: Any
    #: What follows `Authorization: Bearer`: the operator's token, a player's key, a match's secret.
    bearer: str
    #: Whether the console says that it is asking. That proves nothing.
    from_console: bool
    wants_feed: bool
    #: Of a feed that is being resumed.
    last_event_id: int | None = None
    #: Set by the site.
    gate: Gate

    @property
    def is_operator(self) -> bool:
        return self.gate.is_operator(self.bearer)

    def require_access(self) -> None:
        """Raise Forbidden for a stranger on the internet, who may read no lists or names."""
        self.gate.check_access(self)

    async def require_match(self, match_id: int) -> None:
        """The same, unless it has shown a secret of that match."""
        await self.gate.check_match(self, match_id)

    def argument(self, name: str) -> str | None:
        """A parameter of the query string."""
        values = (self.args or {}).get(name.encode())
        return values[-1].decode(errors="replace") if values else None

    def answer(self, result: Any) -> Any:
        """Send what a typed route has returned."""
        raise NotImplementedError
