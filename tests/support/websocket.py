"""A WebSocket client of a server in memory."""

from wsproto import ConnectionType, WSConnection, events


class WebSocketClient:
    """`read()` gives the messages since the last time: text as str, and binary as bytes."""

    def __init__(
        self, server, path, address="127.0.0.1", subprotocols=(), host="localhost:8080", **headers
    ):
        self.client = server.connect(address, server.site)
        self.close_code = self.subprotocol = None
        self.pongs = 0
        self._codec = WSConnection(ConnectionType.CLIENT)
        extra = [(name.encode(), value.encode()) for name, value in headers.items()]
        self.send_event(events.Request(host, path, extra_headers=extra, subprotocols=subprotocols))
        self._messages = self._receive()

    def send_event(self, event):
        self.client.send(self._codec.send(event))

    def send(self, message, finished=True):
        kind = events.TextMessage if isinstance(message, str) else events.BytesMessage
        self.send_event(kind(message, message_finished=finished))

    def read(self):
        messages, self._messages = self._messages + self._receive(), []
        return messages

    def _receive(self):
        messages = []
        if data := self.client.read():
            self._codec.receive_data(data)
        for event in self._codec.events():
            match event:
                case events.TextMessage(data=text):
                    messages.append(text)
                case events.BytesMessage(data=data):
                    messages.append(bytes(data))
                case events.CloseConnection(code=code):
                    self.close_code = code
                case events.AcceptConnection(subprotocol=agreed):
                    self.subprotocol = agreed
                case events.Pong():
                    self.pongs += 1
        return messages
