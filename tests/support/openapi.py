"""Holds HTTP replies to the server's OpenAPI document."""

import json
import re
from fnmatch import fnmatch
from functools import cache

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from twisted.internet.testing import MemoryReactorClock
from twisted.logger import Logger

from boardsvc.core.flags import Settings
from boardsvc.core.game import find_games
from boardsvc.service import Server
from boardsvc.web.openapi import describe

# Any route may be refused so, which the document says once, as the `default` response.
ANY_ROUTE_STATUSES = (400, 403, 500, 503)

log = Logger()


class Document:
    def __init__(self, every):
        self._whole = json.loads(json.dumps(describe(every)))
        self._validator = Draft202012Validator(self._whole)
        # A fixed path goes before a template that would match it too.
        self._paths = [
            (re.compile(re.sub(r"\{\w+\}", "[^/]+", path.rstrip("/"))), operations)
            for path, operations in sorted(self._whole["paths"].items(), key=lambda p: "{" in p[0])
        ]

    def check(self, method, path, status, content_type, body):
        """Raise AssertionError unless the reply is as described. A feed's `body` is None."""
        path = re.sub("/+", "/", f"/{path.partition('?')[0]}").rstrip("/")
        found = (each.get(method.lower()) for form, each in self._paths if form.fullmatch(path))
        if (operation := next(filter(None, found), None)) is None:
            return  # tests.web.test_status sees to it that every route is described
        reply, responses = f"{method} {path}: {status}", operation["responses"]
        if str(status) not in responses and status not in ANY_ROUTE_STATUSES:
            raise AssertionError(f"{reply} is not in the OpenAPI document")
        response = responses.get(str(status), responses["default"])
        if "$ref" in response:
            response = self._whole["components"]["responses"][response["$ref"].split("/")[-1]]
        if "content" not in response and not body:
            return
        content_type = content_type.partition(";")[0]
        described = [v for k, v in response.get("content", {}).items() if fnmatch(content_type, k)]
        if not described:
            raise AssertionError(f"{reply} as {content_type} is not in the OpenAPI document")
        if content_type == "application/json" and body is not None:
            validator = self._validator.evolve(schema=described[0]["schema"])
            if error := best_match(validator.iter_errors(json.loads(body))):
                raise AssertionError(f"{reply} is wrong at {error.json_path}: {error.message}")


_documents = {}


def document(site=None):
    """That site's, or that of a server of every game. Sites with the same routes share one."""
    routes = {mount.routes.app.url_map: mount.routes for mount in (site or _whole()).mounts}
    key = frozenset(routes)
    if key not in _documents:
        _documents[key] = Document(routes.values())
    return _documents[key]


@cache
def _whole():
    return Server(MemoryReactorClock(), find_games(), Settings({"data": None})).site


def check_every_reply(site):
    """Have the site log an error, which fails the test, for a reply that is not as described."""
    route = site.getResourceFor

    def watch_and_route(request):
        pieces, write = [], request.write

        def keep(data):
            if not request.endless:
                pieces.append(data)
            write(data)

        def check(_):
            with log.failuresHandled("A reply is not as the OpenAPI document says"):
                document(site).check(
                    request.method.decode(),
                    request.path.decode("latin-1"),
                    request.code,
                    request.responseHeaders.getRawHeaders("Content-Type", [""])[0],
                    None if request.endless else b"".join(pieces),
                )

        request.write = keep
        request.notifyFinish().addCallbacks(check, lambda _: None)
        return route(request)

    site.getResourceFor = watch_and_route
