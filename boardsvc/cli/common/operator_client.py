"""Requests to a running server's API, as its operator."""

from argparse import Namespace
from typing import Any
from urllib.parse import urlencode

import orjson
import treq
from OpenSSL import SSL
from service_identity import VerificationError
from twisted.internet.error import ConnectError, DNSLookupError
from twisted.web import http
from twisted.web.client import HTTPConnectionPool, ResponseFailed
from twisted.web.http_headers import Headers

from boardsvc.cli.common.arguments import CommandError
from boardsvc.cli.common.find_server import locate
from boardsvc.core.text import escaped
from boardsvc.core.text.json import JSONObject


class OperatorClient:
    """Paths are those under `/api/v1/`. A refusal becomes a CommandError."""

    def __init__(self, reactor: Any, arguments: Namespace) -> None:
        self.reactor = reactor
        self._url, self._access = locate(arguments)

    async def get(self, path: str, query: JSONObject | None = None) -> JSONObject:
        return dict(orjson.loads(await self.request("GET", _with_query(path, query))))

    async def post(
        self, path: str, body: JSONObject | bytes, query: JSONObject | None = None
    ) -> JSONObject:
        data = body if isinstance(body, bytes) else orjson.dumps(body)
        return dict(orjson.loads(await self.request("POST", _with_query(path, query), data)))

    async def request(self, method: str, path: str, body: bytes | None = None) -> bytes:
        try:
            response = await treq.request(
                method,
                f"{self._url}api/v1/{path}",
                data=body,
                headers=Headers({"Authorization": [f"Bearer {self._access.token}"]}),
                pool=HTTPConnectionPool(self.reactor, persistent=False),
            )
            content: bytes = await response.content()
            if response.code != http.OK:
                raise CommandError(escaped(orjson.loads(content)["error"]))
        except (ConnectError, DNSLookupError, ResponseFailed, ValueError) as error:
            raise unanswered(self._url, error) from None
        return content


def unanswered(url: str, error: Exception, cure: str = "") -> CommandError:
    causes = [each.value for each in error.reasons] if isinstance(error, ResponseFailed) else []
    if any(isinstance(each, SSL.Error | VerificationError) for each in causes):
        return CommandError(
            f"TLS with {url} failed; give --url a name that its certificate holds, and set "
            "SSL_CERT_FILE to the certificate if it is self-signed"
        )
    return CommandError(f"no boardsvc answers at {url} ({error}){cure and '; '}{cure}")


def _with_query(path: str, query: JSONObject | None) -> str:
    given = {name: value for name, value in (query or {}).items() if value is not None}
    return f"{path}?{urlencode(given, errors='replace')}" if given else path
