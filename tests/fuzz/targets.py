"""Every target, by its name on the command line."""

from tests.fuzz import checks, files, turns, web, zappy
from tests.fuzz.parsers import (
    chess,
    class_lists,
    fields,
    followers,
    forwarded,
    http,
    lichess,
    sensors,
    wires,
    zappy_servers,
)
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
    "handshake": http.HANDSHAKE,
    "forwarded": forwarded.FORWARDED,
    "fields": fields.FIELDS,
    "chess-move": chess.MOVES,
    "chess-fen": chess.POSITIONS,
    "chess-reading": sensors.READING,
    "chess-sensors": sensors.RECOGNISER,
    "lichess": lichess.STREAMS,
    "class-list": class_lists.TEXT,
    "class-upload": class_lists.UPLOAD,
    "workbook": class_lists.WORKBOOK,
    "table": class_lists.TABLE,
    "scenario": saved_files.SCENARIOS,
    "config": saved_files.CONFIG,
    "secrets": saved_files.SECRETS,
    "course": saved_files.COURSE,
    "expect": saved_files.KNOWN_FAILURES,
    "zappy-replies": followers.ZAPPY,
    "einstein-replies": followers.EINSTEIN,
    "bridge": followers.BRIDGE,
    "checker": zappy_servers.CHECKER,
    "watcher": zappy_servers.WATCHER,
}
CHECKS = {
    "check-einstein": checks.EINSTEIN,
    "check-okey": checks.OKEY,
    "check-zappy-ai": checks.ZAPPY_AI,
    "check-zappy-gui": checks.ZAPPY_GUI,
    "check-robot": checks.ROBOT,
}
SERVERS = {
    "server-arduino": turns.ARDUINO,
    "server-okey": turns.OKEY,
    "server-plain": turns.PLAIN,
    "server-zappy-ai": zappy.AI,
    "server-zappy-gui": zappy.GUI,
    "server-chess": web.CHESS,
    "server-http": web.HTTP,
    "server-feeds": web.FEEDS,
    "server-scenario": files.SCENARIOS,
    "server-config": files.CONFIG,
}
TARGETS = PARSERS | CHECKS | SERVERS
