"""What comes to the HTTP port: requests, their bodies, and WebSocket frames."""

import re
from types import SimpleNamespace

from twisted.internet.error import ConnectionDone
from twisted.python.failure import Failure
from websockets import headers
from websockets.frames import Frame
from websockets.protocol import Protocol
from wsproto import Connection, ConnectionType, events

from boardsvc.core.connection import Connections
from boardsvc.core.connection.inspector import Inspector
from boardsvc.core.http import body
from boardsvc.core.refusal import Refusal
from boardsvc.core.text import json as jsontext
from boardsvc.games.chessrobot.wire import fields, requests
from boardsvc.web import frames, websocket
from boardsvc.web.channel import GuardedChannel, GuardedRequest
from boardsvc.web.websocket import WebSocket
from tests.fuzz.target import Target, assert_plain, lines_of, unless_refused
from tests.support.clock import Clock
from tests.support.memory import Transport, settings_for

HUNG_UP = Failure(ConnectionDone())
_clock = Clock()
_connections = Connections(_clock, Inspector(_clock), settings_for([]))
_HANDSHAKE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    "Sec-WebSocket-Version": "13",
}
_SUBPROTOCOL = b"Sec-WebSocket-Protocol"
_READERS = (
    *(requests.read_standby, requests.read_start, requests.read_ticket),
    *(requests.read_play, requests.read_ask, requests.read_follow),
)


def check_body(data):
    try:
        found = body.read_fields(data)
    except Refusal as refusal:
        assert_plain(refusal)
        return
    for read in _READERS if found else ():
        try:
            read(found)
        except Refusal as refusal:
            assert_plain(refusal)


def check_body_thoroughly(data):
    """A keyed client's body is never quoted."""
    try:
        body.read_fields(data.replace(b":", b":hunter2"), keyed=True)
    except Refusal as refusal:
        assert "hunter2" not in refusal.reason, refusal.reason


def _channel():
    nobody = SimpleNamespace(is_operator=lambda bearer: False)
    return GuardedChannel(_connections, nobody, ())


class _Listener(WebSocket):
    def received(self, message, opcode):
        self.messages.append(message)


def request_with(headers):
    channel = _channel()
    channel.transport = channel.writer = Transport("::1", 1)
    request = _Answered(channel, _connections.inspector)
    request.method, request.path = b"GET", b"/"
    for name, value in headers:
        request.requestHeaders.addRawHeader(name, value)
    return request


def check_handshake(data):
    """Each line is a header of subprotocols or, after a digit, stands for another header."""
    others, offers = dict(_HANDSHAKE), []
    for line in data.splitlines():
        if line[:1].isdigit():
            others[list(others)[line[0] % len(others)]] = line[1:].strip()
        else:
            offers.append(line.strip())
    request = request_with([*others.items(), *((_SUBPROTOCOL, each) for each in offers)])
    socket = WebSocket(request, _connections)
    if unless_refused(socket.accept, request) is None:
        assert request.code != 101 and not request.responseHeaders.hasHeader(_SUBPROTOCOL)
        return
    first = re.findall(rb"[^, \t]+", b",".join(offers))[:1]
    assert request.responseHeaders.getRawHeaders(_SUBPROTOCOL, []) == first
    assert all(re.fullmatch(rb"[!-~]+", each) for each in first)
    assert socket.from_console == (first == [b"console"])


def _over_a_websocket(pieces):
    """The messages that were received, and the bytes that were sent in reply."""
    handshake = request_with(_HANDSHAKE.items())
    channel, transport = handshake.channel, handshake.channel.transport
    socket = _Listener(handshake, _connections)
    socket.messages = []
    socket.accept(handshake)
    socket.take_over(channel, b"")
    for piece in pieces:
        socket.dataReceived(piece)
    socket.readConnectionLost()
    socket.connectionLost()
    assert not _clock.calls, "a timer outlived its connection"
    return socket.messages, transport.value()


def check_frames(data):
    _over_a_websocket([data])


def check_frames_thoroughly(data):
    messages, replies = _over_a_websocket([data])
    assert messages == _over_a_websocket([data[: len(data) // 2], data[len(data) // 2 :]])[0]
    client = Connection(ConnectionType.CLIENT)
    client.receive_data(replies)
    assert all(isinstance(each, events.Pong | events.CloseConnection) for each in client.events())


class _Answered(GuardedRequest):
    """It reaches no route."""

    def render(self, resource):
        self.channel.site.seen.append((self.method, self.path, self.body))
        self.setHeader(b"Content-Length", b"0")
        self.finish()


def _over_http(pieces):
    channel, transport = _channel(), Transport("::1", 1)
    channel.site = SimpleNamespace(seen=[], getResourceFor=lambda request: None)
    channel.requestFactory = lambda channel, queued: _Answered(channel, _connections.inspector)
    channel.makeConnection(transport)
    for piece in pieces:
        channel.dataReceived(piece)
    channel.readConnectionLost()
    channel.connectionLost(HUNG_UP)
    assert not (_clock.calls or _connections.open), "something outlived its connection"
    assert b" 500 Internal" not in transport.value()
    return channel.site.seen


def check_requests(data):
    _over_http([data])


def check_requests_thoroughly(data):
    """What follows the first request may be taken for the excess of its body."""
    assert (
        _over_http([data])[:1] == _over_http([data[: len(data) // 2], data[len(data) // 2 :]])[:1]
    )


BODY = Target(
    check_body,
    lines_of(r"""
        {"sn":"two","wait":1.5,"resume":false,"key":"k","name":"Ada","player_key":7}
        {"sn":2,"elo":"1500","player":["black"],"nonce":7,"clock":"5+3","arm_seconds":"1,5"}
        {"sn":1,"player":"white","opponent":"person","opponent_sn":2,"notation":"de"}
        {"id":1,"token":"t","move":"e2e4","ply":2,"after":3,"limit":5,"accept":true}
        occupancy=1111111111111111000000000000000000001000000000001111011111111111
        id=1&token=t&decline=on&player[]=random&sn=4
        %7B%22sn%22%3A+3%7D=
        --b\r\nContent-Disposition: form-data; name="sn"\r\n\r\n3\r\n--b--\r\n
        \xff\xfe{\0"\0s\0n\0"\0:\x004\0}\0
        '{sn:1,key:k}'
        sn=1&player=black&fen=4k3/8/8/8/8/8/4P3/4K3&clock=0&accept=1&decline=1
    """),
    (body, jsontext.decode_json, jsontext._deeper_than, fields, requests),
    check_body_thoroughly,
    longest=100,
)
# Each mask is zero, so that a mutation changes the text as it stands.
WEBSOCKET = Target(
    check_frames,
    lines_of(r"""
        \x81\x82\0\0\0\0hi
        \x82\x81abcd\xff
        \x01\x81\0\0\0\0\xc3\x89\x81\0\0\0\0p\x80\x81\0\0\0\0\xa9
        \x88\x84\0\0\0\0\x03\xe8ok\x89\x80\0\0\0\0
        \x8a\x80\0\0\0\0\x88\x80\0\0\0\0
        \x82\xfe\0\x7e\0\0\0\0ab
        \x81\xff\0\0\0\0\0\x01\0\0\0\0\0\0ab
    """),
    (
        *(Frame.parse, Protocol.recv_frame, WebSocket.dataReceived, WebSocket._carry_on),
        *(WebSocket._parse, WebSocket._read, WebSocket._gather, WebSocket._reply),
        *(WebSocket._deliver, frames),
    ),
    check_frames_thoroughly,
    longest=32,
)
HANDSHAKE = Target(
    check_handshake,
    lines_of(r"""
        console
        binary, chat.v2\n,console
        a b;"c"
        0WebSocket\n1keep-alive, Upgrade
        2AAAAAAAAAAAAAAAAAAAAAB==\n313
    """),
    (WebSocket.accept, websocket._agree, headers.parse_list, headers.parse_token),
    longest=32,
)
REQUESTS = Target(
    check_requests,
    lines_of(r"""
        GET /a?b=c HTTP/1.1\r\nHost: a\r\n\r\nGET / HTTP/1.0\n\n
        POST / HTTP/1.1\nTransfer-Encoding: chunked\n\n2;x=y\r\n{}\r\n0\r\nZ: z\r\n\r\n
        POST http://a/b HTTP/1.1\nContent-Length: 6\n\nsn=é1Q\r\n
        POST / HTTP/1.1\nExpect: 100-continue\nContent-Length: 9\n\n{}
        GET / HTTP/1.1\nX-Forwarded-For: a, [::2]:1\n\n
        PUT / HTTP/1.1\nContent-Length: 99999\n\n
        POST / HTTP/1.1\n\n{"sn":1}\n
    """),
    (
        *(GuardedRequest.gotLength, GuardedRequest.handleContentChunk, GuardedRequest.process),
        *(GuardedRequest._fits, GuardedChannel.headerReceived, GuardedChannel.allContentReceived),
        *(GuardedChannel._carry_on, GuardedChannel._next_is_a_request, GuardedChannel._next_piece),
        *(GuardedChannel._parse, GuardedChannel._parse_piece, GuardedChannel._watch_for_a_stall),
        *(GuardedChannel._refuse_unfinished_body, GuardedChannel._respondToBadRequestAndDisconnect),
    ),
    check_requests_thoroughly,
    longest=96,
)
