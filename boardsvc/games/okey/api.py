"""The HTTP route that lets a client's author test their own judge against ours."""

from typing import NotRequired, TypedDict

from boardsvc.core.http import Exchange, json_app, typed
from boardsvc.games.okey.rules.melds import check
from boardsvc.games.okey.rules.rack import tiles_in
from boardsvc.games.okey.rules.tiles import okey_for
from boardsvc.games.okey.wire.tiles import from_string, read_rack, read_tile, write_melds

PREFIX = "/api/v1/okey"


class OkeyTile(TypedDict):
    color: str
    number: int


class OkeyHand(TypedDict):
    """`hand` is rows of slots, a flat list, or a string that holds either."""

    indicator: OkeyTile
    hand: list[list[OkeyTile] | OkeyTile] | str


class OkeyVerdict(TypedDict):
    win: bool
    melds: NotRequired[list[list[OkeyTile]]]


class OkeyAPI:
    app = json_app()

    @app.route(f"{PREFIX}/check", methods=["POST"])
    @typed(internet=True, body=OkeyHand, reply=OkeyVerdict)
    def check_hand(self, request: Exchange) -> bytes:
        """Judge a hand of 14 tiles."""
        fields = request.fields()
        indicator = read_tile(from_string(fields.get("indicator"), "indicator"), "indicator")
        layout = check(tiles_in(read_rack(fields.get("hand"))), indicator)
        if layout is None:
            return request.reply({"win": False})
        return request.reply({"win": True, "melds": write_melds(layout.melds, okey_for(indicator))})
