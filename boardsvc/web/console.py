"""The console's page and files, and each game's viewer, served from memory."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import PurePath

from attrs import frozen
from twisted.web import http
from werkzeug.exceptions import NotFound

from boardsvc.core.game import IGame
from boardsvc.core.http import Exchange, Routes, json_app, typed

# Trusted Types with no policy: the browser refuses to turn any string into markup.
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


@frozen
class _File:
    body: bytes
    content_type: str
    etag: bytes


class ConsoleRoutes:
    """It also answers every path that no other routes claim."""

    app = json_app()

    def __init__(self, games: Sequence[IGame]) -> None:
        self._files = dict(_load("console", files(__package__) / "static"))
        for game in games:
            if game.static is not None and game.static.is_dir():
                self._files.update(_load(game.record.kind, game.static))
        self.routes = Routes(("/",), self.app, cors=True)

    @app.route("/", methods=["GET"])
    @typed(internet=True, media="text/html", refuses=[304])
    def page(self, request: Exchange) -> bytes:
        """The console"""
        return self._send(request, "console/index.html")

    @app.route("/static/<folder>/<path:file>", methods=["GET"])
    @typed(internet=True, media="*/*", refuses=[304, 404])
    def static(self, request: Exchange, folder: str, file: str) -> bytes:
        """A file of the console, or of a game's viewer"""
        return self._send(request, f"{folder}/{file}")

    def _send(self, request: Exchange, name: str) -> bytes:
        if (file := self._files.get(name)) is None:
            raise NotFound
        request.setHeader(b"Content-Security-Policy", POLICY)
        request.setHeader(b"Referrer-Policy", b"no-referrer")
        request.setHeader(b"Cache-Control", b"no-cache")
        if request.setETag(file.etag) is http.CACHED:
            return b""
        return request.reply_bytes(file.body, file.content_type)


def _load(prefix: str, folder: Traversable) -> Iterator[tuple[str, _File]]:
    for entry in folder.iterdir():
        name = f"{prefix}/{entry.name}"
        if entry.is_dir():
            yield from _load(name, entry)
        elif content_type := TYPES.get(PurePath(name).suffix):
            body = entry.read_bytes()
            yield name, _File(body, content_type, f'"{sha256(body).hexdigest()[:20]}"'.encode())
