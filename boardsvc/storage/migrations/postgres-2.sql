-- NULL in the rows of format 1, until each is first asked for. A node of format 1 that is still
-- running updates neither, so `participants` holds only while `participants_as_of` = `event_count`.
ALTER TABLE matches ADD COLUMN participants text, ADD COLUMN participants_as_of integer;

-- Matches whose row has been deleted, and whose events are being deleted a few at a time.
CREATE TABLE pruning (match_id bigint PRIMARY KEY);

-- These have no key. Without this, a publication FOR ALL TABLES forbids changing their rows.
ALTER TABLE journal REPLICA IDENTITY FULL;
ALTER TABLE probe REPLICA IDENTITY FULL;

ALTER TABLE matches ADD COLUMN second_key bytea;
CREATE INDEX matches_by_second_key ON matches (kind, second_key) WHERE second_key IS NOT NULL;

-- The participants' names in lower case, for searching.
ALTER TABLE matches ADD COLUMN names text;

CREATE TABLE tournament_events (number bigint PRIMARY KEY, body text NOT NULL);
