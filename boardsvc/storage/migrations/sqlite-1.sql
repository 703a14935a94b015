CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    phase TEXT NOT NULL CHECK (phase IN ('waiting', 'playing', 'finished')),
    started REAL NOT NULL,
    updated REAL NOT NULL,
    event_count INTEGER NOT NULL,
    headline TEXT NOT NULL,
    winner TEXT,
    stopped TEXT,
    key TEXT,
    expires REAL
);
CREATE INDEX matches_by_kind ON matches (kind);
CREATE INDEX matches_by_phase ON matches (phase);
CREATE INDEX matches_by_kind_and_phase ON matches (kind, phase);
CREATE INDEX matches_by_key ON matches (kind, key) WHERE key IS NOT NULL;

CREATE TABLE events (
    match_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    at REAL NOT NULL,
    version INTEGER NOT NULL,
    body NOT NULL,
    UNIQUE (match_id, number)
);

CREATE TABLE probe (padding BLOB);
