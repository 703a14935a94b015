"""`boardsvc bot robot`: a robot on the real wire, with the built-in engine as its person."""

from http import HTTPStatus
from typing import Any

import chess
from treq.client import HTTPClient
from twisted.internet import error
from twisted.internet.task import deferLater
from twisted.web.client import Agent, RequestTransmissionFailed, ResponseFailed

from boardsvc.core import flags
from boardsvc.core.bots import BotClient, BotFailure, BotRun
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text.json import JSONObject, decode_json
from boardsvc.games.chessrobot.engines.builtin import BuiltinEngine
from boardsvc.games.chessrobot.engines.engine import Position
from boardsvc.games.chessrobot.rules.commands import MAX_ELO, MIN_ELO
from boardsvc.games.chessrobot.wire.requests import DEFAULT_ELO

SN = flags.number("sn", 1, "the first robot's serial number; others count up", low=0, high=10**15)
START = flags.switch("start", "start a game too, as a UI would, with a random colour")
ELO = flags.number("elo", DEFAULT_ELO, "the elo that --start asks for", low=MIN_ELO, high=MAX_ELO)
KEY = flags.Flag[str | None]("key", str, None, "the robot's key, if the server has keys", "KEY")
PLAYER_KEY = flags.Flag[str | None]("player-key", str, None, "a registered player's key", "KEY")

THINK_SECONDS = 0.3
PAUSE_SECONDS = 1.0
REPLY_SECONDS = 60.0
ATTEMPTS = 30
MOST_REFUSALS = 3

_LOST = (error.ConnectError, ResponseFailed, RequestTransmissionFailed)


class Robot:
    def __init__(self, run: BotRun) -> None:
        self._run = run
        self._sn = run.settings[SN] + run.number - 1
        self._http = HTTPClient(Agent(run.reactor))
        self._base = f"http://{f'[{run.host}]' if ':' in run.host else run.host}:{run.port}"
        self._person = BuiltinEngine(run.workers, THINK_SECONDS, run.random)
        self._has_connected = False

    async def play_one_game(self) -> str:
        try:
            return await self._play(await self._wait_for_game())
        except (KeyError, TypeError, ValueError, Refusal) as fault:
            raise BotFailure(f"robot {self._sn} cannot follow the server: {fault}") from None

    async def _wait_for_game(self) -> JSONObject:
        to_start = self._run.settings[START]
        keys = {"key": self._run.settings[KEY], "player_key": self._run.settings[PLAYER_KEY]}
        standby = {**keys, "automatic": True}
        while not (game := await self._post("/api/robots/", standby)):
            if to_start:
                to_start = False
                player = self._run.random.choice(["white", "black"])
                await self._post("/api/games/", {"elo": self._run.settings[ELO], "player": player})
            else:
                wanted = f"a game to be started on robot {self._sn}; --start starts one"
                self._run.waiting_for(wanted)
                await deferLater(self._run.reactor, PAUSE_SECONDS)
        return game

    async def _play(self, game: JSONObject) -> str:
        board, ticket = chess.Board(), {"id": game["id"], "token": game["token"]}
        if game["move"]:
            board.push_uci(game["move"])
        result, refusals = "AI_MOVE", 0
        while result in ("AI_MOVE", "WAITING"):
            move = await self._person.choose(Position.of(board), game["elo"])
            reply = await self._post("/api/games/play", {**ticket, "move": move.uci()})
            refusals = refusals + 1 if reply.get("illegal") else 0
            if refusals == MOST_REFUSALS:
                raise BotFailure(f"the server called {move} illegal in {board.fen()}")
            if refusals:
                continue
            result = reply["result"]
            if "error" not in reply:
                board.push(move)
            if reply.get("move"):
                board.push_uci(reply["move"])
        return f"game {game['id']} as {game['player'].lower()}: {result}, {board.result()}"

    async def _post(self, path: str, fields: JSONObject) -> JSONObject:
        """Every request of this API is safe to repeat, so a game outlasts a server's restart."""
        for _ in range(ATTEMPTS):
            try:
                status, body = await self._exchange(path, {"sn": self._sn, **fields})
            except _LOST as failure:
                if isinstance(failure, error.ConnectError) and not self._has_connected:
                    raise BotFailure(f"{self._base} does not answer: {failure}") from None
                self._has_connected = True
            else:
                self._has_connected = True
                if status in (HTTPStatus.OK, HTTPStatus.CONFLICT):
                    reply = dict(decode_json(body))
                    if status == HTTPStatus.OK or "result" in reply:
                        return reply
                elif status != HTTPStatus.SERVICE_UNAVAILABLE:
                    raise BotFailure(f"{path} answered {status}: {quote(body, 200)}")
            await deferLater(self._run.reactor, PAUSE_SECONDS)
        raise BotFailure(f"{path} failed {ATTEMPTS} times running")

    async def _exchange(self, path: str, fields: JSONObject) -> tuple[int, bytes]:
        response: Any = await self._http.post(
            self._base + path, json=fields, timeout=REPLY_SECONDS, reactor=self._run.reactor
        )
        return response.code, await response.content()


async def play(run: BotRun) -> str:
    return await Robot(run).play_one_game()


BOT = BotClient("robot", 8080, play, options=(SN, START, ELO, KEY, PLAYER_KEY))
