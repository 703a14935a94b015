"""Zappy over HTTP: the operator's controls, and the players' stories."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from twisted.web import http

from boardsvc.core.flags import whole_number
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.http.body import FormFields
from boardsvc.core.interfaces.rows import MAX_MATCH_ID
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text.json import JSONObject, decode_json
from boardsvc.games.zappy.match.controls import Controls
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.match.view import player_view
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.rules.resources import WORDS, Resource

PREFIX = "/api/v1/zappy"
STATUSES = {
    **dict.fromkeys(["no-such-tile", "no-such-player", "unknown-team"], http.NOT_FOUND),
    **dict.fromkeys(
        ["world-over", "ritual-needs", "top-level", "in-ritual", "too-many-eggs"], http.CONFLICT
    ),
}

_PLACE = {"x": int, "y": int}
_COUNTS = dict.fromkeys(WORDS, int)
_TYPE_NAMES = {int: "a whole number", bool: "true or false", str: "a string", dict: "an object"}


class ZappyAPI:
    app = json_app(STATUSES)

    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        openapi = files(__package__) / "openapi.json"
        self.routes = Routes((PREFIX,), self.app, operator=True, openapi=openapi)

    def _controls(self, request: Exchange) -> Controls:
        return Controls(_named_world(self._worlds, request))

    @app.route(f"{PREFIX}/world", methods=["GET", "PATCH"])
    def world(self, request: Exchange) -> bytes:
        if request.method == b"PATCH":
            optional = {"paused": bool, "freq": int, "hunger": bool, "refill": bool, "slots": int}
            self._controls(request).set_world(**_body(request, optional=optional))
        live = _named_world(self._worlds, request)
        return request.reply({"match": live.id, **live.view()})

    @app.route(f"{PREFIX}/tiles/<int(max=999999):x>/<int(max=999999):y>", methods=["GET", "PATCH"])
    def tile(self, request: Exchange, x: int, y: int) -> bytes:
        if request.method == b"PATCH":
            self._controls(request).set_tile(x, y, _by_resource(_body(request, optional=_COUNTS)))
        live = _named_world(self._worlds, request)
        live.flush()
        pile = live.world.floor.piles[live.world.tile_at(x, y)]
        return request.reply({"x": x, "y": y, **dict(zip(WORDS, pile, strict=True))})

    @app.route(f"{PREFIX}/players/<int:number>", methods=["PATCH", "DELETE"])
    def player(self, request: Exchange, number: int) -> bytes:
        if request.method == b"DELETE":
            self._controls(request).kill(number)
            return request.reply({})
        body = _body(request, optional={**_PLACE, "level": int, "inventory": dict})
        if ("x" in body) != ("y" in body):
            raise Refusal("missing-field", "`x` and `y` must be given together")
        inventory = _checked(body.get("inventory", {}), {}, _COUNTS)
        self._controls(request).set_player(
            number,
            at=(body["x"], body["y"]) if "x" in body else None,
            level=body.get("level"),
            inventory=_by_resource(inventory),
        )
        world = self._worlds.current.world
        return request.reply(player_view(world.grid, world.player(number)))

    @app.route(f"{PREFIX}/eggs", methods=["POST"])
    def eggs(self, request: Exchange) -> bytes:
        self._controls(request).lay_egg(**_body(request, {"team": str, **_PLACE}))
        return request.reply({})

    @app.route(f"{PREFIX}/rituals", methods=["POST"])
    def rituals(self, request: Exchange) -> bytes:
        self._controls(request).begin_ritual(**_body(request, _PLACE, {"level": int}))
        return request.reply({})

    @app.route(f"{PREFIX}/broadcasts", methods=["POST"])
    def broadcasts(self, request: Exchange) -> bytes:
        self._controls(request).broadcast(**_body(request, {"text": str, **_PLACE}))
        return request.reply({})

    @app.route(f"{PREFIX}/messages", methods=["POST"])
    def messages(self, request: Exchange) -> bytes:
        body = _body(request, {"to": str, "text": str})
        tell = {"ais": self._controls(request).tell_ais, "guis": self._controls(request).tell_guis}
        if body["to"] not in tell:
            raise Refusal("wrong-field", f"`to` must be ais or guis, not {quote(body['to'])}")
        tell[body["to"]](body["text"])
        return request.reply({})


class StoryAPI:
    """Public, as the GUI wire is."""

    app = json_app(STATUSES)

    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        openapi = files(__package__) / "openapi-story.json"
        self.routes = Routes((f"{PREFIX}/story",), self.app, cors=True, openapi=openapi)

    @app.route(f"{PREFIX}/story", methods=["GET"])
    def story(self, request: Exchange) -> bytes:
        after = request.parameter("after", whole_number(0, MAX_MATCH_ID)) or 0
        live = _named_world(self._worlds, request)
        live.flush()
        lines = live.reporter.story.after(after)
        return request.reply({"lines": [(*when, text.decode("latin-1")) for *when, text in lines]})


def _named_world(worlds: Worlds, request: Exchange) -> LiveWorld:
    """A page that was drawn for one world names it, and so never acts on the next."""
    match_id = request.parameter("match", whole_number(1, MAX_MATCH_ID))
    live = worlds.current if match_id is None else worlds.running(match_id)
    if live is None:
        raise Refusal("world-over", f"match {match_id} is not the world that is being played")
    return live


def _body(
    request: Exchange,
    required: Mapping[str, type] | None = None,
    optional: Mapping[str, type] | None = None,
) -> JSONObject:
    fields, types = request.fields(), {**(required or {}), **(optional or {})}
    if isinstance(fields, FormFields):  # whose values are all text
        fields = {key: _from_form(text, types.get(key, str)) for key, text in fields.items()}
    return _checked(fields, required or {}, optional or {})


def _from_form(text: str, wanted: type) -> Any:
    try:
        return text if wanted is str else decode_json(text.encode())
    except Refusal:
        return text


def _checked(value: Any, required: Mapping[str, type], optional: Mapping[str, type]) -> JSONObject:
    types = {**required, **optional}
    if not isinstance(value, dict):
        raise Refusal("not-an-object", f"the body must be an object with {', '.join(types)}")
    for key in value:
        if key not in types:
            raise Refusal("unknown-field", f"{quote(key)} is unknown; use {', '.join(types)}")
        if isinstance(value[key], float) and value[key].is_integer():
            value[key] = int(value[key])  # JSON has one kind of number
        if type(value[key]) is not types[key]:
            raise Refusal("wrong-field", f"`{key}` must be {_TYPE_NAMES[types[key]]}")
    if missing := [key for key in required if key not in value]:
        raise Refusal("missing-field", f"`{missing[0]}` is missing")
    return value


def _by_resource(counts: JSONObject) -> dict[Resource, int]:
    return {WORDS[word]: count for word, count in counts.items()}
