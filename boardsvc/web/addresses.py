"""How a client reaches this server: its addresses on the LAN, and a QR code for a phone."""

from collections.abc import Mapping
from functools import cached_property
from io import BytesIO

import segno

from boardsvc.core.flags.server import DATA
from boardsvc.core.host import Host
from boardsvc.core.http import Exchange, Routes, json_app, typed
from boardsvc.core.ports.addresses import is_private
from boardsvc.core.ports.listener import Listener
from boardsvc.core.ports.quota import is_loopback
from boardsvc.core.refusal import Refusal
from boardsvc.core.system.commands import boardsvc_command, join_command
from boardsvc.core.system.network import lan_addresses
from boardsvc.web.forwarded import is_forwarded
from boardsvc.web.shapes import Addresses, QRCode, QRQuery

PATHS = ("/api/v1/addresses", "/api/v1/qr.svg", "/api/v1/qr")
LOOK_AGAIN_AFTER = 5.0
PLAIN_COMMANDS = ("boardsvc", "boardsvc open")
LOCAL_NAMES = (b"localhost", b"127.0.0.1", b"[::1]")


class AddressRoutes:
    """They describe this machine, so they answer no page of another origin."""

    app = json_app()

    def __init__(self, host: Host, listeners: Mapping[str, Listener]) -> None:
        self._listeners = listeners
        self._clock = host.clock
        data = host.settings[DATA]
        self._data = None if data is None else data.absolute()
        self._addresses: dict[str, list[str]] = {}
        self._looked_at = float("-inf")
        self.routes = Routes(PATHS, self.app)

    @app.route("/api/v1/addresses", methods=["GET"])
    @typed(internet=True)
    def addresses(self, request: Exchange) -> Addresses:
        """How clients reach this server"""
        addresses = self._look() if is_private(request.address) and not request.outside else {}
        is_here = _is_from_this_machine(request)
        origin = self.lan_origin(request)
        # The paths name a user's folders, and are of no use on another machine.
        command, open_command = self._commands if is_here else PLAIN_COMMANDS
        return {
            "addresses": addresses,
            "origin": origin,
            "reachable": origin is not None or not is_here,
            "command": command,
            "open_command": open_command,
        }

    @app.route("/api/v1/qr.svg", methods=["GET"])
    @typed(internet=True, media="image/svg+xml")
    def qr_code(self, request: Exchange, query: QRQuery) -> bytes:
        """A QR code of a URL"""
        image = BytesIO()
        _code_of(query.url).save(image, kind="svg", light="white", omitsize=True)
        request.setHeader(b"Cache-Control", b"max-age=86400")
        return request.reply_bytes(image.getvalue(), "image/svg+xml")

    @app.route("/api/v1/qr", methods=["POST"])
    @typed(internet=True, secret=True)
    def qr_rows(self, request: Exchange, body: QRQuery) -> QRCode:
        """The same, for a URL with a secret, which a proxy would log if it were in a query"""
        return {"rows": ["".join(map(str, row)) for row in _code_of(body.url).matrix]}

    @cached_property
    def _commands(self) -> tuple[str, str]:
        command, folder = boardsvc_command(), self._data
        data = [] if folder is None else ["--data", str(folder)]
        return command, f"{command} {join_command(['open', *data])}"

    def lan_origin(self, request: Exchange) -> str | None:
        addresses = self._look().get("http") if _is_from_this_machine(request) else None
        if not addresses or (port := self._listeners["http"]).is_proxied:
            return None
        host = f"[{addresses[0]}]" if ":" in addresses[0] else addresses[0]
        return f"{port.scheme}://{host}:{port.port_number}"

    def _look(self) -> dict[str, list[str]]:
        if self._clock.seconds() - self._looked_at > LOOK_AGAIN_AFTER:
            self._looked_at = self._clock.seconds()
            self._addresses = {
                kind: lan_addresses(listener.host, likeliest_only=True)
                for kind, listener in self._listeners.items()
                if kind != "node" and listener.host
            }
        return self._addresses


def _is_from_this_machine(request: Exchange) -> bool:
    """A proxy on this machine connects from loopback too, but its users typed another name."""
    host = request.getHeader(b"Host") or b""
    named_locally = any(host == name or host.startswith(name + b":") for name in LOCAL_NAMES)
    proxied = request.outside or is_forwarded(request)
    return is_loopback(request.address) and named_locally and not proxied


def _code_of(url: str) -> segno.QRCode:
    if not (url.startswith(("http://", "https://")) and url.isascii()):
        raise Refusal("bad-parameter", "`url` must be an http or https URL, in ASCII")
    return segno.make_qr(url, mask=2)  # choosing the best mask is most of the work
