"""Reading server-sent events from a reply in memory."""

import json
import re

FEED = {"Accept": "text/event-stream"}


def sent_events(response):
    found = re.findall(rb"event: (\w+)\ndata: (.*)\n\n", response.body)
    return [(name.decode(), json.loads(data)) for name, data in found]
