"""What one node may ask of another: AMP commands, inside TLS, after a preamble."""

from struct import Struct

from twisted.protocols import amp

from boardsvc.cluster.identity import SECRET_BYTES
from boardsvc.core.interfaces.cluster import Unreachable
from boardsvc.core.refusal import Refusal, Unavailable

#: The called node's secret, and the caller's id.
PREAMBLE = Struct(f"!{SECRET_BYTES}sQ")

# The number of a forwarded session.
_SESSION = (b"session", amp.Integer())
_REFUSAL = [
    (b"code", amp.Unicode(optional=True)),
    (b"reason", amp.Unicode(optional=True)),
    (b"unavailable", amp.Boolean(optional=True)),
]


class OpenSession(amp.Command):
    arguments = [_SESSION, (b"kind", amp.Unicode()), (b"address", amp.Unicode())]
    response = _REFUSAL


class Handle(amp.Command):
    arguments = [_SESSION, (b"request", amp.String())]
    response = _REFUSAL


class Leave(amp.Command):
    arguments = [_SESSION]
    requiresAnswer = False


class Stop(amp.Command):
    arguments = [(b"match_id", amp.Integer()), (b"reason", amp.Unicode())]
    response = _REFUSAL


class Send(amp.Command):
    """From the owner, as is Dismiss. A move makes several messages, which share one call."""

    arguments = [(b"sessions", amp.ListOf(amp.Integer())), (b"messages", amp.ListOf(amp.String()))]
    requiresAnswer = False


class Dismiss(amp.Command):
    arguments = [_SESSION, *_REFUSAL]
    requiresAnswer = False


def pack(refusal: Refusal | None) -> dict[str, object]:
    if refusal is None:
        return {}
    unavailable = isinstance(refusal, Unavailable)
    return {"code": refusal.code, "reason": refusal.reason, "unavailable": unavailable}


def unpack(code: str | None, reason: str | None, unavailable: bool | None) -> Refusal | None:
    if code is None:
        return None
    if code == Unreachable().code:
        return Unreachable()
    return (Unavailable if unavailable else Refusal)(code, reason or "")
