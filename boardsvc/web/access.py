"""The operator's token, and the link that carries it to the console."""

import os
import re
import secrets
from contextlib import suppress
from hmac import compare_digest
from pathlib import Path
from urllib.parse import quote

from twisted.logger import Logger

from boardsvc.core.flags import StartupError

VARIABLE = "BOARDSVC_OPERATOR_TOKEN"
TOKEN_FILE = "operator-token"
URL_FILE = "console-url"

log = Logger()


class OperatorAccess:
    """`folder`, if any, keeps the token and the console's URL for the `boardsvc` command."""

    def __init__(self, folder: Path | None, token: str | None = None) -> None:
        self._folder = folder
        self.token = token or os.environ.get(VARIABLE, "").strip()
        if not re.fullmatch("[!-~]*", self.token):
            raise StartupError(f"{VARIABLE} must be printable ASCII, with no spaces")
        self._given = bool(self.token)

    def admits(self, token: str) -> bool:
        return bool(self.token) and compare_digest(token.encode(), self.token.encode())

    def publish(self, url: str) -> None:
        """Settle the token, and leave it and `url` where `find` looks."""
        self.token = self.token or self._read(TOKEN_FILE) or secrets.token_urlsafe(24)
        try:
            self._write(URL_FILE, url)
            if not self._given:
                self._write(TOKEN_FILE, self.token)
        except OSError as error:
            log.warn("`boardsvc open` will not find this server: {error}", error=error)

    def find(self) -> str | None:
        """The URL that the folder's server published, taking up its token if there is none yet."""
        self.token = self.token or self._read(TOKEN_FILE)
        return self._read(URL_FILE) or None

    def link(self, url: str) -> str:
        # A browser sends nothing after the # to any server.
        return f"{url}#token={quote(self.token, safe='')}"

    def _read(self, name: str) -> str:
        if self._folder is not None:
            with suppress(OSError, UnicodeError):
                return (self._folder / name).read_text("utf-8-sig").strip()
        return ""

    def _write(self, name: str, text: str) -> None:
        if self._folder is not None and self._read(name) != text:
            (self._folder / name).touch(mode=0o600)
            (self._folder / name).write_text(f"{text}\n", "utf-8")
