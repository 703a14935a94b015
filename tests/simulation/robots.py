"""A chess robot, which has requests where the others have a connection."""

import chess

from tests.simulation.clients import Client

RESIGNS_AFTER = 6


class Robot(Client):
    """It stands by until it has a game, or as a guest starts one. It resigns after a few moves."""

    kind = "chess"

    @staticmethod
    def move_in(event, earlier):
        if event["type"] == "moved":
            return ("black" if earlier % 2 else "white"), (earlier, event["uci"])
        return None

    def connect(self):
        self._request = None
        self._sn = self.person.name

    def enter(self, room, token):
        """A stranger who names a room stands by with the serial number of its robot."""
        self.key_sent = self.person.key_for(self.says)
        self._sn = room or self._sn
        self._starts_own_game = room is None and self.claim is None
        self._stand_by()

    def _post(self, path, body, then):
        address = self.person.address
        self._request = self.world.server.request("POST", path, body, address=address), then

    def _stand_by(self):
        body = {"sn": self._sn, "resume": True, "player_key": self.key_sent or ""}
        self._post("/api/robots/", body, self._stood_by)

    def _stood_by(self, reply):
        if "token" in reply:
            self.sit((reply["id"], reply["player"].lower()))
            self.was_given(self._sn, reply["token"])
            self.was_shown_the_game()
        elif self._starts_own_game and not (reply or "x-boardsvc-reason" in self._headers):
            self._starts_own_game = False
            start = {"sn": self._sn, "player": "white", "opponent": "person"}
            self._post("/api/games/", start, self._stood_by)

    def listen(self):
        if self._request and self._request[0].status is not None:
            (response, then), self._request = self._request, None
            assert response.status != 500, response.body
            self.heard += response.body
            self._headers = response.headers
            then(response.json())

    def hang_up(self):
        self.left = self.gone = True
        if self._request:
            self._request[0].client.hang_up()

    lose_power = hang_up

    def move(self):
        if self.place and self.place[0] not in self.world.counted and self._request:
            self.give_up()  # the friend whom it invited never comes
        if self._request:
            return
        if self.place is None:
            self._stand_by()
            return
        match = self.world.ledger.matches[self.place[0]]
        board = chess.Board()
        for _, (_, uci) in match.moves:
            board.push_uci(uci)
        if match.phase == "finished":
            self.hang_up()
        elif board.ply() >= RESIGNS_AFTER:
            self.give_up()
        elif chess.COLOR_NAMES[board.turn] == self.place[1]:
            self._play(board.ply(), self.world.random.choice(list(board.legal_moves)).uci())

    def _play(self, ply, uci):
        def played(reply):
            if reply.get("result") in ("AI_MOVE", "WAITING"):
                self.acknowledged((ply, uci))

        self.sending()
        body = {"id": self.place[0], "token": self.token, "move": uci, "ply": ply}
        self._post("/api/games/play", body, played)

    def give_up(self):
        if self.place is not None:
            self.world.ledger.gave_up.add(self.place)
            self._post(f"/api/games/{self.place[0]}/resign", {"token": self.token}, None)
        self.hang_up()
