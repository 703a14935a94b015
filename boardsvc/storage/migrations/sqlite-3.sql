-- For how long servers have run with --keep-days. Unlike the date, it never steps.
CREATE TABLE run_time (seconds REAL NOT NULL);
INSERT INTO run_time VALUES (0);

-- The run time at which the match finished. NULL stands for 0.
ALTER TABLE matches ADD COLUMN finished_run_time REAL;
CREATE TRIGGER opened_finished AFTER INSERT ON matches WHEN NEW.phase = 'finished' BEGIN
    UPDATE matches SET finished_run_time = (SELECT seconds FROM run_time) WHERE id = NEW.id;
END;
CREATE TRIGGER finished AFTER UPDATE OF phase ON matches WHEN NEW.phase = 'finished' BEGIN
    UPDATE matches SET finished_run_time = (SELECT seconds FROM run_time) WHERE id = NEW.id;
END;

-- One row, which each commit changes. It ties a write-ahead log to its file: see sqlite_log.py.
CREATE TABLE stamp (states TEXT NOT NULL);
INSERT INTO stamp SELECT printf('%cstamp%024d%s%08X', char(1), 0, hex(randomblob(8)), schema_version)
FROM pragma_schema_version;
