-- For how long nodes have run with --keep-days. Unlike the date, it never steps.
CREATE TABLE run_time (seconds float8 NOT NULL);
ALTER TABLE run_time REPLICA IDENTITY FULL;
INSERT INTO run_time VALUES (0);

-- The run time at which the match finished. NULL stands for 0.
ALTER TABLE matches ADD COLUMN finished_run_time float8;
CREATE FUNCTION note_run_time() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.finished_run_time = (SELECT seconds FROM boardsvc.run_time);
    RETURN NEW;
END $$;
CREATE TRIGGER finished BEFORE INSERT OR UPDATE OF phase ON matches FOR EACH ROW
    WHEN (NEW.phase = 'finished') EXECUTE FUNCTION note_run_time();

-- The address that alone may use a name of `presence`.
CREATE UNLOGGED TABLE bindings (
    kind text NOT NULL,
    name bytea NOT NULL,
    address text NOT NULL,
    expires timestamptz NOT NULL,
    PRIMARY KEY (kind, name)
);
CREATE INDEX bindings_by_expiry ON bindings (expires);
