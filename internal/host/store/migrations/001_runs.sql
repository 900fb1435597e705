-- +goose Up
-- Times are RFC 3339 in UTC with nine decimals, so that they sort as text.
CREATE TABLE runs (
    id      TEXT PRIMARY KEY,
    owner   TEXT NOT NULL,
    project TEXT NOT NULL,
    command TEXT NOT NULL,
    started TEXT NOT NULL,
    status  TEXT NOT NULL,
    result  TEXT NOT NULL -- JSON
);
CREATE INDEX runs_of_project ON runs (owner, project, started);

-- Each write to a project. An undo is a new row.
CREATE TABLE writes (
    id      TEXT PRIMARY KEY,
    owner   TEXT NOT NULL,
    run     TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    turn    INTEGER NOT NULL, -- 1 applies the run's patch, 2 takes it back, and so on
    written TEXT NOT NULL,
    changes TEXT NOT NULL, -- JSON
    UNIQUE (run, turn)
);

CREATE TABLE reviews (
    id     TEXT PRIMARY KEY,
    owner  TEXT NOT NULL,
    run    TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
    status TEXT NOT NULL,
    sha256 TEXT NOT NULL
);
