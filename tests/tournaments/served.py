"""The operator of a MemoryServer's tournaments."""

from tests.support.memory import OPERATOR_TOKEN


def operate(server, path, body=b"", method="POST"):
    headers = {"Authorization": f"Bearer {OPERATOR_TOKEN}"}
    return server.request(method, f"/api/v1/operator/{path}", body, headers)


def begin(server, kind, players, **terms):
    """Begin a tournament, and give its id."""
    response = operate(server, "tournaments", {"kind": kind, "players": players, **terms})
    assert response.status == 200, response.body
    return response.json()["id"]


def shown(server, tournament=1):
    return server.get(f"/api/v1/tournaments/{tournament}")


def points(server, tournament=1):
    return {row["name"]: row["points"] for row in shown(server, tournament)["standings"]}
