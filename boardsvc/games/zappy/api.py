"""Zappy over HTTP: the operator's controls, and the players' stories."""

from typing import cast

from msgspec.structs import asdict
from twisted.web import http

from boardsvc.core.http import Done, Exchange, Routes, json_app, typed
from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.match.controls import Controls
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.match.view import player_view
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.rules.resources import WORDS
from boardsvc.games.zappy.shapes import (
    Counts,
    NewBroadcast,
    NewEgg,
    NewMessage,
    NewRitual,
    PlayerChange,
    StoryQuery,
    WorldChange,
    WorldQuery,
    ZappyPlayer,
    ZappyStory,
    ZappyTile,
    ZappyWorld,
)

PREFIX = "/api/v1/zappy"
TILE = f"{PREFIX}/tiles/<int(max=999999):x>/<int(max=999999):y>"
STATUSES = {
    **dict.fromkeys(["no-such-tile", "no-such-player", "unknown-team"], http.NOT_FOUND),
    **dict.fromkeys(
        ["world-over", "ritual-needs", "top-level", "in-ritual", "too-many-eggs"], http.CONFLICT
    ),
}


class ZappyAPI:
    app = json_app(STATUSES)

    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        self.routes = Routes((PREFIX,), self.app, operator=True)

    @app.route(f"{PREFIX}/world", methods=["GET"])
    @typed(refuses=[409])
    def world(self, request: Exchange, query: WorldQuery) -> ZappyWorld:
        """Show the present world"""
        return _world(_named(self._worlds, query))

    @app.route(f"{PREFIX}/world", methods=["PATCH"])
    @typed(refuses=[409])
    def change_world(self, request: Exchange, query: WorldQuery, body: WorldChange) -> ZappyWorld:
        """Pause, pace or change the rules of the present world"""
        live = _named(self._worlds, query)
        Controls(live).set_world(**asdict(body))
        return _world(live)

    @app.route(TILE, methods=["GET"])
    @typed(refuses=[404, 409])
    def tile(self, request: Exchange, x: int, y: int, query: WorldQuery) -> ZappyTile:
        """Show a tile"""
        return _tile(_named(self._worlds, query), x, y)

    @app.route(TILE, methods=["PATCH"])
    @typed(refuses=[404, 409])
    def change_tile(
        self, request: Exchange, x: int, y: int, query: WorldQuery, body: Counts
    ) -> ZappyTile:
        """Set some of a tile's counts"""
        live = _named(self._worlds, query)
        Controls(live).set_tile(x, y, body.by_resource())
        return _tile(live, x, y)

    @app.route(f"{PREFIX}/players/<int:number>", methods=["PATCH"])
    @typed(refuses=[404, 409])
    def change_player(
        self, request: Exchange, number: int, query: WorldQuery, body: PlayerChange
    ) -> ZappyPlayer:
        """Move a player, or set its level or inventory"""
        if (body.x is None) != (body.y is None):
            raise Refusal("missing-field", "`x` and `y` must be given together")
        live = _named(self._worlds, query)
        Controls(live).set_player(
            number,
            at=None if body.x is None or body.y is None else (body.x, body.y),
            level=body.level,
            inventory=body.inventory.by_resource() if body.inventory else None,
        )
        return cast(ZappyPlayer, player_view(live.world.grid, live.world.player(number)))

    @app.route(f"{PREFIX}/players/<int:number>", methods=["DELETE"])
    @typed(refuses=[404, 409])
    def kill(self, request: Exchange, number: int, query: WorldQuery) -> Done:
        """Kill a player"""
        self._controls(query).kill(number)
        return {}

    @app.route(f"{PREFIX}/eggs", methods=["POST"])
    @typed(refuses=[404, 409])
    def lay_egg(self, request: Exchange, query: WorldQuery, body: NewEgg) -> Done:
        """Lay a mature egg"""
        self._controls(query).lay_egg(body.team, body.x, body.y)
        return {}

    @app.route(f"{PREFIX}/rituals", methods=["POST"])
    @typed(refuses=[404, 409])
    def begin_ritual(self, request: Exchange, query: WorldQuery, body: NewRitual) -> Done:
        """Begin a ritual among a tile's players"""
        self._controls(query).begin_ritual(body.x, body.y, body.level)
        return {}

    @app.route(f"{PREFIX}/broadcasts", methods=["POST"])
    @typed(refuses=[404, 409])
    def broadcast(self, request: Exchange, query: WorldQuery, body: NewBroadcast) -> Done:
        """Broadcast from a tile"""
        self._controls(query).broadcast(body.text, body.x, body.y)
        return {}

    @app.route(f"{PREFIX}/messages", methods=["POST"])
    @typed(refuses=[409])
    def tell(self, request: Exchange, query: WorldQuery, body: NewMessage) -> Done:
        """Send a line to every AI, or `smg` to every GUI"""
        controls = self._controls(query)
        (controls.tell_ais if body.to == "ais" else controls.tell_guis)(body.text)
        return {}

    def _controls(self, query: WorldQuery) -> Controls:
        return Controls(_named(self._worlds, query))


class StoryAPI:
    """For whoever may watch as a GUI."""

    app = json_app(STATUSES)

    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        self.routes = Routes((f"{PREFIX}/story",), self.app, cors=True)

    @app.route(f"{PREFIX}/story", methods=["GET"])
    @typed(refuses=[409])
    def story(self, request: Exchange, query: StoryQuery) -> ZappyStory:
        """Tell what has happened to the players of the present world"""
        live = _named(self._worlds, query)
        live.flush()
        lines = live.reporter.story.after(query.after)
        return {"lines": [(number, tick, text.decode("latin-1")) for number, tick, text in lines]}


def _named(worlds: Worlds, query: WorldQuery) -> LiveWorld:
    """A page that was drawn for one world names it, and so never acts on the next."""
    live = worlds.current if query.match is None else worlds.running(query.match)
    if live is None:
        raise Refusal("world-over", f"match {query.match} is not the world that is being played")
    return live


def _world(live: LiveWorld) -> ZappyWorld:
    return cast(ZappyWorld, {**live.view(), "match": live.id})


def _tile(live: LiveWorld, x: int, y: int) -> ZappyTile:
    live.flush()
    pile = live.world.floor.piles[live.world.tile_at(x, y)]
    return cast(ZappyTile, {"x": x, "y": y, **dict(zip(WORDS, pile, strict=True))})
