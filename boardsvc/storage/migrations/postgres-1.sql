CREATE SCHEMA IF NOT EXISTS boardsvc;

-- One row. `last_id` keeps the id of a deleted match from being given out again.
CREATE TABLE journal (version integer NOT NULL, last_id bigint NOT NULL);

CREATE TABLE matches (
    id bigint PRIMARY KEY,
    kind text NOT NULL,
    phase text NOT NULL CHECK (phase IN ('waiting', 'playing', 'finished')),
    started float8 NOT NULL,
    updated float8 NOT NULL,
    event_count integer NOT NULL,
    headline text NOT NULL,
    winner text,
    stopped text,
    key bytea,  -- a client may choose it, and text cannot hold a NUL
    expires float8,
    owner bigint  -- the node that alone may write, if the game is leased
) WITH (fillfactor = 70);  -- room on the page, so that a move changes no index
CREATE INDEX matches_by_kind ON matches (kind, id);
CREATE INDEX matches_by_phase ON matches (phase, id);
CREATE INDEX matches_by_kind_and_phase ON matches (kind, phase, id);
CREATE INDEX matches_by_key ON matches (kind, key) WHERE key IS NOT NULL;

CREATE TABLE events (
    match_id bigint NOT NULL,
    number integer NOT NULL,
    at float8 NOT NULL,
    version integer NOT NULL,
    body text NOT NULL,
    PRIMARY KEY (match_id, number)
);

CREATE TABLE probe (padding text);

-- A node's one lease covers every match that it owns.
CREATE TABLE nodes (
    lane integer PRIMARY KEY,
    id bigint NOT NULL UNIQUE,
    host text NOT NULL,
    port integer NOT NULL,
    certificate bytea NOT NULL,
    secret bytea NOT NULL,
    expires timestamptz NOT NULL
);

-- Unlogged, as a robot that is forgotten in a crash soon stands by again.
CREATE UNLOGGED TABLE presence (
    kind text NOT NULL,
    name bytea NOT NULL,
    seen timestamptz NOT NULL,
    expires timestamptz NOT NULL,
    reserved_until timestamptz NOT NULL DEFAULT '-infinity',
    PRIMARY KEY (kind, name)
);

-- Not for every move: commits that notify take turns, across the whole database.
CREATE FUNCTION notify_nodes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('boardsvc', NEW.id || ' ' || current_setting('application_name'));
    RETURN NULL;
END $$;
CREATE TRIGGER opened AFTER INSERT ON matches FOR EACH ROW EXECUTE FUNCTION notify_nodes();
CREATE TRIGGER changed AFTER UPDATE ON matches FOR EACH ROW
    WHEN (OLD.phase <> NEW.phase OR OLD.key IS DISTINCT FROM NEW.key)
    EXECUTE FUNCTION notify_nodes();
