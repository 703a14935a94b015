"""Which nodes are running, and which owns a match, by the database's clock. Every call blocks."""

from collections.abc import Sequence

from attrs import asdict

from boardsvc.cluster.identity import NodeInfo
from boardsvc.storage.session import Session
from boardsvc.storage.store import StoreError

LEASE = 3.0
LANES = 64  # of match ids, so also the most nodes that can run at once
CLAIM_ATTEMPTS = 3

_EXPIRES = "now() + make_interval(secs => %(lease)s)"
# The lane that has been free for longest, in case its last node is only frozen.
_JOIN = f"""
    INSERT INTO nodes
    SELECT lane, %(id)s, %(host)s, %(port)s, %(certificate)s, %(secret)s, {_EXPIRES}
    FROM generate_series(1, {LANES}) AS lane LEFT JOIN nodes USING (lane)
    WHERE expires IS NULL OR expires < now() ORDER BY expires NULLS FIRST, lane LIMIT 1
    ON CONFLICT (lane) DO UPDATE
    SET (id, host, port, certificate, secret, expires) = (
        excluded.id, excluded.host, excluded.port, excluded.certificate, excluded.secret,
        excluded.expires
    )
    WHERE nodes.expires < now() RETURNING lane
"""
_RENEW = f"""
    UPDATE nodes SET expires = {_EXPIRES} FROM nodes AS old
    WHERE nodes.id = %(id)s AND old.id = %(id)s
    RETURNING nodes.lane, old.expires BETWEEN now() AND nodes.expires
"""
# After the database's clock has stepped back, a dead node's lease would last for that much longer.
_SHORTEN = f"UPDATE nodes SET expires = {_EXPIRES} WHERE expires > {_EXPIRES}"
# After it has stepped forward, all leases seem to have run out, and so does the claimant's own.
_HOLDS = """(
    nodes.expires > now() OR NOT %(from_lapsed)s
    OR NOT EXISTS (SELECT FROM nodes AS own WHERE own.id = %(node)s AND own.expires > now())
)"""
_OWNER = f"""
    SELECT owner, nodes.id, host, port, certificate, secret
    FROM matches LEFT JOIN nodes ON nodes.id = owner AND {_HOLDS} WHERE matches.id = %(match)s
"""
_TAKE = f"""
    UPDATE matches SET owner = %(node)s
    WHERE id = %(match)s AND owner IS NOT DISTINCT FROM %(owner)s
        AND NOT EXISTS (SELECT FROM nodes WHERE nodes.id = %(owner)s AND {_HOLDS})
    RETURNING id
"""


class Leases:
    def __init__(self, session: Session, node: int) -> None:
        self._execute = session.execute
        self._node = node

    def renew(self, info: NodeInfo) -> tuple[int, bool]:
        """Begin or extend this node's lease. Give its lane of match ids, and whether the lease was
        unbroken: it had not run out, and the database's clock has not stepped."""
        found = self._execute(_RENEW, id=info.id, lease=LEASE)
        if found and found[0][1]:
            return int(found[0][0]), True
        self._execute(_SHORTEN, lease=LEASE)
        for _ in range(LANES):  # nodes that start together reach for the same lane
            if found := found or self._execute(_JOIN, **asdict(info), lease=LEASE):
                return int(found[0][0]), False
        raise StoreError(f"has {LANES} nodes already, which is the limit")

    def give_up(self) -> None:
        self._execute("DELETE FROM nodes WHERE id = %(id)s", id=self._node)

    def running(self) -> set[int]:
        return {node for (node,) in self._execute("SELECT id FROM nodes WHERE expires > now()")}

    def claim(self, match_id: int, from_lapsed: bool) -> NodeInfo | None:
        """Take a match, or give the node that keeps it. It is taken from one that has not given
        its lease up only if that has run out, and `from_lapsed`."""
        about = {"match": match_id, "node": self._node, "from_lapsed": from_lapsed}
        for _ in range(CLAIM_ATTEMPTS):
            match self._execute(_OWNER, **about):
                case [(owner, None, *_)] if owner != self._node:
                    if self._execute(_TAKE, **about, owner=owner):
                        return None
                case [(owner, *info)] if owner != self._node:
                    return NodeInfo(*info)
                case _:
                    return None
        raise StoreError(f"match {match_id} keeps changing hands")

    def lost(self, match_ids: Sequence[int]) -> set[int]:
        """Those of the matches that another node has taken."""
        sql = "SELECT id FROM matches WHERE id = ANY(%(ids)s::bigint[]) AND owner <> %(node)s"
        return {match_id for (match_id,) in self._execute(sql, ids=match_ids, node=self._node)}
