"""The SQL that reads and writes the journal in PostgreSQL. Each is a transaction of its own."""

from boardsvc.storage import columns
from boardsvc.storage.store import PAGE_BYTES, PAGE_EVENTS, PRUNE_BYTES, PRUNE_EVENTS

NAMES = [*columns.WRITTEN, "participants_as_of"]
COLUMNS = ", ".join(NAMES)
KEYS = ("key", "second_key")
# How to read the columns that format 1 lacks. Its nodes may still be running, and update neither.
ADDED = {
    "participants": "CASE WHEN participants_as_of = event_count THEN participants END",
    "second_key": "CASE WHEN phase <> 'finished' THEN second_key END",
}
_CHANGES = ", ".join(f"{name} = given.{name}" for name in NAMES if name not in ("id", "kind"))
# Updating the row locks it, so a match cannot change hands between the check and the commit.
APPEND = f"""
    WITH given AS (
        SELECT match.*, first
        FROM json_to_recordset(%(rows)s::json) AS item (first integer, fields json),
            json_populate_record(NULL::matches, fields) AS match
    ), opened AS (
        INSERT INTO matches ({COLUMNS}, owner)
        SELECT {COLUMNS}, owner FROM given WHERE first = 0
        ON CONFLICT DO NOTHING RETURNING id
    ), advanced AS (
        UPDATE matches SET {_CHANGES} FROM given
        WHERE matches.id = given.id AND matches.event_count = given.first
            AND matches.owner IS NOT DISTINCT FROM given.owner
        RETURNING matches.id
    ), saved AS (
        TABLE opened UNION ALL TABLE advanced
    ), recorded AS (
        INSERT INTO events SELECT * FROM json_populate_recordset(NULL::events, %(events)s::json)
        WHERE match_id IN (TABLE saved)
    )
    TABLE saved
"""
# Never sooner: another node may have seen the match in use since.
POSTPONE = """
    UPDATE matches SET expires = greatest(matches.expires, given.expires)
    FROM unnest(%(ids)s::bigint[], %(times)s::float8[]) AS given (id, expires)
    WHERE matches.id = given.id AND phase <> 'finished'
"""
DELETE = """
    WITH deleted AS (
        DELETE FROM matches
        WHERE id = ANY(%(ids)s) AND (phase = 'finished' OR owner IS NULL OR owner = %(node)s)
        RETURNING id
    ), emptied AS (
        DELETE FROM events WHERE match_id IN (TABLE deleted)
    )
    UPDATE journal SET last_id = greatest(last_id, (SELECT max(id) FROM deleted))
"""
DESCRIBE = """
    UPDATE matches
    SET (headline, participants, names, participants_as_of)
        = (given.headline, given.participants, given.names, given.event_count)
    FROM json_populate_recordset(NULL::matches, %(rows)s::json) AS given
    WHERE matches.id = given.id AND matches.event_count = given.event_count
"""
REWRITE = """
    WITH described AS (
        UPDATE matches
        SET (headline, winner, participants, names, participants_as_of)
            = (given.headline, given.winner, given.participants, given.names, matches.event_count)
        FROM json_populate_recordset(NULL::matches, %(rows)s::json) AS given
        WHERE matches.id = given.id AND matches.phase = 'finished'
    ), reworded AS (
        UPDATE events SET body = given.body
        FROM json_populate_recordset(NULL::events, %(events)s::json) AS given
        WHERE (events.match_id, events.number) = (given.match_id, given.number)
    )
    UPDATE tournament_events SET body = given.body
    FROM unnest(%(numbers)s::bigint[], %(bodies)s::text[]) AS given (number, body)
    WHERE tournament_events.number = given.number
"""
# ANALYZE too, as the planner's statistics hold samples of each column.
SCRUB = "VACUUM (FULL, ANALYZE) matches, events, tournament_events"
RAISE_RUN_TIME = "UPDATE run_time SET seconds = greatest(seconds, %(seconds)s)"
FINISHED_BY = """
    SELECT id FROM matches
    WHERE phase = 'finished' AND id > %(after)s AND coalesce(finished_run_time, 0) <= %(run_time)s
    ORDER BY id LIMIT %(limit)s
"""
RESERVE_IDS = "UPDATE journal SET last_id = greatest(last_id, %(last_id)s)"
PRUNE_ROWS = """
    WITH deleted AS (
        DELETE FROM matches WHERE id = ANY(%(ids)s) AND phase = 'finished' RETURNING id
    ), noted AS (
        INSERT INTO pruning TABLE deleted ON CONFLICT DO NOTHING
    )
    UPDATE journal SET last_id = greatest(last_id, (SELECT max(id) FROM deleted))
"""
PRUNE_SOME_EVENTS = f"""
    WITH oldest AS (
        SELECT match_id, number, size FROM pruning, LATERAL (
            SELECT number, pg_column_size(body) AS size FROM events
            WHERE events.match_id = pruning.match_id ORDER BY number LIMIT {PRUNE_EVENTS}
        ) AS its_events LIMIT {PRUNE_EVENTS}
    ), sized AS (
        SELECT *, sum(size) OVER (ORDER BY match_id, number) - size AS before FROM oldest
    ), deleted AS (
        DELETE FROM events USING sized
        WHERE (events.match_id, events.number) = (sized.match_id, sized.number)
            AND before < {PRUNE_BYTES}
    ), done AS (
        DELETE FROM pruning WHERE NOT EXISTS (TABLE oldest)
    )
    SELECT 1 FROM oldest LIMIT 1
"""
PROBE = """
    WITH cleared AS (
        DELETE FROM probe WHERE ctid = ANY(ARRAY(SELECT ctid FROM probe FOR UPDATE SKIP LOCKED))
    )
    INSERT INTO probe SELECT string_agg(gen_random_uuid()::text, '') FROM generate_series(1, 2000)
"""
EVENTS = f"""
    SELECT number, at, version, body FROM (
        SELECT *, sum(octet_length(body)) OVER (ORDER BY number) - octet_length(body) AS before
        FROM events WHERE match_id = %(id)s AND number >= %(start)s
        ORDER BY number LIMIT %(limit)s
    ) AS page WHERE before < {PAGE_BYTES} ORDER BY number
"""
ALL_EVENTS = f"""
    SELECT match_id, number, at, version, body FROM (
        SELECT *,
            sum(octet_length(body)) OVER (ORDER BY match_id, number) - octet_length(body) AS before
        FROM events WHERE (match_id, number) > (%(id)s, %(number)s)
        ORDER BY match_id, number LIMIT {PAGE_EVENTS}
    ) AS page WHERE before < {PAGE_BYTES} ORDER BY match_id, number
"""
TOURNAMENT_EVENTS = f"""
    SELECT body FROM (
        SELECT *, sum(octet_length(body)) OVER (ORDER BY number) - octet_length(body) AS before
        FROM tournament_events WHERE number >= %(start)s ORDER BY number LIMIT {PAGE_EVENTS}
    ) AS page WHERE before < {PAGE_BYTES} ORDER BY number
"""
APPEND_TOURNAMENT_EVENTS = """
    INSERT INTO tournament_events SELECT %(first)s::bigint + place - 1, body
    FROM unnest(%(bodies)s::text[]) WITH ORDINALITY AS given (body, place)
"""
CONDITIONS = {
    "kind": "kind = %(kind)s",
    "phase": "phase = %(phase)s",
    "key": "(key = %(key)s OR second_key = %(key)s AND phase || '' <> 'finished')",
    "before": "id < %(before)s",
    "expired_by": "phase IN ('waiting', 'playing') AND expires <= %(expired_by)s",
    "updated_before": "updated < %(updated_before)s",
}
UNLEASED = "NOT EXISTS (SELECT FROM nodes WHERE nodes.id = owner AND nodes.expires > now())"
