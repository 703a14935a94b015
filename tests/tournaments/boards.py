"""EinStein boards of a MemoryServer that answer each prompt."""

from tests.games.einstein.boards import reply_to


class Board:
    def __init__(self, server, address="10.0.0.99", says=""):
        self.client = server.connect(address)
        self.heard = b""
        self._prompted = False
        if says:
            self.client.send(says)

    def read(self):
        """What has come since the last read."""
        news = self.client.read()
        self.heard += news
        self._prompted |= b"move," in news[-9:]
        return news

    def move(self):
        """Answer the prompt, if there is one."""
        self.read()
        prompted, self._prompted = self._prompted and not self.client.closed, False
        if prompted:
            self.client.send(reply_to(self.heard))
        return prompted


def play_out(*boards):
    while sum(board.move() for board in boards):
        pass


def play_tournament(server, joins, is_over):
    """Each board connects again after each game, as a sketch does."""
    boards = [join() for join in joins]
    for _ in range(100_000):
        if not sum(board.move() for board in boards):
            if is_over():
                return
            server.advance(0.5)
            boards = [
                join() if board.client.closed else board
                for join, board in zip(joins, boards, strict=True)
            ]
    raise AssertionError("the tournament does not end")
