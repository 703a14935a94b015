"""Routes whose annotations say what they take and give.

The same annotations read each request, and make the OpenAPI document.
"""

from collections.abc import Awaitable, Callable, Collection
from functools import wraps
from inspect import iscoroutinefunction
from typing import Any, TypedDict, TypeVar, cast, get_type_hints

from attrs import frozen

from boardsvc.core.http.caller import Caller
from boardsvc.core.http.exchange import Exchange
from boardsvc.core.http.fields import convert
from boardsvc.core.refusal import Refusal

T = TypeVar("T")


class Done(TypedDict):
    """It was carried out."""


@frozen(kw_only=True)
class Operation:
    """What the OpenAPI document is told of a route. `typed` says what each field is."""

    doc: str
    query: type | None
    body: Any
    reply: Any
    internet: bool
    refuses: Collection[int]
    media: str
    feed: str
    status: int
    path: str


def typed(
    *,
    internet: bool = False,
    refuses: Collection[int] = (),
    secret: bool = False,
    feed: str = "",
    media: str = "application/json",
    status: int = 200,
    path: str = "",
    query: type | None = None,
    body: Any = None,
    reply: Any = None,
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Goes under `app.route`. The first line of the route's docstring is its summary.

    Its parameters `query` and `body` are read into the classes that they are annotated with. What
    it returns is sent as JSON, unless that is bytes, which it has made with `request.reply_bytes`.

    - `internet`: a stranger on the internet may call it. By default it needs `--public` or a key.
    - `refuses`: the statuses of its own refusals.
    - `secret`: its body holds a key, so no refusal or trace may quote it.
    - `feed`: the events that it sends to a caller that `wants_feed`, by returning a Feed.
    - `media`, `status`: of its reply.
    - `path`: as the document spells it. By default `<int:match_id>` is `{id}`, and `<x>` is `{x}`.
    - `query`, `body`, `reply`: describe what it reads or writes by itself. A `body` that is a
      string is the media type of a file.
    """

    def decorate(route: Callable[..., Any]) -> Callable[..., Any]:
        hints = get_type_hints(route, include_extras=True)

        def call(self: object, caller: Caller, arguments: dict[str, Any]) -> Any:
            if not internet:
                caller.require_access()
            if "query" in hints:
                arguments["query"] = _read_query(caller, hints["query"])
            if "body" in hints:
                fields = cast(Exchange, caller).fields(keyed=secret)
                arguments["body"] = convert(fields, hints["body"], secret=secret)
            return route(self, caller, **arguments)

        def answer(self: object, caller: Caller, **arguments: Any) -> Any:
            return caller.answer(call(self, caller, arguments))

        async def answer_later(self: object, caller: Caller, **arguments: Any) -> Any:
            answered = caller.answer(await call(self, caller, arguments))
            return await answered if isinstance(answered, Awaitable) else answered

        endpoint = wraps(route)(answer_later if iscoroutinefunction(route) else answer)
        vars(endpoint)["operation"] = Operation(
            doc=route.__doc__ or "",
            query=hints.get("query", query),
            body=hints.get("body", body),
            reply=reply or hints.get("return"),
            internet=internet,
            refuses=refuses,
            media=media,
            feed=feed,
            status=status,
            path=path,
        )
        return endpoint

    return decorate


def operation_of(endpoint: object) -> Operation | None:
    return getattr(endpoint, "operation", None)


def _read_query(caller: Caller, wanted: type[T]) -> T:
    """A parameter that is empty is as good as missing."""
    given = {
        name.decode(errors="replace"): values[-1].decode(errors="replace")
        for name, values in (caller.args or {}).items()
        if values[-1]
    }
    try:
        return convert(given, wanted)
    except Refusal as refusal:
        raise Refusal("bad-parameter", refusal.reason) from None
