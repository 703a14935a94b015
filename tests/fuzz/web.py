"""The chess API's bodies, HTTP itself, and the feed socket."""

import json
import re

from boardsvc.games.chessrobot.plugin import GAME
from boardsvc.web import feed_socket
from tests.fuzz.target import Target, assert_all_can_leave, fill, record_of, script, steps
from tests.support.memory import OPERATOR_TOKEN, MemoryServer
from tests.support.websocket import WebSocketClient

ROUTES = (
    "/api/robots/",
    "/api/games/",
    "/api/games/play",
    "/api/games/board",
    "/api/games/1/takeback",
    "/api/games/1/resign",
)
LONGEST_WAIT = 55


def _serve():
    """A server with one game, and that game's token."""
    server = MemoryServer(GAME, "--chess-engine", "builtin", "--chess-think", 0)
    server.request("POST", "/api/robots/", {"sn": 1})
    game = server.request("POST", "/api/games/", {"sn": 1, "player": "white"}).json()
    return server, game["token"]


def check_chess(data):
    server, token = _serve()
    for choice, body in steps(data, most=8):
        before = record_of(server)
        route = ROUTES[choice % 8 % len(ROUTES)]
        response = server.request("POST", route, fill(body, TOKEN=token))
        if response.status is None:
            server.advance(LONGEST_WAIT)
        assert response.status is not None and response.status < 500, response.body
        if response.status >= 400:
            assert response.json()["error"]
        if response.status >= 400 or "x-boardsvc-reason" in response.headers:
            assert record_of(server) == before, f"{body} was refused, yet changed a game"
    assert server.request("GET", "/api/games/1/pgn").status == 200


def check_http(data):
    server, token = _serve()
    client = server.connect(factory=server.site)
    for _, text in steps(data):
        if not client.closed:
            client.send(fill(text, TOKEN=token, OPERATOR=OPERATOR_TOKEN))
    assert not re.search(rb"HTTP/1\.[01] 500 Internal", client.read())
    assert_all_can_leave(server, [client])


def check_feeds(data):
    """Following changes nothing, and each message is about a feed by its own number."""
    server, _ = _serve()
    before, page = record_of(server), WebSocketClient(server, feed_socket.PATH)
    for _, message in steps(data, most=8):
        page.send(fill(message, OPERATOR=OPERATOR_TOKEN))
        for reply in map(json.loads, page.read()):
            assert reply == {"pong": True} or type(reply["id"]) is int, reply
            assert reply.get("status") != 500 and reply.get("error", "").isprintable(), reply
        if page.close_code:
            break
    assert record_of(server) == before
    assert_all_can_leave(server, [page.client])


def _follow(number, path, more=""):
    return f'0{{"id":{number},"follow":"/api/v1/{path}"{more}}}'


def _ticket(more=""):
    return f'{{"id":1,"token":"$TOKEN"{more}}}'


def _get(path, *headers):
    return "\r\n".join([f"0GET {path} HTTP/1.1", "Host: a", *headers, "", ""])


def _upgrade(path):
    key = "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="
    return _get(path, "Upgrade: websocket", "Connection: Upgrade", key, "Sec-WebSocket-Version: 13")


def _frame(head, text):
    """Its mask is zero, so that a mutation changes the text as it stands."""
    return b"0" + bytes([head, 0x80 | len(text), 0, 0, 0, 0]) + text.encode()


_AFTER_E4 = "bbbbbbbb/bbbbbbbb/......../......../....w.../......../wwww.www/wwwwwwww"
_PART = '--b\r\nContent-Disposition: form-data; name="{}"\r\n\r\n{}\r\n'

CHESS = Target(
    check_chess,
    (
        script(
            '0{"sn":"two","wait":1.5,"resume":false,"key":"k"}',
            '1{"sn":"two","elo":"1500","player":["black"],"nonce":7,"detail":true}',
        ),
        script("2" + _ticket(',"move":"e2e4","ply":0'), "4" + _ticket(',"ply":2'), "5" + _ticket()),
        script("2" + _ticket(',"move":"Ng1-f3+","detail":1'), "2" + _ticket(',"move":"O-O e8=Q"')),
        script("2" + _ticket(f',"occupancy":"{_AFTER_E4}","sn":1'), "3id=1&token=$TOKEN&detail=on"),
        script("0%7B%22sn%22%3A+3%7D=", "1" + _PART.format("sn", 3) + "--b--\r\n"),
        script(b"0" + '{"sn": 4}'.encode("utf-16"), "1sn=4&player[]=random&elo=900"),
    ),
)
FEEDS = Target(
    check_feeds,
    (
        script(_follow(1, "lobby"), '0{"ping":1}', '0{"id":1,"cancel":true}', _follow(1, "%6dat")),
        script(_follow("true", "lobby")),
        script(_follow(2, "matches/1/events?after=0&views=on"), _follow(3, "matches/2/events")),
        script(_follow(4, "operator/clients?kind=chess&search=a", ',"token":"$OPERATOR"')),
        script(_follow(5, "operator/clients"), _follow(6, "matches/1"), '0{"id":-1}'),
    ),
    (feed_socket,),
    longest=200,
    slow=True,
)
HTTP = Target(
    check_http,
    (
        script(_get("/api/v1/matches?limit=5&before=9&kind=chess&state=playing"), _get("/metrics")),
        script(_get("/api/v1/matches/1/export"), _get("/api/games/1/board?detail=1")),
        script(
            _get("/api/v1/matches/1/events?after=0&views=on"),
            _get("/api/v1/matches/1/events", "Accept: text/event-stream", "Last-Event-ID: 1"),
        ),
        script(_get("/api/v1/chess/robots?after=a", "Authorization: Bearer $OPERATOR"), _get("/")),
        script(
            "0POST /api/robots HTTP/1.1\nExpect: 100-continue\nTransfer-Encoding: chunked\n\n",
            '08;x=y\r\n{"sn":2}\r\n0\r\nTrailer: z\r\n\r\n',
            "0OPTIONS /api/games/ HTTP/1.1\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}",
        ),
        script("0POST http://a/api/robots HTTP/1.1\r\nContent-Length: 6\r\n\r\nsn=é1Q\r\n\r\n"),
        script(
            _upgrade("/api/v1/feeds"),
            _frame(0x81, '{"id":1,"follow":"/api/v1/lobby"}'),
            _frame(0x01, '{"id":2,"follow":"/api/v1/matches/1/events'),
            _frame(0x89, "ping"),
            _frame(0x80, '?after=0&views=on","token":"x"}'),
            _frame(0x82, '{"id":1,"cancel":true}'),
            _frame(0x88, ""),
        ),
        script("0HEAD /static/%2e%2e/a.js HTTP/1.0\r\nCookie: a=b\r\nIf-None-Match: x\r\n\r\n"),
    ),
)
