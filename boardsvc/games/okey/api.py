"""The HTTP route that lets a client's author test their own judge against ours."""

from boardsvc.core.http import Exchange, json_app
from boardsvc.core.jsontext import decode_json
from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.melds import check
from boardsvc.games.okey.rules.rack import tiles_in
from boardsvc.games.okey.rules.tiles import okey_for
from boardsvc.games.okey.wire.tiles import read_rack, read_tile, write_melds

PREFIX = "/api/v1/okey"


class OkeyAPI:
    app = json_app()

    @app.route(f"{PREFIX}/check", methods=["POST"])
    def check_hand(self, request: Exchange) -> bytes:
        body = decode_json(request.body)
        if not isinstance(body, dict):
            raise Refusal("not-an-object", "the body must be an object with indicator and hand")
        indicator = read_tile(body.get("indicator"), "indicator")
        layout = check(tiles_in(read_rack(body.get("hand"))), indicator)
        if layout is None:
            return request.reply({"win": False})
        return request.reply({"win": True, "melds": write_melds(layout.melds, okey_for(indicator))})
