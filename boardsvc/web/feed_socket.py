"""The console's WebSocket, which carries any number of feeds side by side.

A browser keeps only six connections to a host for all its windows, and each feed would hold one.
"""

from contextlib import aclosing
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote_to_bytes

from twisted.internet.defer import CancelledError, Deferred, maybeDeferred
from twisted.logger import Logger
from twisted.web.http import parse_qs
from websockets.frames import Opcode

from boardsvc.core.connection import Connections
from boardsvc.core.http import Caller, Exchange, Feed, Routes, json_app, typed
from boardsvc.core.http.caller import Forbidden
from boardsvc.core.http.feeds import forget_traceback
from boardsvc.core.http.routes import internal_error, status_of
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.scheduling.signal import Signal
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.core.text.json import JSONObject, decode_json, encode_json
from boardsvc.web import websocket
from boardsvc.web.channel import MAX_TARGET
from boardsvc.web.gate import NotOperator
from boardsvc.web.site import Mount, Site, split

PATH = "/api/v1/feeds"
MAX_FEEDS = 32
MAX_ID = 2**53

log = Logger()


class NoFeed(Refusal):
    pass


class Follower(Caller):
    """Asks for one feed on the socket."""

    wants_feed = True
    from_console = True

    def __init__(self, socket: websocket.WebSocket, target: str, token: str) -> None:
        path, _, query = target.encode().partition(b"?")
        self.address, self.outside = socket.address, socket.outside
        self.bearer = token
        self.args = parse_qs(query, 1)
        self.parts = split(unquote_to_bytes(path))
        self.room = Signal()

    def answer(self, result: Any) -> Any:
        return result


class FeedSocket(websocket.WebSocket):
    """In, as JSON: `{id, follow: path, token?}`, `{id, cancel}`, or `{ping}`.

    Out: `{id, open}`, then `{id, event, data}` for each event, and `{id, end}`; or at any point
    `{id, status, error}`, which ends that feed too. `{pong}` answers a ping.
    """

    def __init__(self, request: Exchange, connections: Connections, site: Site) -> None:
        super().__init__(request, connections)
        self._site = site
        self._followers: dict[int, Follower] = {}
        self._tasks: dict[int, Deferred[None]] = {}

    def received(self, message: bytes, opcode: Opcode) -> None:
        try:
            self._handle(decode_json(message))
        except Refusal as refusal:
            self.expel(refusal)

    def closed(self) -> None:
        for task in list(self._tasks.values()):
            task.cancel()

    def resumeProducing(self) -> None:
        super().resumeProducing()
        for feed_id, follower in list(self._followers.items()):
            if feed_id in self._followers and not self.output_is_full:
                # To the back of the line, so that one long feed cannot starve the others.
                self._followers[feed_id] = self._followers.pop(feed_id)
                follower.room.set()

    def _handle(self, message: Any) -> None:
        match message:
            case {"ping": _}:
                self._send_json({"pong": True})
            case {"id": int(feed_id), "cancel": _}:
                if feed_id in self._tasks:
                    self._tasks[feed_id].cancel()
            case {"id": int(feed_id), "follow": str(target)} if (
                type(feed_id) is int
                and 0 <= feed_id < MAX_ID
                and feed_id not in self._followers
                and len(target) <= MAX_TARGET
            ):
                follower = Follower(self, target, str(message.get("token") or ""))
                self._followers[feed_id] = follower
                task = spawn(self._follow(feed_id, follower))
                if feed_id in self._followers:
                    self._tasks[feed_id] = task
            case _:
                raise Refusal("bad-message", "this socket takes only `follow`, `cancel` and `ping`")

    async def _follow(self, feed_id: int, follower: Follower) -> None:
        mount = self._site.find(follower.parts)
        try:
            feed = await self._open(mount, follower)
            self._send_json({"id": feed_id, "open": True})
            async with aclosing(feed.events) as events:
                async for name, data, _ in events:
                    self.send(b'{"id":%d,"event":"%s","data":%s}' % (feed_id, name.encode(), data))
                    while self.output_is_full:
                        await follower.room.wait()
            self._send_json({"id": feed_id, "end": True})
        except NotOperator as refusal:
            self._refuse(feed_id, refusal, HTTPStatus.UNAUTHORIZED)
        except NoFeed as refusal:
            self._refuse(feed_id, refusal, HTTPStatus.NOT_FOUND)
        except Refusal as refusal:
            self._refuse(feed_id, refusal, status_of(refusal, mount.routes.app))
        except CancelledError as error:
            forget_traceback(error)
        except Exception:
            log.failure("A feed failed")
            self._refuse(feed_id, internal_error(), HTTPStatus.INTERNAL_SERVER_ERROR)
        finally:
            del self._followers[feed_id]
            self._tasks.pop(feed_id, None)

    async def _open(self, mount: Mount, follower: Follower) -> Feed:
        routes = mount.routes
        if len(self._followers) > MAX_FEEDS:
            raise Unavailable("too-many-feeds", f"one socket may follow at most {MAX_FEEDS} feeds")
        if self.from_another_origin and not routes.cors:
            reason = "this route answers no page of another origin; a proxy must pass `Host` on"
            raise Forbidden("another-origin", reason)
        self._site.gate.enter(follower, routes)
        found = mount.resource.find(b"GET", path := b"/".join(follower.parts))
        if found is None or not found.operation.feed:
            raise NoFeed("no-feed", f"there is no feed {quote(b'/' + path)}")
        feed: Feed = await maybeDeferred(found.call, follower)
        return feed

    def _refuse(self, feed_id: int, refusal: Refusal, status: int) -> None:
        if isinstance(refusal, NotOperator | Forbidden):  # the rest are a page's own affair
            self.connections.inspector.of_http_client(self.address, from_console=True).refused(
                refusal
            )
        self._send_json({"id": feed_id, "status": status, "error": refusal.reason})

    def _send_json(self, value: JSONObject) -> None:
        self.send(encode_json(value))


class FeedSocketRoutes:
    app = json_app(websocket.STATUSES)

    def __init__(self, site: Site, connections: Connections) -> None:
        self._site = site
        self._connections = connections
        self.routes = Routes((PATH,), self.app, cors=True)

    @app.route(PATH, methods=["GET"])
    @typed(internet=True, status=101, refuses=[426])
    def upgrade(self, request: Exchange) -> bytes:
        """The console's WebSocket, which carries its feeds

        Its messages may change in any release.
        """
        return FeedSocket(request, self._connections, self._site).accept(request)
