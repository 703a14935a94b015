"""What all the clients share."""

from twisted.internet import defer, error, reactor, task
from twisted.web.client import RequestTransmissionFailed, ResponseFailed

SERVER_AWAY = (EOFError, error.ConnectError, ResponseFailed, RequestTransmissionFailed)


def pause(seconds=0.05):
    return task.deferLater(reactor, seconds)


def together(*coroutines):
    gathered = defer.gatherResults(map(defer.ensureDeferred, coroutines), consumeErrors=True)
    return gathered.addErrback(lambda first: first.value.subFailure)


async def ask(test, method, path, **arguments):
    """Repeat a request until it is answered."""
    while True:
        try:
            response = await test.server.request(method, path, **arguments)
            reply = await response.json()
            if response.code not in test.passing_statuses:
                return reply
        except SERVER_AWAY:
            pass
        await test.before_retrying()
