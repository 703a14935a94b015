"""How a client reaches this server: its addresses on the LAN, and a QR code for a phone."""

from collections.abc import Mapping
from functools import cached_property
from io import BytesIO
from ipaddress import ip_address

import segno

from boardsvc.core.flags.server import DATA
from boardsvc.core.host import Host
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.ports.listener import Listener
from boardsvc.core.ports.quota import LOCAL, is_loopback
from boardsvc.core.refusal import Refusal
from boardsvc.core.system.commands import boardsvc_command, join_command
from boardsvc.core.system.network import lan_addresses
from boardsvc.core.text.json import JSONObject

PATHS = ("/api/v1/addresses", "/api/v1/qr.svg")
LOOK_AGAIN_AFTER = 5.0
MAX_URL = 120  # a larger code takes long enough to hold games up
PLAIN_COMMANDS = {"command": "boardsvc", "open_command": "boardsvc open"}
LOCAL_NAMES = (b"localhost", b"127.0.0.1", b"[::1]")


class AddressRoutes:
    """They describe this machine, so they answer no page of another origin."""

    app = json_app()

    def __init__(self, host: Host, listeners: Mapping[str, Listener]) -> None:
        self._listeners = listeners
        self._clock = host.clock
        data = host.settings[DATA]
        self._data = None if data is None else data.absolute()
        self._addresses: JSONObject = {}
        self._looked_at = float("-inf")
        self.routes = Routes(PATHS, self.app)

    @app.route("/api/v1/addresses", methods=["GET"])
    def addresses(self, request: Exchange) -> bytes:
        on_the_lan = request.address == LOCAL or not ip_address(request.address).is_global
        # The paths name a user's folders, and are of no use on another machine.
        commands = self._commands if _is_from_this_machine(request) else PLAIN_COMMANDS
        return request.reply({"addresses": self._look() if on_the_lan else {}, **commands})

    @app.route("/api/v1/qr.svg", methods=["GET"])
    def qr_code(self, request: Exchange) -> bytes:
        if (url := request.parameter("url", _short_url)) is None:
            raise Refusal("bad-parameter", "`url` is missing")
        image = BytesIO()
        code = segno.make_qr(url, mask=2)  # choosing the best mask is most of the work
        code.save(image, kind="svg", light="white", omitsize=True)
        request.setHeader(b"Cache-Control", b"max-age=86400")
        return request.reply_bytes(image.getvalue(), "image/svg+xml")

    @cached_property
    def _commands(self) -> JSONObject:
        command, folder = boardsvc_command(), self._data
        data = [] if folder is None else ["--data", str(folder)]
        return {"command": command, "open_command": f"{command} {join_command(['open', *data])}"}

    def _look(self) -> JSONObject:
        if abs(self._clock.seconds() - self._looked_at) > LOOK_AGAIN_AFTER:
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
    proxied = request.getHeader(b"X-Forwarded-For") is not None
    return is_loopback(request.address) and named_locally and not proxied


def _short_url(text: str) -> str:
    if not (text.startswith(("http://", "https://")) and text.isascii() and len(text) <= MAX_URL):
        raise ValueError(f"must be an http or https URL of at most {MAX_URL} ASCII characters")
    return text
