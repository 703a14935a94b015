"""The `HOST:PORT` of somebody else's server."""

from urllib.parse import urlsplit


def host_and_port(text: str) -> tuple[str, int]:
    """Also `[::1]:4242`; `4242` and `:4242` are on this machine. Raises ValueError."""
    try:
        address = urlsplit(f"//:{text}" if text.isdecimal() else f"//{text.removeprefix('tcp://')}")
        host, port = address.hostname or "localhost", address.port
        host.encode("idna")
    except ValueError:
        port = None
    if not port or address.path or address.query or "@" in text or " " in text:
        raise ValueError("must be HOST:PORT, such as localhost:4242")
    return host, port
