"""The chess API as one would first write it: Flask, games in a dict, and one SimpleEngine.

It stores nothing, and gives Stockfish the same options and limits as boardsvc does.
"""

import secrets
import time
from functools import cache
from itertools import count

import chess
import chess.engine
from flask import Flask, abort, request

from boardsvc.games.chessrobot.engines.uci import depth_for
from boardsvc.games.chessrobot.options import THINK, find_stockfish

app = Flask(__name__)
robots = {}
games = {}
ids = count(1)


@cache
def engine():
    return chess.engine.SimpleEngine.popen_uci(find_stockfish())


@app.post("/api/robots/")
def stand_by():
    robots[request.get_json(force=True)["sn"]] = time.time()
    return {}


@app.post("/api/games/")
def start():
    game = {"id": next(ids), "token": secrets.token_urlsafe(16)}
    games[game["id"]] = game["token"], request.get_json(force=True)["elo"], chess.Board()
    return game


@app.post("/api/games/play/")
def play():
    fields = request.get_json(force=True)
    token, elo, board = games[fields["id"]]
    if fields["token"] != token:
        abort(403)
    board.push_uci(fields["move"])
    move = None
    if not board.is_game_over():
        limit = chess.engine.Limit(time=THINK.default, depth=depth_for(elo))
        options = {"UCI_LimitStrength": True, "UCI_Elo": elo}
        board.push(move := engine().play(board, limit, options=options).move)
    result = "AI_MOVE"
    if outcome := board.outcome():
        result = "STALEMATE" if outcome.winner is None else "CHECKMATE"
        del games[fields["id"]]
    return {"result": result, "move": move and move.uci()}
