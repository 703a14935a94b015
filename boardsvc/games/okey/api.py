"""The HTTP route that lets a client's author test their own judge against ours."""

from boardsvc.core.http import Exchange, json_app
from boardsvc.games.okey.rules.melds import check
from boardsvc.games.okey.rules.rack import tiles_in
from boardsvc.games.okey.rules.tiles import okey_for
from boardsvc.games.okey.wire.tiles import from_string, read_rack, read_tile, write_melds

PREFIX = "/api/v1/okey"


class OkeyAPI:
    app = json_app()

    @app.route(f"{PREFIX}/check", methods=["POST"])
    def check_hand(self, request: Exchange) -> bytes:
        fields = request.fields()
        indicator = read_tile(from_string(fields.get("indicator"), "indicator"), "indicator")
        layout = check(tiles_in(read_rack(fields.get("hand"))), indicator)
        if layout is None:
            return request.reply({"win": False})
        return request.reply({"win": True, "melds": write_melds(layout.melds, okey_for(indicator))})
