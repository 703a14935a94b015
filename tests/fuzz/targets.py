"""Every target, by its name on the command line."""

from tests.fuzz import files, turns, web, zappy
from tests.fuzz.parsers import chess, http, wires, zappy_servers
from tests.fuzz.parsers import files as saved_files

PARSERS = {
    "arduino": wires.ARDUINO,
    "okey": wires.OKEY,
    "zappy-ai": wires.ZAPPY_AI,
    "zappy-french": wires.ZAPPY_FRENCH,
    "zappy-gui": wires.ZAPPY_GUI,
    "proxy": wires.PROXY_HEADER,
    "http": http.REQUESTS,
    "body": http.BODY,
    "websocket": http.WEBSOCKET,
    "chess-move": chess.MOVES,
    "chess-fen": chess.POSITIONS,
    "class-list": saved_files.CLASS_LIST,
    "scenario": saved_files.SCENARIOS,
    "config": saved_files.CONFIG,
    "checker": zappy_servers.CHECKER,
    "watcher": zappy_servers.WATCHER,
}
SERVERS = {
    "server-arduino": turns.ARDUINO,
    "server-okey": turns.OKEY,
    "server-zappy-ai": zappy.AI,
    "server-zappy-gui": zappy.GUI,
    "server-chess": web.CHESS,
    "server-http": web.HTTP,
    "server-scenario": files.SCENARIOS,
    "server-config": files.CONFIG,
}
TARGETS = PARSERS | SERVERS
