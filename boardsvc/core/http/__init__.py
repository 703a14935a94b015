"""What every Klein route shares: typed requests, JSON replies, and Refusals as HTTP errors."""

from boardsvc.core.http.caller import Caller
from boardsvc.core.http.exchange import Exchange
from boardsvc.core.http.feeds import Feed
from boardsvc.core.http.fields import Fields, about, between
from boardsvc.core.http.operations import Done, typed
from boardsvc.core.http.routes import Routes, json_app

__all__ = [
    "Caller",
    "Done",
    "Exchange",
    "Feed",
    "Fields",
    "Routes",
    "about",
    "between",
    "json_app",
    "typed",
]
