-- NULL in the rows of format 1, until each is first asked for.
ALTER TABLE matches ADD COLUMN participants TEXT;

-- Matches whose row has been deleted, and whose events are being deleted a few at a time.
CREATE TABLE pruning (match_id INTEGER PRIMARY KEY);

ALTER TABLE matches ADD COLUMN second_key TEXT;
CREATE INDEX matches_by_second_key ON matches (kind, second_key) WHERE second_key IS NOT NULL;

-- The participants' names in lower case, for searching.
ALTER TABLE matches ADD COLUMN names TEXT;

CREATE TABLE tournament_events (number INTEGER PRIMARY KEY, body NOT NULL);
