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
