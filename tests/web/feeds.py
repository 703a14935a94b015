"""Reading feeds in memory: server-sent events, and the console's socket."""

import json
import re
from types import SimpleNamespace

from boardsvc.web.feed_socket import PATH
from tests.support.websocket import WebSocketClient

FEED = {"Accept": "text/event-stream"}


def sent_events(response):
    found = re.findall(rb"event: (\w+)\ndata: (.*)\n\n", response.body)
    return [(name.decode(), json.loads(data)) for name, data in found]


class Window(WebSocketClient):
    """The console's end of the feeds' socket."""

    def __init__(self, server, address="127.0.0.1", **headers):
        super().__init__(server, PATH, address, **headers)
        self._feeds = []

    def follow(self, path, token=None):
        feed = SimpleNamespace(id=len(self._feeds), status=None, events=[], ended=False)
        self._feeds.append(feed)
        self.send(json.dumps({"id": feed.id, "follow": path, "token": token}))
        self.catch_up()
        return feed

    def catch_up(self):
        for message in map(json.loads, self.read()):
            feed = self._feeds[message["id"]]
            feed.status = message.get("status", 200)
            feed.ended = "end" in message or "status" in message
            if "event" in message:
                feed.events.append((message["event"], message["data"]))
