"""Clients that outlast any failure of the server, and note what it acknowledged."""

from tests.support.retrying_clients.requests import ask, pause, together

__all__ = ["PlayThroughFaults", "pause"]


class PlayThroughFaults:
    """For a TestCase whose `server` is played against while something goes wrong.

    Each client has `play()`, a count of `moves`, and `check()`, which compares what it was told
    with the record.
    """

    thinking = 0
    #: The refusals after which a client just tries again.
    passing_statuses = passing_codes = ()

    def before_retrying(self):
        return pause()

    async def play_through(self, trouble, clients):
        """Play until `trouble` is over, check the records, and give the count of moves."""

        async def until_over():
            try:
                await trouble()
            finally:
                self.playing = False

        self.playing, self.clients = True, clients
        await together(*(each.play() for each in clients), until_over())
        for client in clients:
            await client.check()
        return sum(client.moves for client in clients)

    async def record(self, match_id, query=""):
        return (await ask(self, "GET", f"/api/v1/matches/{match_id}/events{query}"))["events"]

    async def matches(self, kind):
        """The finished ones, oldest first."""
        found, before = [], ""
        path = f"/api/v1/matches?kind={kind}&state=finished&limit=500&before="
        while page := (await self.server.get(f"{path}{before}"))["matches"]:
            found += page
            before = page[-1]["id"]
        return found[::-1]
