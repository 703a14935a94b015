"""Who is ready to be given a match of one game, kept where every node can see it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from boardsvc.cluster.async_session import AsyncSession
from boardsvc.core.interfaces.cluster import Presence
from boardsvc.core.interfaces.journal import JournalFailure

# If the node that made a reservation dies, another may make it again after this long.
RESERVE_FOR = 10.0

_THAT = "kind = %(kind)s AND name = %(name)s"
_EXPIRES = "now() + make_interval(secs => %(seconds)s)"
_NEWEST = """(
    SELECT max(id + 0) FROM matches
    WHERE matches.kind = presence.kind AND (key = name OR second_key = name)
        AND phase || '' = '{}'
)"""  # the operators keep PostgreSQL to the index on keys
_WAITING, _PLAYING = _NEWEST.format("waiting"), _NEWEST.format("playing")

_RENEW = f"UPDATE presence SET seen = now(), expires = {_EXPIRES} WHERE {_THAT} RETURNING 1"
_ROOM = "(SELECT count(*) FROM presence WHERE kind = %(kind)s) < %(limit)s"
_ADD = f"""
    WITH forgotten AS (
        DELETE FROM presence WHERE kind = %(kind)s AND NOT {_ROOM} AND name = (
            SELECT name FROM presence WHERE kind = %(kind)s AND expires <= now()
            ORDER BY seen LIMIT 1 FOR UPDATE SKIP LOCKED
        ) RETURNING 1
    )
    INSERT INTO presence SELECT %(kind)s, %(name)s, now(), {_EXPIRES}
    WHERE {_ROOM} OR EXISTS (TABLE forgotten)
    ON CONFLICT (kind, name) DO UPDATE SET expires = excluded.expires RETURNING 1
"""
_RESERVE = f"""
    UPDATE presence SET reserved_until = now() + interval '{RESERVE_FOR} s'
    WHERE {_THAT} AND expires > now() AND reserved_until < now() AND {_WAITING} IS NULL
    RETURNING 1
"""
_RELEASE = f"""
    UPDATE presence
    SET reserved_until = DEFAULT, expires = CASE WHEN %(used)s THEN now() ELSE expires END
    WHERE {_THAT}
"""
# Each call clears away more lapsed bindings than it can add.
_BIND = f"""
    WITH forgotten AS (
        DELETE FROM bindings WHERE (kind, name) IN (
            SELECT kind, name FROM bindings WHERE expires <= now() AND NOT ({_THAT})
            ORDER BY expires LIMIT 2 FOR UPDATE SKIP LOCKED
        )
    )
    INSERT INTO bindings VALUES (%(kind)s, %(name)s, %(address)s, {_EXPIRES})
    ON CONFLICT (kind, name) DO UPDATE SET address = excluded.address, expires = excluded.expires
    WHERE %(force)s OR bindings.address = excluded.address OR bindings.expires <= now()
    RETURNING 1
"""
_ADDRESS = f"SELECT address FROM bindings WHERE {_THAT} AND expires > now()"
_PAGE = f"""
    SELECT name, date_part('epoch', seen), expires > now(), {_WAITING}, {_PLAYING}
    FROM presence WHERE kind = %(kind)s AND name > %(name)s ORDER BY name LIMIT %(limit)s
"""


class PresenceTable:
    def __init__(self, database: AsyncSession, kind: str) -> None:
        self._database = database
        self._kind = kind

    async def mark(self, name: str, seconds: float, limit: int) -> bool:
        about = {"kind": self._kind, "name": name.encode(), "seconds": float(seconds)}
        return bool(
            await self._database.execute(_RENEW, **about)
            or await self._database.execute(_ADD, **about, limit=limit)
        )

    async def bind(self, name: str, address: str, seconds: float, force: bool = False) -> bool:
        about = {"kind": self._kind, "name": name.encode(), "seconds": float(seconds)}
        return bool(await self._database.execute(_BIND, **about, address=address, force=force))

    async def address_of(self, name: str) -> str | None:
        found = await self._database.execute(_ADDRESS, kind=self._kind, name=name.encode())
        return found[0][0] if found else None

    @asynccontextmanager
    async def reserve(self, name: str) -> AsyncIterator[bool]:
        about = {"kind": self._kind, "name": name.encode()}
        if not await self._database.execute(_RESERVE, **about):
            yield False
            return
        used = False
        try:
            yield True
            used = True
        finally:
            with suppress(JournalFailure):
                await self._database.execute(_RELEASE, **about, used=used)

    async def page(self, after: str, limit: int) -> list[Presence]:
        found = await self._database.execute(
            _PAGE, kind=self._kind, name=after.encode(), limit=limit
        )
        return [Presence(name.decode(), *rest) for name, *rest in found]
